"""Running a comparison, cell by cell."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from xemo.adapt.sources import measure_sources
from xemo.adapt.table import method
from xemo.audio.augment import Degradation
from xemo.compare.cell import Cell, run_trial
from xemo.compare.comparison import Comparison
from xemo.compare.folds import check_speakers, fold_count, speaker_notes
from xemo.compare.plan import Plan, Trial
from xemo.corpus.clips import Corpus
from xemo.data.dataset import Labelled
from xemo.diarisation.diarise import diarise_and_extract
from xemo.errors import XemoError
from xemo.features.extract import Features
from xemo.features.registry import feature_set
from xemo.language import tr
from xemo.progress import SILENT, Progress
from xemo.recipe import Recipe
from xemo.segments.selection import EVERYTHING


def run_plan(plan: Plan, progress: Progress = SILENT) -> Comparison:
    """Run every trial of a plan, and return the finished comparison."""
    return deque(fill_table(plan, progress), maxlen=1)[0]


def fill_table(plan: Plan, progress: Progress = SILENT) -> Iterator[Comparison]:
    """Run a plan, and yield the comparison after each cell.

    A cell that fails keeps its reason, and the rest go on.
    """
    return TrialRunner(plan.corpora).fill_table(plan, progress)


class TrialRunner:
    """Runs trials on some corpora, reading each target's features once, and each row's sources once."""

    def __init__(self, corpora: Sequence[Corpus]) -> None:
        self._corpora = corpora
        self._targets: dict[tuple[int, str], Features] = {}
        self._sources: dict[tuple[tuple[int, ...], str, tuple[Degradation, ...]], Labelled] = {}

    def fill_table(self, plan: Plan, progress: Progress) -> Iterator[Comparison]:
        """Run a plan whose corpora are this runner's, and yield the comparison after each cell."""
        comparison = Comparison(plan)
        marks = list(accumulate(map(fold_count, plan.trials), initial=0))
        for trial, (start, end) in zip(plan.trials, pairwise(marks), strict=True):
            part = progress.part(start / marks[-1], end / marks[-1], tr("Training and scoring"))
            comparison = comparison.with_cell(self._run(trial, plan.recipe_for(trial.method), part))
            yield comparison
        progress.update(1)

    def _run(self, trial: Trial, recipe: Recipe, progress: Progress) -> Cell:
        """Run one trial. A failure gives a cell with its reason and no score."""
        corpus = self._corpora[trial.split.target]
        try:
            if trial.split.within:
                check_speakers(corpus)
            notes = speaker_notes(corpus) if trial.split.within else []
            source = self._source(trial.split.sources, recipe, progress.part(0, 0.1))
            target = self._target(trial.split.target, recipe, progress.part(0.1, 0.2))
            if not len(target.rows):
                raise XemoError(tr("“{}” has no usable audio.").format(corpus.name))
            # The steps within a cell are too brief to name.
            unnamed = Progress(lambda done, _: progress.update(0.2 + 0.8 * done), progress.cancel)
            return run_trial(trial, source, target, recipe, unnamed, notes)
        except XemoError as error:
            return Cell(trial, None, str(error))
        except np.linalg.LinAlgError as error:
            return Cell(trial, None, tr("The method found no solution for these clips ({}).").format(error))
        except MemoryError:
            return Cell(trial, None, tr("There was not enough memory."))

    def _source(self, numbers: tuple[int, ...], recipe: Recipe, progress: Progress) -> Labelled:
        """Return the labelled features of these corpora.

        To save memory, those of other rows are forgotten.
        """
        assert recipe.features
        self._sources = {key: rows for key, rows in self._sources.items() if key[0] == numbers}
        key = numbers, recipe.features, method(recipe.method).copies
        if key not in self._sources:
            corpora = [self._corpora[number] for number in numbers]
            self._sources[key], _ = measure_sources(corpora, recipe, progress)
        return self._sources[key]

    def _target(self, number: int, recipe: Recipe, progress: Progress) -> Features:
        """Return the features of the corpus at this position, extracting them at the first call."""
        assert recipe.features
        key = number, recipe.features
        if key not in self._targets:
            uncut = EVERYTHING.of(self._corpora[number].clips)
            self._targets[key] = diarise_and_extract(
                uncut, feature_set(recipe.features), EVERYTHING.voices, progress
            )
        return self._targets[key]
