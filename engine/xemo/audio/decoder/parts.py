"""Finding the recordings in a file, and checking the lengths in its framing, which FFmpeg would trust.

A recorder that dies leaves a length that is too small, and a copy that is interrupted one that is too large.
Files that were joined end to end leave a second recording behind the first.
"""

import io
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

_BLOCK = 2**20
_TRAILER = 4096
"""Fewer bytes than this after the sound are taken for some program's leftovers."""
_TAGS = (b"TAG", b"ID3", b"APETAGEX")
_FLAC = re.compile(rb"fLaC[\x00\x80]\x00\x00\x22")
_MPEG = re.compile(rb"\xff[\xe0-\xff]")
# An ID3 tag of a kilobyte or more. FFmpeg would find frames of MP3 or AAC in its cover picture.
_LARGE_TAG = re.compile(
    rb"ID3[\x02-\x04]\x00.(?!\x00\x00[\x00-\x07])[\x00-\x7f]{4}[A-Z][A-Z0-9]{2}", re.DOTALL
)
_AMR = re.compile(rb"#!AMR(-WB)?\n")
# The block with sample 0 of the first channel.
_WAVPACK = re.compile(rb"wvpk.{5}\x04\x00.{5}\x00{4}(?!\x00{4}).{5}[\x08-\x0f\x18-\x1f]", re.DOTALL)
_MATROSKA = re.compile(rb"\x1a\x45\xdf\xa3.{1,32}\x42\x82.{1,8}(webm|matroska)", re.DOTALL)
_ASF = re.compile(re.escape(bytes.fromhex("3026b2758e66cf11a6d900aa0062ce6c")))
_ASF_PROPERTIES = re.compile(re.escape(bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")))
_AVI_FRAMES = re.compile(rb"LIST....movi", re.DOTALL)
_NOT_ZERO = re.compile(rb"[^\x00]")
_FLV = re.compile(rb"FLV\x01.\x00{3}\x09\x00{4}", re.DOTALL)
_OGG = re.compile(rb"OggS\x00\x02\x00{8}")


@dataclass(frozen=True)
class ByteRange:
    """The bytes that hold one recording, which is called a part of its file."""

    start: int
    end: int
    cut_short: bool | None = None
    """Whether the part ends before its framing says it should, or None if the framing does not tell."""
    repairs: dict[int, bytes] = field(default_factory=dict)
    """The bytes to read in place of those at these offsets in the file, to correct a wrong length."""


class PartFile(io.RawIOBase):
    """Presents one part of a file, with its repairs, as a file of its own."""

    def __init__(self, file: IO[bytes], part: ByteRange) -> None:
        self._file, self._part, self._at = file, part, 0
        self.size, self.opening = part.end - part.start, _read(file, part.start, 4)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = max(0, offset + (0, self._at, self.size)[whence])
        return self._at

    def readinto(self, buffer: Any) -> int:
        """Read the part's next bytes into the buffer, with any repairs applied, and return their number."""
        if (wanted := min(len(buffer), self.size - self._at)) <= 0:
            return 0
        start = self._part.start + self._at
        data = bytearray(_read(self._file, start, wanted))
        for offset, repair in self._part.repairs.items():
            for place, byte in enumerate(repair, offset - start):
                if 0 <= place < len(data):
                    data[place] = byte
        memoryview(buffer).cast("B")[: len(data)] = data
        self._at += len(data)
        return len(data)


class _Chunks(NamedTuple):
    """The layout of a format in which each chunk has a name, then a length."""

    first: int
    """The offset of the first chunk."""
    name_bytes: int
    length: struct.Struct
    alignment: int
    sound: bytes
    """The name of the chunk that holds the samples."""
    counts_header: bool = False
    """Whether a chunk's length includes its own name and length."""


_WAV = _Chunks(12, 4, struct.Struct("<I"), 2, b"data")
_CHUNKED = {
    b"RIFF": _WAV,
    b"RF64": _WAV,
    b"BW64": _WAV,
    b"RIFX": _Chunks(12, 4, struct.Struct(">I"), 2, b"data"),
    b"FORM": _Chunks(12, 4, struct.Struct(">I"), 2, b"SSND"),
    b"caff": _Chunks(8, 4, struct.Struct(">Q"), 1, b"data"),
    b"riff": _Chunks(40, 16, struct.Struct("<Q"), 8, b"data", counts_header=True),
}


def parts_of(file: IO[bytes]) -> Iterator[ByteRange]:
    """Yield the byte range of each recording in a file. There are several where files were joined."""
    size = file.seek(0, io.SEEK_END)
    yield (part := _part_at(file, _skip_tags(file, 0, size), size))
    while (start := _skip_tags(file, part.end, size)) < size:
        if part.end < start and _is_trailer(file, start, size) and not _MPEG.match(_read(file, start, 2)):
            break
        yield (part := _part_at(file, start, size))


def _skip_tags(file: IO[bytes], start: int, size: int) -> int:
    """Return the first offset from `start` that is past any ID3 tags and any run of zeros."""
    while (tag := _read(file, start, 10)).startswith(b"ID3"):
        start += 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(tag[6:])))
    return start if any(_read(file, start, 64)) else _search(file, _NOT_ZERO, start, size)


