"""How long it takes to compare the setups of 200 participants at three visits, with 100,000 utterances.

One real MP3 file of half an hour stands for all 600 recordings. Each utterance is given a digest of its own,
so that the cache saves nothing at the first run.
"""

import os
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

from common import SHARED, Targets, seconds
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.corpus.clips import Recording
from xemo.data.tasks import Task
from xemo.features.extract import Features
from xemo.model.starter import load_starter
from xemo.results.predictions import Predictions
from xemo.segments.pauses import cut_at_pauses
from xemo.segments.segment import Segment, Segments
from xemo.study.setups import MOST_READ, Setups

PARTICIPANTS, VISITS, UTTERANCES = 200, 3, 167


def large_study(folder: Path) -> Predictions:
    """Make the study's files in a folder, and return predictions that hold their utterances but no scores."""
    sound = np.concatenate(
        [read_audio(path) for path in sorted((SHARED / "sounds" / "read-speech").glob("*/*"))]
    )
    with soundfile.SoundFile(first := folder / "first.mp3", "w", RATE, 1) as file:
        for minute in np.resize(sound, (30, 60 * RATE)):
            file.write(minute)
    utterances = cut_at_pauses(Segments([Segment(Recording(first))])).usable
    random, segments = np.random.default_rng(0), []
    for number in range(PARTICIPANTS * VISITS):
        (path := folder / f"{number}.mp3").hardlink_to(first)
        for at in random.integers(len(utterances), size=UTTERANCES):
            recording = replace(utterances[at].recording, path=path)
            segments.append(replace(utterances[at], recording=recording, digest=int(random.integers(2**63))))
    return Predictions(
        load_starter(), Features(Segments(segments), np.zeros((len(segments), 1))), {}, Task.VALENCE
    )


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["XEMO_HOME"] = home
        targets, predictions = Targets(), large_study(Path(home))
        rows = list(predictions)
        participants, visits = np.divmod(np.arange(len(rows)) // UTTERANCES, VISITS)
        first_run = seconds(lambda: Setups.of(predictions, rows, participants))
        print(f"       First run: {first_run:.0f} s")
        start = time.process_time()
        setups = Setups.of(predictions, rows, participants)
        targets.at_most("A later run", time.process_time() - start, 3, " CPU s")
        targets.at_least("Utterances read", np.count_nonzero(setups.weights == 1), 0.99 * MOST_READ)
        one, other = np.flatnonzero(visits == 0), np.flatnonzero(visits > 0)
        times = [seconds(lambda: setups.difference(one, other), time.process_time) for _ in range(60)]
        targets.at_most("One comparison of all the utterances", 1000 * np.median(times), 5, " CPU ms")
    targets.finish()
