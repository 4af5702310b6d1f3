"""What was found while a folder was read, for the user to check and correct."""

from dataclasses import dataclass
from pathlib import Path

from xemo.corpus.settings import Thresholds
from xemo.language import tr, trn


@dataclass(frozen=True)
class LabelUse:
    """A label as the corpus spells it, and what was made of it."""

    word: str
    clips: int
    emotion: str
    valence: str
    settled: bool
    """False where it has no valence, and the user has not yet said that it should have none."""


@dataclass(frozen=True)
class Ratings:
    lowest: float
    highest: float
    thresholds: Thresholds | None
    """None where the user gave none and the ratings fit no usual scale."""
    scale: tuple[int, int] | None = None
    """The scale whose middle was taken, where the user gave no thresholds."""


@dataclass(frozen=True)
class LoadReport:
    labels: tuple[LabelUse, ...] = ()
    ratings: Ratings | None = None
    lookalikes: tuple[str, ...] = ()
    """Layouts that the file names resemble, where that is not enough to be sure."""
    tables: tuple[Path, ...] = ()
    """The label tables that were used."""
    table_problem: str = ""
    """Why a table that lies in the folder was not used."""
    unmatched_rows: tuple[str, ...] = ()
    unmatched_files: tuple[str, ...] = ()
    tiers: tuple[str, ...] = ()
    """The tiers of the TextGrid or ELAN files beside the recordings."""
    tier: str = ""
    """The one that gave the labels."""

    @property
    def questions(self) -> dict[str, str]:
        """What the user still has to decide, by the setting that answers it."""
        asked = {}
        if self.table_problem:
            asked["table"] = tr("A table in the folder was not used. {}").format(self.table_problem)
        if self.lookalikes:
            *others, last = self.lookalikes
            asked["layout"] = (
                tr(
                    "The file names resemble those of {} and of {}, but XEmo is not sure. "
                    "Which corpus is this?"
                ).format(", ".join(others), last)
                if others
                else tr(
                    "The file names resemble those of {}, but XEmo is not sure. Which corpus is this?"
                ).format(last)
            )
        if unsettled := [use for use in self.labels if not use.settled]:
            words = some_of(
                [
                    trn("“{}” ({:,} clip)", "“{}” ({:,} clips)", use.clips).format(use.word, use.clips)
                    for use in unsettled
                ],
                12,
            )
            asked["labels"] = tr(
                "Negative, neutral or positive? Until you say, these have no valence: {}."
            ).format(words)
        if self.ratings and self.ratings.scale:
            low, high = self.ratings.scale
            asked["thresholds"] = tr(
                "Are the ratings on a scale from {} to {}? They were read so: negative below {:g}, "
                "and positive above it."
            ).format(low, high, (low + high) / 2)
        elif self.ratings and not self.ratings.thresholds:
            asked["thresholds"] = tr(
                "The ratings run from {:g} to {:g}. "
                "Which are negative, and which positive? Until you say, they give no valence."
            ).format(self.ratings.lowest, self.ratings.highest)
        return asked


def some_of(names: list[str] | tuple[str, ...], most: int = 3) -> str:
    shown, rest = ", ".join(names[:most]), len(names) - most
    return trn("{} and {:,} more", "{} and {:,} more", rest).format(shown, rest) if rest > 0 else shown
