"""A study's check by ear, on made-up interviews with a file behind each."""

from collections import Counter
from dataclasses import replace
from functools import cache
from zlib import crc32

import numpy as np
import pytest

from xemo.corpus.clips import Corpus, Recording
from xemo.data.tasks import Task
from xemo.features.extract import Features
from xemo.labelling.batch import Batch
from xemo.labelling.labels import Purpose
from xemo.labelling.round import LabellingRound
from xemo.model.starter import load_starter
from xemo.results.predictions import Predictions
from xemo.segments.segment import Segment, Segments
from xemo.study.strata import strata_of

starter = cache(load_starter)


@pytest.fixture
def speech(tmp_path):
    def speech(name, speaker, count=1, **columns):
        (path := tmp_path / f"{name}.wav").write_text(name)
        return [
            Segment(
                Recording(path, speaker, span=(3.0 * at, 3.0 * at + 2)),
                columns=columns,
                digest=crc32(f"{name} {speaker} {at}".encode()),
            )
            for at in range(count)
        ]

    return speech


@pytest.fixture
def interviews(speech):
    def interviews(people, visits=("pre", "post"), part=""):
        return [
            each
            for person in people
            for visit in visits
            for each in speech(
                f"P{person} {visit}{part}", f"P{person}", 4 + person % 3, group="AB"[person % 2], visit=visit
            )
        ]

    return interviews


def predicted(segments, model=None):
    features = Features(Segments(segments), np.zeros((len(segments), 1)))
    outputs = {Task.VALENCE: np.tile([0.3, 0.7], (len(segments), 1))}
    return Predictions(model or starter(), features, outputs, Task.VALENCE)


def strata_in(segments):
    return strata_of(
        Corpus("study", segments[0].recording.path.parent, "", tuple(segments)), predicted(segments)
    )


def round_of(segments, model=None):
    return LabellingRound(predicted(segments, model), strata=strata_in(segments))


def checked(labelling, count, before=(), valence="negative"):
    labels, batch = list(before), Batch(labelling, Purpose.CHECK, 10**6, is_blind=True)
    for _ in range(count):
        labels.append(batch.label(batch.candidate(labels), labels, "", valence))
    return labels


def by_file(labels):
    return Counter(each.file.rpartition("/")[2].rpartition("\\")[2] for each in labels)


def test_strata_take_turns_and_each_label_keeps_its_chance(interviews):
    segments = interviews(range(6))
    labelling = round_of(segments)
    labels = checked(labelling, 30)
    assert set(by_file(labels[:12]).values()) == {1}
    assert set(by_file(labels).values()) == {2, 3}
    for file in {each.file for each in labels}:
        own = [each for each in labelling.candidates if str(each.recording.path) == file]
        given = [each for each in labels if each.file == file]
        assert [each.place for each in given] == [each.place for each in own[: len(given)]]
        assert {(each.chance, each.is_blind) for each in given} == {(1 / len(own), True)}
    assert not any(any(labelling.passed_over(labels[:count])) for count in range(31))
    assert [each.place for each in labelling.checkable([])][:30] == [each.place for each in labels]
    assert checked(round_of(segments[::-1]), 23, labels[:7]) == labels
    assert len(list(labelling.checkable(labels))) == len(segments) - 30


def test_the_first_labels_cover_groups_visits_and_participants(interviews):
    labelling = round_of(interviews(range(60)))
    heard = list(map(labelling.segment_of, labelling.usable(checked(labelling, 40))))
    assert len({each.recording.speaker for each in heard}) == 40
    assert all(9 <= count <= 11 for count in Counter(str(each.columns) for each in heard).values())


def test_cannot_tell_uses_up_a_turn(interviews):
    labelling = round_of(interviews(range(3)))
    labels = checked(labelling, 6, valence="")
    assert (len(by_file(labels)), labelling.usable(labels)) == (6, {})


def test_a_changed_label_keeps_how_it_was_drawn(interviews):
    labelling = round_of(interviews(range(3)))
    labels = checked(labelling, 3)
    first = next(iter(labelling.usable(labels)))
    labels.append(Batch(labelling, Purpose.CHECK, 1, first).label(first, labels, "", "positive"))
    latest = labelling.current(labels)[0]
    assert (latest, latest.pool) == (replace(labels[0], valence="positive"), labels[0].pool)


def test_earlier_labels_count_towards_the_goal_but_take_no_turn(interviews):
    segments = interviews(range(10))
    earlier, labelling = checked(LabellingRound(predicted(segments)), 15), round_of(segments)
    assert {each.chance for each in earlier} == {None}
    assert Batch.next(labelling, Purpose.CHECK, earlier).done(earlier) == 15
    assert len(by_file(checked(labelling, 20, earlier)[15:])) == 20


def test_a_random_sample_is_completed_before_turns_are_taken(interviews):
    earlier = checked(LabellingRound(predicted(interviews(range(5)))), 15)
    labelling = round_of(interviews(range(10)))
    count = len(list(labelling.passed_over(earlier)))
    labels = checked(labelling, count + 1, earlier)
    assert count > 5
    assert {each.place for each in labels[:-1]} == {each.place for each in labelling.candidates[: 15 + count]}
    assert [each.chance is None for each in labels[-2:]] == [True, False]
    assert not any(labelling.passed_over(labels))


