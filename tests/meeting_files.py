"""Meetings for tests and benchmarks, with a track for each party, saved as Zoom and its users save them."""

import subprocess
from functools import lru_cache
from itertools import cycle

import numpy as np

from interviews import spoken_part
from xemo.audio.signal import RATE

MEETING = "1402958371"
speech_of = lru_cache(512)(spoken_part)


def party_tracks(turns, gaps=(0.6,), seconds=None):
    """Return a row of samples for each party, from turns that are each a party's number and a clip.

    A negative gap makes the next party begin before the last has ended. `seconds` sets the length.
    """
    placed, reached = [], RATE // 2
    for (party, clip), gap in zip(turns, cycle(gaps)):
        speech = speech_of(clip)
        placed.append((party, reached, 0.05 * speech / speech.std()))
        reached += len(speech) + round(gap * RATE)
    length = round(seconds * RATE) if seconds else reached + RATE
    tracks = np.zeros((1 + max(party for party, _ in turns), length + reached + 30 * RATE), np.float32)
    for party, start, speech in placed:
        tracks[party, start : start + len(speech)] += speech
    return tracks[:, :length]


def save(path, samples, *options):
    """Write samples in the format that the path's extension names. The options are FFmpeg's."""
    path.parent.mkdir(parents=True, exist_ok=True)
    command = ["ffmpeg", "-v", "error", "-y", "-f", "f32le", "-ar", str(RATE), "-i", "-", *options, path]
    subprocess.run(command, input=np.clip(samples, -1, 1).astype("<f4").tobytes(), check=True)
    return path


def save_video(path, samples, longer=0):
    """Write a video whose picture goes on for some seconds after its sound."""
    return save(path, samples, "-f", "lavfi", "-i", f"color=s=32x32:r=1:d={len(samples) / RATE + longer}")


def save_as_zoom(folder, tracks, names, with_mix=True):
    """Write the files of a meeting that was recorded on a computer."""
    if with_mix:
        save(folder / f"audio{MEETING}.m4a", sum(tracks))
        save_video(folder / f"video{MEETING}.mp4", sum(tracks))
    for number, (track, name) in enumerate(zip(tracks, names, strict=True), 1):
        save(folder / "Audio Record" / f"audio{name}{number}{MEETING}.m4a", track)
