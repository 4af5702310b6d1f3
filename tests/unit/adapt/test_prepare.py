from dataclasses import replace

import numpy as np
import pytest

from made_up import labelled
from xemo.adapt.prepare import informative_columns, prepare
from xemo.data.arrays import groups
from xemo.progress import SILENT
from xemo.steps.base import run


def assert_standard(rows):
    np.testing.assert_allclose(rows.mean(axis=0), 0, atol=1e-5)
    np.testing.assert_allclose(rows.std(axis=0), 1, atol=1e-5)


def prepared(source, target, normalisation="speaker", prune=True):
    return prepare(source, target and target.without_labels(), normalisation, prune, SILENT)


def test_flat_columns_always_go_and_repeated_ones_on_request():
    a, b, c = np.random.default_rng(0).normal(size=(3, 3000))
    # Correlations with a: 0.98 for the third column and 0.89 for the fourth.
    rows = np.column_stack([a, 5 + 1e-6 * b, -a + 0.2 * b, a + 0.5 * c, b])
    assert informative_columns([rows[:2500], rows[2500:]], True, SILENT).tolist() == [0, 3, 4]
    assert informative_columns([rows], False, SILENT).tolist() == [0, 2, 3, 4]


def test_each_speaker_is_standardised():
    result = prepared(labelled(), labelled(seed=1))
    for data in (result.source, result.target):
        for _, members in groups(data.speaker_ids.speakers):
            assert_standard(data.rows[members])


def test_each_corpus_is_standardised_alone():
    source = replace(labelled(), corpora=np.arange(120) // 60)
    source.rows[60:] *= 9
    result = prepared(source, labelled(seed=1), "corpus")
    for rows in (result.source.rows[:60], result.source.rows[60:], result.target.rows):
        assert_standard(rows)


def test_scaling_by_the_source_leaves_the_gap_between_the_corpora():
    source, target = labelled(), labelled(seed=1)
    result = prepared(source, target, "source")
    expected = (target.rows - source.rows.mean(axis=0)) / source.rows.std(axis=0)
    np.testing.assert_allclose(result.target.rows, expected, atol=1e-5)


@pytest.mark.parametrize("normalisation", ["source", "corpus", "speaker"])
def test_the_steps_prepare_the_target_as_training_did(normalisation):
    target = labelled(5000, seed=1)
    result = prepared(labelled(), target, normalisation)
    np.testing.assert_allclose(
        run(result.steps, target.rows, target.speaker_ids), result.target.rows, atol=1e-5
    )


def test_with_no_target_the_steps_come_from_the_sources():
    source = labelled()
    result = prepared(source, None, "corpus")
    assert result.target is None
    assert_standard(run(result.steps, source.rows))


def test_outliers_leave_training_but_keep_their_speaker():
    source, target = labelled(400), labelled(400, seed=1)
    source.rows[7, 0] = target.rows[9, 0] = 1000
    result = prepared(source, target)
    assert set(source.speaker_ids.digests) - set(result.source.speaker_ids.digests) == {
        source.speaker_ids.digests[7]
    }
    assert set(target.speaker_ids.digests) - set(result.target.speaker_ids.digests) == {
        target.speaker_ids.digests[9]
    }
    renamed = replace(target.speaker_ids, speakers=np.full(400, "/"))
    np.testing.assert_array_equal(
        *(run(result.steps, target.rows, each) for each in (target.speaker_ids, renamed))
    )
    assert len(prepared(source, target, prune=False).source) == 400


def test_dropping_outliers_never_drops_a_class():
    source = labelled(400)
    source.emotions[:2] = "fear"
    source.rows[0, 0] = source.rows[1, 1] = 1000
    assert (prepared(source, None).source.emotions == "fear").sum() == 2


def test_a_speaker_with_few_clips_gets_the_pooled_statistics():
    target = labelled(seed=1)
    target.speaker_ids.speakers[:3] = "corpus1/x"
    steps, few = prepared(labelled(), target).steps, target.take(np.arange(3))
    np.testing.assert_array_equal(run(steps, few.rows, few.speaker_ids), run(steps, few.rows))
