"""One question put to a study's data, and its answer. The page, the tables and the report only view this."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xemo.data.arrays import Indices, Vector
from xemo.errors import XemoError
from xemo.results.predictions import Prediction
from xemo.study.contrasts import contrasts_of, primary_among
from xemo.study.course import Course, courses_of
from xemo.study.data import StudyData
from xemo.study.design import StudyDesign
from xemo.study.effects import Effect, MeasureAnalysis
from xemo.study.estimates import CellMean, Scatter
from xemo.study.exclusions import Exclusion
from xemo.study.measures import StudyMeasure, measure_named
from xemo.study.observations import Levels, Observations
from xemo.study.question_exclusions import question_exclusions
from xemo.study.remarks import cautions_about, notes_about
from xemo.study.sentences import sentence
from xemo.study.terms import Slope, Terms
from xemo.study.unlike_setups import setup_differences


@dataclass(frozen=True, eq=False)
class Observation:
    """One participant in one cell, or at one visit: a point of the figure."""

    participant: str
    levels: Levels
    value: float
    """The value that the figure shows. Like the means, it is adjusted for covariates and corrected by ear."""
    model_value: float
    """The plain mean of the model's values, as in the table of participants."""
    seconds: float
    members: Indices
    """Its utterances, as places in `StudyData.rows`."""


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """The answer to a design. Its points, means and effects are all corrected by ear, or none is."""

    design: StudyDesign
    analysis: MeasureAnalysis
    exclusions: list[Exclusion]
    cautions: list[str]
    """What a reader must know before the findings."""
    remarks: list[str]
    """The notes other than the exclusions, such as what more labels would bring."""

    @classmethod
    def of(cls, data: StudyData, design: StudyDesign) -> "Study":
        """Answer the design's questions. A voice measure needs `StudyData.with_measures` first."""
        measure, terms = measure_named(design.measure, data.measures), Terms.for_design(data, design)
        contrasts = contrasts_of(terms)
        primary = primary_among(contrasts, design.primary)
        analysis = MeasureAnalysis.of(terms, measure, contrasts, primary, setup_differences(terms, contrasts))
        exclusions = [*data.exclusions, *question_exclusions(terms, design)]
        return cls(design, analysis, exclusions, cautions_about(analysis), notes_about(analysis))

    @property
    def data(self) -> StudyData:
        return self.rows.data

    @property
    def rows(self) -> Observations:
        return self.analysis.terms.observations

    @property
    def measure(self) -> StudyMeasure:
        return self.analysis.measure

    @property
    def is_corrected(self) -> bool:
        return self.analysis.corrected is not None

    @property
    def by_model(self) -> "Study":
        """The same study with the model's own numbers."""
        return self._uncorrected if self.is_corrected else self

    @property
    def effects(self) -> list[Effect]:
        return self.analysis.effects

    @property
    def primary(self) -> Effect:
        return next(each for each in self.effects if each.is_primary)

    @property
    def secondary(self) -> list[Effect]:
        return [each for each in self.effects if not each.is_primary]

    @property
    def headline(self) -> str:
        """The answer to the primary question, in one sentence."""
        return sentence(self.primary, self.analysis)

    @property
    def findings(self) -> list[str]:
        """A sentence for each of `effects`."""
        return [sentence(each, self.analysis) for each in self.effects]

    @property
    def notes(self) -> list[str]:
        return [*(each.note for each in self.exclusions), *self.remarks]

    @property
    def means(self) -> list[CellMean]:
        return self.analysis.best.means

    @cached_property
    def primary_scatter(self) -> Scatter | None:
        """The picture of the primary question, if that is a slope."""
        slope = self.primary.contrast.slope
        return self.scatter(slope) if slope else None

    def scatter(self, slope: Slope) -> Scatter:
        """Return the points and the fitted line for the plot of a slope."""
        return self.analysis.best.scatter(slope)

    @cached_property
    def observations(self) -> list[Observation]:
        """A point for each row of the statistical model."""
        rows, analysis, names = self.rows, self.analysis, self.data.participants.levels
        seconds = rows.sums(self.data.seconds)
        values = zip(
            analysis.terms.rows.tolist(), analysis.best.adjusted_values, analysis.by_model.values, strict=True
        )
        return [
            Observation(
                names[rows.participants[row]],
                rows.levels[rows.cells[row]],
                float(value),
                float(model_value),
                float(seconds[row]),
                rows.members[row],
            )
            for row, value, model_value in values
        ]

    @property
    def factors(self) -> dict[str, tuple[str, ...]]:
        """The levels of each factor, in their natural order."""
        return {each.name: each.levels for each in self.rows.factors}

    @property
    def baselines(self) -> dict[str, str]:
        return dict(zip(self.factors, self.rows.baselines, strict=True))

    @property
    def axis_factor(self) -> int:
        """Which factor goes along a figure's axis, so that a participant's points can be joined."""
        return self.rows.repeated_factor

    @property
    def measures(self) -> list[StudyMeasure]:
        """All the measures that have been taken."""
        is_measured = self.data.predictions.prosody is not None
        return [each for each in self.data.measures.values() if is_measured or not each.is_voice_measure]

    @cached_property
    def analyses(self) -> list[MeasureAnalysis]:
        """The same questions about each of `measures`, with the chosen one first."""
        first, found = self.analysis, [self.analysis]
        for measure in self.measures:
            # A voice measure may be missing from so many rows that its model cannot be fitted.
            with suppress(XemoError):
                if measure != first.measure:
                    questions = first.contrasts, first.primary, first.setup_differences
                    found.append(MeasureAnalysis.of(Terms.of(self.rows, measure.key), measure, *questions))
        return found

    def speech_behind(self, observation: Observation) -> list[Prediction]:
        """Return a point's utterances, starting with those that are most like its value."""
        gaps = np.abs(self._values(observation.members) - observation.model_value)
        return [self.data.rows[at] for at in observation.members[np.argsort(gaps, kind="stable")].tolist()]

    def courses(self, observation: Observation) -> list[Course]:
        """Return the course of the model's own values over each of a point's recordings."""
        rows = [self.data.rows[at] for at in observation.members.tolist()]
        return courses_of(rows, self._values(observation.members))

    @cached_property
    def _uncorrected(self) -> "Study":
        """A copy of the study without its correction by ear."""
        analysis = replace(self.analysis, corrected=None)
        return replace(self, analysis=analysis, remarks=notes_about(analysis))

    def _values(self, members: Indices) -> Vector:
        """Return the measure's value for each of these utterances."""
        if not self.measure.is_voice_measure:
            return self.data.values[self.measure.key][members]
        return np.array([getattr(self.data.rows[at].measures, self.measure.key) for at in members], float)
