"""The outcome of matching one participant sheet with the recordings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from xemo.corpus.sources.sheet_entries import SheetLayout
from xemo.language import tr
from xemo.questions import Question
from xemo.tables.grid import Grid


@dataclass(frozen=True)
class SheetMatch:
    """Who each recording is according to one sheet. Recordings go by their places among the rows."""

    layout: SheetLayout
    participants: Mapping[int, str]
    keys: Mapping[str, Sequence[str]]
    """Every recording's value in each column that tells a participant's rows apart."""
    visit: str = ""
    """The heading of the sheet's column of visits, if it has one."""
    own_parts: tuple[str, ...] = ()
    """The headings of the parts of the names that identify the participants, if any do."""
    key_parts: tuple[str, ...] = ()
    """The headings of the parts of the names that hold the keys. The visit goes by "visit"."""
    doubtful_parts: tuple[str, ...] = ()
    """The headings of those key parts that may tell apart people, and not only their tasks."""
    notes: tuple[str, ...] = ()
    is_exact: bool = False
    """Whether the sheet has the participants' very codes, and not only their numbers."""


@dataclass(frozen=True)
class SheetOutcome:
    """The match that was found for a sheet, if any, and the questions that it raises."""

    match: SheetMatch | None = None
    questions: tuple[Question, ...] = ()


def joined_by(grid: Grid, *columns: int) -> str:
    """Return the note that tells the user by which columns a sheet was joined."""
    headings = ", ".join(f"“{grid.headings[column]}”" for column in columns)
    return tr("The participant sheet {} is joined by {}.").format(grid.sheet.name, headings)
