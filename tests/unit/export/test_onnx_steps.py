"""The contract: each step and each whole pipeline of `auto` gives in the graph what it gives in NumPy."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from made_up import labelled
from traced import as_graph
from xemo.data.dataset import Windows
from xemo.data.tasks import Dimension, Task
from xemo.export.onnx.scores import pooled_outputs
from xemo.labelling.teaching import Teacher
from xemo.model.file import load_model
from xemo.model.starter import STARTER_FOLDER
from xemo.recipe import Recipe
from xemo.steps.base import run
from xemo.steps.registry import STEPS
from xemo.train import fit

GOLDEN = Path(__file__).parents[2] / "golden"
OF_OTHER_METHODS = {"rbf-map", "sparse-code"}
SOURCE, TARGET = labelled(), labelled(seed=1)


def trained(source=SOURCE, **settings):
    return fit(source, TARGET.without_labels(), Recipe(**settings))


def taught(task):
    labels = dict(enumerate(TARGET.labels(task)[:12].tolist()))
    return Teacher(trained(task=task), TARGET.without_labels()).teach(labels, {})


@pytest.fixture(scope="module")
def models():
    """One model of each shape that `auto` gives today, or gave in a release."""
    ratings = {each: np.tanh(SOURCE.rows[:, column]) for column, each in enumerate(Dimension)}
    stored = [*STARTER_FOLDER.glob("*.xemo"), *GOLDEN.glob("model-*/auto.xemo"), GOLDEN / "0.1.0/taught.xemo"]
    return [
        *map(load_model, stored),
        *map(taught, Task),
        trained(replace(SOURCE, ratings=ratings)),
        trained(normalisation="speaker", classifier="logistic"),
        trained(normalisation="corpus", classifier="mkl-svm"),
    ]


def rows_for(model, count):
    return np.random.default_rng(0).normal(scale=0.2, size=(count, model.card.width)).astype(np.float32)


def steps_with_inputs(model):
    """Yield each step of a model with some rows as they reach it."""
    pipeline, rows = model.pipeline, rows_for(model, 3).astype(np.float64)
    shared = run(pipeline.front, rows)
    scores = run(pipeline.branches[0], shared)
    chains = [(pipeline.front, rows), *((head.steps, scores) for head in pipeline.heads.values())]
    chains += [(steps, shared) for steps in (*pipeline.branches, *pipeline.continuous.values())]
    for steps, given in chains:
        for position, step in enumerate(steps):
            yield step, run(steps[:position], given)


@pytest.mark.parametrize("name", sorted(set(STEPS) - OF_OTHER_METHODS))
def test_a_step_gives_what_its_apply_gives(name, models):
    uses = [use for model in models for use in steps_with_inputs(model) if type(use[0]) is STEPS[name]]
    assert uses, "Add a model that has this step to `models`, or the step to OF_OTHER_METHODS."
    for step, rows in uses:
        traced = as_graph(lambda _, x, s=step, r=rows: [s.apply(x.reshape(*r.shape))], np.float64, rows.shape)
        np.testing.assert_allclose(traced(rows)[0], step.apply(rows), rtol=1e-6, atol=1e-6)


def traced_outputs(model, speech, edges):
    """Run the graph's loop over windows, with a window's first samples standing in for its features."""
    width = model.card.width

    def outputs(graph, joined):
        pooled = pooled_outputs(graph, model.pipeline, joined, graph.value(edges), lambda x: x[:width], width)
        return [pooled[name] for name in model.pipeline.widths]

    return dict(zip(model.pipeline.widths, as_graph(outputs, np.float32, ["length"])(speech), strict=True))


@pytest.mark.parametrize("lengths", [[1], [1, 5, 2]])
def test_an_utterance_gets_the_outputs_of_its_pipeline(lengths, models):
    for model in models:
        rows = rows_for(model, len(lengths))
        speech = np.repeat(rows, lengths, axis=0).ravel()
        found = traced_outputs(model, speech, np.cumsum([0, *lengths]) * model.card.width)
        windows = Windows(rows, np.array(lengths, float), np.array([len(lengths)]))
        for name, expected in model.pipeline.outputs(windows.means(rows), None, windows).items():
            np.testing.assert_allclose(found[name], expected, atol=1e-5)
