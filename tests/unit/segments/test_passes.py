from pathlib import Path

import numpy as np
import pytest
import soundfile

from made_up import features_of
from sounds import joined
from xemo.audio.signal import RATE
from xemo.audio.speech import SpeechDetector
from xemo.corpus.clips import Recording
from xemo.errors import Cancelled
from xemo.progress import Progress
from xemo.segments.passes import FilePass
from xemo.segments.pauses import cut_at_pauses
from xemo.segments.selection import EVERYTHING


@pytest.fixture
def long_file(speech, tmp_path, monkeypatch):
    monkeypatch.setenv("XEMO_HOME", str(tmp_path / "home"))
    soundfile.write(tmp_path / "long.wav", joined(speech[:20])[0], RATE)
    return tmp_path / "long.wav"


def test_cancel_is_heeded_on_the_way_to_a_late_span():
    progress, read = Progress(), []

    def blocks():
        for second in range(1000):
            read.append(second)
            progress.cancel.set()
            yield np.zeros(RATE, np.float32)

    with pytest.raises(Cancelled):
        list(FilePass(Path("long.wav"), None, ((998, 999),), (0,)).read(progress, blocks()))
    assert read == [0]


def test_a_long_span_is_cut_as_the_file_is_and_a_little_at_a_time(long_file, monkeypatch):
    whole = cut_at_pauses(EVERYTHING.of([Recording(long_file)]))
    lengths, detect = [], SpeechDetector.probabilities
    monkeypatch.setattr(
        SpeechDetector,
        "probabilities",
        lambda self, samples: lengths.append(len(samples)) or detect(self, samples),
    )
    assert cut_at_pauses(EVERYTHING.of([Recording(long_file, span=(0, 9999))])) == whole
    assert max(lengths) <= 40 * RATE < sum(lengths)


def test_repeated_overlapping_and_unusable_spans_keep_their_places(long_file):
    spans = [(5, 9), (0, 6), (9000, 9001), (5, 9)]
    features = features_of([Recording(long_file, span=span) for span in spans], "is09")
    assert [(each.recording.span, each.status) for each in features.segments] == list(
        zip(spans, ["ok", "ok", "empty", "ok"], strict=True)
    )
    assert np.array_equal(features.rows[0], features.rows[2])
    assert not np.array_equal(features.rows[0], features.rows[1])


def test_progress_over_several_files_only_goes_forward(long_file, speech):
    reported = []
    recordings = [Recording(path) for path in (long_file, *speech[30:36], long_file.with_stem("missing"))]
    features_of(recordings, "is09", Progress(lambda done, _: reported.append(done)))
    assert np.diff(reported).min() > -1e-9
    assert reported[-1] == pytest.approx(1)
