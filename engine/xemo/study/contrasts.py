"""The questions that a design can answer, each as weights on the terms of its model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from xemo.data.arrays import Matrix, Vector
from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.study.columns import Column, spelling_key
from xemo.study.levels import has_known_order, names_a_time, times_of
from xemo.study.observations import Observations
from xemo.study.terms import Slope, Terms

_SLOPE_TITLES = {
    Slope.PLAIN: tr("Slope on {}"),
    Slope.WITHIN: tr("Slope on {}, within participants"),
    Slope.BETWEEN: tr("Slope on {}, between participants"),
}


class Kind(StrEnum):
    """The kinds of question that a contrast can ask."""

    DIFFERENCE = "difference"
    OVERALL = "overall"
    TREND = "trend"
    SLOPE = "slope"


@dataclass(frozen=True)
class Contrast:
    """One question, such as whether a level differs from the baseline."""

    kind: Kind
    column: str
    """The factor, or the numeric column of a slope."""
    level: str = ""
    baseline: str = ""
    other_factor: str = ""
    other_level: str = ""
    """The level of the second factor at which the question is asked."""
    other_baseline: str = ""
    """The level of the second factor that an interaction sets `other_level` against."""
    slope: Slope | None = None
    time_unit: str = ""
    """What a trend is counted per, such as "week"."""
    cell_weights: Matrix | None = field(default=None, compare=False, repr=False)
    """A weight for each cell, with a row for each difference of an overall test. A slope has none."""

    @property
    def is_interaction(self) -> bool:
        return bool(self.other_baseline or (self.other_factor and not self.other_level))

    @property
    def cells(self) -> list[int]:
        """The cells that have a weight in it."""
        return [] if self.cell_weights is None else np.flatnonzero(self.cell_weights.any(axis=0)).tolist()

    @property
    def name(self) -> str:
        """The contrast's name in tables and on the command line."""
        if self.kind is Kind.OVERALL and self.other_factor:
            return f"{self.column} x {self.other_factor}: overall"
        what = f"{self.level} - {self.baseline}" if self.kind is Kind.DIFFERENCE else self.slope or self.kind
        if self.other_baseline:
            return f"{self.column}: {what} x {self.other_factor}: {self.other_level} - {self.other_baseline}"
        return f"{self.column}: {what}" + (
            f" | {self.other_factor}: {self.other_level}" * bool(self.other_factor)
        )

    @property
    def title(self) -> str:
        """The contrast's name for a reader."""
        if self.slope:
            return _SLOPE_TITLES[self.slope].format(self.column)
        if self.kind is Kind.OVERALL:
            both = tr("Interaction: {} × {}, overall").format(self.column, self.other_factor)
            return both if self.other_factor else tr("Any difference by {}").format(self.column)
        trend = tr("Trend per {}").format(self.time_unit)
        what = trend if self.kind is Kind.TREND else f"{self.level} − {self.baseline}"
        if self.other_baseline:
            return tr("Interaction: ({}) × ({} − {})").format(what, self.other_level, self.other_baseline)
        return f"{self.other_level}: {what}" if self.other_factor else what

    @property
    def question(self) -> str:
        """The title, with an interaction put as a question that needs no knowledge of statistics."""
        if not self.is_interaction:
            return self.title
        if self.kind is Kind.OVERALL:
            return tr("Does the difference by {} depend on {}?").format(self.column, self.other_factor)
        if self.kind is Kind.TREND:
            what = tr("the trend per {}").format(self.time_unit)
        elif names_a_time(self.column):
            what = tr("the change from {} to {}").format(self.baseline, self.level)
        else:
            what = tr("the gap from {} to {}").format(self.baseline, self.level)
        return tr("Does {} differ between {} and {}?").format(what, self.other_level, self.other_baseline)

    def __str__(self) -> str:
        return self.name

    def weights(self, terms: Terms) -> Matrix | None:
        """Return its weights on the model's terms, or None if it needs a term that the model lacks."""
        if self.slope:
            return (
                terms.unit_weights(terms.slope_terms[self.slope]) if self.slope in terms.slope_terms else None
            )
        assert self.cell_weights is not None
        if not terms.cell_terms.keys() >= set(self.cells):
            return None
        weights = np.zeros((len(self.cell_weights), terms.matrix.shape[1]))
        weights[:, list(terms.cell_terms.values())] = self.cell_weights[:, list(terms.cell_terms)]
        return weights


