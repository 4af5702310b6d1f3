from itertools import pairwise
from threading import Event

import numpy as np
import pytest
import soundfile
from scipy import signal, stats

from xemo.audio.decode import read_audio
from xemo.audio.fingerprint import fingerprint
from xemo.audio.signal import RATE, digest_of
from xemo.corpus.clips import Recording
from xemo.data.dataset import Windows
from xemo.data.tasks import Task
from xemo.errors import Cancelled
from xemo.features.extract import Features
from xemo.measures import read_acoustics as reading
from xemo.measures.acoustics import Acoustics
from xemo.model.starter import load_starter
from xemo.progress import Progress
from xemo.results.predictions import Predictions
from xemo.segments.segment import Segment, Segments
from xemo.study import setups as module
from xemo.study.setups import Setups
from xemo.study.shifts import shifts_between

PEOPLE, CLIPS = 8, 4


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XEMO_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="module")
def said(corpora):
    """Give each speaker's clips of an emotion. In CREMA-D, sad voices stand far less above the noise."""
    return {
        emotion: [
            list(map(read_audio, sorted((corpora / "cremad").rglob(f"{1001 + at}_*_{emotion}_XX*"))[:CLIPS]))
            for at in range(PEOPLE)
        ]
        for emotion in ("HAP", "SAD")
    }


def noisy(sound):
    return sound + np.random.default_rng(len(sound)).normal(0, sound.std() / 10, len(sound))


