from dataclasses import replace

import numpy as np
import pytest

from made_up import folder_of
from xemo.adapt.sources import measure_sources
from xemo.audio.augment import SIMULATED
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.audio.trim import trim
from xemo.corpus.load import load_corpus
from xemo.recipe import Recipe


def test_a_copy_depends_only_on_the_sound_and_the_name(speech):
    samples = read_audio(speech[0])
    assert np.array_equal(SIMULATED(samples), SIMULATED(samples.copy()))
    assert not np.array_equal(SIMULATED(samples), replace(SIMULATED, name="another")(samples))


def test_some_copies_are_cropped_and_some_joined(speech):
    unchanged = replace(SIMULATED, record=lambda signal, _: signal)
    clips = [trim(read_audio(clip)) for clip in speech[:30]]
    lengths = np.array([len(unchanged(clip)) / len(clip) for clip in clips])
    assert lengths.min() < 0.7
    assert lengths.max() > 1.3
    assert 0.25 < np.mean(lengths == 1) < 0.75


@pytest.mark.parametrize("seconds", [0.25, 30])
def test_copies_stay_within_what_extractors_take(speech, seconds):
    samples = np.resize(read_audio(speech[0])[4000:], int(seconds * RATE))
    for copy in range(6):
        degraded = replace(SIMULATED, name=str(copy))(samples)
        assert degraded.dtype == np.float32
        assert 0.25 * RATE <= len(degraded) <= 30 * RATE
        assert np.abs(degraded).max() == pytest.approx(0.5)


def test_some_copies_come_down_a_telephone_line_and_some_do_not(speech):
    def highs(samples):
        power = np.abs(np.fft.rfft(samples * np.hanning(len(samples)))) ** 2
        return power[int(0.6 * len(power)) :].sum() / power.sum()

    narrow = [highs(SIMULATED(read_audio(clip))) < 1e-8 for clip in speech[:30]]
    assert 0.15 < np.mean(narrow) < 0.6


def test_only_auto_gets_copies_and_a_large_source_only_some(speech, tmp_path, monkeypatch):
    names = [f"{emotion}/{number}.flac" for emotion in ("anger", "joy") for number in range(3)]
    corpus = load_corpus(folder_of(tmp_path, names, speech))
    assert measure_sources([corpus], Recipe(method="direct", features="is09"))[0].copies is None

    monkeypatch.setattr("xemo.adapt.sources.MOST_COPIED_ROWS", 4)
    source, _ = measure_sources([corpus], Recipe(method="auto", features="is09"))
    assert set(source.copies.speaker_ids.digests) == set(np.sort(source.speaker_ids.digests)[:4])
    rows = np.concatenate([source.rows, source.copies.rows])
    assert len(np.unique(rows, axis=0)) == 6 + 4
