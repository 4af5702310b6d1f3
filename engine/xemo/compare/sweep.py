"""Sweeping a setting: scoring one method at several values of it, on one row of a comparison.

A sweep only shows outcomes. It chooses no value, since the target's labels must not choose a setting.
"""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace

from xemo.compare.comparison import Comparison, ComparisonEntry, ComparisonKey
from xemo.compare.plan import Plan
from xemo.compare.runner import TrialRunner
from xemo.compare.settings import MethodSetting
from xemo.errors import XemoError
from xemo.export.spreadsheet import CsvTable
from xemo.language import tr
from xemo.progress import SILENT, Progress
from xemo.results.predictions import rounded

MOST_VALUES = 12


@dataclass(frozen=True)
class SweepPoint:
    """The outcome at one value of the setting."""

    value: float
    comparison: Comparison
    """A table of the one method at this value, with a cell for each of the sweep's splits."""

    @property
    def place(self) -> ComparisonKey:
        """The place in `comparison` that sums this point up: its only cell, or the mean of its cells."""
        return self.comparison.main_row, self.comparison.plan.methods[0]

    @property
    def entry(self) -> ComparisonEntry | None:
        """The UAR with its interval and the level of chance, or None if a training failed."""
        return self.comparison.entries.get(self.place)

    @property
    def worst_uar(self) -> float | None:
        """The lowest of the UARs that `entry` is the mean of, or None if it is no mean."""
        uars = [cell.score.uar.value for cell in self.comparison.cells.values() if cell.score]
        return min(uars) if self.entry and len(uars) > 1 else None

    @property
    def reason(self) -> str:
        """The reason why there is no score, or "" if there is one."""
        return next((cell.reason for cell in self.comparison.failures), "")


@dataclass(frozen=True)
class Sweep:
    """The values to try for a setting, and the outcomes so far."""

    plan: Plan
    """The trials that are run at every value. All have the same method."""
    setting: MethodSetting
    values: tuple[float, ...]
    """The values in ascending order."""
    points: tuple[SweepPoint, ...] = ()

    def plan_at(self, value: float) -> Plan:
        """Return the plan with the setting at this value. Raise `XemoError` if that is out of range."""
        return replace(self.plan, recipe=self.setting.applied_to(self.plan.recipe, value))


def plan_sweep(
    comparison: Comparison, place: ComparisonKey, setting: MethodSetting, values: Sequence[float]
) -> Sweep:
    """Plan to repeat a cell or a mean of a comparison at each value. Raise `XemoError` for bad values."""
    row, name = place
    ordered, splits = tuple(sorted(set(values))), comparison.splits_of(row)
    if not 2 <= len(ordered) <= MOST_VALUES:
        problem = tr("A sweep takes 2 to {} different values, with a space after each.")
        raise XemoError(problem.format(MOST_VALUES))
    trials = tuple(each for each in comparison.plan.trials if each.method == name and each.split in splits)
    sweep = Sweep(replace(comparison.plan, trials=trials, references={}), setting, ordered)
    for value in ordered:
        sweep.plan_at(value)
    return sweep


def run_sweep(sweep: Sweep, progress: Progress = SILENT) -> Iterator[Sweep]:
    """Run a planned sweep, and yield it with one more point after each value.

    A value at which training fails keeps its reason, and the rest go on.
    """
    runner = TrialRunner(sweep.plan.corpora)
    for number, value in enumerate(sweep.values):
        part = progress.item(number, len(sweep.values))
        *_, comparison = runner.fill_table(sweep.plan_at(value), part)
        sweep = replace(sweep, points=(*sweep.points, SweepPoint(value, comparison)))
        yield sweep


def sweep_table(sweep: Sweep) -> CsvTable:
    """Yield the headings of a sweep's CSV file, and then a row for each value and pair of corpora."""
    figures = "uar", "uar_low", "uar_high", "chance"
    yield "source", "target", "method", "setting", "value", *figures, "status"
    for point in sweep.points:
        table = point.comparison
        for cell in table.cells.values():
            split, score = cell.trial.split, cell.score
            scores = (*astuple(score.uar), score.chance) if score else (None,) * len(figures)
            yield (
                table.source_name(split),
                table.names[split.target],
                cell.trial.method,
                sweep.setting.name,
                point.value,
                *(rounded(each, 2) for each in scores),
                cell.reason or "ok",
            )
