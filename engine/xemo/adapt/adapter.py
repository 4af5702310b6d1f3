"""The course that all the papers' methods take: prepare, adapt, train a classifier on each view, fuse."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from xemo.adapt.prepare import ASSUMPTIONS, prepare
from xemo.classify.examples import Examples
from xemo.classify.table import classifier
from xemo.data.arrays import Vector
from xemo.data.dataset import Labelled, Unlabelled
from xemo.data.tasks import Task
from xemo.language import tr
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.steps.base import Step, map_rows
from xemo.steps.linear import Affine, MergeClasses
from xemo.steps.pipeline import Head, Pipeline


@dataclass(frozen=True)
class Adaptation:
    shared: tuple[Step, ...] = ()
    views: tuple[tuple[Step, ...], ...] = ((),)
    """Each follows the shared steps, and gets a classifier of its own."""
    weights: Vector | None = None
    """How much each source row should count."""
    notes: tuple[str, ...] = ()


Adapter = Callable[[Labelled, Unlabelled, Recipe, Progress], Adaptation]


@dataclass(frozen=True)
class PaperMethod:
    adapter: Adapter | None
    prune: bool
    """Whether correlated features and outliers are dropped, as in the first paper."""

    def __call__(
        self, source: Labelled, target: Unlabelled | None, recipe: Recipe, progress: Progress
    ) -> Pipeline:
        assert recipe.normalisation
        preparing = progress.part(0, 0.1, tr("Preparing the features"))
        prepared = prepare(source, target, recipe.normalisation, self.prune, preparing)
        source, adaptation = prepared.source, Adaptation()
        if self.adapter and prepared.target is not None:
            adapting = progress.part(0.1, 0.6, tr("Adapting to the target"))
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
        )


def _heads(source: Labelled, task: Task, classes: tuple[str, ...], branch_count: int) -> dict[Task, Head]:
    """The trained task's head, and one for each coarser task that its classes add up to."""
    # Branches see much the same evidence, so their product is too sure. Its root picks the same class.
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
