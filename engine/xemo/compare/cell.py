"""A cell of a comparison: one method, trained on some corpora and scored on another."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

import numpy as np

from xemo.compare.folds import folds_of
from xemo.compare.outcome import Outcome, outcome_of
from xemo.compare.plan import Trial
from xemo.compare.scatter import Scatter
from xemo.corpus.clips import Corpus, Recording
from xemo.data.arrays import Mask
from xemo.data.dataset import Labelled
from xemo.errors import XemoError
from xemo.evaluate.metrics import Score, score
from xemo.features.extract import Features
from xemo.language import tr
from xemo.progress import Progress
from xemo.recipe import Recipe

OPTIMISTIC = tr(
    "Optimistic: the model learned from other speakers of the same corpus, so the language, "
    "the sentences and the studio were familiar."
)


@dataclass(frozen=True, slots=True)
class JudgedClip:
    recording: Recording
    start: float
    end: float
    truth: str
    predicted: tuple[str, ...]
    """One for each round."""

    @property
    def share_right(self) -> float:
        return self.predicted.count(self.truth) / len(self.predicted)

    @property
    def answer(self) -> str:
        return mode(self.predicted)


@dataclass(frozen=True)
class Cell:
    trial: Trial
    score: Score | None
    reason: str = ""
    """Why there is no score."""
    clips: tuple[JudgedClip, ...] = ()
    """Those that count in the score."""
    scatter: Scatter | None = None
    """Of the first fold."""

    @property
    def wrong_clips(self) -> list[JudgedClip]:
        return [clip for clip in self.clips if clip.answer != clip.truth]


def run_trial(
    trial: Trial, source: Labelled, corpus: Corpus, target: Features, recipe: Recipe, progress: Progress
) -> Cell:
    """`target` holds the features of `corpus`, whose labels are read only once every answer is in."""
    if not len(target.rows):
        raise XemoError(tr("“{}” has no usable audio.").format(corpus.name))
    target = target.take(np.argsort(target.digests, kind="stable"))
    unlabelled = target.unlabelled()
    folds = list(folds_of(trial, source.speaker_ids, unlabelled.speaker_ids, recipe.seed))
    outcomes = [
        outcome_of(
            source.take(fold.trained),
            unlabelled.take(fold.adapted),
            target.take(fold.tested),
            recipe.changed(seed=fold.seed),
            number == 0,
            progress.item(number, len(folds)),
        )
        for number, fold in enumerate(folds)
    ]
    classes = sorted({name for outcome in outcomes for name in outcome.classes})
    clips, taught = _judged_clips(corpus, target, recipe, [fold.tested for fold in folds], outcomes)
    counted = [clip for clip in clips if clip.truth in classes]
    _check_scorable(counted, taught)
    notes = [
        *_class_notes(classes, clips),
        *_overlap_notes(trial, source, counted, taught),
        *(
            [tr("{} of the target's clips could not be used.").format(len(target.skipped))]
            if target.skipped
            else []
        ),
        *_training_notes(outcomes),
    ]
    judged = [(clip.truth, answer, clip.recording.speaker) for clip in counted for answer in clip.predicted]
    truths, predicted, speakers = zip(*judged, strict=True)
    scored = score(classes, truths, predicted, speakers, notes, trial.rounds)
    return Cell(trial, scored, "", tuple(counted), outcomes[0].scatter)


def _judged_clips(
    corpus: Corpus, target: Features, recipe: Recipe, tested: Sequence[Mask], outcomes: Sequence[Outcome]
) -> tuple[list[JudgedClip], int]:
    """The labelled clips that no model learned from, in the corpus's order, and how many one did."""
    predicted = defaultdict(list)
    taught = set()
    for rows, outcome in zip(tested, outcomes, strict=True):
        for row, answer, known in zip(np.flatnonzero(rows), outcome.labels, outcome.in_training, strict=True):
            predicted[row].append(answer)
            if known:
                taught.add(row)
    clips = []
    for row in sorted(
        predicted.keys() - taught, key=lambda row: (target.positions[row], target.spans[row, 0])
    ):
        clip = corpus.clips[target.positions[row]]
        if truth := clip.label(recipe.task):
            start, end = target.spans[row].tolist()
            clips.append(JudgedClip(clip.recording, start, end, truth, tuple(predicted[row])))
    return clips, len(taught)


def _check_scorable(counted: Sequence[JudgedClip], taught: int) -> None:
    classes = {clip.truth for clip in counted}
    if len(classes) > 1:
        return
    if taught:
        raise XemoError(
            tr("{} of the target's clips are in a source too, which leaves too little to score.").format(
                taught
            )
        )
    if classes:
        raise XemoError(
            tr("The sources and the target share only one class, “{}”. A score needs two.").format(
                classes.pop()
            )
        )
    raise XemoError(tr("The sources and the target share no class. A score needs two."))


def _class_notes(classes: Sequence[str], clips: Sequence[JudgedClip]) -> list[str]:
    truths = {clip.truth for clip in clips}
    if truths == set(classes):
        return []
    notes = [
        tr("Scored on the classes that both sides have: {}.").format(", ".join(sorted(truths & set(classes))))
    ]
    if foreign := sorted(truths - set(classes)):
        count = sum(clip.truth in foreign for clip in clips)
        notes.append(
            tr("{} clips are left out, since the sources have no {}.").format(count, ", ".join(foreign))
        )
    if absent := sorted(set(classes) - truths):
        notes.append(
            tr("The model also knows {}; such an answer is always wrong here.").format(", ".join(absent))
        )
    return notes


def _training_notes(outcomes: Sequence[Outcome]) -> list[str]:
    return [
        note
        if all(note in other.notes for other in outcomes)
        else tr("{} (First of {} trainings.)").format(note, len(outcomes))
        for note in outcomes[0].notes
    ]


def _overlap_notes(trial: Trial, source: Labelled, counted: Sequence[JudgedClip], taught: int) -> list[str]:
    notes = [tr("{} clips are left out, since the model learned from them.").format(taught)] if taught else []
    if trial.split.within:
        return [OPTIMISTIC, *notes]
    known = set(source.speaker_ids.speakers[source.speaker_ids.named].tolist())
    if shared := known & {clip.recording.speaker_id for clip in counted}:
        notes.append(tr("Optimistic: {} of the target's speakers are in a source too.").format(len(shared)))
    return notes
