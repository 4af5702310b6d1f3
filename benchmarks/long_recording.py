"""A three-hour interview as M4A against an 18-minute one, and the cost of finding its voices.

.venv/bin/python benchmarks/long_recording.py
"""

import csv
import tempfile
from pathlib import Path

import numpy as np
import soundfile

from common import CORPORA, Cost, Targets, cost_of
from interviews import Interview
from sounds import ffmpeg
from xemo.audio.signal import RATE
from xemo.features.encoders import install_all


def predict(folder: Path, speech: np.ndarray, repeats: int, *options: str) -> Cost:
    audio, table = folder / f"{repeats}.wav", folder / f"{repeats}.csv"
    with soundfile.SoundFile(audio, "w", RATE, 1) as file:
        for _ in range(repeats):
            # Fresh noise, so that the cache has never seen the file.
            file.write(speech + np.random.default_rng().normal(0, 1e-3, len(speech)))
    ffmpeg(audio, "-ar", "44100", "-aac_coder", "fast", m4a := audio.with_suffix(".m4a"))
    cost = cost_of("predict", m4a, "--csv", table, *options)
    rows = list(csv.DictReader(table.read_text().splitlines()))
    voices = len({row["speaker"] for row in rows})
    print(f"{2 * repeats} minutes {options}: {len(rows)} rows, {voices} voices, {cost}", flush=True)
    return cost


def main(folder: Path) -> None:
    install_all()
    # Two minutes at a time, since a child's peak memory starts from this process's.
    clips = sorted((CORPORA / "emodb" / "wav").iterdir())
    parties = [[clip for clip in clips if clip.name.startswith(speaker)][::2] for speaker in ("13", "14")]
    speech = 0.7 * Interview.of(parties).sound[: 120 * RATE]
    plain = predict(folder, speech, 9, "--speakers", "1")
    short, long = (predict(folder, speech, repeats) for repeats in (9, 90))
    targets = Targets()
    targets.at_most("finding voices, on top of predict", short.cpu_seconds / plain.cpu_seconds - 1, 0.5, "×")
    targets.at_most("memory for three hours", long.megabytes, 1024, " MB")
    targets.at_most("CPU time, three hours against 18 minutes", long.cpu_seconds / short.cpu_seconds, 12, "×")
    targets.finish()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
