"""The analysis of one measure: its model is fitted, corrected by ear if possible, and questioned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from xemo.study.contrasts import Contrast, Kind
from xemo.study.correction import Correction
from xemo.study.estimates import Estimates, participants_of
from xemo.study.inference import Inference, hedges_g, with_secondaries_adjusted
from xemo.study.label_sample import LabelSample
from xemo.study.measures import StudyMeasure
from xemo.study.mixed_model import MixedModel
from xemo.study.terms import Slope, Terms


@dataclass(frozen=True)
class Effect:
    """The answer to one question about one measure."""

    measure: StudyMeasure
    contrast: Contrast
    is_primary: bool
    is_paired: bool
    """Whether it compares any participant with themselves."""
    participants: int
    uncorrected: Inference | None
    """The answer from the model alone. It is None where nobody has one of the cells that it needs."""
    corrected: Inference | None = None
    """The answer after the labels by ear have corrected the model's errors."""
    setup_difference: str = ""
    """A clause that says how the recordings being compared were made differently, if they were."""

    @property
    def best(self) -> Inference | None:
        """The answer to show, which is the corrected one if there is one, and otherwise the model's."""
        return self.corrected or self.uncorrected

    @property
    def source(self) -> str:
        """A few words that say whose numbers `best` has. A voice measure needs none."""
        return self.measure.source(is_corrected=self.corrected is not None)

    @property
    def setups_differ(self) -> bool:
        return bool(self.setup_difference)

    @property
    def is_withheld(self) -> bool:
        """Whether no finding is stated, since the setups could explain it and no label corrects it."""
        return self.setups_differ and self.uncorrected is not None and self.corrected is None


@dataclass(frozen=True, eq=False)
class MeasureAnalysis:
    """The fit for one measure, by the model and perhaps corrected by ear, with its questions."""

    measure: StudyMeasure
    contrasts: Sequence[Contrast]
    primary: Contrast
    setup_differences: Mapping[Contrast, str]
    by_model: Estimates
    corrected: Estimates | None
    """The corrected numbers. Either every question of a measure has them, or none has."""
    sample: LabelSample | None
    shortage: str
    """The reason why nothing is corrected, though there are labels that bear on this measure."""

    @classmethod
    def of(
        cls,
        terms: Terms,
        measure: StudyMeasure,
        contrasts: Sequence[Contrast],
        primary: Contrast,
        setup_differences: Mapping[Contrast, str],
    ) -> "MeasureAnalysis":
        """Fit the mixed model to a measure, and correct it by ear if there are enough labels."""
        values = terms.observations.values(measure.key)[terms.rows]
        model = MixedModel.fit(terms.matrix, values, terms.participants, measure.is_skewed(values))
        by_model = Estimates(terms, values, model)
        sample, shortage, corrected = None, "", None
        if measure.is_heard_by_ear and terms.observations.data.by_ear.labels:
            sample = LabelSample.of(terms, measure)
            if not (shortage := sample.shortage(terms)):
                correction = Correction.fit(terms, sample)
                corrected = Estimates(terms, correction.row_values, correction)
        return cls(measure, contrasts, primary, setup_differences, by_model, corrected, sample, shortage)

    @property
    def terms(self) -> Terms:
        return self.by_model.terms

    @property
    def best(self) -> Estimates:
        """The numbers to show, which are the corrected ones if there are any, and otherwise the model's."""
        return self.corrected or self.by_model

    @property
    def source(self) -> str:
        """A few words that say whose numbers `best` has. A voice measure needs none."""
        return self.measure.source(is_corrected=self.corrected is not None)

    @property
    def is_skewed(self) -> bool:
        """Whether the uncorrected standard errors are kept from falling below those of a pooled variance."""
        return self.measure.is_skewed(self.by_model.values)

    @property
    def correction(self) -> Correction | None:
        return self.best.fit if isinstance(self.best.fit, Correction) else None

    @cached_property
    def effects(self) -> list[Effect]:
        """The answer to each contrast, with the secondary questions' p-values adjusted."""
        primary = self.contrasts.index(self.primary)
        by_model = with_secondaries_adjusted(list(map(self._by_model, self.contrasts)), primary)
        by_ear = [self.corrected.infer(each) if self.corrected else None for each in self.contrasts]
        answers = zip(self.contrasts, by_model, with_secondaries_adjusted(by_ear, primary), strict=True)
        return [self._effect(*each) for each in answers]

    def _by_model(self, contrast: Contrast) -> Inference | None:
        """Answer a contrast from the uncorrected fit.

        It gets no test where the recordings were made differently, and Hedges' g if it is a plain difference.
        """
        found = self.by_model.infer(contrast)
        if found and contrast in self.setup_differences:
            return found.without_test()
        is_plain_difference = contrast.kind is Kind.DIFFERENCE and not (
            contrast.is_interaction or self.terms.is_adjusted
        )
        if not (found and found.estimate is not None and found.p is not None and is_plain_difference):
            return found
        one, other = (self.by_model.values[self.terms.cells == cell] for cell in contrast.cells)
        count = len(set[int]().union(*participants_of(self.terms, contrast)))
        return replace(found, effect_size=hedges_g(found.estimate, one, other, count))

    def _effect(self, contrast: Contrast, by_model: Inference | None, by_ear: Inference | None) -> Effect:
        """Combine a contrast's uncorrected and corrected answers with its number of participants."""
        sets = participants_of(self.terms, contrast)
        count = len(set[int]().union(*sets))
        return Effect(
            self.measure,
            contrast,
            is_primary=contrast == self.primary,
            is_paired=contrast.slope is Slope.WITHIN or count < sum(map(len, sets)),
            participants=count,
            uncorrected=by_model,
            corrected=by_ear,
            setup_difference=self.setup_differences.get(contrast, ""),
        )
