"""The rows of a study: utterances gathered by participant, by cell, and by the values of other variables.

A cell is one level of each factor, such as "treated" and "after". Each row is one point of the figure and
one row of the statistical model, however much was said in it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from xemo.data.arrays import Indices, Mask, Vector, groups
from xemo.errors import XemoError
from xemo.language import in_quotes, tr
from xemo.measures.prosody import Measures
from xemo.study.columns import MOST_LEVELS, Column
from xemo.study.data import StudyData
from xemo.study.design import StudyDesign
from xemo.study.design_check import check_roles

MOST_CELLS = 64
_MOST_VALUES_IN_SCOPE = 3
Levels = tuple[str, ...]
"""A cell of the design, given as one level for each factor."""


@dataclass(frozen=True, eq=False)
class Variable:
    """A column that enters the model beside the factors: as a number, or else as categories."""

    column: Column
    is_numeric: bool
    values: Vector
    """Each utterance's number or the code of its category, with NaN where it has none."""

    @classmethod
    def of(cls, column: Column, is_numeric: bool, used: Mask) -> "Variable":
        """Read a column as numbers or as the codes of its categories, with NaN where it has no value."""
        values = column.numbers(used) if is_numeric else np.where(column.codes < 0, np.nan, column.codes)
        return cls(column, is_numeric, values)

    @property
    def name(self) -> str:
        return self.column.name


@dataclass(frozen=True, eq=False)
class Observations:
    """The rows that one design makes of a study's utterances, with its factors and other variables."""

    data: StudyData
    factors: tuple[Column, ...]
    """The factors, with only the levels that are left after the filters."""
    baselines: Levels
    against: Variable | None
    covariates: tuple[Variable, ...]
    scope: dict[str, tuple[str, ...]]
    """The few values to which filters confine other columns, such as one section. Findings name them."""
    rows: Indices
    """The row that each utterance belongs to, or -1 where it does not count."""
    firsts: Indices
    """The first utterance of each row."""
    adjusts_for_visit: bool
    """Whether the visit is a covariate that the design does not name, since some participants missed one."""

    @classmethod
    def of(cls, data: StudyData, design: StudyDesign, adjusts_for_visit: bool = False) -> "Observations":
        """Filter the utterances as the design says, and group those that are left into rows."""
        check_roles(design, data.column)
        factors = list(map(data.column, design.by))
        used = np.ones(len(data.rows), bool)
        for name, kept in design.filters.items():
            used &= data.column(name).kept_by(kept)
        for factor in factors:
            used &= factor.codes >= 0
        against = Variable.of(data.column(design.against), True, used) if design.against else None
        covariates = [Variable.of(each, each.is_numeric, used) for each in map(data.column, design.adjust)]
        if adjusts_for_visit and data.visit:
            covariates.append(Variable.of(data.visit.with_a_level_for_none(), False, used))
        variables = [against, *covariates] if against else covariates
        for variable in variables:
            used = _with_a_value(variable, factors, used)
        if not used.any():
            names = in_quotes([data.column(name).name for name in design.variables])
            raise XemoError(tr("No speech is left that has a value for {}.").format(names))
        factors = [each.narrowed(used) for each in factors]
        _check_levels(data, factors)
        keys: list[Vector | Indices] = [data.participants.codes, *(each.codes for each in factors)]
        if against and data.visit and _varies_within(data.participants.codes[used], against.values[used]):
            # Two visits at which someone had the same score are still two observations.
            keys.append(data.visit.codes)
        rows, firsts = _distinct_rows([*keys, *(each.values for each in variables)], used)
        baselines = _baselines(data, design, factors)
        return cls(
            data,
            tuple(factors),
            baselines,
            against,
            tuple(covariates),
            _scope(data, design, used),
            rows,
            firsts,
            adjusts_for_visit,
        )

    @cached_property
    def levels(self) -> list[Levels]:
        """The levels of each cell. A study with no factor has a single cell."""
        return list(product(*(each.levels for each in self.factors)))

    @cached_property
    def participants(self) -> Indices:
        """Each row's participant, as a code of `StudyData.participants`."""
        return self.data.participants.codes[self.firsts]

    @cached_property
    def cells(self) -> Indices:
        """Each row's cell, as a place in `levels`."""
        cells = np.zeros(len(self.firsts), np.intp)
        for factor in self.factors:
            cells = cells * len(factor.levels) + factor.codes[self.firsts]
        return cells

    @cached_property
    def counts(self) -> Indices:
        """The number of utterances in each row."""
        return np.bincount(self.rows + 1)[1:]

    @cached_property
    def members(self) -> list[Indices]:
        """The utterances of each row."""
        return [own for row, own in groups(self.rows) if row >= 0]

    @cached_property
    def repeated_factor(self) -> int:
        """The place among `factors` of the one in which participants have most levels, as with visits."""
        return int(np.argmax([self._levels_per_participant(each) for each in self.factors] or [0]))

    @property
    def pools_visits(self) -> bool:
        """Whether any row holds the speech of several visits."""
        return bool((self._visits.sum(axis=1) > 1).any())

    @property
    def pools_unlike_visits(self) -> bool:
        """Whether rows of one cell hold different visits, so that a change over time would bias them.

        A column of which nobody has half the values, such as a date, is not taken for the visits here.
        """
        if not self.pools_visits or 2 * self._visits.sum(axis=1).max() < self._visits.any(axis=0).sum():
            return False
        patterns = np.unique(np.column_stack([self.cells, self._visits]), axis=0)
        return len(patterns) > len(np.unique(self.cells))

    def is_repeated(self, factor: Column) -> bool:
        """Tell whether any participant has several levels of this factor."""
        return self._levels_per_participant(factor) > 1

    def sums(self, values: Vector) -> Vector:
        """Add up the utterances' values in each row."""
        return np.bincount(self.rows + 1, values)[1:].astype(float)

    def values(self, measure: str) -> Vector:
        """Return each row's value. A voice measure is NaN where it could not be taken."""
        if measure in self.data.values:
            return self.sums(self.data.values[measure]) / self.counts
        return np.array([getattr(each, measure) for each in self._voice_measures], float)

    def is_constant(self, column: Column) -> bool:
        """Tell whether a column has one value throughout each row."""
        used = self.rows >= 0
        return bool((column.codes[self.firsts][self.rows[used]] == column.codes[used]).all())

    def _levels_per_participant(self, factor: Column) -> float:
        """Return the mean number of a factor's levels that a participant has."""
        pairs = self.participants * len(factor.levels) + factor.codes[self.firsts]
        return len(np.unique(pairs)) / len(np.unique(self.participants))

    @cached_property
    def _visits(self) -> Mask:
        """A table of rows by visits, which says where there is any speech."""
        if not (visit := self.data.visit):
            return np.zeros((len(self.firsts), 0), bool)
        # The place -1 takes the speech that does not count, or has no visit.
        has = np.zeros((len(self.firsts) + 1, len(visit.levels) + 1), bool)
        has[self.rows, visit.codes] = True
        return has[:-1, :-1]

    @cached_property
    def _voice_measures(self) -> list[Measures]:
        """Each row's voice measures, pooled as in the summaries of files and speakers."""
        tallies = self.data.tallies
        return [
            Measures.pooled([tallies[at] for at in own.tolist() if at in tallies]) for own in self.members
        ]


