"""How often the starter model changes a clip's class when the same speech is stored in another way.

    python benchmarks/encoder_invariance.py

Each clip is written to a file and analysed alone, by the path that `xemo predict --no-adapt` takes.
"""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
from scipy.signal import resample_poly

from common import Targets
from encoder_speed import sample
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.corpus.clips import Recording
from xemo.data.arrays import Samples, Vector
from xemo.model.predict import predict
from xemo.model.starter import load_starter

Change = Callable[[Samples], Vector]
random = np.random.default_rng(0)


def led_by(level: float) -> Change:
    return lambda clip: np.concatenate([random.normal(0, level, random.integers(1, 3 * RATE)), clip])


def unchanged(clip: Samples) -> Vector:
    return clip


# The change to the sound, then the file's rate, ending and encoding.
VERSIONS: dict[str, tuple[Change, int, str, str | None]] = {
    "original": (unchanged, RATE, "wav", "FLOAT"),
    "up to 3 s of zeros first": (led_by(0), RATE, "wav", "FLOAT"),
    "up to 3 s of noise at -60 dBFS first": (led_by(1e-3), RATE, "wav", "FLOAT"),
    "at full scale": (lambda clip: clip / np.abs(clip).max(), RATE, "wav", "FLOAT"),
    "20 dB quieter, in 16 bits": (lambda clip: clip / 10, RATE, "wav", "PCM_16"),
    "FLAC at 44.1 kHz": (unchanged, 44_100, "flac", "PCM_16"),
    "MP3 at 44.1 kHz": (unchanged, 44_100, "mp3", None),
    "Vorbis at 48 kHz": (unchanged, 48_000, "ogg", None),
    "WAV at 8 kHz": (unchanged, 8_000, "wav", "PCM_16"),
}


def positive(clips: list[Samples], change: Change, rate: int, ending: str, encoding: str | None) -> Vector:
    """Store each changed clip in this format, and return the starter's probability that it is positive."""
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{index}.{ending}") for index in range(len(clips))]
        for path, clip in zip(paths, clips, strict=True):
            soundfile.write(path, resample_poly(change(clip), rate, RATE).clip(-1, 1), rate, encoding)
        predictions = predict(load_starter(), [Recording(path) for path in paths], "valence", adapt=False)
    return np.array([each.probabilities.get("positive", np.nan) for each in predictions])


def main() -> None:
    corpora = ("emodb", "nemo", "ravdess", "tess", "turev")
    clips = [read_audio(path) for corpus in corpora for path in sample(corpus, 30)]
    targets, before = Targets(), positive(clips, *VERSIONS.pop("original"))
    for name, version in VERSIONS.items():
        after = positive(clips, *version)
        changed = np.sign(after - 0.5) != np.sign(before - 0.5)  # a clip that is refused counts too
        median, most = np.nanpercentile(np.abs(after - before), [50, 100])
        print(f"{name}: {changed.sum()} of {len(clips)} change; p moves by {median:.3f}, at most {most:.3f}")
        if version[1] >= RATE:  # a lower rate has lost half of the spectrum, so it is only reported
            targets.at_most(f"{name}, clips that change class", 100 * changed.mean(), 2, "%")
    targets.finish()


if __name__ == "__main__":
    main()
