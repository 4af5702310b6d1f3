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
"""A row of the table, which is a split or, as None, the mean."""
MEAN: ComparisonRow = None
"""The row that averages all the rows that go from one corpus to another."""
ComparisonKey = tuple[ComparisonRow, str]
"""A place in the table, given by its row and its method's name."""


@dataclass(frozen=True)
class ComparisonEntry:
    """The figures that the table shows in one place, for a cell or for a mean of cells."""

    uar: Estimate
    accuracy: Estimate
    chance: float
    reference: str = ""
    """The name of the method that this one is tested against, if any."""
    difference: Difference | None = None
    corrected_p: float | None = None
    tr: Callable[[str], str] = field(default=tr, compare=False)

    @property
    def mark(self) -> str:
        """The arrow ↑ or ↓ if the method is significantly better or worse than its reference, else ""."""
        if self.difference is None or self.corrected_p is None or self.corrected_p >= LEVEL:
            return ""
        return "↑" if self.difference.points > 0 else "↓"

    @property
    def test(self) -> str:
        """A sentence that reports the paired test against the reference, or "" if there is no test."""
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
    """The table of a plan's results, which may be unfinished.

    Its rows are splits, and its columns methods.
    """

    plan: Plan
    cells: dict[ComparisonKey, Cell] = field(default_factory=dict)
    """The cells that have run so far."""
    differences: dict[ComparisonKey, Difference] = field(default_factory=dict)
    """The paired test against the method's reference, for each place where it can be made so far."""
    tr: Callable[[str], str] = field(default=tr, compare=False)
    """The function that translates any text about this comparison."""

    def in_english(self) -> "Comparison":
        """Return a copy whose texts are left untranslated, as reports and figures need them."""
        return replace(self, tr=str)

    def with_cell(self, cell: Cell) -> "Comparison":
        """Return a copy with one more cell, and with the paired tests that this cell makes possible."""
        grown = Comparison(self.plan, self.cells | {(cell.trial.split, cell.trial.method): cell})
        grown.differences.update(self.differences)
        for row, name in grown.tested - self.differences.keys():
            difference = grown.difference(grown.splits_of(row), name, self.plan.references[name])
            if difference:
                grown.differences[row, name] = difference
        return grown

    @cached_property
    def names(self) -> list[str]:
        """A distinct name for each corpus, in the plan's order."""
        return distinct_names(self.plan.corpora)

    @cached_property
    def crossings(self) -> list[Split]:
        """The splits that train on some corpora and test on another."""
        return [split for split in self.plan.splits if not split.within]

    @cached_property
    def rows(self) -> list[ComparisonRow]:
        """The rows as shown: the cross-corpus splits, their mean if there are several, and then the rest."""
        means = [MEAN] if len(self.crossings) > 1 else []
        return [*self.crossings, *means, *(split for split in self.plan.splits if split.within)]

    @property
    def main_row(self) -> ComparisonRow:
        """The row that sums up the table, which is the mean or, where there is none, the first row."""
        return MEAN if MEAN in self.rows else self.rows[0]

    @cached_property
    def places(self) -> set[ComparisonKey]:
        """The places that have a result, or will have one."""
        planned: set[ComparisonKey] = {(trial.split, trial.method) for trial in self.plan.trials}
        return planned | {(MEAN, name) for name in self.plan.methods if MEAN in self.rows}

    @cached_property
    def tested(self) -> set[ComparisonKey]:
        """The places whose method is tested against a reference."""
        return {(row, name) for row, name in self.places if name in self.plan.references}

    @cached_property
    def entries(self) -> dict[ComparisonKey, ComparisonEntry]:
        """The figures for each place that is complete.

        A cell is complete once it has a score, and a mean once all its cells have.
        """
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
        """Return a method's entry in the main row, or None if it has none yet."""
        return self.entries.get((self.main_row, name))

    def has_model(self, place: ComparisonKey) -> bool:
        """Tell whether a place stands for one model. A mean, or a test within a corpus, has several."""
        row, _ = place
        return row is not None and not row.within and place in self.entries

    def splits_of(self, row: ComparisonRow) -> list[Split]:
        """Return the splits that a row covers: its own, or all cross-corpus splits for the mean."""
        return [row] if row else self.crossings

    def scored(self, splits: Sequence[Split], name: str) -> list[Cell]:
        """Return a method's cells for these splits, or an empty list unless every one has a score."""
        cells = [cell for split in splits if (cell := self.cells.get((split, name))) and cell.score]
        return cells if len(cells) == len(splits) else []

    def difference(self, splits: Sequence[Split], name: str, reference: str) -> Difference | None:
        """Test a method against a reference over these splits. Return None if a score is missing."""
        cells, others = self.scored(splits, name), self.scored(splits, reference)
        return paired_test(list(zip(cells, others, strict=True))) if cells and others else None

    def best(self, row: ComparisonRow) -> str | None:
        """Return the name of the method with the highest UAR in a row, if any has a score."""
        return next(iter(self.ranked(row)), None)

    def ranked(self, row: ComparisonRow) -> list[str]:
        """Return the names of the methods that have a score in a row, from the highest UAR down."""
        uars = {name: each.uar.value for name in self.plan.methods if (each := self.entries.get((row, name)))}
        return sorted(uars, key=uars.__getitem__, reverse=True)

    def shade(self, entry: ComparisonEntry) -> float:
        """Return an entry's depth of colour in a heat map, from 0 at or below chance up to 1."""
        return max(entry.uar.value - entry.chance, 0) / self._greatest_lead

    @cached_property
    def _greatest_lead(self) -> float:
        """The largest lead of any UAR over chance, taken to be at least 10 points."""
        return max([10.0, *(entry.uar.value - entry.chance for entry in self.entries.values())])

    def source_name(self, split: Split) -> str:
        return " + ".join(self.names[number] for number in split.sources)

    def title(self, row: ComparisonRow) -> str:
        """Return a row's heading, such as "emodb → nemo"."""
        if row is None:
            return self.tr("Mean")
        target = self.names[row.target]
        if row.within:
            return self.tr("within {} (optimistic)").format(target)
        if len(row.sources) > 1:
            return self.tr("the others → {}").format(target)
        return f"{self.source_name(row)} → {target}"


def written_p(p: float) -> str:
    """Format a p-value for a reader, as in "p = 0.012" or "p < 0.001"."""
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def _means(cells: Sequence[Cell]) -> tuple[Estimate, Estimate, float]:
    """Return the mean UAR, accuracy and chance level of these cells."""
    scores = [cell.score for cell in cells if cell.score]
    targets = [cell.trial.split.target for cell in cells]
    return (
        _mean([score.uar for score in scores], targets),
        _mean([score.accuracy for score in scores], targets),
        fmean(score.chance for score in scores),
    )


def _mean(estimates: Sequence[Estimate], targets: Sequence[int]) -> Estimate:
    """Average some estimates, and combine their intervals.

    Errors on the same target are taken to add up in full, and errors on different targets to be independent.
    """
    below: dict[int, float] = defaultdict(float)
    above: dict[int, float] = defaultdict(float)
    for estimate, target in zip(estimates, targets, strict=True):
        below[target] += (estimate.value - estimate.low) / len(estimates)
        above[target] += (estimate.high - estimate.value) / len(estimates)
    value = fmean(estimate.value for estimate in estimates)
    return Estimate(value, value - hypot(*below.values()), value + hypot(*above.values()))
