"""The source and the target in two dimensions, before and after adaptation."""

from dataclasses import replace

import numpy as np
from pydantic import BaseModel, ConfigDict

from xemo.adapt.adapter import PaperMethod
from xemo.adapt.prepare import prepare
from xemo.adapt.table import method
from xemo.data.arrays import Indices, Matrix
from xemo.data.dataset import Labelled, Unlabelled
from xemo.model.model import Model
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.steps.linear import Standardise

MOST_POINTS = 250
"""The most clips that are plotted from the source, and the most from the target."""

Points = tuple[tuple[float, float], ...]


class View(BaseModel):
    """Clips on the first two principal axes of both corpora together, each scaled to run from 0 to 1."""

    model_config = ConfigDict(frozen=True)

    source: Points
    target: Points


class Scatter(BaseModel):
    """The source and the target as points in a plane, before and after adaptation."""

    model_config = ConfigDict(frozen=True)

    before: View
    after: View


def scatter(
    model: Model, source: Labelled, target: Unlabelled, recipe: Recipe, progress: Progress
) -> Scatter:
    """Project samples of the source and the target onto a plane, before and after adaptation.

    Before it, they are the features on one scale for both corpora. After it, they are what the model's first
    classifier sees.
    """
    shown_source, shown_target = source.take(_sample(source)), target.take(_sample(target))
    scaling = Standardise.fit(np.concatenate([shown_source.rows, shown_target.rows]))
    return Scatter(
        before=_view(scaling.apply(shown_source.rows), scaling.apply(shown_target.rows)),
        after=_view(
            _source_as_trained(model, source, target, recipe, progress),
            model.pipeline.embed(shown_target.rows, shown_target.speaker_ids),
        ),
    )


def _source_as_trained(
    model: Model, source: Labelled, target: Unlabelled, recipe: Recipe, progress: Progress
) -> Matrix:
    """Return the sampled source rows as the first classifier saw them in training.

    A paper's model keeps only the target's normalisation, so the source has to be given its own again.
    """
    pipeline, learn = model.pipeline, method(recipe.method).learn
    if isinstance(learn, PaperMethod):
        assert recipe.normalisation
        prepared = prepare(source, target, recipe.normalisation, learn.prune, progress)
        source = prepared.source
        pipeline = replace(
            pipeline, front=tuple(step.for_source() for step in pipeline.front[len(prepared.steps) :])
        )
    shown = source.take(_sample(source))
    return pipeline.embed(shown.rows, shown.speaker_ids)


def _sample(data: Labelled | Unlabelled) -> Indices:
    """Choose the rows to plot. Digests are hashes, so the smallest are a random sample that never varies."""
    return np.argsort(data.speaker_ids.digests, kind="stable")[:MOST_POINTS]


def _view(source: Matrix, target: Matrix) -> View:
    """Project both sets of rows onto their first two principal axes, scaled to run from 0 to 1."""
    rows = np.concatenate([source, target])
    rows = rows - rows.mean(axis=0)
    values, vectors = np.linalg.eigh(rows @ rows.T)
    places = vectors[:, :-3:-1] * np.sqrt(np.maximum(values[:-3:-1], 0))
    points = np.round((places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-12), 3).tolist()
    return View(source=points[: len(source)], target=points[len(source) :])
