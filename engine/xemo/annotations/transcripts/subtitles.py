"""Reading subtitles in the SRT and WebVTT formats."""

import html
import io
import re
from collections.abc import Iterator

from xemo.annotations.transcripts.cues import Cue, plain, with_word_times
from xemo.annotations.transcripts.noscribe import without_marks, without_times
from xemo.annotations.transcripts.prefixes import with_speakers

_TIMING = re.compile(r"^[^\S\n]*\d[\d:.,]*[^\S\n]*-->.*", re.MULTILINE)
_STAMP = re.compile(r"<((?:\d+:)?\d\d:\d\d\.\d+)>")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_STYLE = re.compile(r"</?(?:[biuscv]|lang|ruby|rt|font|span)(?:[.\s][^<>]*)?>|\{\\[^{}]*\}", re.IGNORECASE)


_UNPADDED = re.compile(r":\d[:.,]")
_LONGEST_REPEAT_LETTERS, _SHORTEST_REPEAT_LETTERS = 300, 5


def read_subtitles(text: str) -> list[Cue]:
    """Return the cues, with each word once. Raises ValueError unless every cue can be read."""
    cues = list(_captions(text))
    if "<u>" in text:
        cues = list(_without_highlighting(cues))
    parts = _without_rolling([part for cue in cues for part in _by_voice(cue)])
    if not any(each.speaker for each in parts):
        parts = with_speakers([each._replace(text=without_times(each.text)) for each in parts])
    return [_with_stamps_read(each) for each in without_marks(parts)]


def with_full_milliseconds(text: str) -> str:
    """Repair the times of older Teams, which writes 2 s and 90 ms as `0:0:2.90`."""
    if not any(map(_UNPADDED.search, _TIMING.findall(text))):
        return text
    return _TIMING.sub(lambda line: re.sub(r"(?<=\d[.,])\d+", lambda ms: ms[0].zfill(3), line[0]), text)


def _captions(text: str) -> Iterator[Cue]:
    """Yield the cues of SRT or WebVTT text with their markup. Raise `ValueError` if it is malformed."""
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    # The parser is given bare cues, since files lack their header or numbers, or have blank lines to spare.
    text = with_full_milliseconds(re.sub(r"\r+\n?", "\n", text))
    timings = _TIMING.findall(text)
    if not timings and text.strip() and not text.lstrip().startswith("WEBVTT"):
        raise ValueError("no cues")
    blocks = ["WEBVTT"]
    for timing, body in zip(timings, _TIMING.split(text)[1:], strict=True):
        timing = re.sub(r"(?<=\d)[.,](\d+)", r".\1", timing.strip())
        blocks.append("\n".join([timing, *(_said(body, len(blocks) == len(timings)) or ["<i></i>"])]))
    try:
        captions = webvtt.from_buffer(io.StringIO("\n\n".join(blocks))).captions
    except (MalformedCaptionError, MalformedFileError) as error:
        raise ValueError(error) from error
    if len(captions) != len(timings):
        raise ValueError("times")
    for each in captions:
        yield Cue(
            each.start_time.in_milliseconds() / 1000, each.end_time.in_milliseconds() / 1000, each.raw_text
        )


def _said(body: str, is_last: bool) -> list[str]:
    """Return the lines between two timings, without notes and without the next cue's number or name."""
    lines = [line.strip() for line in body.split("\n")[1 : None if is_last else -1]]
    if not is_last and lines and (lines[-1].isdigit() or lines[-2:-1] == [""]):
        lines.pop()
    blocks = [each.strip() for each in "\n".join(lines).split("\n\n") if each.strip()]
    said = blocks[:1] + [each for each in blocks[1:] if not re.match(r"NOTE\b|\d+$", each)]
    return [line.replace("-->", "→") for each in said for line in each.split("\n")]


def _without_rolling(cues: list[Cue]) -> list[Cue]:
    """Remove what scrolling captions repeat: most of their cues begin with the end of the one before."""
    letters = [_bare(cue.text).replace(" ", "") for cue in cues]
    repeats = [_repeated_letters(*pair) for pair in zip(["", *letters], letters, strict=False)]
    continued = sum(0 < count < len(own) for count, own in zip(repeats, letters, strict=True))
    # Someone who repeats a phrase adds nothing to it, whereas scrolling captions go on with new words.
    if 2 * sum(map(bool, repeats)) < len(cues) or 5 * continued < len(cues):
        return cues
    trimmed = (cue._replace(text=_after_letters(cue.text, n)) for cue, n in zip(cues, repeats, strict=True))
    return [cue for cue in trimmed if _bare(cue.text)]


def _repeated_letters(before: str, text: str) -> int:
    """Count the letters with which a text repeats the end of the one before. A few may be chance."""
    lengths = range(min(len(before), len(text), _LONGEST_REPEAT_LETTERS), 0, -1)
    count = next((length for length in lengths if before.endswith(text[:length])), 0)
    return count if count >= min(_SHORTEST_REPEAT_LETTERS, len(before), len(text)) else 0


def _after_letters(text: str, count: int) -> str:
    """Return the text without its first letters. Spaces and the times of words do not count as letters."""
    letters = [match for match in re.finditer(rf"{_STAMP.pattern}|\S", text) if not match[1]]
    return text[letters[count - 1].end() :].strip() if 0 < count <= len(letters) else text


def _without_highlighting(cues: list[Cue]) -> Iterator[Cue]:
    """Join the copies of a cue that Whisper writes when it underlines one word after another."""
    last = None
    for cue in cues:
        if last and last.end == cue.start and _bare(last.text) == _bare(cue.text):
            cue = last._replace(end=cue.end)
        elif last:
            yield last
        last = cue
    if last:
        yield last


def _bare(text: str) -> str:
    """Return a cue's text without its styles and timestamps."""
    return plain(_STAMP.sub("", _STYLE.sub("", text)))


def _by_voice(cue: Cue) -> list[Cue]:
    """Split a cue at its `<v Name>` tags, and remove its styling."""
    opening, *rest = _VOICE.split(re.sub(r"<br ?/?>", "\n", cue.text))
    parts = [
        (plain(html.unescape(name)).removesuffix("Speaker?"), html.unescape(_STYLE.sub("", text)).strip())
        for name, text in zip(["", *rest[::2]], [opening, *rest[1::2]], strict=True)
    ]
    return cue.shared_between([(name, text) for name, text in parts if text.strip("- ")])


def _with_stamps_read(cue: Cue) -> Cue:
    """Turn the times that WebVTT may put before each word into the cue's timed words."""
    pieces = _STAMP.split(cue.text)
    said = cue._replace(text=plain("".join(pieces[::2])))
    if len(pieces) == 1:
        return said
    times = [cue.start, *map(_seconds, pieces[1::2]), cue.end]
    return with_word_times(said, map(Cue, times, times[1:], pieces[::2]))


def _seconds(stamp: str) -> float:
    """Convert a timestamp such as 01:02:03.5 to seconds."""
    return float(sum(float(part) * 60**power for power, part in enumerate(reversed(stamp.split(":")))))
