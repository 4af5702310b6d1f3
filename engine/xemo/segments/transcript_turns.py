"""Turning a transcript's speakers into the voices of a recording."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from xemo.annotations.transcripts.cues import Cue
from xemo.annotations.transcripts.files import transcripts_of
from xemo.audio.decode import Span
from xemo.data.arrays import Indices, Matrix
from xemo.progress import Progress
from xemo.segments.segment import OK, Segment, Segments
from xemo.segments.speaker_names import UNTRANSCRIBED, as_people
from xemo.segments.transcript_words import SLIVER_SECONDS
from xemo.segments.voices import OVERLAP, Diarisation, Turn, VoiceChoice

_Who = tuple[int, ...]
"""The voices that speak at one moment."""
_PER_SECOND = 100
_SHORTEST_FRAMES = 30
_REACH_FRAMES = 100
"""Speech that no cue covers goes to a speaker who is this near."""


def transcribed_turns(
    uncut: Segments, cut: Sequence[list[Segment]], progress: Progress
) -> dict[int, Diarisation]:
    """Return the turns of each whole recording whose transcript names speakers, by its place in `uncut`."""
    places = defaultdict(list)
    for at, whole in enumerate(uncut):
        if whole.recording.span is None and cut[at][0].status == OK:
            places[whole.recording.path].append(at)
    found = {}
    tracks = {path: uncut[own[0]].recording.tracks for path, own in places.items()}
    for path, transcript in transcripts_of(tracks, progress):
        for at in places[path] if transcript.turns else ():
            diarisation = _diarisation(transcript.turns, [each.recording.span or (0, 0) for each in cut[at]])
            # A short clip of one speaker stays as it is.
            if len(diarisation.names) - len(diarisation.choices) > (len(cut[at]) == 1):
                found[at] = diarisation
    names = as_people([(uncut[at].recording, each.names) for at, each in found.items()])
    return {at: replace(each, names=own) for (at, each), own in zip(found.items(), names, strict=True)}


def _diarisation(cues: list[Cue], utterances: list[Span]) -> Diarisation:
    """Divide the utterances among the cues' speakers. Cues include pauses, so they only say who speaks."""
    spellings = Counter(cue.speaker for cue in cues)
    usual = {name.casefold(): name for name, _ in reversed(spellings.most_common())}
    speakers = [usual[cue.speaker.casefold()] for cue in cues]
    codes = {name: code for code, name in enumerate(dict.fromkeys([UNTRANSCRIBED, *speakers]))}
    times, voices = np.array([cue[:2] for cue in cues]), np.array([codes[name] for name in speakers])
    turns: list[tuple[float, float, _Who]] = []
    for start, end in utterances:
        shared = np.minimum(times[:, 1], end) - np.maximum(times[:, 0], start)
        chosen = shared > np.minimum(SLIVER_SECONDS, (times[:, 1] - times[:, 0]) / 2)
        chosen[shared.argmax()] |= shared.max() > 0
        turns += _turns((start, end), times[chosen], voices[chosen])
    heard = dict.fromkeys(code for *_, pair in turns for code in pair)
    numbers = {code: rank + 1 for rank, code in enumerate(sorted(heard, key=lambda code: not code))}
    return Diarisation(
        tuple(
            Turn(start, end, numbers[first], *((OVERLAP, numbers[others[0]]) if others else ()))
            for start, end, (first, *others) in turns
        ),
        names={numbers[code]: name for name, code in codes.items() if code in numbers},
        # Speech that the transcript misses may be anyone's, so it is left out until the user says whose.
        choices={numbers[0]: VoiceChoice(left_out=True, everywhere=False)} if 0 in numbers else {},
    )


def _turns(utterance: Span, times: Matrix, voices: Indices) -> Iterator[tuple[float, float, _Who]]:
    """Split an utterance into stretches of one voice or two. Voice 0 is speech that no cue covers."""
    start, end = utterance
    count = max(1, round((end - start) * _PER_SECOND))
    frames: list[_Who] = [()] * count
    edges = ((times - start) * _PER_SECOND).round().clip(0, count).astype(int)
    for (first, last), voice in zip(edges.tolist(), voices.tolist(), strict=True):
        frames[first:last] = [each if voice in each else (*each, voice)[:2] for each in frames[first:last]]
    frames = _filled(frames, _REACH_FRAMES)
    lasting = list(_lasting(_runs(frames)))
    frames = _filled(lasting, count) if any(lasting) else [frames[count // 2]] * count
    reached = 0
    for who, size in _runs(frames):
        first, reached = reached, reached + size
        yield start + first / _PER_SECOND, end if reached == count else start + reached / _PER_SECOND, who


def _runs(frames: list[_Who]) -> list[tuple[_Who, int]]:
    """Return each run of frames with the same voices, as those voices and the run's length."""
    return [(who, len(list(run))) for who, run in groupby(frames)]


def _lasting(runs: list[tuple[_Who, int]]) -> Iterator[_Who]:
    """Yield each frame's voices, but none in a run too short to analyse or where two cues barely overlap."""
    for at, (who, size) in enumerate(runs):
        is_handover = len(who) > 1 and 0 < at < len(runs) - 1 and runs[at - 1][0] != runs[at + 1][0]
        shortest = SLIVER_SECONDS * _PER_SECOND if is_handover else _SHORTEST_FRAMES
        yield from [who if size >= shortest else ()] * size


def _filled(frames: list[_Who], reach: int) -> list[_Who]:
    """Give each empty stretch to the speakers on either side, or to voice 0 if it is beyond their reach."""
    runs, filled = _runs(frames), []
    for at, (who, size) in enumerate(runs):
        sides = [who] if who else [each[:1] for each, _ in runs[max(at - 1, 0) : at + 2] if each]
        if not who and size > reach * len(sides):
            sides = [(0,)]
        filled += [sides[0]] * (size // 2) + [sides[-1]] * (size - size // 2)
    return filled
