"""The terms of a study's linear model: a mean for each cell, the slopes, and the covariates."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from xemo.data.arrays import Indices, Matrix, Vector
from xemo.errors import XemoError
from xemo.language import in_quotes, tr
from xemo.study.columns import MOST_LEVELS
from xemo.study.data import StudyData
from xemo.study.design import StudyDesign
from xemo.study.observations import Observations, Variable

_NEGLIGIBLE = 1e-7


class Slope(StrEnum):
    """The kinds of slope on a numeric column: plain or, with repeated visits, within and between people."""

    PLAIN = "slope"
    """The slope where each participant has one row."""
    WITHIN = "slope within"
    """How a participant's value moves with their own score from visit to visit."""
    BETWEEN = "slope between"
    """How participants' values differ with their average scores."""


@dataclass(frozen=True, eq=False)
class Terms:
    """The model's matrix. Slopes and covariates are centred, so a cell's term is its adjusted mean."""

    observations: Observations
    rows: Indices
    """The rows of `observations` that have a value of the measure. The arrays here have a place for each."""
    matrix: Matrix
    cell_terms: dict[int, int]
    """The column of `matrix` for each cell that has any row."""
    slope_terms: dict[Slope, int]

    @classmethod
    def for_design(cls, data: StudyData, design: StudyDesign) -> "Terms":
        """Build the terms of a design, and adjust for the visit where pooling the visits would bias it."""
        observations = Observations.of(data, design)
        if observations.pools_unlike_visits:
            # The design's own columns may determine the visit, which then cannot enter beside them.
            with suppress(XemoError):
                return cls.of(Observations.of(data, design, adjusts_for_visit=True), design.measure)
        return cls.of(observations, design.measure)

    @classmethod
    def of(cls, observations: Observations, measure: str) -> "Terms":
        """Build the terms for the rows that have this measure, or say in plain words why no model fits."""
        rows = np.flatnonzero(~np.isnan(observations.values(measure)))
        if not len(rows):
            raise XemoError(tr("This measure could not be taken in any of this speech."))
        firsts, cells = observations.firsts[rows], np.unique(observations.cells[rows])
        columns = list((observations.cells[rows] == cells[:, None]).astype(float))
        owners, slope_terms = [""] * len(columns), {}
        if against := observations.against:
            _check_varies(against, against.values[firsts])
            for slope, values in _slopes(against.values[firsts], observations.participants[rows]):
                slope_terms[slope] = len(columns)
                columns.append(values)
                owners.append(against.name)
        for covariate in observations.covariates:
            _check_varies(covariate, covariate.values[firsts])
            own = _covariate_terms(covariate, covariate.values[firsts])
            columns += own
            owners += [covariate.name] * len(own)
        matrix = np.column_stack(columns)
        _check_separable(observations, matrix, owners)
        return cls(
            observations, rows, matrix, {cell: at for at, cell in enumerate(cells.tolist())}, slope_terms
        )

    @cached_property
    def participants(self) -> Indices:
        return self.observations.participants[self.rows]

    @cached_property
    def cells(self) -> Indices:
        return self.observations.cells[self.rows]

    @cached_property
    def utterance_rows(self) -> Indices:
        """The row of `matrix` that each utterance belongs to, or -1 where it does not count."""
        places = np.full(len(self.observations.firsts) + 1, -1)
        places[self.rows] = np.arange(len(self.rows))
        return places[self.observations.rows]

    @property
    def is_adjusted(self) -> bool:
        """Whether the model has slopes or covariates."""
        return len(self.matrix.T) > len(self.cell_terms)

    def participants_in(self, cell: int) -> set[int]:
        return set(self.participants[self.cells == cell].tolist())

    def unit_weights(self, term: int) -> Matrix:
        """Return the contrast that picks out one term."""
        return np.eye(self.matrix.shape[1])[[term]]


def first_dependent(matrix: Matrix) -> int | None:
    """Return the first column that follows from those before it, if any does."""
    sizes = np.linalg.norm(matrix, axis=0)
    diagonal = np.abs(np.diagonal(np.linalg.qr(matrix / np.where(sizes > 0, sizes, 1), mode="r")))
    dependent = [*np.flatnonzero(diagonal < _NEGLIGIBLE).tolist(), *range(len(diagonal), matrix.shape[1])]
    return dependent[0] if dependent else None


def participant_means(values: Vector, participants: Indices) -> Vector:
    """Return for each row the mean over all rows of its participant."""
    return np.bincount(participants, values)[participants] / np.bincount(participants)[participants]


def _slopes(scores: Vector, participants: Indices) -> Iterator[tuple[Slope, Vector]]:
    """Split the scores into a part within and a part between participants, where they have several rows."""
    if np.bincount(participants).max() == 1:
        yield Slope.PLAIN, scores - scores.mean()
        return
    usual = participant_means(scores, participants)
    for slope, part in ((Slope.WITHIN, scores - usual), (Slope.BETWEEN, usual - usual.mean())):
        if np.abs(part).max() > _NEGLIGIBLE * np.ptp(scores):
            yield slope, np.where(np.abs(part) > _NEGLIGIBLE * np.ptp(scores), part, 0)


def _covariate_terms(covariate: Variable, values: Vector) -> list[Vector]:
    """Return a covariate's centred terms: one for a number, or one for each category but the first."""
    if covariate.is_numeric:
        return [values - values.mean()]
    if len(categories := np.unique(values)) > MOST_LEVELS:
        problem = tr("The column “{}” has {:,} different values that are no numbers. Up to {} can be used.")
        raise XemoError(problem.format(covariate.name, len(categories), MOST_LEVELS))
    return [(values == each) - np.mean(values == each) for each in categories[1:]]


def _check_varies(variable: Variable, values: Vector) -> None:
    if not np.ptp(values):
        problem = tr("The model cannot be fitted: “{}” is the same for everyone who counts. Leave it out.")
        raise XemoError(problem.format(variable.name))


def _check_separable(observations: Observations, matrix: Matrix, owners: list[str]) -> None:
    """Refuse a model with too few rows, or with a variable that the others determine."""
    if any(owners) and len(matrix) <= len(owners):
        problem = tr(
            "The model cannot be fitted: it has {} things to estimate, and only {} values of participants. "
            "Adjust for fewer columns, or add participants."
        )
        raise XemoError(problem.format(len(owners), len(matrix)))
    if (dependent := first_dependent(matrix)) is not None:
        earlier = dict.fromkeys([*(each.name for each in observations.factors), *owners[:dependent]])
        others = in_quotes([name for name in earlier if name not in ("", owners[dependent])])
        problem = tr(
            "The model cannot be fitted: “{}” is wholly or partly determined by {}, "
            "so their effects cannot be told apart. Leave one of them out."
        )
        raise XemoError(problem.format(owners[dependent], others))
