"""The course of `auto`: regress on the sources, read the target's speakers, and self-train if they vary."""

from dataclasses import dataclass, replace

import numpy as np

from xemo.adapt.auto.classes import Classes, find_classes
from xemo.adapt.auto.regression import Copies, Regression, regress, whiten
from xemo.adapt.auto.self_training import self_train, settle
from xemo.adapt.auto.speakers import Speakers
from xemo.adapt.auto.subspace import find_scaling, find_subspace
from xemo.adapt.auto.voices import group_voices
from xemo.adapt.prepare import ASSUMPTIONS, prepare
from xemo.arrays import Matrix, log_softmax, softmax
from xemo.classify.examples import Examples
from xemo.classify.table import classifier
from xemo.dataset import Labelled, Unlabelled
from xemo.language import tr
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.steps.base import Step, map_rows, run
from xemo.steps.linear import Affine, MergeClasses
from xemo.steps.mixture import SpeakerMixture
from xemo.steps.pipeline import Head, Pipeline
from xemo.tasks import Task

MOST_SELF_TRAINING = 0.85
"""The largest share of the answer that comes from the self-trained branch."""
VARIETY_RANGE = (0.55, 0.8)
"""That share grows from nothing over this range of the probability that a speaker shows several classes."""
ERRORS_MENDED = 0.3
"""Self-training grows sure whether right or wrong, so it is credited with this share of the errors only."""


@dataclass(frozen=True)
class _Branch:
    scoring: Affine
    """From the subspace to whitened scores."""
    mixture: SpeakerMixture


@dataclass(frozen=True)
class _Taught:
    """What was learned from the sources, whose rows are in the subspace."""

    rows: Matrix
    shares: Matrix
    speakers: Speakers
    regression: Regression
    held_out: Matrix
    """Whitened scores."""
    branch: _Branch


def learn(source: Labelled, target: Unlabelled | None, recipe: Recipe, progress: Progress) -> Pipeline:
    front: tuple[Step, ...] = ()
    notes: tuple[str, ...] = ()
    if recipe.normalisation:
        prepared = prepare(source, target, recipe.normalisation, False, progress.part(0, 0.05))
        source, target, front = replace(prepared.source, copies=None), prepared.target, prepared.steps
        notes = (ASSUMPTIONS[recipe.normalisation],)

    learning = progress.part(0.05, 0.7, tr("Learning from the sources"))
    copies = _copies(source)
    parts = [source.rows, copies.rows] if target is None else [source.rows, copies.rows, target.rows]
    scaling = find_scaling(source, copies.rows)
    subspace = find_subspace(scaling, parts, learning)
    learning.update(0.3)
    rows, copy_rows, *target_rows = (
        map_rows((*scaling, subspace), part, learning, np.float32) for part in parts
    )
    classes, shares = find_classes(source, recipe.task)
    speakers, copies = Speakers.of(source.voices), replace(copies, rows=copy_rows)
    taught = _teach(rows, shares, speakers, copies, classes, learning.part(0.5, 1))

    branches, heads = [taught.branch], classes.heads(recipe.task)
    if target is not None:
        adapting = progress.part(0.7, 0.9, tr("Adapting to the target"))
        branches = _adapt(taught, replace(target, rows=target_rows[0]), heads[recipe.task], adapting)
    if recipe.classifier:
        heads = _stacked(taught, source, heads, recipe, progress.part(0.9, 1, tr("Training the classifier")))
    steps = tuple((subspace.then(branch.scoring), branch.mixture) for branch in branches)
    return Pipeline((*front, *scaling), steps, heads, notes)


def _copies(source: Labelled) -> Copies:
    """The copies of the rows that are in the source, in the order of their digests."""
    if source.copies is None:
        return Copies(source.rows[:0], np.zeros(0, np.intp))
    digests = source.copies.voices.digests
    kept = np.flatnonzero(np.isin(digests, source.voices.digests))
    kept = kept[np.argsort(digests[kept], kind="stable")]
    order = np.argsort(source.voices.digests, kind="stable")
    originals = order[np.searchsorted(source.voices.digests, digests[kept], sorter=order)]
    return Copies(source.copies.rows[kept], originals)


