"""Word documents and plain text in which each turn begins with its time, such as the transcripts of Teams."""

import io
import math
import re
import zipfile
import zlib
from collections import Counter

from xemo.annotations.tier_files import MOST_BYTES
from xemo.annotations.transcripts.cues import Cue, plain, with_missing_ends
from xemo.annotations.transcripts.noscribe import without_marks
from xemo.annotations.transcripts.prefixes import is_proper_name, with_speakers
from xemo.annotations.transcripts.subtitles import with_full_milliseconds
from xemo.text.numbers import parse_seconds

_CLOCK = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?"
_TIMES = rf"[\[(]?(?P<start>{_CLOCK})(?: ?(?:-->|[-–]) ?(?P<end>{_CLOCK}))?[\])]?"
_NAME = r"(?P<name>(?!.{0,80}\b(?:19|20)\d\d\b.{0,5}\d:)[^:\s][^:]{0,79}?)"
"""This matches a speaker's name, but not the date in the heading of a transcript."""
_HEADINGS = [
    # `0:0:5.100 --> 0:0:8.250` from older Teams, `00:00:05 Speaker 1` from Word, or `[00:05] Name: words`.
    re.compile(rf"{_TIMES}(?:[\s:–-]+(?P<words>.*))?"),
    # `Name   0:05` from Teams and Otter.
    re.compile(rf"{_NAME}(?:\s\s|\t)\s*{_TIMES}(?:\s+(?P<words>.*))?"),
    # `Name [00:00:05]: words` or `Name: [00:00:05] words`.
    re.compile(rf"{_NAME}:? ?(?=[\[(]){_TIMES}:?\s*(?P<words>.*)"),
    # `Name 0:05`, once the spaces have been tidied.
    re.compile(rf"{_NAME} {_TIMES}(?P<words>)"),
]
_EVENT = re.compile(r"\D{0,30}(?:trans[ck]ri|meeting)[^.?!]{0,20}", re.IGNORECASE)
"""Teams adds lines such as `Name stopped transcription`. This matches what follows the name."""


def text_of_docx(data: bytes) -> str:
    """Return a Word document's paragraphs, also those in tables. Raises ValueError if it is damaged."""
    from docx import Document
    from docx.oxml.ns import qn

    try:
        if sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist()) > 4 * MOST_BYTES:
            raise ValueError("too large")
        body = Document(io.BytesIO(data)).element.body
        return "\n".join(paragraph.text for paragraph in body.iter(qn("w:p")))
    except (zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, RuntimeError, AttributeError) as error:
        raise ValueError(error) from error


def read_timed_text(text: str) -> list[Cue]:
    """Return the turns, in whichever layout most lines have, or none if the text has no times."""
    lines = [line.strip() for line in with_full_milliseconds(text).splitlines() if line.strip()]
    layouts = [[heading.fullmatch(line) for line in lines] for heading in _HEADINGS]
    # The last layout also matches a sentence that ends in a time of day, so its names must look like names.
    uses = Counter(match["name"] for match in layouts[-1] if match)
    likely = {name for name, count in uses.items() if count > 2 or is_proper_name(name)}
    layouts[-1] = [match if match and match["name"] in likely else None for match in layouts[-1]]
    matches = max(layouts, key=lambda matches: sum(map(bool, matches)))
    turns: list[tuple[re.Match[str], list[str]]] = []
    for line, match in zip(lines, matches, strict=True):
        if match:
            turns.append((match, [match["words"]] if match["words"] else []))
        elif turns:
            turns[-1][1].append(line)
    if len(turns) < 2:
        return []
    names = [plain(match.groupdict().get("name", "")).strip("[]") for match, _ in turns]
    if not any(names) and _begin_with_names([said for _, said in turns]):
        names = [said.pop(0).removesuffix(":") if said[1:] else "" for _, said in turns]
    speakers = set(filter(None, names))
    cues = [
        Cue(
            _seconds(match["start"]),
            _seconds(match["end"]) if match["end"] else math.inf,
            " ".join(said[:1] + [line for line in said[1:] if not _is_event(line, speakers)]),
            name,
        )
        for (match, said), name in zip(turns, names, strict=True)
    ]
    cues = with_missing_ends(cues)
    return without_marks(cues if speakers else with_speakers(cues))


def _begin_with_names(turns: list[list[str]]) -> bool:
    """Say whether the first line of each turn is its speaker's name, which is short and recurs."""
    firsts = Counter(said[0] for said in turns if said[1:])
    named = sum(
        count for line, count in firsts.items() if len(line) < 60 and (count > 1 or is_proper_name(line))
    )
    return named > 0.7 * len(turns) and len(firsts) <= max(3, len(turns) / 2)


def _is_event(line: str, speakers: set[str]) -> bool:
    """Tell whether a line is a notice from Teams about one of the speakers, and not speech."""
    return bool(_EVENT.search(line)) and any(
        line.startswith(name) and _EVENT.fullmatch(line, len(name)) for name in speakers
    )


def _seconds(clock: str) -> float:
    """Convert a time on a clock to seconds, or to 0 if it cannot be read."""
    return parse_seconds(clock) or 0.0
