"""Deciding whether a transcript is trusted as it is, moved in time, or set aside."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xemo.annotations.transcripts.alignment import CLEAR, TOLERANCE_SECONDS, align
from xemo.annotations.transcripts.cues import Cue, has_whole_seconds
from xemo.annotations.transcripts.speech_times import SpeechTimes
from xemo.language import tr

_LEAST_EVIDENCE = -0.5
"""A transcript with less evidence than this is not trusted."""
_LEAST_COVERED = 0.2
"""Turns must cover this share of the speech. A transcript of the participant alone still does."""
_LEAST_SPANNED = 0.5
"""This share of the speech must lie between the first turn and the last."""
_MOST_OUTSIDE, _MOST_SILENT = 0.1, 0.5
"""Without clear evidence, only these shares of the cues may lie outside the recording, or in silence."""


@dataclass(frozen=True)
class Fit:
    """The verdict on one transcript. With no cues, the transcript is set aside."""

    cues: Sequence[Cue] = ()
    """The cues that can be trusted, with their times in the recording."""
    offset: float = 0.0
    """The seconds that were added to the transcript's own times."""
    reason: str = ""
    """The reason why the transcript is set aside.

    If there are cues, their words count but not their turns.
    """


def fit_to_speech(cues: Sequence[Cue], speech: SpeechTimes) -> Fit:
    """Check cues, which are in order of time, against where the speech is."""
    alignment = align(cues, speech)
    is_clear = bool(alignment.offset) or alignment.evidence >= CLEAR
    moved = [cue.moved(alignment.offset) for cue in cues] if alignment.offset else cues
    inside = [cue for cue in moved if cue.end > 0 and cue.start < speech.seconds + TOLERANCE_SECONDS]
    if not is_clear and len(inside) < (1 - _MOST_OUTSIDE) * len(cues):
        problem = tr("its times run to {}, but the recording ends at {}")
        return Fit(reason=problem.format(_clock(cues[-1].end), _clock(speech.seconds)))
    if alignment.is_doubtful:
        return Fit(reason=tr("its times are off, and no single shift clearly fits the whole recording"))
    if not speech.spoken_seconds:
        return Fit(inside)
    starts, ends = np.array([cue[:2] for cue in inside]).reshape(-1, 2).T
    if not is_clear:
        is_silent = speech.seconds_between(starts - TOLERANCE_SECONDS, ends + TOLERANCE_SECONDS) == 0
        if is_silent.mean() > _MOST_SILENT or alignment.evidence < _LEAST_EVIDENCE:
            return Fit(reason=tr("its times do not match the speech and the pauses in the recording"))
    # Each cue is counted from where the earlier ones end, so that overlapping speech counts once.
    reached = np.maximum.accumulate(np.append(0, ends))
    covered = speech.seconds_between(np.maximum(starts, reached[:-1]), reached[1:]).clip(0).sum()
    spanned = speech.seconds_between(starts[:1], reached[-1:]).sum()
    if has_whole_seconds(cues):
        inside = _refined(inside, speech)
    if covered < _LEAST_COVERED * speech.spoken_seconds or spanned < _LEAST_SPANNED * speech.spoken_seconds:
        reason = tr("it covers only {:.0%} of the speech").format(covered / speech.spoken_seconds)
        return Fit(inside, alignment.offset, reason) if is_clear else Fit(reason=reason)
    return Fit(inside, alignment.offset)


def _refined(cues: list[Cue], speech: SpeechTimes) -> list[Cue]:
    """Move each start, which is known only to the second, to the end of the longest pause in that second."""
    onsets = speech.spans[:, 0]
    pauses = onsets - np.append(-np.inf, speech.spans[:-1, 1])
    exact = {}
    for cue in cues:
        # The window is a little wider than the second, since the detector and a moved clock both err.
        first, last = np.searchsorted(onsets, [cue.start - 0.6, cue.start + 1.3])
        if last > first:
            exact[cue.start] = float(onsets[first + pauses[first:last].argmax()])
    moved = (
        cue._replace(start=exact.get(cue.start, cue.start), end=exact.get(cue.end, cue.end)) for cue in cues
    )
    return sorted(new if new.start < new.end else old for new, old in zip(moved, cues, strict=True))


def _clock(seconds: float) -> str:
    """Format seconds as h:mm:ss."""
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
