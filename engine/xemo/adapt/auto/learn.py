"""How `auto` learns: it gathers the sources' statistics, then self-trains if the target's emotions vary."""

from dataclasses import replace

import numpy as np

from xemo.adapt.auto.sadness import sadness_head
from xemo.adapt.auto.self_training import self_train
from xemo.adapt.auto.settings import SETTINGS
from xemo.adapt.auto.speakers import CLIPS_FOR_HALF_TRUST, Speakers
from xemo.adapt.auto.statistics import Statistics, gather, ridge
from xemo.adapt.prepare import ASSUMPTIONS, prepare
from xemo.classify.examples import Examples
from xemo.classify.registry import classifier
from xemo.data.arrays import Matrix, log_softmax, softmax
from xemo.data.dataset import Labelled, Unlabelled
from xemo.data.tasks import Task
from xemo.language import tr
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.steps.base import Step, map_rows, run
from xemo.steps.linear import Affine, MergeClasses
from xemo.steps.mixture import SpeakerMixture
from xemo.steps.pipeline import Head, Pipeline


def learn(source: Labelled, target: Unlabelled | None, recipe: Recipe, progress: Progress) -> Pipeline:
    """Fit `auto` on the source, and adapt it to the target if there is one."""
    normalising: tuple[Step, ...] = ()
    notes: tuple[str, ...] = ()
    if recipe.normalisation:
        prepared = prepare(source, target, recipe.normalisation, False, progress.part(0, 0.05))
        source, target = replace(prepared.source, copies=None, calm=None), prepared.target
        normalising, notes = prepared.steps, (ASSUMPTIONS[recipe.normalisation],)
    learning = progress.part(0.05, 0.7, tr("Learning from the labelled speech"))
    statistics, held_out = gather(source, recipe.task, learning)
    pipeline = adapt(statistics, target, recipe.task, progress.part(0.7, 0.9))
    if recipe.classifier:
        training = progress.part(0.9, 1, tr("Training the classifier"))
        head = _classifier_head(statistics, held_out, source, recipe, training)
        pipeline = replace(pipeline, heads=pipeline.heads | {recipe.task: head})
    # The normalisation stays out of the front, where normalising each speaker would level their arousal too.
    continuous = {name: (*normalising, *steps) for name, steps in pipeline.continuous.items()}
    return replace(
        pipeline, branches=((*normalising, *pipeline.branches[0]),), notes=notes, continuous=continuous
    )


def adapt(statistics: Statistics, target: Unlabelled | None, task: Task, progress: Progress) -> Pipeline:
    """Build a pipeline from the sources' statistics, and self-train it on the target if there is one.

    It needs nothing else of the sources, so the starter adapts just as its corpora would.
    """
    heads = statistics.classes.heads(task)
    weights = ridge(statistics.gram, statistics.products)
    scoring, mixture = _scoring(weights, statistics), _mixture(statistics)
    sadness = sadness_head(statistics, scoring)
    if target is None:
        return Pipeline((), ((statistics.scaling, scoring, mixture),), heads, continuous=sadness)

    progress = progress.part(0, 1, tr("Adapting to your recordings"))
    rows = map_rows((statistics.scaling,), target.rows, progress, np.float32)
    before = mixture.read(scoring.apply(rows), target.speaker_ids, progress)
    # In a target of one emotion, self-training would find differences where there are none.
    if share := float(np.interp(before.variety.mean(), SETTINGS.variety_range, (0, SETTINGS.most_share))):
        speakers = Speakers(target.speaker_ids.speakers)
        training = progress.part(0.2, 0.8)
        weights = self_train(statistics, weights, rows, speakers, before.mixes, training)
        scoring = _blend(scoring, _scoring(weights, statistics), share, rows, speakers)
        scoring = Affine(scoring.weights, scoring.bias - share * before.offsets.mean(axis=0))
        after = mixture.output(mixture.read(scoring.apply(rows), target.speaker_ids, progress).probabilities)
        # Self-training inflates confidence, so choose the power that brings the expected error back up.
        error = _expected_error(mixture.output(before.probabilities), heads[task]) * (
            1 - share * SETTINGS.errors_mended
        )
        power = min(
            np.geomspace(1, 0.2, 30), key=lambda each: abs(_expected_error(each * after, heads[task]) - error)
        )
        mixture = replace(mixture, power=float(power))
    return Pipeline((), ((statistics.scaling, scoring, mixture),), heads, continuous=sadness)