def contrasts_of(terms: Terms) -> list[Contrast]:
    """List the differences, with changes within participants first; then overall tests, trends and slopes."""
    observations, against = terms.observations, terms.observations.against
    slopes = [Contrast(Kind.SLOPE, against.name, slope=each) for each in terms.slope_terms] if against else []
    if not observations.factors:
        return slopes
    first = observations.repeated_factor
    differences, trends = _differences(observations, first), list(_trends(observations, first))
    if len(observations.factors) == 1:
        return [*differences, *_overall(differences), *trends, *slopes]
    interactions = _interactions(observations, first, differences)
    return [
        *_at_each_level(observations, first, differences),
        *interactions,
        *_at_each_level(observations, 1 - first, _differences(observations, 1 - first)),
        *_overall(interactions),
        *_at_each_level(observations, first, trends),
        *_interactions(observations, first, trends),
        *slopes,
    ]


def primary_among(contrasts: Sequence[Contrast], name: str) -> Contrast:
    """Return the contrast with that name, or without a name the one that the design suggests.

    That is the slope if there is one. Otherwise it is the interaction of two factors or the difference by
    one, as an overall test where there are more than two levels.
    """
    if not name:
        ranks = {Kind.SLOPE: 0, Kind.OVERALL: 1, Kind.DIFFERENCE: 2, Kind.TREND: 3}
        return min(contrasts, key=lambda each: (ranks[each.kind], not each.is_interaction))
    for each in contrasts:
        if spelling_key(each.name) == spelling_key(name):
            return each
    problem = tr("“{}” is no question of this study. Its questions are {}.")
    raise XemoError(problem.format(name, some_of([f"“{each.name}”" for each in contrasts], 20)))


def _differences(observations: Observations, place: int) -> list[Contrast]:
    """Set each level of one factor against its baseline. The weights are on that factor's levels alone."""
    factor, baseline = observations.factors[place], observations.baselines[place]
    picks = dict(zip(factor.levels, np.eye(len(factor.levels))[:, None], strict=True))
    return [
        Contrast(Kind.DIFFERENCE, factor.name, level, baseline, cell_weights=picks[level] - picks[baseline])
        for level in factor.levels
        if level != baseline
    ]


def _trends(observations: Observations, place: int) -> Iterator[Contrast]:
    """Yield the slope of the straight line through the means of three or more visits."""
    factor = observations.factors[place]
    if len(factor.levels) > 2 and (timed := _visit_times(observations, factor)):
        times, unit = timed
        weights = (times - times.mean()) / (len(times) * times.var())
        yield Contrast(Kind.TREND, factor.name, time_unit=unit, cell_weights=weights[None])


def _visit_times(observations: Observations, factor: Column) -> tuple[Vector, str] | None:
    """Return the time of each level and its unit, or None where the levels are no visits."""
    visit = observations.data.visit
    is_visit = names_a_time(factor.name) or (visit and visit.name == factor.name)
    if not (is_visit and has_known_order(factor.levels)):
        return None
    if named := times_of(factor.levels):
        return np.array(named[0]), named[1]
    if np.isfinite(factor.level_numbers).all() and np.ptp(factor.level_numbers):
        return factor.level_numbers, factor.name
    # A filter may have dropped a visit in the middle, which still takes its step.
    every = observations.data.column(factor.name)
    return np.array(list(map(every.code_of, factor.levels)), float), tr("visit")


def _at_each_level(observations: Observations, place: int, contrasts: Sequence[Contrast]) -> list[Contrast]:
    """Ask these questions about one factor at each level of the other."""
    other = observations.factors[1 - place]
    return [
        _crossed(each, place, pick[None], other.name, level)
        for level, pick in zip(other.levels, np.eye(len(other.levels)), strict=True)
        for each in contrasts
    ]


def _interactions(observations: Observations, place: int, contrasts: Sequence[Contrast]) -> list[Contrast]:
    """Ask whether the answers to these questions about one factor differ with the other."""
    return [
        _crossed(each, place, other.cell_weights, other.column, other.level, other.baseline)
        for each in contrasts
        for other in _differences(observations, 1 - place)
    ]


def _crossed(
    contrast: Contrast, place: int, weights: Matrix | None, factor: str, level: str, baseline: str = ""
) -> Contrast:
    """Spread the weights on one factor's levels over all cells, with these weights on the other's."""
    assert contrast.cell_weights is not None and weights is not None
    crossed = np.kron(weights, contrast.cell_weights) if place else np.kron(contrast.cell_weights, weights)
    return replace(
        contrast, other_factor=factor, other_level=level, other_baseline=baseline, cell_weights=crossed
    )


def _overall(parts: Sequence[Contrast]) -> Iterator[Contrast]:
    """Yield the test that any of several differences is there."""
    if len(parts) > 1:
        weights = np.vstack([each.cell_weights for each in parts if each.cell_weights is not None])
        yield Contrast(
            Kind.OVERALL, parts[0].column, other_factor=parts[0].other_factor, cell_weights=weights
        )
