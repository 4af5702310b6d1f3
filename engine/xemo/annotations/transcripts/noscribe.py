"""noScribe's HTML, and the marks that it puts among the words of its HTML and its subtitles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser

from xemo.annotations.transcripts.cues import Cue, plain
from xemo.annotations.transcripts.prefixes import is_proper_name, with_speakers

_OVERLAP = "//"
_ANCHOR = re.compile(r"ts_(\d+)_(\d+)(?:_(.*))?")
_TIME_OR_PAUSE = re.compile(r"\[\d+:\d\d:\d\d\]|\(\.+\)|^\s*\(\d+ [^()]+\)\s*$")
_LABEL = re.compile(r"\s*((?://)?[^:/]{1,40}?)\s*:(?!\d|//)")


def read_noscribe(html: str) -> list[Cue]:
    """Return a cue for each of noScribe's anchors, and none for any other HTML."""
    parser = _Anchors()
    parser.feed(html)
    parser.close()
    cues = list(_with_visible_names(parser.passages))
    return without_marks(cues if any(cue.speaker for cue in cues) else with_speakers(cues))


def without_times(text: str) -> str:
    """Remove times such as `[00:01:05]`, and pauses such as `(..)` or `(12 seconds pause)`."""
    return _TIME_OR_PAUSE.sub("", text).strip()


def without_marks(cues: list[Cue]) -> list[Cue]:
    """Remove names, times and pauses from among the words, and turn `//S00` into an overlap.

    `//S00` means that S00 speaks during somebody else's turn, so that person gets a wordless cue there.
    """
    floor_holders = [cue.speaker for cue in cues if cue.speaker and not cue.speaker.startswith(_OVERLAP)]
    recent = list(dict.fromkeys(floor_holders))
    cleaned = []
    for cue in cues:
        speaker = cue.speaker.removeprefix(_OVERLAP).strip()
        text = without_times(cue.text).removesuffix(_OVERLAP).removeprefix(_OVERLAP)
        if speaker and (label := _LABEL.match(text)) and label[1] in (speaker, cue.speaker):
            text = text[label.end() :]
        if not (text := plain(text)):
            continue
        cleaned.append(cue._replace(text=text, speaker=speaker))
        if cue.speaker.startswith(_OVERLAP):
            cleaned += [Cue(cue.start, cue.end, "", name) for name in recent if name != speaker][:1]
        elif speaker and recent[0] != speaker:
            recent = [speaker, *(name for name in recent if name != speaker)]
    return cleaned


@dataclass
class _Passage:
    """The text from one anchor to the next, with the times and the speaker in the anchor's name."""

    anchor: re.Match[str]
    opens_paragraph: bool
    text: str = ""


class _Anchors(HTMLParser):
    """Collects passages. noScribe's editor saves an anchor empty, before its text, and may repeat it."""

    def __init__(self) -> None:
        super().__init__()
        self.passages: list[_Passage] = []
        self._is_in_passage = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" and (anchor := _ANCHOR.fullmatch(dict(attrs).get("name") or "")):
            if not (self._is_in_passage and self.passages[-1].anchor[0] == anchor[0]):
                self.passages.append(_Passage(anchor, not self._is_in_passage))
            self._is_in_passage = True
        elif tag == "br":
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag == "p":
            self._is_in_passage = False

    def handle_data(self, data: str) -> None:
        if self._is_in_passage:
            self.passages[-1].text += data


def _with_visible_names(passages: list[_Passage]) -> Iterator[Cue]:
    """Prefer the name that a reader sees, since renaming a speaker in the editor leaves the anchors alone."""
    renamed: dict[str, str] = {}
    for passage in passages:
        start, end, hidden = passage.anchor.groups("")
        text = plain(without_times(passage.text))
        label = _LABEL.match(text)
        may_be_labelled = passage.opens_paragraph or text.startswith(_OVERLAP)
        name = label[1] if hidden and label and may_be_labelled else ""
        is_alike = name.startswith(_OVERLAP) == hidden.startswith(_OVERLAP)
        if is_alike and is_proper_name(name.removeprefix(_OVERLAP)):
            renamed[hidden] = name
        yield Cue(int(start) / 1000, int(end) / 1000, text, renamed.get(hidden, plain(hidden)))
