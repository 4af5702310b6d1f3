import random
from contextlib import suppress
from itertools import pairwise

import pytest

from xemo.errors import XemoError
from xemo.segments import edits
from xemo.segments.voices import LEFT_OUT, MOST_VOICES, OVERLAP, Diarisation, Turn, VoiceChoice

FIRST, SECOND, BOTH, LAST = TURNS = (Turn(1, 3, 1), Turn(3, 6, 2), Turn(6, 7, 2, OVERLAP, 1), Turn(40, 42, 1))
TALK = Diarisation(TURNS, choices={3: VoiceChoice("Ann")})
CALL = Diarisation((Turn(0, 4, 1), Turn(3, 6, 2), Turn(5, 8, 1)), channels={1: 0, 2: 1})


@pytest.mark.parametrize(
    ("edit", "turn", "given", "gone", "new"),
    [
        (edits.reassign, FIRST, [2], [], [Turn(1, 3, 2)]),
        (edits.reassign, BOTH, [1], [], [Turn(6, 7, 1)]),
        (edits.to_new_voice, FIRST, [], [], [Turn(1, 3, 4)]),
        (edits.leave_out, BOTH, [], [], [Turn(6, 7, 2, LEFT_OUT)]),
        (edits.take_back, BOTH, [], [], [Turn(6, 7, 2, is_taken_back=True)]),
        (edits.split, SECOND, [4.5], [], [Turn(4.5, 6, 2), Turn(3, 4.5, 2)]),
        (edits.split, SECOND, [3.01], [], [Turn(3.3, 6, 2), Turn(3, 3.3, 2)]),
        (edits.merge, FIRST, [], [SECOND], [Turn(1, 6, 1)]),
        (edits.move_start, FIRST, [-5], [], [Turn(0, 3, 1)]),
        (edits.move_start, SECOND, [2.5], [FIRST], [Turn(2.5, 6, 2), Turn(1, 2.5, 1)]),
        (edits.move_start, SECOND, [0], [FIRST], [Turn(1.3, 6, 2), Turn(1, 1.3, 1)]),
        (edits.move_start, LAST, [0], [], [Turn(42 - edits.LONGEST_TURN_SECONDS, 42, 1)]),
        (edits.move_end, FIRST, [0], [], [Turn(1, 1.3, 1)]),
        (edits.move_end, FIRST, [20], [SECOND], [Turn(1, 5.7, 1), Turn(5.7, 6, 2)]),
    ],
)
def test_an_edit_changes_those_turns_and_nothing_else(edit, turn, given, gone, new):
    expected = tuple(sorted({*TURNS} - {turn, *gone} | {*new}))
    assert edit(TALK, turn, *given) == (Diarisation(expected, choices=TALK.choices), new[0])


def test_what_cannot_be_done_says_why():
    crowd = Diarisation(tuple(Turn(each, each + 0.5, each + 1) for each in range(MOST_VOICES)))
    for edit, arguments, reason in (
        (edits.merge, (TALK, LAST), "No utterance follows"),
        (edits.merge, (TALK, BOTH), "shorter than 30 s"),
        (edits.split, (crowd, crowd.turns[0], 0.2), "too short"),
        (edits.to_new_voice, (crowd, crowd.turns[0]), "up to 12"),
    ):
        with pytest.raises(XemoError, match=reason):
            edit(*arguments)


def test_on_two_channels_each_party_is_edited_on_its_own():
    first, other, second = CALL.turns
    assert edits.merge(CALL, first)[0].turns == (Turn(0, 8, 1), other)
    assert edits.move_start(CALL, other, 1)[0].turns == (first, Turn(1, 6, 2), second)
    assert edits.to_new_voice(CALL, other)[0].channels[3] == 1
    assert edits.reassign(CALL, other, 1)[0].turns == (Turn(0, 8, 1),)


def test_no_run_of_edits_counts_speech_twice_or_leaves_a_turn_that_cannot_be_analysed():
    chance = random.Random(0)
    for _ in range(40):
        found = TALK
        for _ in range(30):
            time = chance.uniform(-5, 50)
            edit, *given = chance.choice(
                [
                    *((each, time) for each in (edits.split, edits.move_start, edits.move_end)),
                    *((each,) for each in (edits.merge, edits.to_new_voice, edits.leave_out)),
                    (edits.reassign, 1),
                ]
            )
            with suppress(XemoError):
                found, turn = edit(found, chance.choice(found.turns), *given)
                assert turn in found.turns
            assert all(one.end <= other.start for one, other in pairwise(found.turns))
            assert all(each.start >= 0 and 0.299 < each.end - each.start < 30 for each in found.turns)
