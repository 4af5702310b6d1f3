"""The labels that users give by ear."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from xemo.data.tasks import Task
from xemo.export.spreadsheet import CsvTable


class Purpose(StrEnum):
    CHECK = "check"
    SECOND = "second rater"
    TEACH = "teach"


@dataclass(frozen=True)
class HumanLabel:
    """With neither an emotion nor a valence, the listener could not tell."""

    purpose: Purpose
    sound: str
    """A hash of the decoded audio, which outlives renaming, new tags and lossless conversion."""
    place: str
    """A hash of the file's bytes and the clip's times, which outlives a decoder that rounds otherwise."""
    file: str
    """Where the clip was when it was labelled. The hashes identify it, and this does not."""
    start: float
    end: float
    emotion: str = ""
    valence: str = ""

    @property
    def word(self) -> str:
        return self.emotion or self.valence

    def label(self, task: Task) -> str:
        return task.label(self.emotion, self.valence)


def label_table(labels: Iterable[HumanLabel]) -> CsvTable:
    yield "file", "start", "end", "purpose", "emotion", "valence"
    for each in labels:
        yield each.file, round(each.start, 3), round(each.end, 3), each.purpose, each.emotion, each.valence
