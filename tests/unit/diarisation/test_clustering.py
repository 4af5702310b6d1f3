"""On made-up embeddings, in which each person's voice also moves with their manner."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from xemo.corpus.clips import Recording
from xemo.diarisation.clustering import cluster, smoothed
from xemo.diarisation.embeddings import MANNER_AXES, SPACE, Embeddings
from xemo.diarisation.matching import Centres
from xemo.diarisation.speakers import Conversation, VoiceList
from xemo.diarisation.turns import Diarised, _first_hearings
from xemo.segments.voices import Diarisation, Turn, VoiceChoice
from xemo.system.files import content_hash

AXES = 32


def speech_of(people, seed=0, seconds=2.0):
    random, people = np.random.default_rng(seed), np.asarray(people)
    manners = np.eye(MANNER_AXES)[np.arange(len(people)) * 3 // len(people)]
    own = [np.random.default_rng(100 + each).normal(size=(1 + MANNER_AXES, AXES)) for each in range(12)]
    voices = [own[who][0] + 0.8 * manner @ own[who][1:] for who, manner in zip(people, manners, strict=True)]
    voices = (
        voices + random.normal(size=(len(people), AXES)) * (0.5 + 1 / np.c_[seconds]) ** 0.5
    ) / AXES**0.5
    return Embeddings(np.column_stack([np.broadcast_to(seconds, len(people)), manners, 0.7 * voices]))


def test_the_axes_on_which_projects_store_voiceprints_never_change():
    assert content_hash(SPACE.path) == "c7394eb641c99443a93dd7c2f6615e74c35200e6e423bd709ff415c6d9f8821b"


@pytest.mark.parametrize("length", [60, 1500])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_voices_are_counted_though_each_goes_through_three_moods(count, length):
    people = np.random.default_rng(0).integers(count, size=length)
    found = cluster(speech_of(people), None)
    assert found.count == count
    assert sum(np.bincount(people[found.labels == each]).max() for each in range(count)) > 0.97 * length


@pytest.mark.parametrize("length", [1, 2, 3])
def test_no_more_voices_than_stretches(length):
    assert cluster(speech_of([0] * length), 5).count <= length


def test_copies_of_copies_count_as_the_first_hearing():
    speech = speech_of([0, 1, 0])
    step = np.eye(speech.rows.shape[1])[-1] * 0.5
    drifting = Embeddings(np.vstack([speech.rows + at * step for at in range(4)]))
    assert _first_hearings(drifting).tolist() == [0, 1, 2] * 4


def test_a_doubtful_scrap_within_a_long_turn_goes_with_it():
    people = np.arange(600) // 30 % 2
    found = cluster(speech_of(people, seconds=np.where(np.arange(600) % 3 == 1, 0.08, 2)), 2)
    wrong = [
        min(np.mean(each != people), np.mean(each == people))
        for each in (found.labels, smoothed(found, np.zeros(600, bool)))
    ]
    assert wrong[1] < wrong[0] / 2


def study(choices=None, absent=()):
    """Person 0 interviews persons 1 to 4, speaking first and saying more than they do."""
    conversations = []
    for at in range(1, 5):
        parties = [at] if at in absent else [0, at]
        turns = tuple(Turn(100 * n, 100 * n + (20 if who else 50), n + 1) for n, who in enumerate(parties))
        speech = {n + 1: speech_of([who] * 30, seed=10 * at + n) for n, who in enumerate(parties)}
        found = Diarised(Diarisation(turns, choices=(choices or {}).get(at, {})), speech)
        conversations.append(Conversation(Recording(Path(f"talk{at}.wav"), f"P{at}"), str(at), found))
    return conversations


def said(conversations, samples=(), kept=None):
    files = VoiceList(conversations, samples, kept or {}).voices()
    return [[(each.speaker, each.left_out) for each in file.values()] for file in files]


def test_the_voice_that_recurs_is_suggested_and_never_takes_the_participants_name():
    files = VoiceList(study(), (), {}).voices()
    assert [[each.recurs for each in file.values()] for file in files] == [[True, False]] * 4
    assert said(study()) == [[("shared voice 1", False), (f"P{at}", False)] for at in range(1, 5)]


@pytest.mark.parametrize(("absent", "count"), [([3, 4], 1), ([2, 3, 4], 0)])
def test_a_voice_that_two_participants_share_is_sought_in_the_others_but_not_yet_suggested(absent, count):
    conversations = study(absent=absent)
    everyone = VoiceList(conversations, (), {})
    assert not any(each.recurs for file in everyone.voices() for each in file.values())
    interviewer = Centres.of([conversations[0].found.speech[1]])
    assert [interviewer.distances(Centres.of([each]))[0] < 0.1 for each in everyone.expected] == [
        True
    ] * count


def test_interviewers_who_only_resemble_each_other_are_no_recurring_voice():
    conversations = study()
    for at, each in enumerate(conversations):
        rows = each.found.speech[1].rows
        rows[:, 1 + MANNER_AXES + at] += 0.5
    everyone = VoiceList(conversations, (), {})
    assert not everyone.expected
    assert not any(each.recurs for file in everyone.voices() for each in file.values())


def test_one_choice_holds_everywhere_but_where_the_voice_is_absent_or_has_its_own():
    choices = {
        2: {1: VoiceChoice("Interviewer", left_out=True)},
        3: {1: VoiceChoice("Nurse", everywhere=False)},
    }
    found = said(study(choices, absent=[4]))
    assert found[:2] == [[("Interviewer", True), (f"P{at}", False)] for at in (1, 2)]
    assert (found[2][0], found[3]) == (("Nurse", False), [("P4", False)])


@pytest.mark.parametrize("recordings", [1, 4])
@pytest.mark.parametrize(("person", "left_out"), [(0, True), (9, False)])
def test_a_choice_holds_by_its_voiceprint_without_its_recording(person, left_out, recordings):
    choice = VoiceChoice("Interviewer", True, voiceprint=tuple(map(tuple, speech_of([person] * 20, 7).rows)))
    found = said(study()[:recordings], kept={"gone": Diarisation((), choices={1: choice})})
    assert [[out for _, out in file] for file in found] == [[left_out, False]] * recordings


def test_what_is_looked_for_elsewhere_does_not_follow_corrections_to_a_chosen_voice():
    rows = speech_of([0] * 20, 7).rows
    conversations = study({2: {1: VoiceChoice("Interviewer", True, voiceprint=tuple(map(tuple, rows)))}})
    [expected] = VoiceList(conversations, (), {}).expected
    assert np.array_equal(expected.rows, rows)


def test_a_choice_holds_everywhere_though_its_own_recording_has_only_two_turns_of_that_voice():
    choice = VoiceChoice(left_out=True, voiceprint=tuple(map(tuple, speech_of([0] * 9, 7).rows)))
    first, *others = study({1: {1: choice}})
    found = replace(first.found, speech=first.found.speech | {1: speech_of([0, 0])})
    assert [file[0][1] for file in said([replace(first, found=found), *others])] == [True] * 4


def test_a_turn_that_is_given_to_a_new_voice_does_not_take_the_match_with_it():
    first, *others = study({2: {1: VoiceChoice(left_out=True)}})
    turns = (*first.found.diarisation.turns, Turn(300, 302, 3))
    speech = first.found.speech | {3: speech_of([0] * 30, seed=20).take(np.array([15]))}
    first = replace(first, found=Diarised(Diarisation(turns), speech))
    assert [out for _, out in said([first, *others])[0]] == [True, False, False]


@pytest.mark.parametrize(("person", "left_out"), [(0, True), (9, False)])
def test_a_sample_leaves_out_its_own_voice_alone(person, left_out):
    found = said(study(), [speech_of([person] * 9, seed=99)])
    assert [[out for _, out in file] for file in found] == [[left_out, False]] * 4


@pytest.mark.parametrize(
    ("name", "main"),
    [("P1 Interviewer", 2), ("therapist 2:", 2), ("INV", 2), ("Interviewee", 1), ("Inta", 1), ("INT01", 1)],
)
def test_whom_a_transcript_calls_the_interviewer_is_not_the_participant_though_they_say_more(name, main):
    talk = study()[0]
    found = replace(talk.found, diarisation=replace(talk.found.diarisation, names={1: name, 2: "B"}))
    (voices,) = VoiceList([replace(talk, found=found)], (), {}).voices()
    assert [number for number, each in voices.items() if each.is_main] == [main]


@pytest.mark.parametrize(
    ("names", "chosen", "main"),
    [
        ({1: "Dr Lind", 2: "p1"}, {}, 2),
        ({1: "P1 Doctor", 2: "P1 Participant"}, {}, 2),
        ({2: "Patientin:"}, {}, 2),
        ({1: "MOT", 2: "PAR"}, {}, 2),
        ({1: "Dr Lind", 2: "Ben"}, {2: "P1"}, 2),
        ({}, {2: "Participant"}, 2),
        ({1: "Ben", 2: "Patient's mother"}, {}, 1),
        ({1: "Ben", 2: "Gaspar"}, {}, 1),
    ],
)
def test_who_is_named_as_the_participant_is_the_main_voice_though_they_say_less(names, chosen, main):
    talk = study({1: {number: VoiceChoice(name) for number, name in chosen.items()}})[0]
    found = replace(talk.found, diarisation=replace(talk.found.diarisation, names=names))
    (voices,) = VoiceList([replace(talk, found=found)], (), {}).voices()
    assert [(number, each.owner) for number, each in voices.items() if each.is_main] == [(main, "P1")]


def test_a_voice_that_is_given_the_main_ones_name_joins_it():
    assert said(study({1: {2: VoiceChoice("P1")}})[:1]) == [[("P1", False)] * 2]


@pytest.mark.parametrize(
    ("choice", "recordings", "is_main"),
    [
        (None, 4, False),
        (VoiceChoice("Interviewer"), 1, False),
        (VoiceChoice(everywhere=False), 4, True),
        (VoiceChoice("P1"), 4, True),
    ],
)
def test_the_interviewer_does_not_stand_in_for_a_participant_who_is_left_out(choice, recordings, is_main):
    choices = {2: VoiceChoice(left_out=True, everywhere=False)} | ({1: choice} if choice else {})
    first, *_ = VoiceList(study({1: choices})[:recordings], (), {}).voices()
    assert [each.is_main for each in first.values()] == [is_main, False]


def test_a_voice_that_recurs_is_the_main_one_where_all_others_are_left_out():
    choices = {at: {2: VoiceChoice(left_out=True, everywhere=False)} for at in range(1, 5)}
    assert [file[0] for file in said(study(choices))] == [(f"P{at}", False) for at in range(1, 5)]