def _part_at(file: IO[bytes], start: int, size: int) -> ByteRange:
    """Recognise the format of the recording that begins at `start`, and find where it ends."""
    opening = _read(file, start, 64)
    if opening[:4] == b"RIFF" and opening[8:12] == b"AVI ":
        return _avi_part(file, start, size)
    if opening[:4] in _CHUNKED:
        return _chunked_part(file, start, size, opening[:4])
    if opening[4:8] in (b"ftyp", b"moov", b"wide"):
        return _mp4_part(file, start, size)
    if _OGG.match(opening):
        return _ogg_part(file, start, size)
    if _MATROSKA.match(opening):
        return _matroska_part(file, start, size)
    if _ASF.match(opening):
        return _asf_part(file, start, size)
    if opening[:4] == b".snd" and not any(opening[8:12]):
        return ByteRange(start, size, repairs={start + 8: b"\xff" * 4})  # AU's word for an unknown length.
    if _FLV.match(opening):
        return _flv_part(file, start, size)
    if _MPEG.match(opening):
        return ByteRange(start, _search(file, _LARGE_TAG, start, size))
    for signature in _FLAC, _AMR, _WAVPACK:
        if signature.match(opening):
            return ByteRange(start, _search(file, signature, start + 1, size))
    return ByteRange(start, size)


def _chunked_part(file: IO[bytes], start: int, size: int, magic: bytes) -> ByteRange:
    """Find the end of a WAV, AIFF, CAF or similar recording, and repair a length that is too small."""
    form = _CHUNKED[magic]
    header = form.name_bytes + form.length.size
    counted = header if form.counts_header else 0

    def chunks(at: int) -> Iterator[tuple[bytes, int, int]]:
        """Yield the name, the body's offset and the length of each chunk from this offset on."""
        while at + header <= size and re.fullmatch(rb"[ -~]{4}", (found := _read(file, at, header))[:4]):
            length = max(0, form.length.unpack(found[form.name_bytes :])[0] - counted)
            yield found[:4], at + header, length
            at += header + length + -length % form.alignment

    sound = next((each for each in chunks(start + form.first) if each[0] == form.sound), None)
    if sound is None:
        return ByteRange(start, size)
    _, body, length = sound
    number, place = form.length, body - form.length.size
    if magic in (b"RF64", b"BW64"):
        number, place = struct.Struct("<Q"), start + 28
        (length,) = number.unpack(_read(file, place, 8).ljust(8, b"\0"))
    end = body + length
    if end > size and not _is_placeholder(length):
        return ByteRange(start, size, cut_short=end > size + 1)
    # Not every program pads a chunk as it should.
    for after in (end + -length % form.alignment, end) if end <= size else ():
        for name, reached, chunk_length in chunks(after):
            if name == magic:
                return ByteRange(start, reached - header, cut_short=False)
            if reached + chunk_length > size:
                break
            # Samples can look like one chunk, but not like chunks that lead to the end of the file.
            end = max(end, min(size, reached + chunk_length + -chunk_length % form.alignment))
    has_sound = length > 8  # AIFF and CAF begin theirs with a few other bytes.
    if end == size or (has_sound and end < size and _is_trailer(file, end, size)):
        return ByteRange(start, size, cut_short=False)
    repairs = {place: number.pack(min(size - body + counted, 256**number.size - 1))}
    if magic == b"FORM":
        repairs[start + 4] = number.pack(min(size - start - 8, 2**31 - 1))
    return ByteRange(start, size, cut_short=False, repairs=repairs)


