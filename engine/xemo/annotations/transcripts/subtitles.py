"""SRT and WebVTT."""

import html
import io
import re
from collections.abc import Iterator

from xemo.annotations.transcripts.cues import Cue, plain, with_word_times
from xemo.annotations.transcripts.prefixes import with_speakers

_TIMING = re.compile(r"^[^\S\n]*\d[\d:.,]*[^\S\n]*-->.*", re.MULTILINE)
_STAMP = re.compile(r"<((?:\d+:)?\d\d:\d\d\.\d+)>")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_STYLE = re.compile(r"</?(?:[biuscv]|lang|ruby|rt|font|span)(?:[.\s][^<>]*)?>|\{\\[^{}]*\}", re.IGNORECASE)


def read_subtitles(text: str) -> list[Cue]:
    """Raises ValueError unless every cue can be read."""
    cues = list(_captions(text))
    if _STAMP.search(text) and "<c>" in text:
        cues = list(_without_rolling(cues))
    if "<u>" in text:
        cues = list(_without_highlighting(cues))
    parts = [part for cue in cues for part in _by_voice(cue)]
    if not any(each.speaker for each in parts):
        parts = with_speakers(parts)
    return [_with_stamps_read(each) for each in parts]


def _captions(text: str) -> Iterator[Cue]:
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    # The parser is given bare cues, since files lack their header or numbers, or have blank lines to spare.
    text = re.sub(r"\r+\n?", "\n", text)
    timings = _TIMING.findall(text)
    if not timings and text.strip() and not text.lstrip().startswith("WEBVTT"):
        raise ValueError("no cues")
    # Teams has written 2 s and 90 ms as `0:0:2.90`.
    unpadded = any(re.search(r":\d[:.]", each) for each in timings)
    blocks = ["WEBVTT"]
    for timing, body in zip(timings, _TIMING.split(text)[1:], strict=True):
        timing = re.sub(r"(?<=\d)[.,](\d+)", lambda ms: "." + ms[1].zfill(3 * unpadded), timing.strip())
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
    """What lies between two timings, less notes and the next cue's number or name."""
    lines = [line.strip() for line in body.split("\n")[1 : None if is_last else -1]]
    if not is_last and lines and (lines[-1].isdigit() or lines[-2:-1] == [""]):
        lines.pop()
    blocks = [each.strip() for each in "\n".join(lines).split("\n\n") if each.strip()]
    said = blocks[:1] + [each for each in blocks[1:] if not re.match(r"NOTE\b|\d+$", each)]
    return [line.replace("-->", "→") for each in said for line in each.split("\n")]


def _without_rolling(cues: list[Cue]) -> Iterator[Cue]:
    """YouTube shows each line again above the next."""
    last = ""
    for cue in cues:
        lines = cue.text.split("\n")
        new = lines[1:] if _bare(lines[0]) == last else lines
        last = _bare(lines[-1])
        yield cue._replace(text="\n".join(new))


def _without_highlighting(cues: list[Cue]) -> Iterator[Cue]:
    """Whisper can repeat a cue for each word that it underlines."""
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
    return plain(_STAMP.sub("", _STYLE.sub("", text)))


def _by_voice(cue: Cue) -> list[Cue]:
    opening, *rest = _VOICE.split(re.sub(r"<br ?/?>", "\n", cue.text))
    parts = [
        (plain(html.unescape(name)).removesuffix("Speaker?"), html.unescape(_STYLE.sub("", text)).strip())
        for name, text in zip(["", *rest[::2]], [opening, *rest[1::2]], strict=True)
    ]
    return cue.shared_between([(name, text) for name, text in parts if text.strip("- ")])


def _with_stamps_read(cue: Cue) -> Cue:
    """WebVTT may give a time before each word."""
    pieces = _STAMP.split(cue.text)
    said = cue._replace(text=plain("".join(pieces[::2])))
    if len(pieces) == 1:
        return said
    times = [cue.start, *map(_seconds, pieces[1::2]), cue.end]
    return with_word_times(said, map(Cue, times, times[1:], pieces[::2]))


def _seconds(stamp: str) -> float:
    return float(sum(float(part) * 60**power for power, part in enumerate(reversed(stamp.split(":")))))
