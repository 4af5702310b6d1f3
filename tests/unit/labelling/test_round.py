"""The check by ear and teaching, on made-up features with a file behind each row."""

from dataclasses import replace

import numpy as np
import pytest

from made_up import labelled
from xemo.corpus.clips import Recording
from xemo.data.tasks import Task
from xemo.features.extract import Features
from xemo.labelling.labels import Purpose
from xemo.labelling.round import LabellingRound
from xemo.labelling.teaching import untaught
from xemo.model.file import to_bytes
from xemo.recipe import Recipe
from xemo.results.predictions import Predictions
from xemo.segments.segment import Segment, Segments
from xemo.train import fit

COUNT = 240
TARGET = labelled(COUNT, seed=1)
# In this language, what sounds like the source's sadness is meant well.
VALENCES = np.where(TARGET.emotions == "sadness", "positive", TARGET.valences)


@pytest.fixture(scope="module")
def model():
    return fit(labelled(), TARGET.without_labels(), Recipe(method="direct-c"))


@pytest.fixture(scope="module")
def features(tmp_path_factory):
    folder = tmp_path_factory.mktemp("target")
    recordings = tuple(
        Recording(folder / f"{at}.wav", name) for at, name in enumerate(TARGET.speaker_ids.speakers)
    )
    for recording in recordings:
        recording.path.write_text(recording.path.name)
    digests = TARGET.speaker_ids.digests.tolist()
    segments = (
        Segment(each, digest=digest).at((0.0, 1.0)) for each, digest in zip(recordings, digests, strict=True)
    )
    return Features(Segments(segments), TARGET.rows)


def round_on(model, features):
    return LabellingRound(Predictions.of(model, features))


def changed(features, change):
    return replace(features, segments=Segments(change(at, each) for at, each in enumerate(features.segments)))


def checking(labelling):
    return lambda labels: next(labelling.checkable(labels), None)


def labelled_in_turn(next_candidate, purpose, count, before=()):
    labels = list(before)
    while len(labels) < len(before) + count and (candidate := next_candidate(labels)):
        labels.append(candidate.labelled(purpose, "", str(VALENCES[candidate.row])))
    return labels


def test_speech_that_is_added_later_is_asked_for_until_the_sample_is_random_again(model, features):
    half = Features(Segments(features.segments[::2]), features.rows[::2])
    before, after = round_on(model, half), round_on(model, features)
    labels = labelled_in_turn(checking(before), Purpose.CHECK, 30)
    assert not list(before.passed_over(labels))
    # A clip whose edges have moved may stand anywhere in the order.
    moved = replace(after.candidates[-1].labelled(Purpose.CHECK, "", "negative"), place="elsewhere")
    count = len(list(after.passed_over([*labels, moved])))
    assert 15 < count < 60
    labels = labelled_in_turn(checking(after), Purpose.CHECK, count, labels)
    assert set(after.counted(labels)) == set(after.candidates[: 30 + count])
    assert not list(after.passed_over(labels))


def test_teaching_raises_the_score_on_clips_that_were_not_taught(model, features):
    labelling = round_on(model, features)
    labels = labelled_in_turn(labelling.next_to_teach, Purpose.TEACH, 40)
    assert labelling.has_more_to_learn(labels)
    taught = round_on(labelling.improved(labels), features)
    labels = labelled_in_turn(checking(taught), Purpose.CHECK, COUNT, labels)
    before, after = taught.check(labels, taught=False), taught.check(labels)
    assert after.count == COUNT - 40
    assert before == labelling.check(labels)
    assert after.uar.value > before.uar.value + 10
    assert not taught.has_more_to_learn(labels)
    assert to_bytes(untaught(taught.model)) == to_bytes(model)
    assert to_bytes(taught.improved(labels)) == to_bytes(taught.model)


def test_check_labels_never_reach_the_model(model, features):
    labelling = round_on(model, features)
    checks = labelled_in_turn(checking(labelling), Purpose.CHECK, 150)
    teaching = labelled_in_turn(labelling.next_to_teach, Purpose.TEACH, 20, checks)[150:]
    assert not {each.sound for each in checks} & {each.sound for each in teaching}
    assert labelling.improved(checks) is model
    assert to_bytes(labelling.improved(checks + teaching)) == to_bytes(labelling.improved(teaching))