def _is_placeholder(length: int) -> bool:
    """Tell whether a length stands for "unknown".

    Programs that cannot go back to the header write about the largest length that it can hold.
    """
    return length >= 2**62 or any(-(2**25) <= length - limit <= 0 for limit in (2**31, 2**32))


def _is_trailer(file: IO[bytes], start: int, end: int) -> bool:
    """Tell whether these bytes after the sound are only leftovers, a tag or zeros."""
    return (
        end - start < _TRAILER
        or _read(file, start, 9).lstrip(b"\0").startswith(_TAGS)
        or _search(file, _NOT_ZERO, start, end) == end
    )


def _mp4_part(file: IO[bytes], start: int, size: int) -> ByteRange:
    """Find the end of an MP4, M4A, MOV or 3GP recording by walking its boxes."""
    at = start
    while at + 8 <= size:
        length, name, long_length = struct.unpack(">I4sQ", _read(file, at, 16).ljust(16, b"\0"))
        if name == b"ftyp" and at > start:
            return ByteRange(start, at, cut_short=False)
        length = long_length if length == 1 else length
        if at + length > size and name in (b"mdat", b"moov", b"moof"):
            return ByteRange(start, size, cut_short=True)
        at = at + length if length >= 8 else size
    return ByteRange(start, size, cut_short=False)


def _avi_part(file: IO[bytes], start: int, size: int) -> ByteRange:
    """Take the rest of the file as an AVI recording, which is cut short if a list of frames overruns it."""
    at = start
    while (at := _search(file, _AVI_FRAMES, at, size)) < size:
        length = int.from_bytes(_read(file, at + 4, 4), "little")
        if (at := at + 8 + length) > size:
            return ByteRange(start, size, cut_short=not _is_placeholder(length))
    return ByteRange(start, size, cut_short=False)


def _asf_part(file: IO[bytes], start: int, size: int) -> ByteRange:
    """Find the end of a WMA or WMV recording. A broadcast states no length."""
    length = int.from_bytes(_read(file, _search(file, _ASF_PROPERTIES, start, size) + 40, 8), "little")
    return ByteRange(
        start, _search(file, _ASF, start + max(1, length), size), cut_short=start + length > size
    )


def _flv_part(file: IO[bytes], start: int, size: int) -> ByteRange:
    """Find the end of an FLV recording. It is whole if its last tag states the same length at both ends."""
    end = _search(file, _FLV, start + 1, size)
    length = int.from_bytes(_read(file, end - 4, 4))
    stated = int.from_bytes(_read(file, max(start, end - length - 3), 3))
    return ByteRange(start, end, cut_short=stated + 11 != length)


def _ogg_part(file: IO[bytes], start: int, size: int) -> ByteRange:
    """Find the end of an Ogg recording, which is where the next one's opening page begins."""

    def page_end(at: int) -> int:
        header = _read(file, at, 27 + 255).ljust(27, b"\0")
        return at + 27 + header[26] + sum(header[27 : 27 + header[26]])

    at = start
    while _OGG.match(_read(file, at, 14)):  # Each track has an opening page.
        at = page_end(at)
    end = _search(file, _OGG, at, size)
    tail = max(start, end - 2**16)
    # Many recorders never mark their last page, so only half a page shows a loss.
    return ByteRange(
        start, end, page_end(tail + max(0, _read(file, tail, end - tail).rfind(b"OggS\0"))) > end
    )


def _matroska_part(file: IO[bytes], start: int, size: int) -> ByteRange:
    """Find the end of a Matroska or WebM recording."""
    end = start
    for _ in "header", "segment":
        number = _read(file, end + 4, 8).ljust(8, b"\0")
        width = min(8, 9 - number[0].bit_length())
        unknown = 2 ** (7 * width) - 1
        length = int.from_bytes(number[:width]) & unknown
        if length == unknown:  # A browser records without stating a length.
            return ByteRange(start, _search(file, _MATROSKA, end, size), cut_short=False)
        end += 4 + width + length
        if end > size:
            return ByteRange(start, size, cut_short=True)
    return ByteRange(start, _search(file, _MATROSKA, end, size), cut_short=False)


def _search(file: IO[bytes], pattern: re.Pattern[bytes], start: int, end: int) -> int:
    """Return the offset at which the pattern is first found from `start`, or else `end`."""
    for at in range(start, end, _BLOCK):
        if found := pattern.search(_read(file, at, _BLOCK + 64)):
            return at + found.start()
    return end


def _read(file: IO[bytes], at: int, size: int) -> bytes:
    file.seek(at)
    return file.read(size)
