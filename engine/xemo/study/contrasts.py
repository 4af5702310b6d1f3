"""Which cells are set against each other, and in which participants."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Indices, Mask, Matrix, Vector
from xemo.study.cells import Cells, Levels

_PARTITIONS = {
    1: [[[0]]],
    2: [[[0, 1]], [[0], [1]]],
    4: [[[0, 1, 2, 3]], [[0, 1], [2, 3]], [[0, 2], [1, 3]], [[0, 3], [1, 2]], [[0], [1], [2], [3]]],
}
"""The ways in which a contrast's cells can fall to separate samples of people. The first is all paired."""


@dataclass(frozen=True)
class Contrast:
    """A level less the baseline; or, for an interaction, how much that differs with the other factor."""

    factor: str
    level: str
    baseline: str
    other_factor: str = ""
    other_level: str = ""
    """The level of the other factor, if there is one, at which the two are compared."""
    other_baseline: str = ""
    """Only an interaction has one."""

    @property
    def name(self) -> str:
        name = f"{self.factor}: {self.level} - {self.baseline}"
        if self.other_baseline:
            return f"{name} x {self.other_factor}: {self.other_level} - {self.other_baseline}"
        return f"{name} | {self.other_factor}: {self.other_level}" if self.other_factor else name

    @property
    def title(self) -> str:
        """For a reader, where `name` is for programs."""
        difference = f"{self.level} − {self.baseline}"
        if self.other_baseline:
            return f"Interaction: ({difference}) × ({self.other_level} − {self.other_baseline})"
        return f"{self.other_level}: {difference}" if self.other_factor else difference


@dataclass(frozen=True)
class ParticipantSets:
    """Separate sets of participants, each of whom has a score. A contrast is the sum of the sets' means."""

    cells: Sequence[int]
    signs: Vector
    parts: Sequence[Sequence[int]]
    """For each set, the places in `cells` that its participants have."""
    members: Sequence[Indices]
    left_out: Indices
    """Participants who have some of the cells, but fit no set."""

    @classmethod
    def of(cls, cells: Sequence[int], present: Mask) -> "ParticipantSets":
        """Paired or not, whichever the smallest set is largest for. `present` is by (participant, cell)."""
        has = present[:, cells]

        def members(part: Sequence[int]) -> Indices:
            return np.flatnonzero((has == np.isin(range(len(cells)), part)).all(axis=1))

        def sizes(parts: Sequence[Sequence[int]]) -> tuple[int, int]:
            counts = [len(members(part)) for part in parts]
            return min(counts), -len(counts)

        parts = max(_PARTITIONS[len(cells)], key=sizes)
        found = list(map(members, parts))
        left_out = np.setdiff1d(np.flatnonzero(has.any(axis=1)), np.concatenate(found))
        return cls(cells, np.array([1.0, -1, -1, 1][: len(cells)]), parts, found, left_out)

    @property
    def is_paired(self) -> bool:
        return len(self.parts[0]) > 1

    @property
    def places(self) -> list[tuple[Indices, int]]:
        """Each cell with its participants, as an index into a table."""
        sets = zip(self.members, self.parts, strict=True)
        return [(members, self.cells[at]) for members, part in sets for at in part]

    def scores(self, table: Matrix) -> list[Vector]:
        signed = table[:, self.cells] * self.signs
        return [signed[own][:, part].sum(axis=1) for own, part in zip(self.members, self.parts, strict=True)]


def contrasts_of(cells: Cells) -> Iterator[tuple[Contrast, list[int]]]:
    """Each with its cells, in the order of their signs. Changes within participants come first."""
    if len(cells.factors) == 1:
        (factor,), (baseline,) = cells.factors, cells.baselines
        for level in factor.levels:
            if level != baseline:
                places = [factor.levels.index(each) for each in (level, baseline)]
                yield Contrast(factor.name, level, baseline), places
        return
    first = repeated_factor(cells)
    yield from _simple(cells, first)
    factor, other = cells.factors[first], cells.factors[1 - first]
    baseline, other_baseline = cells.baselines[first], cells.baselines[1 - first]
    for level in factor.levels:
        for at in other.levels:
            if level != baseline and at != other_baseline:
                pairs = [(one, two) for two in (at, other_baseline) for one in (level, baseline)]
                contrast = Contrast(factor.name, level, baseline, other.name, at, other_baseline)
                yield contrast, [_cell(cells, first, pair) for pair in pairs]
    yield from _simple(cells, 1 - first)


def repeated_factor(cells: Cells) -> int:
    """The one in which participants have the most levels, as with visits."""
    present = (cells.counts > 0).reshape(-1, *(len(each.levels) for each in cells.factors))
    return 0 if present.ndim == 2 else int(present.any(axis=1).sum() > present.any(axis=2).sum())


def _simple(cells: Cells, first: int) -> Iterator[tuple[Contrast, list[int]]]:
    factor, other, baseline = cells.factors[first], cells.factors[1 - first], cells.baselines[first]
    for at in other.levels:
        for level in factor.levels:
            if level != baseline:
                places = [_cell(cells, first, (each, at)) for each in (level, baseline)]
                yield Contrast(factor.name, level, baseline, other.name, at), places


def _cell(cells: Cells, first: int, levels: Levels) -> int:
    return cells.levels.index(levels[::-1] if first else levels)
