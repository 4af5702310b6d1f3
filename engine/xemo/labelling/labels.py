"""The labels that users give by ear."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from xemo.data.tasks import SADNESS, Task
from xemo.export.spreadsheet import CsvTable


class Purpose(StrEnum):
    """Why a label was given: to check the model, to check the first listener, or to teach the model."""

    CHECK = "check"
    SECOND = "second rater"
    TEACH = "teach"


@dataclass(frozen=True)
class HumanLabel:
    """A listener's answer about one clip. If it has no emotion and no valence, they could not tell."""

    purpose: Purpose
    sound: str
    """A hash of the decoded audio, which outlives renaming, new tags and lossless conversion."""
    place: str
    """A hash of the file's bytes and the clip's times, which outlives a decoder that rounds differently."""
    file: str
    """The file's path when the clip was labelled. It is the hashes that identify the clip, not this."""
    start: float
    end: float
    emotion: str = ""
    valence: str = ""
    chance: float | None = None
    """The clip's chance at its stratum's turn, which is 1 over the number of clips that could be drawn there.

    None means that the label belongs to a simple random sample.
    """
    is_blind: bool | None = None
    """Whether the listener said that they could not tell groups or visits apart, or None if not recorded."""
    pool: str = field(default="", compare=False, repr=False)
    """The `mark_of` one file from each stratum that the study had when the clip was drawn, joined by spaces.

    They let the check tell which strata were added later, and so have turns to catch up on.
    """
    is_sad_offered: bool = False
    """Whether "sad" was among the answers. Only then does "negative" mean that the clip did not sound sad."""

    @property
    def is_sad(self) -> bool | None:
        """Whether the clip sounded sad, or None where this label does not say."""
        return self.emotion == SADNESS if self.is_sad_offered and self.word else None

    @property
    def word(self) -> str:
        """The listener's answer, which is an emotion, a valence, or "" if they could not tell."""
        return self.emotion or self.valence

    def label(self, task: Task) -> str:
        """Return the class that this answer stands for in a task, or "" if it stands for none."""
        return task.label(self.emotion, self.valence)


def mark_of(file_hash: str) -> str:
    """Shorten a recording's hash for `HumanLabel.pool`."""
    return file_hash[:8]


def label_table(labels: Iterable[HumanLabel]) -> CsvTable:
    """Yield the headings, and then a row for each label."""
    yield "file", "start", "end", "purpose", "emotion", "valence", "chance", "blind", "sad_offered"
    for each in labels:
        clip = each.file, round(each.start, 3), round(each.end, 3)
        blind = "" if each.is_blind is None else "yes" if each.is_blind else "no"
        yield (
            *clip,
            each.purpose,
            each.emotion,
            each.valence,
            each.chance,
            blind,
            "yes" if each.is_sad_offered else "no",
        )
