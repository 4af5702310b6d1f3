"""A cell of a comparison: one method, trained on some corpora and scored on another."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xemo.compare.folds import folds_of
from xemo.compare.outcome import Outcome, outcome_of
from xemo.compare.plan import Trial
from xemo.compare.scatter import Scatter
from xemo.corpus.clips import person
from xemo.data.dataset import Labelled
from xemo.errors import XemoError
from xemo.evaluate.metrics import Score
from xemo.evaluate.scoring import ScoredClip, score_clips
from xemo.features.extract import Features
from xemo.language import tr
from xemo.progress import Progress
from xemo.recipe import Recipe

OPTIMISTIC = tr(
    "Optimistic: the model learned from other speakers of the same corpus, so the language, "
    "the sentences and the studio were familiar."
)


@dataclass(frozen=True)
class Cell:
    """The result of one trial: its score, or the reason why it has none."""

    trial: Trial
    score: Score | None
    reason: str = ""
    """The reason why there is no score, if there is none."""
    clips: tuple[ScoredClip, ...] = ()
    """The clips that count in the score."""
    scatter: Scatter | None = None
    """The plot of the source and the target before and after adaptation, from the first fold."""

    @property
    def wrong_clips(self) -> list[ScoredClip]:
        return [clip for clip in self.clips if clip.label != clip.truth]


def run_trial(
    trial: Trial,
    source: Labelled,
    target: Features,
    recipe: Recipe,
    progress: Progress,
    more_notes: Sequence[str] = (),
) -> Cell:
    """Train and predict in each of the trial's folds, and score the predictions together.

    The target's labels are read only after every prediction has been made.
    """
    order = np.argsort(target.segments.speaker_ids.digests, kind="stable")
    by_sound = target.take(order).unlabelled()
    folds = list(folds_of(trial, source.speaker_ids, by_sound.speaker_ids, recipe.seed))
    outcomes, labels, learned = [], defaultdict(list), set()
    for number, fold in enumerate(folds):
        trained, adapted, tested = source.take(fold.trained), by_sound.take(fold.adapted), order[fold.tested]
        seeded, part = recipe.changed(seed=fold.seed), progress.item(number, len(folds))
        outcomes.append(
            outcome := outcome_of(trained, adapted, target.take(tested), seeded, number == 0, part)
        )
        learned.update(tested[list(outcome.in_training)].tolist())
        for row, label in zip(tested.tolist(), outcome.labels, strict=True):
            labels[row].append(label)
    clips = [
        ScoredClip(segment.recording, truth, tuple(labels[row]), row in learned)
        for row, segment in enumerate(target.segments.usable)
        if row in labels and (truth := segment.label(recipe.task))
    ]
    classes = sorted({name for outcome in outcomes for name in outcome.classes})
    counted = tuple(clip for clip in clips if clip.counts(classes))
    _check_scorable(counted, len(learned))
    # Within a corpus, each fold leaves the tested speakers out.
    known = set() if trial.split.within else set(map(person, source.speaker_ids.named_speakers))
    unusable, notes = len(target.segments.skipped), [*_notes(trial, outcomes), *more_notes]
    scored = score_clips(classes, clips, unusable, lambda each: person(each.speaker_id) in known, notes)
    return Cell(trial, scored, "", counted, outcomes[0].scatter)


def _check_scorable(counted: Sequence[ScoredClip], learned: int) -> None:
    """Raise `XemoError` unless the clips that count have two classes.

    `learned` is the number of target clips that were left out because a source has them too.
    """
    classes = {clip.truth for clip in counted}
    if len(classes) > 1:
        return
    if learned:
        problem = tr("{} of the target's clips are in a source too, which leaves too little to score.")
        raise XemoError(problem.format(learned))
    if classes:
        problem = tr("The sources and the target share only one class, “{}”. A score needs two.")
        raise XemoError(problem.format(classes.pop()))
    raise XemoError(tr("The sources and the target share no class. A score needs two."))


def _notes(trial: Trial, outcomes: Sequence[Outcome]) -> list[str]:
    """Return the notes of the first training, marking any that do not hold for all the others."""
    notes = [OPTIMISTIC] if trial.split.within else []
    for note in outcomes[0].notes:
        always = all(note in other.notes for other in outcomes)
        notes.append(note if always else tr("{} (First of {} trainings.)").format(note, len(outcomes)))
    return notes
