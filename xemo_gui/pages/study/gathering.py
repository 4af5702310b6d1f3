"""The Findings page's long work, which gathers a corpus's data before any question can be answered."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from xemo.corpus.clips import Corpus
from xemo.labelling.labels import HumanLabel
from xemo.language import tr
from xemo.progress import Progress
from xemo.project.voice_groups import VoiceGroup, group_voices
from xemo.study.analysis import Study
from xemo.study.data import StudyData
from xemo.study.design import StudyDesign
from xemo_gui.workspace.project import Project


@dataclass(frozen=True)
class Gathered:
    """A corpus's data for a study, its recurring voices, and the labels by ear that the data includes."""

    data: StudyData
    voices: list[VoiceGroup]
    labels: Sequence[HumanLabel] = ()

    def with_labels(self, labels: Sequence[HumanLabel], progress: Progress) -> "Gathered":
        data = self.data.with_labels(labels, progress.part(0, 1, tr("Reading your labels")))
        return replace(self, data=data, labels=labels)

    def with_measures(self, progress: Progress) -> "Gathered":
        data = self.data.with_measures(progress)
        # The sums are made here, where progress shows, so that the first question does not wait for them.
        _ = data.tallies
        return replace(self, data=data)


def answer(data: StudyData, design: StudyDesign) -> Study:
    """Work out all that the page shows of a study, so that the window's thread only has to draw it."""
    study = Study.of(data, design)
    for each in (study, study.by_model):
        _ = each.effects, each.means, each.observations, each.primary_scatter
    return study


def gathering(project: Project, corpus: Corpus) -> Callable[[Progress], Gathered]:
    """Return work for a runner that predicts a corpus and gathers its participants' speech."""
    selection, predicting = project.contents.study_selection_of(corpus), project.predicting_for_study(corpus)

    def work(progress: Progress) -> Gathered:
        predictions = predicting(progress.part(0, 0.95))
        progress.update(0.95, tr("Gathering the participants"))
        # These slow imports are done here, so that the window's thread need not wait for them.
        for name in ("xemo_gui.pages.study.view", "scipy.optimize", "scipy.special"):
            importlib.import_module(name)
        data = StudyData.of(corpus, selection, predictions, progress.part(0.96, 1))
        return Gathered(data, group_voices(predictions, selection.voices))

    return work
