"""One set of numbers for a measure: either the model's own, or all corrected by ear."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xemo.data.arrays import Indices, Matrix, Vector
from xemo.language import tr
from xemo.study.contrasts import Contrast
from xemo.study.correction import Correction
from xemo.study.inference import FEWEST_PARTICIPANTS, Inference, infer
from xemo.study.mixed_model import MixedModel
from xemo.study.observations import Levels
from xemo.study.terms import Slope, Terms, participant_means

_POINTS_ON_A_LINE = 17


@dataclass(frozen=True)
class CellMean:
    """A cell's mean as the statistical model estimates it, so that differences of means are the effects."""

    levels: Levels
    participants: int
    mean: float
    low: float | None
    high: float | None
    observed_mean: float | None = None
    sd: float | None = None
    """`observed_mean` and `sd` describe the cell's values. A few labels by ear cannot give them."""


@dataclass(frozen=True, eq=False)
class Scatter:
    """The picture of a slope: the rows with the model's other terms taken out, and the fitted line."""

    slope: Slope
    column: str
    rows: Indices
    """The row of the terms behind each point. A point between participants has their first."""
    x: Vector
    y: Vector
    line_x: Vector
    line: Matrix
    """The line's height at each of `line_x`, and the ends of its 95% interval, which may be NaN."""

    def axis_titles(self, measure: str) -> tuple[str, str]:
        """Return the titles of the x and y axes, given the measure's title."""
        if self.slope is Slope.WITHIN:
            from_own = tr("{}, from own average")
            return from_own.format(self.column), from_own.format(measure)
        return tr("{}, own average").format(
            self.column
        ) if self.slope is Slope.BETWEEN else self.column, measure


@dataclass(frozen=True, eq=False)
class Estimates:
    """The means, contrasts and slopes that follow from one fit, whether corrected by ear or not."""

    terms: Terms
    values: Vector
    """The value of each row of the terms."""
    fit: MixedModel | Correction

    @property
    def is_corrected(self) -> bool:
        return isinstance(self.fit, Correction)

    @property
    def adjusted_values(self) -> Vector:
        """Each row's value at the average of the slopes' and covariates' columns, where the means are too."""
        first = len(self.terms.cell_terms)
        return np.asarray(self.values - self.terms.matrix[:, first:] @ self.fit.coefficients[first:])

    @cached_property
    def means(self) -> list[CellMean]:
        """The means of the cells that anybody has."""
        return list(map(self._mean, self.terms.cell_terms))

    def infer(self, contrast: Contrast) -> Inference | None:
        """Estimate and test a contrast. It is None where nobody has one of the cells that it needs."""
        if (weights := contrast.weights(self.terms)) is None:
            return None
        return self._infer(weights, min(map(len, participants_of(self.terms, contrast))))

    def scatter(self, slope: Slope) -> Scatter:
        """Return a slope's points, adjusted for the other terms, with the line and its interval."""
        terms, against = self.terms, self.terms.observations.against
        assert against
        term, coefficients = terms.slope_terms[slope], self.fit.coefficients
        x = terms.matrix[:, term]
        residuals: Vector = self.values - terms.matrix @ coefficients
        own_residuals, rows = participant_means(residuals, terms.participants), np.arange(len(x))
        if slope is Slope.WITHIN:
            residuals, centre, x_centre = residuals - own_residuals, np.zeros(len(coefficients)), 0.0
        else:
            residuals, centre = own_residuals, terms.matrix.mean(axis=0)
            x_centre = against.values[terms.observations.firsts[terms.rows]].mean()
            rows = np.unique(terms.participants, return_index=True)[1]
        y = centre @ coefficients + coefficients[term] * x + residuals
        line_x = np.linspace(x.min(), x.max(), _POINTS_ON_A_LINE)
        heights = [self._infer(centre + each * terms.unit_weights(term), len(rows)) for each in line_x]
        line = np.array([(each.estimate, each.low, each.high) for each in heights], float)
        if slope is Slope.WITHIN:
            # The line passes through the origin by its making, where its interval has no width.
            line[np.isclose(line_x, 0)] = 0
        return Scatter(slope, against.name, rows, x[rows] + x_centre, y[rows], line_x + x_centre, line)

    def _mean(self, cell: int) -> CellMean:
        """Estimate one cell's mean. An uncorrected one also gets its observed mean and standard deviation."""
        terms, count = self.terms, len(self.terms.participants_in(cell))
        found = self._infer(terms.unit_weights(terms.cell_terms[cell]), count)
        assert found.estimate is not None
        mean = CellMean(terms.observations.levels[cell], count, found.estimate, found.low, found.high)
        if self.is_corrected:
            return mean
        values = self.values[terms.cells == cell]
        sd = float(values.std(ddof=1)) if len(values) > 1 else None
        return replace(mean, observed_mean=float(values.mean()), sd=sd)

    def _infer(self, weights: Matrix, participants: int) -> Inference:
        """Estimate a weighted sum of the coefficients, and test it if there are enough participants."""
        found = infer(self.fit.estimate(weights))
        return found if participants >= FEWEST_PARTICIPANTS else found.without_test()


def participants_of(terms: Terms, contrast: Contrast) -> list[set[int]]:
    """Return the participants in each cell of a contrast, or those on whom a slope rests."""
    if contrast.slope is Slope.WITHIN and contrast.slope in terms.slope_terms:
        varies = terms.matrix[:, terms.slope_terms[contrast.slope]] != 0
        return [set(terms.participants[varies].tolist())]
    return list(map(terms.participants_in, contrast.cells)) or [set(terms.participants.tolist())]