@pytest.mark.parametrize(("given", "owed"), [(20, 10), (40, 20), (80, 40)])
@pytest.mark.parametrize("added", [(range(20, 30),), (range(20), ["late"])])
def test_recordings_that_come_later_catch_up(interviews, added, given, owed):
    labels = checked(round_of(interviews(range(20))), given)
    labelling = round_of(interviews(range(20)) + interviews(*added))
    assert len(list(labelling.passed_over(labels))) == owed
    labels = checked(labelling, owed + 9, labels)
    assert by_file(labels[:given]).keys().isdisjoint(by_file(labels[given : given + owed]))
    left = [len(list(labelling.passed_over(labels[:count]))) for count in range(given, len(labels) + 1)]
    assert left == [*range(owed, 0, -1), *[0] * 10]


def test_a_visit_that_gains_a_second_part_has_its_turn_again(interviews):
    labels = checked(round_of(interviews(range(5))), 10)
    labelling = round_of(interviews(range(5)) + interviews([0], ["pre"], " part 2"))
    (owed,) = labelling.passed_over(labels)
    assert owed.recording.path.name.startswith("P0 pre")
    labels = checked(labelling, 1, labels)
    assert (labels[-1].chance, any(labelling.passed_over(labels))) == (1 / 8, False)


def test_nothing_is_owed_when_a_recording_or_the_column_of_visits_goes(interviews):
    segments = interviews(range(20))
    labels = checked(round_of(segments), 30)
    assert not any(round_of(segments[9:]).passed_over(labels))
    without = [replace(each, columns={"group": each.columns["group"]}) for each in segments]
    assert not any(round_of(without).passed_over(labels))


def test_clips_that_were_learned_or_taught_are_neither_drawn_nor_used(interviews):
    segments = interviews([0, 3])
    everything = checked(round_of(segments), 16)
    model = replace(starter(), training_digests=np.array([segments[0].digest], np.uint64), fingerprints={})
    labelling = round_of(segments, model)
    taught = [next(each for each in labelling.candidates if each.row == 1).labelled(Purpose.TEACH)]
    assert (labelling.learned_rows, labelling.learned_or_taught_rows(taught)) == ({0}, {0, 1})
    assert {each.row for each in labelling.usable(everything + taught)} == set(range(2, 16))
    drawn = labelling.usable(checked(labelling, 14, taught))
    assert {each.row: label.chance for each, label in drawn.items()} == {
        row: 1 / 2 if row < 4 else 1 / 4 for row in range(2, 16)
    }


def test_an_interviewer_who_was_labelled_before_the_study_began_counts_nowhere(speech):
    segments = [
        replace(each.at((each.recording.span[0] + start, each.recording.span[1] + start)), columns=columns)
        for person in range(3)
        for columns in [{"phq9": str(person)}]
        for speaker, start in ((f"P{person}", 0), ("Interviewer", 100))
        for each in speech(f"P{person}", speaker, 4)
    ]
    labels, labelling = checked(LabellingRound(predicted(segments)), 24), round_of(segments)
    assert labelling.check(labels).count == 12
    for heard in (labelling.usable(labels), labelling.left_for_second(labels), labelling.checkable([])):
        assert {each.recording.speaker for each in heard} == {"P0", "P1", "P2"}


@pytest.mark.parametrize(
    ("columns", "per_person"),
    [
        (lambda at: {"visit": f"v{at % 2}", "take": str(at // 2)}, 2),
        (lambda at: {"sentence": f"s{at}", "transcript": f"words {at}"}, 1),
        (lambda at: {"sentence": f"s{at % 8}"}, 1),
        (lambda at: {"drug": ["on", "off", " ON", "Off"][at % 4], "seconds": str(at / 7)}, 2),
        (lambda at: {"remark": "" if at else "a door slams"}, 1),
    ],
)
def test_short_clips_of_one_participant_and_visit_are_one_stratum(speech, columns, per_person):
    segments = [
        each
        for person in range(3)
        for at in range(24)
        for each in speech(f"{person} {at}", f"P{person}", group="AB"[person % 2], **columns(at))
    ]
    assert len(set(strata_in(segments).values())) == 3 * per_person


def test_the_sections_of_an_interview_are_one_stratum(interviews):
    segments = [
        replace(each, columns={**each.columns, "phase": "ab"[at % 2]})
        for at, each in enumerate(interviews(range(4)))
    ]
    assert len(set(strata_in(segments).values())) == 8


def test_a_column_of_numbers_makes_a_study_and_one_of_remarks_does_not(speech):
    def with_column(value):
        return [each for at in range(30) for each in speech(str(at), f"P{at}", 2, score=value.format(at))]

    assert len(set(strata_in(with_column("{},5")).values())) == 30
    assert strata_in(with_column("remark {}")) is None