def _scoring(weights: Matrix, statistics: Statistics) -> Affine:
    """Return the map from scaled features to whitened class scores, given the regression's weights."""
    return Affine(weights, np.zeros(weights.shape[1])).then(statistics.scale.whitening)


def _blend(plain: Affine, trained: Affine, share: float, rows: Matrix, speakers: Speakers) -> Affine:
    """Return the `plain` scoring, moved towards the self-trained one by `share`.

    The target's scores keep their mean and spread, so a lopsided target stays lopsided.
    """
    spreads = [speakers.centre(each.apply(rows)).std() + 1e-12 for each in (plain, trained)]
    change = share * (trained.weights * spreads[0] / spreads[1] - plain.weights)
    return Affine(plain.weights + change, plain.bias - rows.mean(axis=0) @ change)


def _mixture(statistics: Statistics) -> SpeakerMixture:
    """Build the step that turns whitened scores into class probabilities, allowing for each speaker."""
    classes, scale = statistics.classes, statistics.scale
    separation = (scale.centres**2).mean(axis=0)
    offsets = float((scale.speaker_variance + scale.corpus_variance).mean())
    gains, noises, sizes = map(np.ravel, np.meshgrid(SETTINGS.gains, SETTINGS.noises, scale.sizes))
    mixes, mix_priors = classes.mixes()
    return SpeakerMixture(
        centres=scale.centres,
        emotions=classes.emotions,
        valences=classes.valences,
        mixes=mixes,
        mix_priors=mix_priors,
        gains=gains * sizes,
        noises=noises * sizes**2,
        usual_gain=1.0,
        usual_noise=1.0,
        speaker_variance=scale.speaker_variance,
        corpus_variance=scale.corpus_variance,
        clip_variance=1 + separation,
        most_evidence=SETTINGS.most_evidence,
        even_share=0.0,
        prior_powers=np.ones(len(gains)),
        # A person's way with one emotion strays about as far as their voice does as a whole.
        manners=offsets + scale.speaker_variance.mean() * np.eye(len(classes)),
        labels_for_half_trust=CLIPS_FOR_HALF_TRUST,
        least_probability=1e-4,
        power=1.0,
        clips_for_half_offset=SETTINGS.clips_for_half_offset,
        # On a guessed scale, varied speakers who are heard only faintly would pass for keeping to one class.
        prior_rounds=SETTINGS.prior_rounds if scale.is_from_unseen_corpora else 0,
        prior_speakers=SETTINGS.prior_speakers,
    )


def _expected_error(scores: Matrix, head: Head) -> float:
    """Return the share of the head's predictions that are wrong, if its confidence is to be believed."""
    return float(1 - softmax(run(head.steps, scores)).max(axis=1).mean())


def _classifier_head(
    statistics: Statistics, held_out: Matrix, source: Labelled, recipe: Recipe, progress: Progress
) -> Head:
    """Train the recipe's classifier on the held-out scores, and return it as the head of the task."""
    scores = run((statistics.scale.whitening, _mixture(statistics)), held_out, source.speaker_ids)
    known = source.labels(recipe.task) != ""
    names, labels = np.unique(source.labels(recipe.task)[known], return_inverse=True)
    examples = Examples.balanced(log_softmax(scores[known]), labels, source.speaker_ids.speakers[known], None)
    step = classifier(recipe.classifier).fit(examples, recipe, progress)
    return Head(tuple(names.tolist()), (MergeClasses(np.eye(scores.shape[1])), step))
