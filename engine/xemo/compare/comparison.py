"""A comparison's table: its cells, their means, and the tests between methods."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import hypot
from statistics import fmean

from xemo.adapt.table import method
from xemo.compare.cell import Cell
from xemo.compare.paired import Difference, paired_test
from xemo.compare.plan import Plan, Split, distinct_names
from xemo.evaluate.metrics import Estimate
from xemo.evaluate.significance import LEVEL, holm
from xemo.language import tr

ComparisonRow = Split | None
MEAN: ComparisonRow = None
"""The row that averages all those that go from one corpus to another."""
ComparisonKey = tuple[ComparisonRow, str]


@dataclass(frozen=True)
class ComparisonEntry:
    """What the table shows in one place."""

    uar: Estimate
    accuracy: Estimate
    chance: float
    reference: str = ""
    difference: Difference | None = None
    corrected_p: float | None = None
    tr: Callable[[str], str] = field(default=tr, compare=False)

    @property
    def mark(self) -> str:
        """↑ or ↓ where the method is significantly better or worse than its reference."""
        if self.difference is None or self.corrected_p is None or self.corrected_p >= LEVEL:
            return ""
        return "↑" if self.difference.points > 0 else "↓"

    @property
    def test(self) -> str:
        """The paired test, in words."""
        if self.difference is None:
            return ""
        gain = f"{self.difference.points:+z.1f}", method(self.reference).title
        if self.corrected_p is None:
            return self.tr(
                "{} points against {}; no test, since that needs two known speakers in the target."
            ).format(*gain)
        sentence = (
            self.tr("{} points against {}, a real difference (corrected {}).")
            if self.mark
            else self.tr("{} points against {}, which may be chance (corrected {}).")
        )
        return sentence.format(*gain, written_p(self.corrected_p))


@dataclass(frozen=True)
class Comparison:
    plan: Plan
    cells: dict[ComparisonKey, Cell] = field(default_factory=dict)
    """Those that have run so far."""
    differences: dict[ComparisonKey, Difference] = field(default_factory=dict)
    tr: Callable[[str], str] = field(default=tr, compare=False)
    """Translates whatever is written about it."""

    def in_english(self) -> "Comparison":
        """For what is published."""
        return replace(self, tr=str)

    def with_cell(self, cell: Cell) -> "Comparison":
        grown = Comparison(self.plan, self.cells | {(cell.trial.split, cell.trial.method): cell})
        grown.differences.update(self.differences)
        for row, name in grown.tested - self.differences.keys():
            difference = grown.difference(grown.splits_of(row), name, self.plan.references[name])
            if difference:
                grown.differences[row, name] = difference
        return grown

    @cached_property
    def names(self) -> list[str]:
        return distinct_names(self.plan.corpora)

    @cached_property
    def crossings(self) -> list[Split]:
        return [split for split in self.plan.splits if not split.within]

    @cached_property
    def rows(self) -> list[ComparisonRow]:
        means = [MEAN] if len(self.crossings) > 1 else []
        return [*self.crossings, *means, *(split for split in self.plan.splits if split.within)]

    @property
    def main_row(self) -> ComparisonRow:
        """The mean or, where the table has none, its first row."""
        return MEAN if MEAN in self.rows else self.rows[0]

    @cached_property
    def places(self) -> set[ComparisonKey]:
        """Those that have or will have a result."""
        planned: set[ComparisonKey] = {(trial.split, trial.method) for trial in self.plan.trials}
        return planned | {(MEAN, name) for name in self.plan.methods if MEAN in self.rows}

    @cached_property
    def tested(self) -> set[ComparisonKey]:
        return {(row, name) for row, name in self.places if name in self.plan.references}

    @cached_property
    def entries(self) -> dict[ComparisonKey, ComparisonEntry]:
        """A place has none until its cell has a score; a mean, until all its cells have."""
        p_values = {place: each.p for place, each in self.differences.items() if each.p is not None}
        corrected = dict(zip(p_values, holm(list(p_values.values()), len(self.tested)), strict=True))
        entries = {}
        for place in self.places:
            row, name = place
            if cells := self.scored(self.splits_of(row), name):
                test = self.plan.references.get(name, ""), self.differences.get(place), corrected.get(place)
                entries[place] = ComparisonEntry(*_means(cells), *test, self.tr)
        return entries

    @property
    def failures(self) -> list[Cell]:
        return [cell for cell in self.cells.values() if cell.score is None]

    @property
    def finished(self) -> bool:
        return len(self.cells) == len(self.plan.trials)

    def overall(self, name: str) -> ComparisonEntry | None:
        return self.entries.get((self.main_row, name))

    def splits_of(self, row: ComparisonRow) -> list[Split]:
        return [row] if row else self.crossings

    def scored(self, splits: Sequence[Split], name: str) -> list[Cell]:
        """A method's cells in these rows, if every one has a score."""
        cells = [cell for split in splits if (cell := self.cells.get((split, name))) and cell.score]
        return cells if len(cells) == len(splits) else []

    def difference(self, splits: Sequence[Split], name: str, reference: str) -> Difference | None:
        cells, others = self.scored(splits, name), self.scored(splits, reference)
        return paired_test(list(zip(cells, others, strict=True))) if cells and others else None

    def best(self, row: ComparisonRow) -> str | None:
        return next(iter(self.ranked(row)), None)

    def ranked(self, row: ComparisonRow) -> list[str]:
        uars = {name: each.uar.value for name in self.plan.methods if (each := self.entries.get((row, name)))}
        return sorted(uars, key=uars.__getitem__, reverse=True)

    def shade(self, entry: ComparisonEntry) -> float:
        """For a heat map: 0 at chance or below, and 1 at the table's best."""
        return max(entry.uar.value - entry.chance, 0) / self._greatest_lead

    @cached_property
    def _greatest_lead(self) -> float:
        return max([10.0, *(entry.uar.value - entry.chance for entry in self.entries.values())])

    def source_name(self, split: Split) -> str:
        return " + ".join(self.names[number] for number in split.sources)

    def title(self, row: ComparisonRow) -> str:
        if row is None:
            return self.tr("Mean")
        target = self.names[row.target]
        if row.within:
            return self.tr("within {} (optimistic)").format(target)
        if len(row.sources) > 1:
            return self.tr("the others → {}").format(target)
        return f"{self.source_name(row)} → {target}"


def written_p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def _means(cells: Sequence[Cell]) -> tuple[Estimate, Estimate, float]:
    scores = [cell.score for cell in cells if cell.score]
    targets = [cell.trial.split.target for cell in cells]
    return (
        _mean([score.uar for score in scores], targets),
        _mean([score.accuracy for score in scores], targets),
        fmean(score.chance for score in scores),
    )


def _mean(estimates: Sequence[Estimate], targets: Sequence[int]) -> Estimate:
    """Errors on one target are taken to add up in full; those on different targets are independent."""
    below: dict[int, float] = defaultdict(float)
    above: dict[int, float] = defaultdict(float)
    for estimate, target in zip(estimates, targets, strict=True):
        below[target] += (estimate.value - estimate.low) / len(estimates)
        above[target] += (estimate.high - estimate.value) / len(estimates)
    value = fmean(estimate.value for estimate in estimates)
    return Estimate(value, value - hypot(*below.values()), value + hypot(*above.values()))
