"""The course of the exported graph: from an utterance through its windows to the model's scores."""

from collections.abc import Callable

import numpy as np

from xemo.audio.signal import RATE
from xemo.audio.utterances import SHORTEST_SECONDS
from xemo.data.dataset import Windows
from xemo.data.tasks import Task
from xemo.export.onnx.encoders import Encoder
from xemo.export.onnx.graph import Shape, Traced, TracedGraph
from xemo.model.model import Model
from xemo.results.arousal import arousal_scores
from xemo.results.sadness import sadness_scores
from xemo.results.valence import valence_scores
from xemo.steps.pipeline import AROUSAL_SCORE, SADNESS_SCORE, VALENCE_SCORE, Pipeline

SAMPLES, PROBABILITIES = "samples", "probabilities"


def trace_model(
    graph: TracedGraph, model: Model, task: Task, encoder: Encoder, extractor: Callable[[Traced], Traced]
) -> dict[str, tuple[Traced, Shape]]:
    """Add the whole model to an empty graph, and return the value and shape of each output by its name."""
    samples = graph.input(SAMPLES, np.float32, ["length"])
    shapes: dict[str, tuple[int, ...]] = {VALENCE_SCORE: (), AROUSAL_SCORE: ()}
    shapes[PROBABILITIES] = (len(model.classes(task)),)
    if SADNESS_SCORE in model.pipeline.continuous:
        shapes[SADNESS_SCORE] = ()

    def analyse() -> list[Traced]:
        speech, edges = encoder.windows(graph, samples)
        outputs = pooled_outputs(graph, model.pipeline, speech, edges, extractor, encoder.width)
        found = {
            VALENCE_SCORE: valence_scores(model, outputs),
            AROUSAL_SCORE: arousal_scores(outputs),
            PROBABILITIES: outputs[task],
            SADNESS_SCORE: sadness_scores(outputs),
        }
        return [_first_row(graph, found[name]) for name in shapes]

    blanks = [np.full(shape, np.nan, np.float32) for shape in shapes.values()]
    results = graph.choose(_is_usable(samples), analyse, blanks)
    return {name: (result, shapes[name]) for name, result in zip(shapes, results, strict=True)}


def _is_usable(samples: Traced) -> Traced:
    """Tell whether the samples are long enough, are all numbers, and are not all the same."""
    finite = (np.abs(samples) < np.inf).sum() == samples.size
    varied = (np.abs(np.diff(samples)) > 0).sum() > 0
    return (samples.size >= SHORTEST_SECONDS * RATE) & finite & varied


def pooled_outputs(
    graph: TracedGraph,
    pipeline: Pipeline,
    speech: Traced,
    edges: Traced,
    extractor: Callable[[Traced], Traced],
    width: int,
) -> dict[str, Traced]:
    """Return what `Pipeline.outputs` gives for the utterance whose windows lie between the edges."""
    widths = [width, *pipeline.widths.values()]

    def add_window(number: Traced, *totals: Traced) -> list[Traced]:
        window = speech[edges[number] : edges[number + 1]]
        row = extractor(window).reshape(1, width)
        outputs = pipeline.window_outputs(Windows.whole(row), None)
        parts, share = [row, *(outputs[name] for name in pipeline.widths)], window.size / speech.size
        return [total + share * part for total, part in zip(totals, parts, strict=True)]

    totals = graph.for_each(edges.size - 1, add_window, *(np.zeros((1, each)) for each in widths))
    row, *means = (total.reshape(1, each) for total, each in zip(totals, widths, strict=True))
    return pipeline.pooled(dict(zip(pipeline.widths, means, strict=True)), row, Windows.whole(row))


def _first_row(graph: TracedGraph, scores: Traced | None) -> Traced:
    """Return the one utterance's result in single precision, or NaN for a score that the model lacks."""
    return graph.value(np.nan if scores is None else scores[0], np.float32)