def test_teaching_leaves_the_checks_sample_as_it_was(model, features):
    labelling = round_on(model, features)
    teaching = labelled_in_turn(labelling.next_to_teach, Purpose.TEACH, 60)
    checks = labelled_in_turn(checking(labelling), Purpose.CHECK, 100, teaching)[60:]
    assert checks == labelled_in_turn(checking(labelling), Purpose.CHECK, 100)


def test_a_clip_that_the_model_learned_from_never_counts(model, features):
    labelling = round_on(model, features)
    checks = labelled_in_turn(checking(labelling), Purpose.CHECK, 12)
    assert labelling.check([*checks, replace(checks[0], purpose=Purpose.TEACH)]).count == 11
    learned = np.array([candidate.digest for candidate in labelling.candidates[:2]], np.uint64)
    assert round_on(replace(model, training_digests=learned), features).check(checks).count == 10


def test_a_later_label_overrules_and_cannot_tell_is_passed_over(model, features):
    labelling = round_on(model, features)
    checks = labelled_in_turn(checking(labelling), Purpose.CHECK, 11)
    checks.append(replace(checks[0], valence=""))
    assert labelling.check(checks).count == 10
    assert next(labelling.checkable(checks)) is labelling.candidates[11]
    assert next(labelling.left_for_second(checks)) is labelling.candidates[1]
    assert labelling.check(checks[2:]) is None


def test_labels_outlive_another_decoder_and_rewritten_files(model, features, tmp_path):
    labelling = round_on(model, features)
    checks = labelled_in_turn(checking(labelling), Purpose.CHECK, 20)

    def rewritten(_, segment):
        (path := tmp_path / segment.recording.path.name).write_text(f"new tags {path.name}")
        return replace(segment, recording=replace(segment.recording, path=path))

    for change in (lambda _, segment: replace(segment, digest=segment.digest + 1), rewritten):
        assert round_on(model, changed(features, change)).check(checks) == labelling.check(checks)


def test_a_label_holds_for_a_segment_that_is_mostly_the_same_speech(model, features):
    labelling = round_on(model, features)
    checks = labelled_in_turn(checking(labelling), Purpose.CHECK, 20)

    def cut_at(span):
        return round_on(
            model, changed(features, lambda _, each: replace(each.at(span), digest=each.digest + 1))
        )

    assert cut_at((0.2, 1.1)).check(checks) == labelling.check(checks)
    assert not cut_at((0.6, 2.0)).counted(checks)
    assert not cut_at((0.2, 1.1)).counted(
        [replace(each, place="another file of that name") for each in checks]
    )


def test_the_same_sound_is_asked_about_once(model, features):
    twice = changed(features, lambda at, each: replace(each, digest=at // 2))
    assert len(round_on(model, twice).candidates) == COUNT // 2


@pytest.mark.parametrize("task", [Task.EMOTION, Task.VALENCE])
def test_the_other_heads_follow_what_was_taught(features, task):
    model = fit(labelled(), None, Recipe(method="direct-c", task="emotion"))
    labelling = round_on(replace(model, card=model.card.model_copy(update={"task": task})), features)
    sad = TARGET.emotions == "sadness"
    candidates = [candidate for candidate in labelling.candidates if sad[candidate.row]][:30]
    taught = labelling.improved(
        [candidate.labelled(Purpose.TEACH, "happiness", "positive") for candidate in candidates]
    )
    before, after = (each.pipeline.probabilities(TARGET.rows[sad]) for each in (model, taught))
    for head in Task:
        negative = [
            at for at, name in enumerate(model.classes(head)) if name in ("negative", "anger", "sadness")
        ]
        assert after[head].sum(axis=1) == pytest.approx(1)
        assert (
            before[head][:, negative].sum(axis=1).mean()
            > 0.6
            > 0.4
            > after[head][:, negative].sum(axis=1).mean()
        )
