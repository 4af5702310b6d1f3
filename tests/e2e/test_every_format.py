"""One recording gives the same times, and nearly the same answer, through every container and codec."""

import subprocess

import numpy as np
import pytest
import soundfile

import xemo
from sounds import ffmpeg, joined
from xemo.audio.formats import SUFFIXES
from xemo.audio.signal import RATE
from xemo.corpus.clips import Recording

# By extension, FFmpeg's options, or SoX's where only it writes the format.
LOSSLESS = {
    "wav": "-c:a pcm_s24le",
    "w64": "",
    "rf64": "-f wav -rf64 always",
    "aiff": "",
    "au": "",
    "caf": "-c:a alac",
    "flac": "",
    "wv": "",
    "tta": "",
    "m4b": "-c:a alac",
    "sph": "sox",
    "mov": "-c:v mpeg4 -c:a pcm_s16le",
    "mkv": "-c:v mpeg4 -c:a flac",
}
LOSSY = {
    "mp3": "-b:a 128k",
    "mp2": "",
    "ogg": "-q:a 5",
    "opus": "",
    "spx": "-ar 16000 -ac 1 -cbr_quality 10",
    "m4a": "",
    "aac": "",
    "ac3": "-ar 48000",
    "eac3": "-ar 48000",
    "wma": "-b:a 128k",
    "webm": "",
    "mp4": "-c:v mpeg4",
    "avi": "-c:v mpeg4 -b:a 128k",
    "wmv": "-c:v wmv2 -b:a 128k",
    "flv": "-c:v flv -ar 44100 -b:a 128k",
    "mpg": "-c:v mpeg1video",
    "mts": "-c:v mpeg2video -c:a ac3 -ar 48000",
}
TELEPHONE = {
    "amr": "sox -r 8000 -C 7 -t amr-nb",
    "gsm": "sox -r 8000",
    "bwf": "-f wav -ar 8000 -c:a pcm_mulaw",
}
FORMATS = LOSSLESS | LOSSY | TELEPHONE


def analysed(path):
    rows = xemo.predict(None, [Recording(path)], adapt=False)
    assert {(each.status, each.audio_note) for each in rows} == {("ok", "")}
    return np.array([(each.start, each.end) for each in rows]), np.array(
        [each.valence_score for each in rows]
    )


@pytest.fixture(scope="module")
def recordings(speech, encoders, tmp_path_factory):
    paths = [tmp_path_factory.mktemp("recording") / "a.wav" for _ in range(3)]
    for seed, path in enumerate(paths):
        random = np.random.default_rng(seed)
        clips = random.choice([each for each in speech if each.stem[2:5] in ("a01", "a02", "a04")], 3)
        soundfile.write(path, joined(clips, random.uniform(7, 8), random.uniform(0.2, 0.8))[0], RATE)
    return [(path, *analysed(path)) for path in paths]


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(FORMATS)))
def test_the_same_times_and_nearly_the_same_answer(recordings, tmp_path, seed, kind):
    random, options = np.random.default_rng(seed), FORMATS[kind].split()
    (source, times, scores), path = recordings[random.integers(len(recordings))], tmp_path / f"a.{kind}"
    assert path.suffix in SUFFIXES
    if options[:1] == ["sox"]:
        subprocess.run(["sox", "-V1", "-R", source, *options[1:], path], check=True)
    else:
        picture = ["-f", "lavfi", "-i", "color=s=32x32:r=25:d=30"] if "-c:v" in options else []
        rate = 48_000 if kind in ("opus", "webm") else random.choice([32_000, 44_100, 48_000])
        ffmpeg(source, *picture, "-ar", str(rate), "-ac", str(random.integers(1, 3)), *options, path)
    found_times, found_scores = analysed(path)
    assert found_times == pytest.approx(times, abs=0.1)
    if kind in TELEPHONE:
        # It loses the upper half of the sound, which moves the score. So it is held to SoX's own decoding.
        subprocess.run(["sox", "-V1", path, "-e", "signed", "-b", "16", tmp_path / "b.wav"], check=True)
        scores = analysed(tmp_path / "b.wav")[1]
    slack = 0.1 if kind in LOSSLESS else 0.25 if kind in LOSSY else 0.4
    assert found_scores == pytest.approx(scores, abs=slack)
    assert np.abs(found_scores - scores).mean() < slack / 2
