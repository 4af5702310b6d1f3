"""A sheet whose columns have their roles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from xemo.corpus.numbers import parse_number
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.tables.columns import Grid, find_roles
from xemo.corpus.tables.headings import rank_as
from xemo.language import tr

_INDEX_HEADING = re.compile(r"|unnamed: ?\d+|__index_level_\d+__", re.IGNORECASE)
_MILLISECONDS = re.compile(r"(?<![.,])(ms|msecs?|milli\w*)\W*$", re.IGNORECASE)


@dataclass(frozen=True)
class LabelTable:
    grid: Grid
    roles: dict[str, int]

    @property
    def has_labels(self) -> bool:
        return "emotion" in self.roles or "valence" in self.roles

    @property
    def other_columns(self) -> list[int]:
        """Those that stay on the clips: ratings, and all without a role but a dumped index."""
        grid, headed = self.grid, any(self.grid.given)
        used = {
            place for role, place in self.roles.items() if role != "valence" or not _is_rated(grid, place)
        }
        return [
            place
            for place, heading in enumerate(grid.given)
            if place not in used and not (headed and _INDEX_HEADING.fullmatch(heading))
        ]

    def seconds_in(self, role: str) -> float:
        """The unit of the start or the end, which is seconds unless the heading says otherwise."""
        return 0.001 if role in self.roles and _MILLISECONDS.search(self.grid.given[self.roles[role]]) else 1

    @property
    def remarks(self) -> Iterator[str]:
        """What the user could not tell from the headings alone."""
        grid, column = self.grid, self.roles.get("emotion")
        if column is not None and rank_as("emotion", grid.given[column]) is None:
            yield tr("The emotions are from “{}” in {}.").format(grid.headings[column], grid.sheet.name)
        starts = [heading for heading in grid.given if rank_as("start", heading) is not None]
        if (
            starts
            and not any(rank_as("end", heading) is not None for heading in grid.given)
            and "end" not in self.roles
        ):
            yield tr("{} has “{}” but no column for the end, so whole files are used.").format(
                grid.sheet.name, starts[0]
            )
        if not any(grid.given) and "speaker" not in self.roles and len(grid.given) > len(self.roles):
            yield tr("{} has no headings, so none of its columns was taken for the speaker.").format(
                grid.sheet.name
            )


def table_of(grid: Grid, file_column: int, settings: CorpusSettings) -> LabelTable:
    """Beside emotions, ratings give the valence only if asked to. Numbers as labels are codes, likewise."""
    roles = find_roles(grid, file_column, settings.columns)
    if "emotion" in roles and "valence" in roles:
        if _is_rated(grid, roles["valence"]) and not (settings.thresholds or settings.columns.valence):
            del roles["valence"]
    elif "emotion" in roles and settings.thresholds and _is_rated(grid, roles["emotion"]):
        roles["valence"] = roles.pop("emotion")
    return LabelTable(grid, roles)


def _is_rated(grid: Grid, column: int) -> bool:
    values = grid.values(column)
    return 2 * sum(parse_number(value) is not None for value in values) > len(values)
