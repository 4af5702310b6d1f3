"""What was found while a folder was read, for the user to check and correct."""

from dataclasses import dataclass
from pathlib import Path

from xemo.corpus.settings import Thresholds
from xemo.language import some_of, tr, trn
from xemo.questions import Answer, Question


@dataclass(frozen=True)
class LabelUse:
    """A label as the corpus spells it, and what was made of it."""

    word: str
    clips: int
    emotion: str
    valence: str
    settled: bool
    """Whether it has a valence, or the user has said that it should have none."""


@dataclass(frozen=True)
class Ratings:
    """The range of a corpus's valence ratings, and the thresholds that turn them into classes."""

    lowest: float
    highest: float
    thresholds: Thresholds | None
    """The thresholds, or None where the user gave none and the ratings fit no usual scale."""
    scale: tuple[int, int] | None = None
    """The scale whose middle was taken, where the user gave no thresholds."""


@dataclass(frozen=True)
class SheetReport:
    """Which participant sheets were joined, and how the main one was."""

    paths: tuple[Path, ...]
    headings: tuple[str, ...]
    participant: str = ""
    """The heading of the column whose values were found in the names."""
    visit: str = ""
    """The heading of the column that was matched with the visits, if one was."""
    notes: tuple[str, ...] = ()
    """How the sheets were joined, and where their rows disagree."""


@dataclass(frozen=True)
class LoadReport:
    """What XEmo found while it read a folder, besides the table itself."""

    labels: tuple[LabelUse, ...] = ()
    ratings: Ratings | None = None
    lookalikes: tuple[str, ...] = ()
    """Layouts that the file names resemble, where that is not enough to be sure."""
    tables: tuple[Path, ...] = ()
    """The label tables that were used."""
    unused_tables: tuple[Path, ...] = ()
    """The files in the folder that look like label tables, and were not used."""
    unmatched_rows: tuple[str, ...] = ()
    """The rows of the label tables that name no recording."""
    unmatched_files: tuple[str, ...] = ()
    """The recordings that the label tables have no row for."""
    tiers: tuple[str, ...] = ()
    """The tiers of the TextGrid or ELAN files beside the recordings."""
    tier: str = ""
    """The tier that gave the labels."""
    choices: tuple[Question, ...] = ()
    """The questions about tables, folders, names and formats, whether they are open or not."""
    guessed_speakers: bool = False
    """Whether the speakers come from names that nobody has confirmed."""
    left_out: tuple[str, ...] = ()
    """The notes on files that are not among the clips."""
    passed_over: tuple[Path, ...] = ()
    """Files that could hold sound but cannot be read. Analysing one gives a row with the reason."""
    sheet: SheetReport | None = None
    name_parts: tuple[tuple[str, str], ...] = ()
    """Each part of the names that varies: the heading that settings call it by, and a few values."""
    notes: tuple[str, ...] = ()
    misfits: int = 0
    """The number of files that the user's pattern does not fit."""
    files_stamp: str = ""
    """A hash of the names, sizes and dates of the recordings and annotations."""

    @property
    def questions(self) -> list[Question]:
        """The questions that the user has yet to answer. One answer may settle the later ones too."""
        asked = (*self.choices, self._about_layout(), self._about_labels(), self._about_ratings())
        return [each for each in asked if each and each.is_open]

    def _about_layout(self) -> Question | None:
        """Return the question of which public corpus this is, if the names only resemble one."""
        if not self.lookalikes:
            return None
        *others, last = self.lookalikes
        text = (
            tr(
                "The file names resemble those of {} and of {}, but XEmo is not sure. Which corpus is this?"
            ).format(", ".join(others), last)
            if others
            else tr(
                "The file names resemble those of {}, but XEmo is not sure. Which corpus is this?"
            ).format(last)
        )
        answers = [Answer(name, "layout", name) for name in self.lookalikes]
        return Question("layout", text, (*answers, Answer(tr("My own"), "layout", "")))

    def _about_labels(self) -> Question | None:
        """Return the question about the labels that have no valence, if there are any."""
        words = [
            trn("“{}” ({:,} clip)", "“{}” ({:,} clips)", use.clips).format(use.word, use.clips)
            for use in self.labels
            if not use.settled
        ]
        text = tr("Negative, neutral or positive? Until you say, these have no valence: {}.")
        return Question("labels", text.format(some_of(words, 12))) if words else None

    def _about_ratings(self) -> Question | None:
        """Return the question about the ratings' scale or thresholds, if those are guessed or unknown."""
        if self.ratings and self.ratings.scale:
            low, high = self.ratings.scale
            text = tr(
                "Are the ratings on a scale from {} to {}? They were read so: negative below {:g}, "
                "and positive above it."
            ).format(low, high, (low + high) / 2)
            return Question("thresholds", text, (Answer(tr("Yes"), "thresholds", f"{(low + high) / 2:g}"),))
        if self.ratings and not self.ratings.thresholds:
            text = tr(
                "The ratings run from {:g} to {:g}. "
                "Which are negative, and which positive? Until you say, they give no valence."
            ).format(self.ratings.lowest, self.ratings.highest)
            return Question("thresholds", text)
        return None
