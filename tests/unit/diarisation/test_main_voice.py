"""Which voice of each of a participant's recordings counts as theirs."""

from xemo.diarisation.main_voice import Candidate, main_voices
from xemo.segments.voices import VoiceChoice


def voice(place, recording, seconds, recurs=False):
    return Candidate(place, recording, "P01", "P01", "", VoiceChoice(), seconds, recurs, recurs, recurs, None)


def test_the_interviewer_never_takes_the_place_of_a_participant_who_sounds_like_them():
    split = [voice(0, 0, 20, recurs=True), voice(1, 0, 30), voice(2, 0, 25)]
    whole = [voice(3, 1, 20, recurs=True), voice(4, 1, 50)]
    alike = {0: [0, 3], 1: [1], 2: [2], 3: [3, 0], 4: [4, 0]}
    assert main_voices(split + whole, alike.get).places == {1, 4}
