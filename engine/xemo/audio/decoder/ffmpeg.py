"""One recording, opened by FFmpeg: its tracks, and the frames of one with their times."""

from collections.abc import Iterator
from contextlib import ExitStack
from ctypes import POINTER, byref, c_char, c_int, c_void_p, string_at
from typing import Any, NamedTuple

from xemo.audio.decoder import libav
from xemo.audio.decoder.damage import Damage
from xemo.audio.decoder.libav import NO_TIME, TIME_BASE
from xemo.audio.decoder.parts import PartFile

# Only formats that hold their own sound are allowed, since FFmpeg would also follow a playlist of any name.
_FORMATS = frozenset({
    "aac", "ac3", "aiff", "amr", "ape", "asf", "au", "avi", "caf", "dss", "dts", "dv", "eac3", "flac", "flv",
    "gsm", "loas", "matroska", "mov", "mp3", "mpc", "mpc8", "mpeg", "mpegts", "mxf", "nistsphere", "ogg",
    "oma", "qcp", "rm", "shn", "tak", "tta", "w64", "wav", "wv",
})  # fmt: skip
_UNSEEKABLE = ("mpeg", "mpegts")
"""The formats in which seeking is unsafe, since their timestamps may start again anywhere."""
_BARE = ("mp3", "aac", "ac3")
"""The formats that are a bare stream of frames, with no timestamps."""
_LEAVE_OUT_PAUSES = (b"amrnb", b"amrwb")
_MISREAD = {("wav", b"g726"), ("wav", b"amrnb"), ("au", b"g726le"), ("caf", b"alac")}
"""The (format, codec) pairs that FFmpeg garbles as libsndfile writes them. It garbles big-endian WAV too."""
_FIRST_WITH_SPEEX = 63
"""The first version of libavformat that is trusted with Speex. FFmpeg 7 gives noise of twice the length."""
_SURE_SCORE = 25
_BUFFER_BYTES = 2**16
_MOST_ERRORS = 100


class Unreadable(Exception):
    """Raised where FFmpeg cannot read a file. The message, if there is one, is the reason."""


class Frame(NamedTuple):
    """One decoded frame of sound, with its time in seconds if the file gives one."""

    time: float | None
    form: tuple[int, int, str, bool]
    """The frame's format, as the fields `rate`, `channels`, `dtype` and `planar` of a `SoundBlock`."""
    samples: int
    planes: list[bytes]
    follows_damage: bool = False
    """Whether sound was lost just before it in a bare stream, whose times go on as if none were."""