def echoing(sound):
    tail = np.random.default_rng(0).normal(0, 0.05, RATE // 2) * np.geomspace(1, 1e-3, RATE // 2)
    return signal.fftconvolve(sound, np.r_[1, tail])[: len(sound)]


def by_telephone(sound):
    return signal.sosfilt(signal.butter(6, [300, 3400], "band", fs=RATE, output="sos"), sound)


def twice(sound):
    return np.tile(sound, 2)


def changed(people, change):
    return [list(map(change, clips)) for clips in people]


def recorded(path, speaker, clips):
    """Write the clips into one file, each as loud as the others, and return them as its segments."""
    soundfile.write(path, np.concatenate([0.5 * each / np.abs(each).max() for each in clips]), RATE)
    whole, ends = read_audio(path), np.cumsum([0, *map(len, clips)])
    return [
        Segment(
            Recording(path, str(speaker), span=(start / RATE, end / RATE)),
            digest=digest_of(whole[start:end]),
            fingerprint=fingerprint(whole[start:end]),
        )
        for start, end in pairwise(ends)
    ]


def setups_of(segments, windows=None, **options):
    features = Features(Segments(segments), np.zeros((len(segments), 1)), windows)
    predictions = Predictions(load_starter(), features, {}, Task.VALENCE)
    participants = np.array([int(each.recording.speaker) for each in segments])
    return Setups.of(predictions, list(predictions), participants, **options)


def visits(folder, before, after):
    """Return the segments of a file for each participant and visit, and the places of both visits."""
    segments = [
        segment
        for visit, people in enumerate((before, after))
        for speaker, clips in enumerate(people)
        for segment in recorded(folder / f"{speaker} {visit}.wav", speaker, clips)
    ]
    return segments, *np.split(np.arange(len(segments)), [sum(map(len, before))])


@pytest.mark.parametrize(
    ("change", "phrase", "reverse"),
    [
        (noisy, "have more noise", "have less noise"),
        (echoing, "have more echo", "have less echo"),
        (by_telephone, "have much less treble", "have much more treble"),
        (twice, "have much longer turns", "have much shorter turns"),
    ],
)
def test_each_kind_of_difference_is_named(said, tmp_path, change, phrase, reverse):
    segments, before, after = visits(tmp_path, said["HAP"], changed(said["HAP"], change))
    setups = setups_of(segments)
    assert setups.difference(before, after) == phrase
    assert setups.difference(after, before) == reverse


def test_a_complete_change_of_mood_is_no_other_setup(said, tmp_path, monkeypatch):
    segments, before, after = visits(tmp_path, said["HAP"], said["SAD"])
    setups = setups_of(segments)
    assert setups.difference(before, after) == setups.difference(after, before) == ""
    monkeypatch.setattr(module, "NOISE_PER_SOFTER_DB", 0)
    assert setups.difference(before, after) == "have more noise"


def test_rooms_count_only_where_they_go_with_the_groups(said, tmp_path):
    segments, dry, wet = visits(tmp_path, said["HAP"], changed(said["HAP"], echoing))
    setups, dry, wet = setups_of(segments), dry.reshape(PEOPLE, -1), wet.reshape(PEOPLE, -1)
    assert setups.difference(dry[:4].ravel(), wet[4:].ravel()) == "have more echo"
    assert setups.difference(np.r_[*dry[:3], wet[3]], np.r_[dry[4], *wet[5:]]) == ""


def test_a_sample_serves_any_part_of_the_recordings(said, tmp_path, monkeypatch):
    """Each file has a noisy second half, and the second visit is by telephone."""
    halves = [clips + list(map(noisy, clips)) for clips in said["HAP"]]
    segments, before, after = visits(tmp_path, halves, changed(halves, by_telephone))
    monkeypatch.setattr(module, "MOST_READ", len(segments) // 2)
    setups = setups_of(segments)
    is_read = setups.weights == 1
    assert set(is_read.reshape(2 * PEOPLE, -1).sum(axis=1)) == {CLIPS}
    quiet, loud = before.reshape(PEOPLE, 2, -1).transpose(1, 0, 2).reshape(2, -1)
    assert setups.difference(quiet, loud) == "have more noise"
    assert setups.difference(before[~is_read[before]], after[~is_read[after]]) == "have much less treble"


def test_nothing_is_read_twice_and_a_replaced_file_is_not_believed(said, empty_cache, tmp_path):
    segments, path = recorded(tmp_path / "a.wav", 0, said["HAP"][0]), tmp_path / "a.wav"
    content = path.read_bytes()
    recorded(path, 0, said["SAD"][0])
    assert np.isnan(reading.read_acoustics(segments)).all()
    path.write_bytes(content)
    first = reading.read_acoustics(segments)
    path.unlink()
    assert np.isfinite(first).all()
    assert np.array_equal(reading.read_acoustics(segments), first)


@pytest.mark.parametrize("suffix", ["mp3", "ogg"])
def test_utterances_are_found_again_in_a_compressed_file(said, empty_cache, tmp_path, suffix):
    assert np.isfinite(reading.read_acoustics(recorded(tmp_path / f"a.{suffix}", 0, said["HAP"][0]))).all()


def test_turns_are_compared_by_their_speech_even_with_no_files(tmp_path):
    segments = [Segment(Recording(tmp_path / "gone.wav", str(at % 4), span=(at, at + 2))) for at in range(16)]
    halves = np.arange(16).reshape(2, -1)
    assert setups_of(segments).difference(*halves) == ""
    windows = Windows(np.zeros((24, 1)), np.full(24, 0.9), np.repeat([1, 2], 8))
    setups = setups_of(segments, windows)
    assert setups.difference(*halves) == "have much longer turns"
    assert setups.difference(halves[0], halves[1][:1]) == setups.difference(halves[0], halves[1][:0]) == ""


def test_reading_can_be_cancelled(said, empty_cache, tmp_path):
    cancel = Event()
    progress = Progress(lambda share, _: cancel.set() if share > 0 else None, cancel)
    with pytest.raises(Cancelled):
        setups_of(recorded(tmp_path / "a.wav", 0, said["HAP"][0]), progress=progress)


def test_gain_and_padding_leave_the_measures_as_they_were(said):
    sound = said["HAP"][0][0]
    assert Acoustics.of(np.pad(sound / 30, 128 * 100)) == pytest.approx(Acoustics.of(sound), abs=0.2)
    for nothing in (sound[:0], sound[:1000], 0 * sound, 0 * sound + 0.1):
        assert Acoustics.of(nothing) is None


def test_shifts_agree_with_the_paired_test_and_with_welch():
    values = np.random.default_rng(0).normal(size=(16, 1)) * np.repeat([1, 3], 8)[:, None]
    one, other = np.arange(16).reshape(2, -1)
    (paired,) = shifts_between(values, None, np.arange(16) % 8, one, other)
    assert paired.p == pytest.approx(stats.ttest_rel(values[one], values[other]).pvalue[0])
    (apart,) = shifts_between(values, None, np.arange(16), one, other[:5])
    assert apart.p == pytest.approx(
        stats.ttest_ind(values[one], values[other[:5]], equal_var=False).pvalue[0]
    )
