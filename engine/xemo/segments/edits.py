"""Corrections by hand. Each gives the new diarisation, and the turn that now stands for the edited one."""

from collections.abc import Iterable
from dataclasses import replace

from xemo.audio.utterances import LONGEST_WHOLE_SECONDS
from xemo.errors import XemoError
from xemo.language import tr
from xemo.segments.voices import LEFT_OUT, MOST_VOICES, OK, OVERLAP, Diarisation, Turn

SHORTEST_TURN_SECONDS = 0.3
LONGEST_TURN_SECONDS = LONGEST_WHOLE_SECONDS - 0.1
"""A longer turn would be cut at its pauses again."""
Edited = tuple[Diarisation, Turn]


def reassign(diarisation: Diarisation, turn: Turn, voice: int) -> Edited:
    """Give a turn to another voice.

    An overlap becomes that voice's alone. Where the voice had a turn at that time, the two become one.
    """
    same = [
        each
        for each in diarisation.turns
        if each == turn or (each.voice == voice and each.start < turn.end and turn.start < each.end)
    ]
    start, end = min(each.start for each in same), max(each.end for each in same)
    new = Turn(start, end, voice, OK if turn.status == OVERLAP else turn.status)
    return _replaced(diarisation, same, [new]), new


def to_new_voice(diarisation: Diarisation, turn: Turn) -> Edited:
    """Give a turn to a voice that the recording did not have."""
    if len(diarisation.seconds) >= MOST_VOICES:
        raise XemoError(tr("A recording can have up to {} voices.").format(MOST_VOICES))
    # The number of a voice that has lost all its turns would bring that voice's name with it.
    voice = 1 + max([*diarisation.seconds, *diarisation.choices, *diarisation.names, *diarisation.channels])
    if turn.voice in diarisation.channels:
        channels = {**diarisation.channels, voice: diarisation.channels[turn.voice]}
        diarisation = replace(diarisation, channels=channels)
    return reassign(diarisation, turn, voice)


def leave_out(diarisation: Diarisation, turn: Turn) -> Edited:
    new = replace(turn, status=LEFT_OUT, other_voice=0)
    return _replaced(diarisation, [turn], [new]), new


def take_back(diarisation: Diarisation, turn: Turn) -> Edited:
    """Let a turn count again that was left out by hand, as an overlap, or as not being speech."""
    new = replace(turn, status=OK, other_voice=0, is_taken_back=True)
    return _replaced(diarisation, [turn], [new]), new


def split(diarisation: Diarisation, turn: Turn, time: float) -> Edited:
    """Cut a turn in two. The second part stands for it, since that is most often another voice's."""
    if turn.end - turn.start < 2 * SHORTEST_TURN_SECONDS:
        raise XemoError(tr("This utterance is too short to split."))
    time = _within(time, turn.start + SHORTEST_TURN_SECONDS, turn.end - SHORTEST_TURN_SECONDS)
    first, second = replace(turn, end=time), replace(turn, start=time)
    return _replaced(diarisation, [turn], [first, second]), second


def merge(diarisation: Diarisation, turn: Turn) -> Edited:
    """Join a turn with the next one on its channel. The joined turn keeps the voice of the first."""
    following = next((each for each in _beside(diarisation, turn) if each > turn), None)
    if following is None:
        raise XemoError(tr("No utterance follows this one."))
    new = replace(turn, end=max(turn.end, following.end))
    if new.end - new.start > LONGEST_TURN_SECONDS:
        raise XemoError(tr("An utterance must be shorter than {} s.").format(LONGEST_WHOLE_SECONDS))
    return _replaced(diarisation, [turn, following], [new]), new


def move_start(diarisation: Diarisation, turn: Turn, time: float) -> Edited:
    """Move the start of a turn. The turn before gives way, down to the shortest that can be analysed."""
    before = [each for each in _beside(diarisation, turn) if each.end <= turn.start]
    limits = (min(each.start + SHORTEST_TURN_SECONDS, each.end) for each in before)
    earliest = min(turn.start, max([0.0, turn.end - LONGEST_TURN_SECONDS, *limits]))
    new = replace(turn, start=_within(time, earliest, max(turn.start, turn.end - SHORTEST_TURN_SECONDS)))
    pushed = [each for each in before if each.end > new.start]
    shortened = [replace(each, end=new.start) for each in pushed]
    return _replaced(diarisation, [turn, *pushed], [new, *shortened]), new


def move_end(diarisation: Diarisation, turn: Turn, time: float) -> Edited:
    """Move the end of a turn, as `move_start` does its start. The caller keeps it within the recording."""
    after = [each for each in _beside(diarisation, turn) if each.start >= turn.end]
    limits = (max(each.end - SHORTEST_TURN_SECONDS, each.start) for each in after)
    latest = max(turn.end, min([turn.start + LONGEST_TURN_SECONDS, *limits]))
    new = replace(turn, end=_within(time, min(turn.end, turn.start + SHORTEST_TURN_SECONDS), latest))
    pushed = [each for each in after if each.start < new.end]
    shortened = [replace(each, start=new.end) for each in pushed]
    return _replaced(diarisation, [turn, *pushed], [new, *shortened]), new


def _beside(diarisation: Diarisation, turn: Turn) -> list[Turn]:
    """Return the other turns on a turn's channel, in order."""
    channel = diarisation.channels.get
    return sorted(
        each for each in diarisation.turns if each != turn and channel(each.voice) == channel(turn.voice)
    )


def _within(time: float, earliest: float, latest: float) -> float:
    """Round a time to a millisecond, and keep it between two limits."""
    return min(max(round(time, 3), earliest), latest)


def _replaced(diarisation: Diarisation, old: list[Turn], new: Iterable[Turn]) -> Diarisation:
    """Return the diarisation with the `new` turns in place of the `old`."""
    return replace(diarisation, turns=tuple(sorted({*diarisation.turns} - {*old} | {*new})))
