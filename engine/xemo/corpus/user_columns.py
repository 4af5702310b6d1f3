"""The columns of the user's own table, as exports carry them along."""

import re
from collections.abc import Iterable, Mapping, Sequence


class UserColumns:
    """Gives the headings and cells of the user's own columns, for a table that XEmo exports."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def headings(self, beside: Iterable[str]) -> list[str]:
        """Return the columns' headings, changed where they would clash with those in `beside`."""
        return apart_from(self._names, beside)

    def cells(self, columns: Mapping[str, str]) -> list[str | float]:
        """Return one row's values in the order of the headings."""
        cells = [columns.get(name, "") for name in self._names]
        # As text, a negative number would be guarded like a formula, and no longer add up.
        return [_number(cell) if re.fullmatch(r"-[0-9]{1,15}([.,][0-9]+)?", cell) else cell for cell in cells]


def apart_from(names: Iterable[str], beside: Iterable[str]) -> list[str]:
    """Return the names as headings, with `table_` before any that would repeat another or one of XEmo's."""
    own, headings = {name.casefold() for name in beside}, list[str]()
    for name in names:
        while name.casefold() in own or name in headings:
            name = f"table_{name}"
        headings.append(name)
    return headings


def _number(cell: str) -> float:
    """Read a negative number, with a decimal point or comma."""
    return int(cell) if cell[1:].isdigit() else float(cell.replace(",", "."))
