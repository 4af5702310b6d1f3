"""A label table: a grid whose columns have roles such as file, speaker and emotion."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from xemo.language import tr
from xemo.tables.grid import Grid
from xemo.tables.headings import TIMES, is_index_heading, unit_in
from xemo.text.numbers import parse_number

LABELS = ("emotion", "valence")


@dataclass(frozen=True)
class LabelTable:
    """A grid, and what is needed to read each of its rows as a claim about a recording."""

    grid: Grid
    roles: dict[str, int]
    """The place of the column for each role that has one."""
    codes: dict[str, str] = field(default_factory=dict)
    """The emotion that each letter in its column of emotions stands for."""
    channels: dict[str, int] = field(default_factory=dict)
    """The channel, counted from 0, for each value in its column of channels."""
    unit: str = ""
    """The unit of its times, if that is not left to the headings."""
    rival_file_columns: Sequence[int] = ()
    """The other columns that could as well name the files."""

    @property
    def has_labels(self) -> bool:
        return "emotion" in self.roles or "valence" in self.roles

    @property
    def other_columns(self) -> list[int]:
        """The columns that follow each clip: ratings, channels, and all without a role except an index."""
        grid, headed = self.grid, any(self.grid.given)
        used = {
            place
            for role, place in self.roles.items()
            if role != "channel" and (role != "valence" or not is_rated(grid, place))
        }
        return [
            place
            for place, heading in enumerate(grid.given)
            if place not in used and not (headed and is_index_heading(heading))
        ]

    @property
    def units(self) -> dict[str, str]:
        """The unit for each role that is a time. A heading that names none takes the start's or the end's."""
        named = {role: unit_in(self.grid.given[self.roles[role]]) for role in TIMES if role in self.roles}
        shared = named.get("start") or named.get("end") or "s"
        return {role: self.unit or unit or shared for role, unit in named.items()}

    def by_role(self, cells: list[str]) -> dict[str, str]:
        """Return a row's cell for each role."""
        return {role: cells[place] for role, place in self.roles.items()}

    def without(self, *roles: str) -> "LabelTable":
        """Return the table with these roles taken away. Their columns become ordinary ones."""
        return replace(self, roles={role: place for role, place in self.roles.items() if role not in roles})

    @property
    def remarks(self) -> Iterator[str]:
        """Yield notes on how the table was read, where the user could not tell that from its headings."""
        grid, column = self.grid, self.roles.get("emotion")
        if column is not None and not grid.is_headed(column, "emotion"):
            yield tr("The emotions are from “{}” in {}.").format(grid.headings[column], grid.sheet.name)
        column = self.roles.get("valence")
        if column is not None and grid.is_headed(column, "vague"):
            yield tr("The valences are from “{}” in {}.").format(grid.headings[column], grid.sheet.name)
        starts = grid.headed("start")
        if starts and not grid.has("end", "duration") and "start" not in self.roles:
            yield tr("{} has “{}” but no column for the end, so whole files are used.").format(
                grid.sheet.name, grid.given[starts[0]]
            )
        if not any(grid.given) and "speaker" not in self.roles and len(grid.given) > len(self.roles):
            yield tr("{} has no headings, so none of its columns was taken for the speaker.").format(
                grid.sheet.name
            )


def is_rated(grid: Grid, column: int) -> bool:
    """Tell whether most of a column's cells are numbers."""
    values = grid.values(column)
    return 2 * sum(parse_number(value) is not None for value in values) > len(values)
