"""The course of a measure over the time of a recording."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from xemo.data.arrays import Vector
from xemo.results.predictions import Prediction

_LEAST_REACH_SECONDS = 10


@dataclass(frozen=True, eq=False)
class Course:
    """A measure's values over the time of one recording, with their running mean."""

    path: Path
    rows: Sequence[Prediction]
    times: Vector
    """The middle of each utterance, in seconds."""
    values: Vector
    running_mean: Vector


def courses_of(rows: Sequence[Prediction], values: Vector) -> list[Course]:
    """Return a course for each recording that these utterances are from. Those with no value are skipped."""
    by_file: dict[Path, list[int]] = {}
    for at in np.flatnonzero(~np.isnan(values)).tolist():
        by_file.setdefault(rows[at].recording.path, []).append(at)
    courses = []
    for path, places in by_file.items():
        places.sort(key=lambda at: rows[at].start or 0)
        own = [rows[at] for at in places]
        times = np.array([((each.start or 0) + (each.end or 0)) / 2 for each in own])
        courses.append(Course(path, own, times, values[places], _running_mean(times, values[places])))
    return courses


def _running_mean(times: Vector, values: Vector) -> Vector:
    """Return the mean of the values near each time, within a reach that grows with the recording."""
    reach = max(_LEAST_REACH_SECONDS, (times[-1] - times[0]) / 20)
    firsts, lasts = np.searchsorted(times, [times - reach, times + reach])
    sums = np.concatenate([[0], values.cumsum()])
    return np.asarray((sums[lasts] - sums[firsts]) / (lasts - firsts))
