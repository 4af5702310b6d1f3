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
    spans = np.tile([0.0, 1.0], (COUNT, 1))
    return Features(recordings, TARGET.rows, np.arange(COUNT), spans, TARGET.speaker_ids.digests, {})


def answered(next_item, purpose, count, before=()):
    labels = list(before)
    while len(labels) < len(before) + count and (item := next_item(labels)):
        labels.append(item.answer(purpose, "", str(VALENCES[item.row])))
    return labels


def test_teaching_raises_the_score_on_clips_that_were_not_taught(model, features):
    labelling = LabellingRound(model, features)
    labels = answered(labelling.next_to_teach, Purpose.TEACH, 40)
    assert labelling.has_more_to_learn(labels)
    taught = LabellingRound(labelling.improved(labels), features)
    labels = answered(taught.next_to_check, Purpose.CHECK, COUNT, labels)
    before, after = taught.check(labels, taught=False), taught.check(labels)
    assert after.count == COUNT - 40
    assert before == labelling.check(labels)
    assert after.uar.value > before.uar.value + 10
    assert not taught.has_more_to_learn(labels)
    assert to_bytes(untaught(taught.model)) == to_bytes(model)
    assert to_bytes(taught.improved(labels)) == to_bytes(taught.model)


def test_check_labels_never_reach_the_model(model, features):
    labelling = LabellingRound(model, features)
    checks = answered(labelling.next_to_check, Purpose.CHECK, 150)
    lesson = answered(labelling.next_to_teach, Purpose.TEACH, 20, checks)[150:]
    assert not {each.sound for each in checks} & {each.sound for each in lesson}
    assert labelling.improved(checks) is model
    assert to_bytes(labelling.improved(checks + lesson)) == to_bytes(labelling.improved(lesson))


def test_teaching_leaves_the_checks_sample_as_it_was(model, features):
    labelling = LabellingRound(model, features)
    lesson = answered(labelling.next_to_teach, Purpose.TEACH, 60)
    checks = answered(labelling.next_to_check, Purpose.CHECK, 100, lesson)[60:]
    assert checks == answered(labelling.next_to_check, Purpose.CHECK, 100)


def test_a_clip_that_the_model_learned_from_never_counts(model, features):
    labelling = LabellingRound(model, features)
    checks = answered(labelling.next_to_check, Purpose.CHECK, 12)
    assert labelling.check([*checks, replace(checks[0], purpose=Purpose.TEACH)]).count == 11
    learned = np.array([item.digest for item in labelling.items[:2]], np.uint64)
    assert LabellingRound(replace(model, training_digests=learned), features).check(checks).count == 10


def test_a_later_answer_overrules_and_cannot_tell_is_passed_over(model, features):
    labelling = LabellingRound(model, features)
    checks = answered(labelling.next_to_check, Purpose.CHECK, 11)
    checks.append(replace(checks[0], valence=""))
    assert labelling.check(checks).count == 10
    assert labelling.next_to_check(checks) is labelling.items[11]
    assert labelling.next_for_second(checks) is labelling.items[1]
    assert labelling.check(checks[2:]) is None


def test_labels_outlive_another_decoder_and_rewritten_files(model, features, tmp_path):
    labelling = LabellingRound(model, features)
    checks = answered(labelling.next_to_check, Purpose.CHECK, 20)
    rewritten = tuple(replace(each, path=tmp_path / each.path.name) for each in features.recordings)
    for recording in rewritten:
        recording.path.write_text(f"new tags {recording.path.name}")
    for changed in (replace(features, digests=features.digests + 1), replace(features, recordings=rewritten)):
        assert LabellingRound(model, changed).check(checks) == labelling.check(checks)


def test_the_same_sound_is_asked_about_once(model, features):
    twice = replace(features, digests=np.repeat(features.digests[::2], 2))
    assert len(LabellingRound(model, twice).items) == COUNT // 2


@pytest.mark.parametrize("task", [Task.EMOTION, Task.VALENCE])
def test_the_other_heads_follow_what_was_taught(features, task):
    model = fit(labelled(), None, Recipe(method="direct-c", task="emotion"))
    labelling = LabellingRound(replace(model, card=model.card.model_copy(update={"task": task})), features)
    sad = TARGET.emotions == "sadness"
    items = [item for item in labelling.items if sad[item.row]][:30]
    taught = labelling.improved([item.answer(Purpose.TEACH, "happiness", "positive") for item in items])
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