class Demuxer:
    """One part of a file, opened by FFmpeg, with a codec for each sound track. `cleanup` frees it all."""

    def __init__(self, file: PartFile, suffix: str, cleanup: ExitStack) -> None:
        self._av, self._file, self._cleanup = libav.load(), file, cleanup
        self.failure: OSError | None = None
        """An error in reading the disk, kept for later because it cannot be raised through FFmpeg."""
        self.ends_badly = self.leaves_out_pauses = self.is_damaged = False
        self._context = context = self._open(suffix)
        # Taken now, since FFmpeg goes on to guess the lengths that the header lacks.
        self._stated = {each.index: each.duration for each in self._streams() if each.duration > 0}
        self._av.avformat_find_stream_info(byref(context), None)
        self._origin = 0 if context.start_time == NO_TIME else context.start_time
        self.seconds = context.duration / TIME_BASE if context.duration > 0 else None
        sound = [each for each in self._streams() if each.codecpar[0].codec_type == libav.AUDIO]
        if not sound:
            raise Unreadable("it has no sound track")
        sound.sort(key=lambda each: not each.disposition & libav.DEFAULT_TRACK)
        self._tracks = [(each, codec) for each in sound if (codec := self._open_codec(each))]
        if not self._tracks:
            raise Unreadable("its sound is damaged, or in a codec that XEmo does not know")
        self.channels = [self._form_of(codec)[1].value for _, codec in self._tracks]

    @property
    def may_be_misread(self) -> bool:
        """Whether the file is of a kind that FFmpeg may garble, so that libsndfile should be tried first."""
        return self._file.opening == b"RIFX" or (self._format, self._codec_name(0)) in _MISREAD

    def stated_seconds(self, track: int) -> float:
        """Return the length that the header states for a track, or 0 if it states none.

        A video gives 0 too, since the stated length may be that of the picture.
        """
        stream = self._tracks[track][0]
        filmed = any(
            each.codecpar[0].codec_type == libav.VIDEO and not each.disposition & libav.COVER_PICTURE
            for each in self._streams()
        )
        return 0 if filmed else self._stated.get(stream.index, 0) * _tick(stream)

    def seek(self, seconds: float) -> bool:
        """Seek to this time or a little earlier, and tell whether that worked."""
        time = self._origin + round(seconds * TIME_BASE)
        return self._format not in _UNSEEKABLE and (
            self._av.av_seek_frame(byref(self._context), -1, time, libav.SEEK_BACKWARD) >= 0
        )

    def frames(self, track: int) -> Iterator[Frame]:
        """Yield a track's decoded frames.

        Packets that cannot be decoded are left out, which shows as a gap in the times of the next frames.
        """
        av = self._av
        if track >= len(self._tracks):
            return
        stream, codec = self._tracks[track]
        self.leaves_out_pauses = self._codec_name(track) in _LEAVE_OUT_PAUSES
        self._cleanup.callback(av.av_frame_free, byref(pointer := av.av_frame_alloc()))
        frame, (rate, channels) = pointer[0], self._form_of(codec)
        tick, origin = _tick(stream), self._origin / TIME_BASE
        paused_at, damage = None, Damage()
        for packet in self._packets(stream):
            is_refused = av.avcodec_send_packet(codec, packet) < 0
            if packet and self._format == "flac":
                self.ends_badly = is_refused
            if packet and self._format in _BARE:
                damage.see(string_at(packet[0].data, packet[0].size), is_refused)
                # MP3's parser would take a program's leftovers for a last frame.
                self.ends_badly = self._format == "aac" and damage.is_pending
            if self.leaves_out_pauses and packet:
                paused_at = packet[0].pts * tick - origin
            while av.avcodec_receive_frame(codec, pointer) >= 0:
                paused_at, follows_damage = None, damage.is_over()
                self.is_damaged |= follows_damage
                dtype, planar = libav.SAMPLE_FORMATS[frame.format]
                planes, samples = channels.value if planar else 1, frame.nb_samples
                size = samples * int(dtype[1]) * channels.value // planes
                yield Frame(
                    None if frame.pts == NO_TIME else frame.pts * tick - origin,
                    (rate.value, channels.value, dtype, planar),
                    samples,
                    [string_at(plane, size) for plane in frame.extended_data[:planes]],
                    follows_damage,
                )
        if paused_at is not None:
            # One silent sample marks the end of the last pause.
            yield Frame(paused_at, (rate.value, channels.value, "i2", False), 1, [bytes(2 * channels.value)])

    def _packets(self, stream: libav.AVStream) -> Iterator[Any]:
        """Yield a stream's packets and lastly None, which makes the codec give up what it holds."""
        av, context, errors = self._av, byref(self._context), 0
        for other in self._streams():
            if other.index != stream.index:
                other.discard = libav.DISCARD_ALL
        self._cleanup.callback(av.av_packet_free, byref(pointer := av.av_packet_alloc()))
        packet, index = pointer[0], stream.index
        while errors < _MOST_ERRORS and (code := av.av_read_frame(context, pointer)) != libav.END_OF_FILE:
            errors = errors + 1 if code < 0 else 0
            self.ends_badly = code < 0 or bool(packet.flags & libav.CORRUPT_PACKET)
            if code >= 0 and packet.stream_index == index and packet.size:
                yield pointer
            av.av_packet_unref(pointer)
        yield None

    def _open(self, suffix: str) -> libav.AVFormatContext:
        """Detect the format and open the file.

        FFmpeg gets the bytes and no name, and may open nothing itself.
        """
        av = self._av
        self._callbacks = read, seek = libav.READ(self._read), libav.SEEK(self._seek)
        reader = av.avio_alloc_context(av.av_malloc(_BUFFER_BYTES), _BUFFER_BYTES, 0, None, read, None, seek)
        self._cleanup.callback(av.avio_context_free, byref(reader))
        self._cleanup.callback(lambda: av.av_free(reader[0].buffer))
        found = POINTER(libav.AVNamed)()
        hint = suffix.encode() if suffix in (".flac", ".mp3", ".aac") else b""  # They may start mid-frame.
        score = av.av_probe_input_buffer2(reader, byref(found), hint, None, 0, 0)
        self._format = found[0].name.decode().split(",")[0] if found else ""
        # Any bytes look a little like MP3, so a weak likeness counts only under that name.
        if self._format not in _FORMATS or (score < _SURE_SCORE and suffix != f".{self._format}"):
            raise Unreadable
        context = av.avformat_alloc_context()
        context[0].pb = reader
        self._cleanup.callback(av.avformat_close_input, byref(context))
        if av.av_opt_set(context, b"protocol_whitelist", b"none", 0) < 0:
            raise Unreadable
        if self._format in ("wav", "w64"):
            # FFmpeg would otherwise search the samples for other formats, which is slower than reading them.
            av.av_opt_set(context, b"max_probe_packets", b"1", 0)
        if av.avformat_open_input(byref(context), b"", found, None) < 0:
            raise Unreadable
        opened: libav.AVFormatContext = context[0]
        return opened

    def _read(self, _: object, address: int, size: int) -> int:
        """Fill FFmpeg's buffer from the file. FFmpeg calls this."""
        try:
            return self._file.readinto((c_char * size).from_address(address)) or libav.END_OF_FILE
        except OSError as error:
            self.failure = error
            return libav.END_OF_FILE

    def _seek(self, _: object, offset: int, whence: int) -> int:
        """Seek in the file, or return its size if that is what is asked. FFmpeg calls this."""
        return self._file.size if whence & libav.SEEK_SIZE else self._file.seek(offset, whence & 3)

    def _streams(self) -> list[libav.AVStream]:
        return [each[0] for each in self._context.streams[: self._context.nb_streams]]

    def _open_codec(self, stream: libav.AVStream) -> c_void_p | None:
        """Open a decoder for a stream, or return None if there is none that works."""
        av = self._av
        if not (decoder := av.avcodec_find_decoder(stream.codecpar[0].codec_id)):
            return None
        if decoder[0].name == b"speex" and av.avformat_version() >> 16 < _FIRST_WITH_SPEEX:
            return None
        codec = c_void_p(av.avcodec_alloc_context3(decoder))
        self._cleanup.callback(av.avcodec_free_context, byref(codec))
        av.avcodec_parameters_to_context(codec, stream.codecpar)
        av.av_opt_set_q(codec, b"pkt_timebase", stream.time_base, 0)
        return codec if av.avcodec_open2(codec, decoder, None) >= 0 else None

    def _codec_name(self, track: int) -> bytes:
        return bytes(self._av.avcodec_find_decoder(self._tracks[track][0].codecpar[0].codec_id)[0].name)

    def _form_of(self, codec: c_void_p) -> tuple[c_int, c_int]:
        """Return live views of a codec's sample rate and channel count, found by its table of options."""
        rate, layout = (
            (codec.value or 0) + self._av.av_opt_find(codec, name, None, 0, 0)[0].offset
            for name in (b"ar", b"ch_layout")
        )
        return c_int.from_address(rate), c_int.from_address(layout + 4)  # Skip the layout's `order` field.


def _tick(stream: libav.AVStream) -> float:
    """Return the length in seconds of one unit of a stream's timestamps."""
    return float(stream.time_base.num / stream.time_base.den)
