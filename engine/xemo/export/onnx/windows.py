"""Cutting an utterance into windows inside the graph, as `xemo.audio.windows` does outside it.

That module's loops and conditions depend on the sound, so they cannot be traced, and are restated here with
the graph's own. The calculations between them are that module's. The tests hold both to the same samples.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xemo.audio import trim
from xemo.audio.segmenter import PAUSE, STILL_LIKELY
from xemo.audio.signal import NO_SAMPLES
from xemo.audio.speech import CONTEXT, DETECTOR_PATH, FEWEST_FRAMES, FRAME, LIKELY, STATE_SHAPE, swells
from xemo.audio.windows import (
    GAP,
    LONGEST,
    MARGIN,
    SHORTEST,
    is_sure_speech,
    levelled_frames,
    softest_moment,
)
from xemo.export.onnx.embedded import EmbeddedNetwork
from xemo.export.onnx.graph import Traced, TracedGraph

Pieces = tuple[Traced, Traced]
"""Pieces of sound joined end to end, and their edges: piece n runs from edge n to edge n + 1."""


def speech_windows(graph: TracedGraph, samples: Traced) -> Pieces:
    """Return the windows of speech in an utterance that is not all zeros."""
    sound = np.trim_zeros(samples)
    nothing = NO_SAMPLES, np.zeros(1, np.int64)
    speech, edges = graph.choose(sound.size > FRAME, lambda: _spoken_stretches(graph, sound), nothing)
    speech, edges = graph.choose(edges.size == 1, lambda: whole_utterance(graph, sound), (speech, edges))
    return speech, _split(graph, speech, edges)


def whole_utterance(graph: TracedGraph, samples: Traced) -> Pieces:
    """Return an utterance that is not all zeros as one trimmed piece."""
    speech = _trimmed(samples)
    return speech, graph.integers([0, speech.size])


def _trimmed(samples: Traced) -> Traced:
    """Return what `xemo.audio.trim.trim` does, for samples that are not all zeros."""
    sound = np.trim_zeros(samples).astype(np.float64)
    sound = np.pad(sound - sound.mean(), 2 * trim.FRAME)
    power = trim.speech_band_power(sound)
    start = (power.argmax() - trim.FRAME // 2) % trim.FRAME
    count = (sound.size - start) // trim.FRAME
    frames = sound[start : start + count * trim.FRAME].reshape(count, trim.FRAME)
    kept = frames[trim.frames_to_keep(power[start + trim.FRAME // 2 :: trim.FRAME][:count])].ravel()
    return (kept - kept.mean()).astype(np.float32)


def _spoken_stretches(graph: TracedGraph, sound: Traced) -> list[Traced]:
    """Return the trimmed stretches of speech between pauses as `Pieces`, of which there may be none."""
    frames = levelled_frames(sound - sound.mean())
    probabilities = _speech_probabilities(graph, frames)
    sure, heard = is_sure_speech(probabilities), np.flatnonzero(probabilities >= STILL_LIKELY)
    run_edges = np.concatenate([[0], np.flatnonzero(np.diff(heard) > PAUSE) + 1, heard.shape])

    def add_run(number: Traced, speech: Traced, edges: Traced) -> list[Traced]:
        run = heard[run_edges[number] : run_edges[number + 1]]
        spoken = frames[run[probabilities[run] >= LIKELY]]

        def with_stretch() -> list[Traced]:
            stretch = _trimmed(_sure_part(sound, run, sure[run]))
            longer = np.concatenate([speech, stretch])
            added = longer, np.concatenate([edges, longer.shape])
            return graph.choose(swells(spoken) & (stretch.size >= SHORTEST), lambda: added, (speech, edges))

        may_be_speech = (sure[run].sum() > 0) & (spoken.shape[0] >= FEWEST_FRAMES)
        return graph.choose(may_be_speech, with_stretch, (speech, edges))

    return graph.for_each(np.minimum(run_edges.size - 1, heard.size), add_run, NO_SAMPLES, [0])


def _speech_probabilities(graph: TracedGraph, frames: Traced) -> Traced:
    """Return what a new `SpeechDetector` gives for these frames."""
    with_context = sliding_window_view(np.pad(frames.ravel(), (CONTEXT, 0)), CONTEXT + FRAME)[::FRAME]
    state = np.zeros(STATE_SHAPE, np.float32)
    detector = EmbeddedNetwork(graph, DETECTOR_PATH.read_bytes())
    return detector.run(["speech_probs"], {"input": with_context, "h": state, "c": state})[0]


def _sure_part(sound: Traced, run: Traced, sure: Traced) -> Traced:
    """Return the samples from the first burst with sure speech in a run of frames to the last such burst."""
    bursts = np.pad((np.diff(run) > GAP).cumsum(), (1, 0))
    kept = run[(bursts >= bursts[sure][0]) & (bursts <= bursts[sure][-1])]
    return sound[np.maximum(kept[0] - MARGIN, 0) * FRAME : (kept[-1] + 1 + MARGIN) * FRAME]


def _split(graph: TracedGraph, speech: Traced, edges: Traced) -> Traced:
    """Return the edges with a cut added in each piece that is too long, again and again until none is."""

    def cut_once(edges: Traced) -> list[Traced]:
        piece = np.flatnonzero(np.diff(edges) > LONGEST)[0]
        cut = edges[piece] + softest_moment(speech[edges[piece] : edges[piece + 1]])
        return [np.concatenate([edges[: piece + 1], graph.integers([cut]), edges[piece + 1 :]])]

    return graph.repeat(lambda edges: (np.diff(edges) > LONGEST).any(), cut_once, edges)[0]
