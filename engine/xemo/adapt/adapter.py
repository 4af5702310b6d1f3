"""The training procedure that all the papers' methods share.

It prepares the features, adapts them, trains a classifier on each view of them, and fuses the classifiers.

Fusion multiplies n classifiers' probabilities and takes the n-th root. That picks the same class as the
product, which would count nearly the same evidence n times.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from xemo.adapt.prepare import ASSUMPTIONS, prepare
from xemo.classify.examples import Examples
from xemo.classify.registry import classifier
from xemo.data.arrays import Matrix, Vector
from xemo.data.dataset import Labelled, Unlabelled
from xemo.data.tasks import NEUTRAL, POSITIVE, Task
from xemo.language import tr
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.steps.base import Step, map_rows
from xemo.steps.linear import Affine, MergeClasses
from xemo.steps.pipeline import POSITIVE_SHARE, Head, Pipeline

MOST_SIDE_ROWS = 500
"""The most neutral rows, and the most positive rows, that `_fit_positive_share` learns from."""


@dataclass(frozen=True)
class Adaptation:
    """What an adapter has learned: steps that transform the features, or weights for the source's rows."""

    shared: tuple[Step, ...] = ()
    """The steps that every row goes through first."""
    views: tuple[tuple[Step, ...], ...] = ((),)
    """The steps that lead to each view. A view follows the shared steps, and gets a classifier of its own."""
    weights: Vector | None = None
    """How much each source row counts when the classifiers are trained. None means equally."""
    notes: tuple[str, ...] = ()
    """Sentences that a report should show about this fit."""


Adapter = Callable[[Labelled, Unlabelled, Recipe, Progress], Adaptation]
"""A function that learns an `Adaptation` from the prepared source and target."""


@dataclass(frozen=True)
class PaperMethod:
    """A method from one of the papers. Calling it trains a whole `Pipeline` around its adapter."""

    adapter: Adapter | None
    """The adapter, or None for a baseline that only normalises."""
    prune: bool
    """Whether correlated features and outliers are dropped, as Sagha et al. (2016) do."""

    def __call__(
        self, source: Labelled, target: Unlabelled | None, recipe: Recipe, progress: Progress
    ) -> Pipeline:
        assert recipe.normalisation
        preparing = progress.part(0, 0.1, tr("Preparing the features"))
        prepared = prepare(source, target, recipe.normalisation, self.prune, preparing)
        source, adaptation = prepared.source, Adaptation()
        if self.adapter and prepared.target is not None:
            adapting = progress.part(0.1, 0.6, tr("Adapting to your recordings"))
            adaptation = self.adapter(source, prepared.target, recipe, adapting)

        progress = progress.part(0.6, 1, tr("Training the classifier"))
        shared = map_rows(tuple(step.for_source() for step in adaptation.shared), source.rows, progress)
        classes, labels = np.unique(source.labels(recipe.task), return_inverse=True)
        chosen = classifier(recipe.classifier)
        branches = []
        for number, view in enumerate(adaptation.views):
            rows = map_rows(view, shared, progress)
            examples = Examples.balanced(rows, labels, source.speaker_ids.speakers, adaptation.weights)
            training = progress.item(number, len(adaptation.views))
            branches.append((*view, chosen.fit(examples, recipe, training)))
        return Pipeline(
            (*prepared.steps, *adaptation.shared),
            tuple(branches),
            _heads(source, recipe.task, tuple(classes.tolist()), len(branches)),
            (ASSUMPTIONS[recipe.normalisation], *adaptation.notes, *chosen.notes(len(source))),
            continuous=_fit_positive_share(shared, source, recipe.task),
        )


def _fit_positive_share(rows: Matrix, source: Labelled, task: Task) -> dict[str, tuple[Step, ...]]:
    """Fit the continuous head that tells positive speech from neutral speech, by ridge regression.

    The two-class valence task counts neutral speech as positive, but the valence score must keep them apart.
    The result is empty for other tasks, and where the source lacks either kind of speech.
    """
    # Rows stand in the order of their hashes, so the first are a random sample.
    sides = [np.flatnonzero(source.valences == name)[:MOST_SIDE_ROWS] for name in (NEUTRAL, POSITIVE)]
    if task is not Task.VALENCE or not all(map(len, sides)):
        return {}
    mean = np.mean([rows[side].mean(axis=0) for side in sides], axis=0)
    roots = np.concatenate([np.full(len(side), len(side) ** -0.5) for side in sides])[:, None]
    wanted = np.repeat([[-0.5], [0.5]], list(map(len, sides)), axis=0)
    weighted = roots * (rows[np.concatenate(sides)] - mean)
    kernel = weighted @ weighted.T
    ridge = np.trace(kernel) / rows.shape[1] + 1e-12
    weights = weighted.T @ np.linalg.solve(kernel + ridge * np.eye(len(kernel)), roots * wanted)
    return {POSITIVE_SHARE: (Affine(weights, 0.5 - mean @ weights),)}


def _heads(source: Labelled, task: Task, classes: tuple[str, ...], branch_count: int) -> dict[Task, Head]:
    """Build the trained task's head, and one for each coarser task that its classes can be merged into."""
    # Branches see much the same evidence, so their product is overconfident. Its root picks the same class.
    root = (Affine(np.eye(len(classes)) / branch_count, np.zeros(len(classes))),) if branch_count > 1 else ()
    heads = {task: Head(classes, root)}
    for coarser in task.coarser:
        merged = dict(zip(source.labels(task).tolist(), source.labels(coarser).tolist(), strict=True))
        names = tuple(sorted(set(merged.values()) - {""}))
        members = np.array([[merged[fine] == name for name in names] for fine in classes], float)
        if len(names) > 1:
            # Fine classes were trained as equally likely; the mean makes the coarse ones so too.
            heads[coarser] = Head(names, (*root, MergeClasses(members / members.sum(axis=0))))
    return heads
