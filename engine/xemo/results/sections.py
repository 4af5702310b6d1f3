"""How much speech each section holds, and which recordings lack it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from xemo.results.predictions import Prediction, of_main_voices


@dataclass(frozen=True, eq=False)
class SectionSummary:
    """One section, over all the recordings."""

    column: str
    name: str
    first: Prediction
    """Its first utterance, by anyone."""
    seconds: float
    """The participants' speech that counts in it."""
    recordings: int
    """The number of recordings in which some of that speech lies."""
    lacking: list[Path]
    """The other recordings, which a study of this section leaves out."""


def by_section(rows: Sequence[Prediction], columns: Sequence[str]) -> list[SectionSummary]:
    """Summarise each section of these columns, in the order in which they first occur."""
    if not columns:
        return []
    paths = dict.fromkeys(each.recording.path for each in rows)
    counting = set(of_main_voices(rows))
    groups: dict[tuple[str, str], list[Prediction]] = defaultdict(list)
    for column in columns:
        for each in rows:
            if name := each.segment.columns.get(column):
                groups[column, name].append(each)
    summaries = []
    for (column, name), group in groups.items():
        spoken = [each for each in group if each.label and each in counting]
        heard = {each.recording.path for each in spoken}
        seconds = sum((each.end or 0) - (each.start or 0) for each in spoken)
        lacking = [path for path in paths if path not in heard]
        summaries.append(SectionSummary(column, name, group[0], seconds, len(heard), lacking))
    return summaries


def without_sections(rows: Sequence[Prediction], column: str) -> list[Path]:
    """Return the recordings in which no utterance has a section in this column."""
    marked = {each.recording.path for each in rows if each.segment.columns.get(column)}
    return [path for path in dict.fromkeys(each.recording.path for each in rows) if path not in marked]