def _teach(
    rows: Matrix, shares: Matrix, speakers: Speakers, copies: Copies, classes: Classes, progress: Progress
) -> _Taught:
    exact = shares.max(axis=1) == 1
    if not exact.all():
        # Rows with only a valence take the emotion of that valence which a fit to the others hears in them.
        none = Copies(rows[:0], copies.originals[:0])
        others = Speakers(speakers.numbers[exact])
        first = _teach(rows[exact], shares[exact], others, none, classes, progress.item(0, 2)).branch
        heard = first.mixture.apply(speakers.centre(first.scoring.apply(rows)))
        shares = np.eye(len(classes))[np.where(shares > 0, heard, -np.inf).argmax(axis=1)]
        progress = progress.item(1, 2)
    regression = regress(rows, shares, speakers, copies, progress)
    whitening, centres = whiten(regression.held_out, shares, speakers)
    mixture = SpeakerMixture(centres, classes.emotions, classes.valences, *classes.mixes())
    branch = _Branch(_linear(regression.weights).then(whitening), mixture)
    return _Taught(rows, shares, speakers, regression, whitening.apply(regression.held_out), branch)


def _adapt(taught: _Taught, target: Unlabelled, head: Head, progress: Progress) -> list[_Branch]:
    plain = taught.branch
    scores = plain.scoring.apply(target.rows)
    grouped = group_voices(target, taught.rows, taught.shares, taught.speakers, progress)
    before = plain.mixture.read(scores, grouped, progress)
    share = float(np.interp(before.variety.mean(), VARIETY_RANGE, (0, MOST_SELF_TRAINING)))
    if share == 0:
        return [plain]

    speakers = Speakers.of(grouped)
    training = progress.part(0.2, 0.8)
    weights, guesses = self_train(taught.regression, target.rows, before, speakers, training)
    progress.check()
    whitening, centres = whiten(taught.rows @ weights, taught.shares, taught.speakers)
    whitening, centres = settle(whitening, centres, target.rows @ weights, guesses, speakers)
    scoring, mixture = _linear(weights).then(whitening), replace(plain.mixture, centres=centres)

    plain_scores = plain.mixture.output(before.probabilities)
    new_scores = mixture.output(
        mixture.read(scoring.apply(target.rows), target.voices, progress).probabilities
    )
    progress.update(0.9)
    # The new branch is first made as unsure as the plain one, or it would outvote it at any share.
    doubt = _doubt(plain_scores, head)
    new_weight = share * _power_for(doubt, new_scores, head)
    progress.check()
    fused = new_weight * new_scores + (1 - share) * plain_scores
    power = _power_for(doubt * (1 - share * ERRORS_MENDED), fused, head)
    return [
        _Branch(scoring, replace(mixture, power=power * new_weight)),
        _Branch(plain.scoring, replace(plain.mixture, power=power * (1 - share))),
    ]


def _doubt(scores: Matrix, head: Head) -> float:
    """The share of its answers that a model expects to be wrong."""
    return float(1 - softmax(run(head.steps, scores)).max(axis=1).mean())


def _power_for(doubt: float, scores: Matrix, head: Head) -> float:
    return float(min(np.geomspace(0.1, 3, 50), key=lambda power: abs(_doubt(power * scores, head) - doubt)))


def _stacked(
    taught: _Taught, source: Labelled, heads: dict[Task, Head], recipe: Recipe, progress: Progress
) -> dict[Task, Head]:
    """The recipe's classifier takes the place of the task's head, trained on held-out speakers' answers."""
    scores = log_softmax(taught.branch.mixture.adapt(taught.held_out, source.voices))
    names, labels = np.unique(source.labels(recipe.task), return_inverse=True)
    normalise = MergeClasses(np.eye(scores.shape[1]))
    examples = Examples.balanced(scores, labels, source.voices.speakers, None)
    step = classifier(recipe.classifier).fit(examples, recipe, progress)
    return heads | {recipe.task: Head(tuple(names.tolist()), (normalise, step))}


def _linear(weights: Matrix) -> Affine:
    return Affine(weights, np.zeros(weights.shape[1]))
