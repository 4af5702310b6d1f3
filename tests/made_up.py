"""Feature rows and folders for tests that need no particular corpus."""

import shutil
import subprocess
import sys

import numpy as np

from xemo.data.dataset import Labelled, SpeakerIds
from xemo.features.extract import cut_and_extract
from xemo.progress import SILENT
from xemo.segments.selection import EVERYTHING

EMOTIONS = {"anger": "negative", "happiness": "positive", "neutral": "neutral", "sadness": "negative"}


def labelled(count=120, width=24, speakers=6, seed=0):
    """A corpus whose emotions lie where they do in every other, shifted by corpus and by speaker."""
    centres = np.random.default_rng(99).normal(size=(len(EMOTIONS), width))
    random = np.random.default_rng(seed)
    emotion = np.arange(count) % len(EMOTIONS)
    speaker = np.arange(count) // len(EMOTIONS) % speakers
    shifts = 0.5 * random.normal(size=width) + 0.4 * random.normal(size=(speakers, width))
    rows = centres[emotion] + shifts[speaker] + random.normal(size=(count, width))
    names = np.array([f"corpus{seed}/{number}" for number in speaker])
    digests = random.integers(2**63, size=count, dtype=np.uint64)
    return Labelled(
        rows.astype(np.float32),
        SpeakerIds(names, digests),
        np.zeros(count, np.intp),
        np.array(list(EMOTIONS))[emotion],
        np.array(list(EMOTIONS.values()))[emotion],
        fingerprints={digest: random.bytes(64) for digest in digests.tolist()},
    )


def folder_of(root, names, clips):
    """Copies of `clips` under `root`, at the given relative paths."""
    for name, clip in zip(names, clips, strict=False):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(clip, root / name)
    return root


def xemo(*arguments, **options):
    """Run the command line as a user does."""
    command = [sys.executable, "-m", "xemo", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def features_of(recordings, name, progress=SILENT):
    return cut_and_extract(EVERYTHING.of(recordings), name, progress)


def said(corpus, name, *columns):
    """The speaker of the recording of this name, and its values in these columns."""
    clip = next(each for each in corpus.clips if each.recording.path == corpus.root / f"{name}.wav")
    return clip.recording.speaker, *(clip.columns.get(heading, "") for heading in columns)
