"""Finding out whether a transcript fits a recording as it is, or at some constant offset.

Two kinds of evidence are added up for every offset: whether the cues begin and end at pauses, and whether
the voice changes where the speaker does. Evidence is the natural logarithm of a likelihood ratio, which says
how much likelier the sound is if the transcript fits at that offset than if its times lie at random. Chance
reaches a ratio of K about once in K times, so the bar for a clear offset rises with the number of offsets.
"""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from xemo.annotations.transcripts.cues import Cue
from xemo.annotations.transcripts.edges import STEP_SECONDS, Edges, Kind, edges_of
from xemo.annotations.transcripts.evidence import PauseEvidence, VoiceEvidence, log_mean_exp
from xemo.annotations.transcripts.speech_times import SpeechTimes
from xemo.data.arrays import Vector
from xemo.system import cache

VERSION = 1
"""This is part of the cache's key. Raise it when the evidence or a threshold changes."""
TOLERANCE_SECONDS = 1.0
"""A transcript that is off by no more than this is left where it is."""
CLEAR = math.log(100)
"""Evidence, or a lead in evidence, is clear from this value on."""
_PEAK_SECONDS = 2.0
"""Offsets that are this near to the best one share its evidence, and are not its rivals."""
_USUAL_CUT_SECONDS = 60
_HOUR = 3600
_PARTS, _FEWEST_EDGES = (2, 4), 5


@dataclass(frozen=True)
class Alignment:
    """What the sound of a recording says about a transcript's times."""

    evidence: float = 0.0
    """The evidence that the transcript fits as it is. It is negative where the sound speaks against that."""
    offset: float = 0.0
    """The seconds to add to its times. It is 0 unless the transcript clearly fits elsewhere."""
    is_doubtful: bool = False
    """This is true if a part of it does not fit, or other offsets fit better but none of them clearly."""


def align(cues: Sequence[Cue], speech: SpeechTimes) -> Alignment:
    """Weigh the cues, which are in order of time, against the speech, or take the result from the cache."""
    edges = edges_of(cues)
    if not len(speech.spans) or len(edges.steps) < _FEWEST_EDGES:
        return Alignment()
    inputs = hashlib.sha256(b"".join(each.tobytes() for each in (*edges, speech.spans, speech.spectra)))
    entry = cache.entry_for("segments", "alignment", inputs.hexdigest(), speech.seconds, VERSION)
    if (kept := cache.read_entry(entry)) is None:
        cache.write_entry(entry, kept := np.array(astuple(_aligned(edges, speech))))
    evidence, offset, is_doubtful = kept.tolist()
    return Alignment(evidence, offset, bool(is_doubtful))


def _aligned(edges: Edges, speech: SpeechTimes) -> Alignment:
    """Weigh the evidence that a transcript's edges fit the speech, as they are and at every offset."""
    pauses, voices = PauseEvidence(speech), VoiceEvidence(speech)

    def weigh(some: Edges) -> tuple[Vector, Vector]:
        evidence = pauses.by_offset(some) + voices.by_offset(some)
        return (np.arange(len(evidence)) - some.steps.max()) * STEP_SECONDS, evidence

    offsets, evidence = weigh(edges)
    in_place, offset = _evidence_near(0, offsets, evidence), _clear_offset(offsets, evidence)
    # Video editors start their clocks at a full hour. That is one offset to try, so it needs less evidence.
    hours = -_HOUR * (edges.steps.min() * STEP_SECONDS // _HOUR)
    is_on_the_hour = abs(offset - hours) <= TOLERANCE_SECONDS or (not offset and in_place <= 0)
    if hours < 0 and is_on_the_hour and _evidence_near(hours, offsets, evidence) >= CLEAR:
        offset = hours
    # Once a passage has been cut out of the recording, one offset fits only a part of the transcript.
    parts = (
        weigh(part) for count in _PARTS for part in edges.parts(count) if len(part.steps) >= _FEWEST_EDGES
    )
    is_doubtful = _fits_better_elsewhere(offset, offsets, evidence) or any(
        _fits_better_elsewhere(offset, *part) or _fits_better_nearby(offset, *part) for part in parts
    )
    if np.count_nonzero(edges.kinds != Kind.BREAK) < _FEWEST_EDGES:
        # The words of one sentence claim too few pauses to be refuted.
        in_place = max(in_place, 0)
    return Alignment(in_place, offset, is_doubtful)


def _evidence_near(offset: float, offsets: Vector, evidence: Vector) -> float:
    """Return the evidence for an offset, averaged over the offsets within the tolerance of it."""
    near = evidence[np.abs(offsets - offset) <= TOLERANCE_SECONDS]
    return log_mean_exp(near).item() if len(near) else 0.0


def _fits_better_elsewhere(offset: float, offsets: Vector, evidence: Vector) -> bool:
    """Say whether the other offsets, taken together, clearly beat both this one and chance."""
    others = evidence[np.abs(offsets - offset) > TOLERANCE_SECONDS]
    bar = max(_evidence_near(offset, offsets, evidence), 0) + CLEAR
    return len(others) > 0 and log_mean_exp(others).item() >= bar


def _fits_better_nearby(offset: float, offsets: Vector, evidence: Vector) -> bool:
    """Say whether the offsets that a short cut would give, taken together, clearly beat this one."""
    distances = np.abs(offsets - offset)
    nearby = evidence[(distances > TOLERANCE_SECONDS) & (distances < _USUAL_CUT_SECONDS)]
    return (
        len(nearby) > 0 and log_mean_exp(nearby).item() >= _evidence_near(offset, offsets, evidence) + CLEAR
    )


def _clear_offset(offsets: Vector, evidence: Vector) -> float:
    """Return the best offset if it clearly beats chance and every rival, and otherwise 0."""
    best = float(offsets[evidence.argmax()])
    rivals = evidence[np.abs(offsets - best) > _PEAK_SECONDS]
    is_clear = (
        _fits_better_elsewhere(0, offsets, evidence) and evidence.max() >= rivals.max(initial=0) + CLEAR
    )
    return round(best, 1) if is_clear and abs(best) > TOLERANCE_SECONDS else 0.0
