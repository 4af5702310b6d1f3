import os
import shutil
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import soundfile

from made_up import features_of
from sounds import joined
from xemo.audio.decode import read_audio
from xemo.corpus.clips import Recording
from xemo.errors import Cancelled
from xemo.features.extract import extract_features
from xemo.features.registry import FEATURE_SETS
from xemo.progress import SILENT, Progress
from xemo.segments.pauses import cut_at_pauses
from xemo.segments.selection import EVERYTHING


@pytest.fixture
def calls(monkeypatch, tmp_path):
    """The clips that reach IS09's extractor, starting from an empty cache."""
    monkeypatch.setenv("XEMO_HOME", str(tmp_path / "home"))
    seen, real = [], FEATURE_SETS["is09"].load(SILENT)
    counting = replace(FEATURE_SETS["is09"], load=lambda _: lambda samples: seen.append(1) or real(samples))
    monkeypatch.setitem(FEATURE_SETS, "is09", counting)
    return seen


def rows_of(*paths):
    return features_of([Recording(path) for path in paths], "is09").rows


@pytest.mark.parametrize(
    ("name", "theirs", "width"),
    [("is09", "IS09", 384), ("is10", "IS10", 1582), ("egemaps", "eGeMAPSv02", 88)],
)
def test_features_equal_the_opensmile_package(speech, name, theirs, width):
    import opensmile

    samples = read_audio(speech[0]) * np.float32(0.9)
    ours = FEATURE_SETS[name].load(SILENT)(samples)
    assert ours.shape == (width,)
    assert np.array_equal(ours, opensmile.Smile(opensmile.FeatureSet[theirs])(samples, 16000).ravel())


def test_opensmile_works_under_a_path_that_is_not_ascii(tmp_path):
    shutil.copytree(Path(find_spec("opensmile").origin).parent, tmp_path / "José" / "opensmile")
    script = (
        "import numpy, xemo.features.smile as s; assert 'Jos' in s._library().root;"
        "print(len(s.load('is09-13/IS09_emotion')(numpy.zeros(8000, 'f4'))))"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "José")}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment).strip() == b"384"


def test_the_cache_follows_content_and_version_but_not_names(speech, tmp_path, calls, monkeypatch):
    clip = shutil.copyfile(speech[0], tmp_path / "clip.flac")
    first = rows_of(clip)
    assert np.array_equal(rows_of(speech[0]), first)
    assert len(calls) == 1
    shutil.copyfile(speech[1], clip)
    assert not np.array_equal(rows_of(clip), first)
    monkeypatch.setitem(FEATURE_SETS, "is09", replace(FEATURE_SETS["is09"], version="another"))
    rows_of(clip)
    assert len(calls) == 3


def test_a_damaged_entry_is_rebuilt(speech, tmp_path, calls):
    first = rows_of(speech[0])
    [entry] = [path for path in (tmp_path / "home/cache/features").rglob("*") if path.is_file()]
    content = bytearray(entry.read_bytes())
    content[-100] ^= 1
    entry.write_bytes(content)
    assert np.array_equal(rows_of(speech[0]), first)
    assert np.array_equal(rows_of(speech[0]), first)
    assert len(calls) == 2


def test_a_cache_that_cannot_be_written_stops_nothing(speech, tmp_path, calls):
    (tmp_path / "home").write_text("a file, where a folder should be")
    assert rows_of(speech[0]).shape == (1, 384)


def test_bad_files_get_reasons_and_the_rest_goes_on(speech, tmp_path):
    (tmp_path / "text.wav").write_text("not audio")
    (tmp_path / "empty.wav").touch()
    soundfile.write(tmp_path / "silent.wav", np.zeros(16000), 16000)
    soundfile.write(tmp_path / "short.wav", read_audio(speech[0])[8000:9000], 16000)
    names = ["text", "empty", "silent", "short", "missing"]
    features = features_of(
        [*(Recording(tmp_path / f"{name}.wav") for name in names), Recording(speech[0])], "is09"
    )
    reasons = [each.status.split(":")[0] for each in features.segments]
    assert reasons == ["unreadable", "empty", "silent", "too short", "unreadable", "ok"]
    assert len(features.rows) == 1


def test_a_long_file_reports_progress_and_can_be_cancelled_midway(speech, tmp_path, calls):
    soundfile.write(tmp_path / "long.wav", joined(speech[:60])[0], 16000)
    progress = Progress(lambda fraction, _: 0.4 < fraction < 0.7 and progress.cancel.set())
    with pytest.raises(Cancelled):
        features_of([Recording(tmp_path / "long.wav")], "is09", progress)
    assert 0 < len(calls) < 50
    resumed = features_of([Recording(tmp_path / "long.wav")], "is09")
    assert len(calls) == len(resumed.rows) >= 60


def test_a_segment_is_measured_once_however_it_was_made(speech, tmp_path, calls):
    soundfile.write(tmp_path / "long.wav", joined(speech[:13])[0], 16000)
    whole = features_of([Recording(tmp_path / "long.wav")], "is09")
    marked = features_of([each.recording for each in whole.segments[3:6]], "is09")
    assert np.array_equal(marked.rows, whole.rows[3:6])
    assert len(calls) == 13


def test_a_file_that_changes_after_it_was_cut_gets_no_features(speech, tmp_path, calls):
    segments = cut_at_pauses(EVERYTHING.of([Recording(shutil.copyfile(speech[0], tmp_path / "a.flac"))]))
    shutil.copyfile(speech[1], tmp_path / "a.flac")
    assert [each.status for each in extract_features(segments, "is09").segments] == [
        "changed while it was being read"
    ]
    assert not calls


@pytest.mark.parametrize("start", [0.1, 1 / 32000, 3 / 32000, 0.123456789])
def test_an_interval_that_starts_between_two_samples_is_cut_and_measured(speech, tmp_path, start):
    sound, spans = joined(speech[:13])
    soundfile.write(tmp_path / "long.wav", sound, 16000)
    features = features_of([Recording(tmp_path / "long.wav", span=(start, spans[-1][1]))], "is09")
    assert [each.status for each in features.segments] == ["ok"] * 13


def test_each_long_recording_with_no_speaker_is_a_group_of_its_own(speech, tmp_path):
    for name, clips in {"a": speech[:13], "b": speech[-13:]}.items():
        soundfile.write(tmp_path / f"{name}.wav", joined(clips)[0], 16000)
    features = features_of([Recording(tmp_path / "a.wav"), Recording(tmp_path / "b.wav")], "is09")
    speaker_ids = features.unlabelled().speaker_ids
    assert (
        len(set(zip([each.recording.path for each in features.segments], speaker_ids.speakers, strict=True)))
        == len(set(speaker_ids.speakers))
        == 2
    )
    assert not speaker_ids.named.any()
