"""What interviews as M4A cost: finding their voices, three hours of one, and the wait for a first result.

.venv/bin/python benchmarks/long_recording.py [PART...]
"""

import csv
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np
import soundfile

from common import CORPORA, Cost, Targets, cost_of, seconds
from interviews import Interview
from sounds import ffmpeg
from xemo.audio.decode import stream_audio
from xemo.audio.signal import RATE
from xemo.corpus.load import gather_clips
from xemo.features.encoders import install_all
from xemo.features.registry import feature_set
from xemo.model.predict import early_predictions
from xemo.model.starter import load_starter
from xemo.progress import SILENT
from xemo.segments.selection import EVERYTHING


@cache
def two_minutes() -> np.ndarray:
    """Return the talk to repeat. It is short, since a child's peak memory starts from this process's."""
    clips = sorted((CORPORA / "emodb" / "wav").iterdir())
    parties = [[clip for clip in clips if clip.name.startswith(speaker)][::2] for speaker in ("13", "14")]
    return 0.7 * Interview.of(parties).sound[: 120 * RATE]


def interview(path: Path, minutes: int) -> Path:
    with soundfile.SoundFile(audio := path.with_suffix(".wav"), "w", RATE, 1) as file:
        for _ in range(minutes // 2):
            # Fresh noise, so that the cache has never seen the file.
            file.write(two_minutes() + np.random.default_rng().normal(0, 1e-3, len(two_minutes())))
    ffmpeg(audio, "-ar", "44100", "-aac_coder", "fast", path)
    audio.unlink()
    return path


@cache
def predict(folder: Path, minutes: int, *options: str) -> Cost:
    audio, table = interview(folder / f"{minutes} {len(options)}.m4a", minutes), folder / f"{minutes}.csv"
    cost = cost_of("predict", audio, "--csv", table, *options)
    rows = list(csv.DictReader(table.read_text().splitlines()))
    voices = len({row["speaker"] for row in rows})
    print(f"{minutes} minutes {options}: {len(rows)} rows, {voices} voices, {cost}", flush=True)
    return cost


def voices(folder: Path, targets: Targets) -> None:
    plain, whole = predict(folder, 18, "--speakers", "1").cpu_seconds, predict(folder, 18).cpu_seconds
    targets.at_most("finding voices, on top of predict", whole / plain - 1, 0.25, "×")
    egemaps = feature_set("egemaps").load(SILENT)
    blocks = (each for each in stream_audio(folder / "18 0.m4a") if len(each) >= RATE)
    smile = sum(seconds(lambda each=each: egemaps(each), time.process_time) for each in blocks)
    targets.at_most("all of predict, against eGeMAPS extraction", whole / smile, 2, "×")


def three_hours(folder: Path, targets: Targets) -> None:
    short, long = predict(folder, 18), predict(folder, 180)
    targets.at_most("memory for three hours", long.megabytes, 1024, " MB")
    targets.at_most("CPU time, three hours against 18 minutes", long.cpu_seconds / short.cpu_seconds, 12, "×")


def first_result(folder: Path, _: Targets) -> None:
    """Time what the Recordings page does when a folder of three hour-long interviews is dropped on it."""
    (study := folder / "study").mkdir()
    for number in range(3):
        # They differ in length, or they would count as copies of one meeting.
        interview(study / f"P{number}.m4a", 60 + 2 * number)
    start, clock = time.perf_counter(), time.process_time()
    clips = gather_clips([study])
    listed = time.perf_counter() - start
    rows = next(early_predictions(load_starter(), clips, EVERYTHING, SILENT))
    print(
        f"listed {len(clips)} files after {listed:.1f} s; the first {len(rows)} rows after "
        f"{time.perf_counter() - start:.0f} s, or {time.process_time() - clock:.0f} CPU s"
    )


if __name__ == "__main__":
    install_all()
    parts, targets = {part.__name__: part for part in (voices, three_hours, first_result)}, Targets()
    with tempfile.TemporaryDirectory() as temporary:
        for name in sys.argv[1:] or parts:
            parts[name](Path(temporary), targets)
    targets.finish()
