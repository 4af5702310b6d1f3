"""One question put to a study's data, and its answer. The page, the tables and the report only view this."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from xemo.corpus.vocabulary import says
from xemo.data.arrays import Indices, Vector
from xemo.language import some_of, tr
from xemo.results.predictions import Prediction
from xemo.study import sentences
from xemo.study.cells import Cells, Levels
from xemo.study.contrasts import repeated_factor
from xemo.study.data import StudyData
from xemo.study.design import StudyDesign
from xemo.study.effects import CellMean, Effect, cell_means, effects_of
from xemo.study.measures import StudyMeasure, measure_named
from xemo.study.setups import unlike_setups

_COURSE_SECONDS = 10
"""How far the running mean reaches, at least."""


@dataclass(frozen=True, eq=False)
class Observation:
    """One participant in one cell: a point of the figure."""

    participant: str
    levels: Levels
    value: float
    seconds: float
    members: Indices
    """Its utterances, as places in `StudyData.rows`."""


@dataclass(frozen=True, eq=False)
class Course:
    """The measure over the time of one recording."""

    path: Path
    rows: Sequence[Prediction]
    times: Vector
    """The middle of each utterance, in seconds."""
    values: Vector
    running_mean: Vector


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    design: StudyDesign
    cells: Cells
    measure: StudyMeasure
    observations: list[Observation]
    means: list[CellMean]
    effects: list[Effect]
    cautions: list[str]
    """To stand above the findings."""
    notes: list[str]
    """Who and what was left out, and what more labels would bring."""

    @classmethod
    def of(cls, data: StudyData, design: StudyDesign) -> "Study":
        """A voice measure needs `StudyData.with_measures` first."""
        measure, cells = measure_named(design.measure, data.measures), Cells.of(data, design)
        table, seconds = cells.table(measure.key), cells.sums(data.seconds)
        effects = effects_of(cells, measure, unlike_setups(cells))
        observations = [
            Observation(data.participants.levels[at[0]], cells.levels[at[1]], table[at], seconds[at], members)
            for at, members in cells.members.items()
            if not np.isnan(table[at])
        ]
        cautions = [
            sentences.about_trust(data, measure, effects),
            sentences.about_sample(data.by_ear, effects),
            sentences.about_setups(effects),
        ]
        unnamed = _about_unnamed(cells)
        # With several visits, people are surely counted twice.
        if any(says(name, "occasions") for name in data.factors):
            cautions, unnamed = [unnamed, *cautions], ""
        notes = [
            unnamed,
            *_about_recordings(cells),
            *sentences.about_participants(effects),
            sentences.about_more_labels(data.by_ear, effects),
        ]
        return cls(
            design,
            cells,
            measure,
            observations,
            cell_means(cells, measure),
            effects,
            list(filter(None, cautions)),
            list(filter(None, notes)),
        )

    @property
    def data(self) -> StudyData:
        return self.cells.data

    @property
    def factors(self) -> dict[str, tuple[str, ...]]:
        """The levels of each, in their natural order."""
        return {each.name: each.levels for each in self.cells.factors}

    @property
    def baselines(self) -> dict[str, str]:
        return dict(zip(self.factors, self.cells.baselines, strict=True))

    @property
    def axis_factor(self) -> int:
        """Which factor goes along a figure's axis, so that a participant's points can be joined."""
        return repeated_factor(self.cells)

    @property
    def findings(self) -> list[str]:
        """A sentence for each of `effects`."""
        return list(map(sentences.sentence, self.effects))

    @property
    def measures(self) -> list[StudyMeasure]:
        """All that have been taken."""
        is_measured = self.data.predictions.prosody is not None
        return [each for each in self.data.measures.values() if is_measured or not each.is_voice_measure]

    @cached_property
    def all_effects(self) -> list[Effect]:
        """Of all `measures`, with the chosen one first."""
        others = (each for each in self.measures if each != self.measure)
        unlike = [each.contrast for each in self.effects if each.setups_differ]
        return [
            *self.effects,
            *(effect for each in others for effect in effects_of(self.cells, each, unlike)),
        ]

    def speech_behind(self, observation: Observation) -> list[Prediction]:
        """Its utterances, starting with those that are most like its value."""
        gaps = np.abs(self._values(observation.members) - observation.value)
        return [self.data.rows[at] for at in observation.members[np.argsort(gaps, kind="stable")].tolist()]

    def courses(self, observation: Observation) -> list[Course]:
        """One for each of its recordings."""
        by_file: dict[Path, list[int]] = {}
        for at in observation.members[~np.isnan(self._values(observation.members))].tolist():
            by_file.setdefault(self.data.rows[at].recording.path, []).append(at)
        courses = []
        for path, places in by_file.items():
            places.sort(key=lambda at: self.data.rows[at].start or 0)
            rows, values = [self.data.rows[at] for at in places], self._values(np.array(places))
            times = np.array([((each.start or 0) + (each.end or 0)) / 2 for each in rows])
            reach = max(_COURSE_SECONDS, (times[-1] - times[0]) / 20)
            firsts, lasts = np.searchsorted(times, [times - reach, times + reach])
            sums = np.concatenate([[0], values.cumsum()])
            courses.append(Course(path, rows, times, values, (sums[lasts] - sums[firsts]) / (lasts - firsts)))
        return courses

    def _values(self, members: Indices) -> Vector:
        if not self.measure.is_voice_measure:
            return self.data.values[self.measure.key][members]
        return np.array([getattr(self.data.rows[at].measures, self.measure.key) for at in members], float)


def _about_unnamed(cells: Cells) -> str:
    data = cells.data
    paths = {data.rows[at].recording.path for at in data.unnamed if cells.places[at] >= 0}
    note = tr(
        "Nothing says who speaks in {}. Each long recording counts as another participant, and all short "
        "ones as one. If someone was recorded twice, add a participant sheet."
    )
    return note.format(some_of(sorted(each.name for each in paths))) if paths else ""


def _about_recordings(cells: Cells) -> list[str]:
    data, notes = cells.data, []
    if unplaced := np.flatnonzero(cells.chosen & (cells.places < 0)).tolist():
        names = sorted({data.rows[at].recording.path.name for at in unplaced})
        factors = tr(" or ").join(f"“{each.name}”" for each in cells.factors)
        notes.append(tr("Left out, with no value for {}: {}.").format(factors, some_of(names)))
    return [*notes, *data.notes]
