"""A proposal of who speaks in each recording, and what it rests on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from xemo.corpus.manifest import Cell, Origin
from xemo.corpus.spellings import is_nobody
from xemo.questions import Question


class Basis(Enum):
    """The evidence that a proposal of the speakers rests on."""

    TABLE = auto()
    """A label table or an annotation names them."""
    CHOSEN_PARTS = auto()
    """The user has ticked the parts of the names that hold them."""
    CHOSEN_PATHS = auto()
    """The user has given a pattern for the paths, or a level of the folders."""
    LAYOUT = auto()
    """The names are those of a public corpus."""
    SHEET = auto()
    """A participant sheet's IDs were found in the names."""
    FOLDERS = auto()
    """The folders look like people, or the names resemble those of a public corpus."""
    NAMES = auto()
    """A part of the names looks like people."""

    @property
    def is_stated(self) -> bool:
        """Whether somebody has said who the speakers are, so that XEmo has no call to doubt them."""
        return self not in (Basis.SHEET, Basis.FOLDERS, Basis.NAMES)


@dataclass(frozen=True)
class Speakers:
    """One reading of who speaks. It changes nothing until `choice.py` takes it."""

    basis: Basis
    cells: Sequence[Cell | None]
    """Each recording's speaker with its origin, or None where the speaker is not known."""
    parts: tuple[str, ...] = ()
    """The headings of the parts of the names that the speakers were read from."""
    question: Question | None = None
    """The question that is put to the user if this reading is taken."""

    @cached_property
    def names(self) -> list[str]:
        return [cell.value if cell else "" for cell in self.cells]

    def take(self, places: Sequence[int]) -> "Speakers":
        """Return the speakers at these places, where a place may come several times."""
        return replace(self, cells=[self.cells[place] for place in places])

    def renamed(self, names: Sequence[str], origin: Origin) -> list[Cell | None]:
        """Return cells with these names. A speaker whose name stays the same keeps its origin too."""
        pairs = zip(self.cells, speaker_cells(names, origin), strict=True)
        return [old if old and new and old.value == new.value else new for old, new in pairs]


def speaker_cells(names: Sequence[str], origin: Origin) -> list[Cell | None]:
    """Return a cell for each name, or None for an empty name and for one such as `unknown`."""
    cells = {name: Cell(name, origin) for name in set(names) if name and not is_nobody(name)}
    return list(map(cells.get, names))