def _with_a_value(variable: Variable, factors: Sequence[Column], used: Mask) -> Mask:
    """Keep the utterances that have a value. Refuse a column that leaves a factor nothing to compare."""
    left = used & ~np.isnan(variable.values)
    for factor in factors:
        if left.any() and np.ptp(factor.codes[used]) and not np.ptp(factor.codes[left]):
            problem = tr(
                "The column “{}” is filled in only where “{}” is “{}”, so there is nothing to compare. "
                "Fill it in on the other rows of the sheet too."
            )
            raise XemoError(problem.format(variable.name, factor.name, factor.levels[factor.codes[left][0]]))
    return left


def _distinct_rows(keys: Sequence[Vector | Indices], used: Mask) -> tuple[Indices, Indices]:
    """Number the combinations of keys. Return each utterance's row, and each row's first utterance."""
    order = np.flatnonzero(used)
    order = order[np.lexsort([key[order] for key in reversed(keys)])]
    is_first = np.append(True, np.any([np.diff(key[order]) != 0 for key in keys], axis=0))
    rows = np.full(len(used), -1)
    rows[order] = is_first.cumsum() - 1
    return rows, order[is_first]


def _varies_within(participants: Indices, values: Vector) -> bool:
    """Tell whether any participant has more than one value."""
    some_value = np.zeros(participants.max() + 1)
    some_value[participants] = values
    return bool((some_value[participants] != values).any())


def _baselines(data: StudyData, design: StudyDesign, factors: Sequence[Column]) -> Levels:
    """Return each factor's baseline, which is the level that the design names, or else the first."""
    chosen = {data.column(name).name: level for name, level in design.baselines.items()}
    return tuple(
        each.levels[each.code_of(chosen[each.name]) if each.name in chosen else 0] for each in factors
    )


def _scope(data: StudyData, design: StudyDesign, used: Mask) -> dict[str, tuple[str, ...]]:
    """Return the few values that the filters leave, for each filtered column that is not compared."""
    compared = [data.participants, *map(data.column, design.by)]
    filtered = (each for each in map(data.column, design.filters) if each not in compared)
    left = (each.narrowed(used) for each in filtered if (each.codes[used] >= 0).all())
    return {each.name: each.levels for each in left if len(each.levels) <= _MOST_VALUES_IN_SCOPE}


def _check_levels(data: StudyData, factors: Sequence[Column]) -> None:
    """Raise `XemoError` if a factor has one level, too many or scores, or if there are too many cells."""
    for each in factors:
        if len(each.levels) == 1:
            problem = tr("All of this speech has “{}” in the column “{}”, so there is nothing to compare.")
            raise XemoError(problem.format(each.levels[0], each.name))
        if data.is_score(data.column(each.name)):
            problem = tr(
                "The column “{0}” holds numbers, with too few participants at each to compare them as "
                "groups. Ask for the slope on it instead, with --against {0}."
            )
            raise XemoError(problem.format(each.name))
        if len(each.levels) > MOST_LEVELS:
            problem = tr("The column “{}” has {:,} different values, and up to {} can be compared.")
            raise XemoError(problem.format(each.name, len(each.levels), MOST_LEVELS))
    if (count := prod(len(each.levels) for each in factors)) > MOST_CELLS:
        problem = tr("These two columns make {} combinations, and up to {} can be compared. Filter them.")
        raise XemoError(problem.format(count, MOST_CELLS))
