"""The estimates of one measure: each cell's mean, and each contrast."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from xemo.study.cells import Cells, Levels
from xemo.study.contrasts import Contrast, ParticipantSets, contrasts_of
from xemo.study.inference import Inference, adjusted, infer
from xemo.study.measures import StudyMeasure
from xemo.study.rectifier import FEWEST_LABELS, Rectifier, narrowing


@dataclass(frozen=True)
class CellMean:
    levels: Levels
    participants: int
    mean: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Effect:
    measure: StudyMeasure
    contrast: Contrast
    is_paired: bool
    participants: int
    left_out: tuple[str, ...]
    """Those who lack one of its cells, or are in groups that should be separate."""
    uncorrected: Inference | None
    """From the model alone. None where nobody can be compared."""
    corrected: Inference | None = None
    """For the model's errors, by the labels by ear."""
    labels: int = 0
    """That the correction rests on."""
    narrowing: float = 0.0
    """The share by which the corrected interval should narrow with twice the labels."""
    setups_differ: bool = False
    """Whether some of its cells seem to have been recorded in different ways."""
    is_correctable: bool = False
    """Whether each cell has as many utterances as a correction needs labels."""

    @property
    def best(self) -> Inference | None:
        return self.corrected or self.uncorrected


def cell_means(cells: Cells, measure: StudyMeasure) -> list[CellMean]:
    """From the model alone, for the cells that anybody has."""
    least, most = (0, 1) if measure.share_of else (-np.inf, np.inf) if measure.is_voice_measure else (-1, 1)
    means = []
    for levels, column in zip(cells.levels, cells.table(measure.key).T, strict=True):
        if len(values := column[~np.isnan(column)]):
            found = infer([values])
            low, high = (
                None if end is None else min(max(end, least), most) for end in (found.low, found.high)
            )
            means.append(CellMean(levels, len(values), found.estimate, low, high))
    return means


def effects_of(cells: Cells, measure: StudyMeasure, unlike: Collection[Contrast] = ()) -> list[Effect]:
    """`unlike` has the contrasts whose setups differ."""
    table, names = cells.table(measure.key), cells.data.participants.levels
    rectifier = Rectifier(cells, measure) if measure.is_heard_by_ear and cells.data.by_ear.labels else None
    effects = []
    for contrast, places in contrasts_of(cells):
        sets = ParticipantSets.of(places, ~np.isnan(table))
        sizes = list(map(len, sets.members))
        uncorrected = infer(sets.scores(table)) if min(sizes) else None
        left_out = tuple(names[at] for at in sets.left_out.tolist()) if uncorrected else ()
        effect = Effect(measure, contrast, sets.is_paired, sum(sizes), left_out, uncorrected)
        fewest = min(cells.counts[place].sum() for place in sets.places)
        effect = replace(
            effect, setups_differ=contrast in unlike, is_correctable=bool(fewest >= FEWEST_LABELS)
        )
        if uncorrected and rectifier and (rectified := rectifier.rectified(sets)):
            corrected = infer(rectified.scores)
            gain = narrowing(rectified, corrected.standard_error, 2) if corrected.standard_error else 0.0
            effect = replace(effect, corrected=corrected, labels=rectified.labels, narrowing=gain)
        effects.append(effect)
    # A corrected contrast is one of all that are reported, whether or not the others could be corrected.
    families = adjusted([each.uncorrected for each in effects]), adjusted([each.best for each in effects])
    return [
        replace(each, uncorrected=uncorrected, corrected=each.corrected and best)
        for each, uncorrected, best in zip(effects, *families, strict=True)
    ]
