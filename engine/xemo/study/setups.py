"""Noticing that two sets of utterances were recorded in different ways, which a model takes for a mood.

Echo, bandwidth, noise and the length of turns are compared. A difference counts if it is larger than voices
and moods make it, and holds across participants. docs/setups.md has the reasons and the measured rates.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Indices, Matrix, Vector
from xemo.language import tr
from xemo.measures.read_acoustics import read_acoustics
from xemo.progress import SILENT, Progress
from xemo.results.predictions import Prediction, Predictions
from xemo.study.shifts import Shift, shifts_between

MOST_READ = 4000
"""No more than this many of a study's utterances are read from their files."""

LEAST_LENGTH_RATIO = 1.6
LEAST_ECHO = 0.35
LEAST_NOISE_DB = 3
LEAST_TREBLE_DB = 12
"""These four are the least differences that count. Each is a little more than a change of mood gives.

The last three are in the units of `Acoustics`.
"""
ECHO_PER_NOISE_DB = 0.02
"""Noise hides the ends of sounds, so each decibel of it may add this much to the measure of echo."""
NOISE_PER_SOFTER_DB = 1.1
"""A softer voice stands less above the same noise: by up to this many decibels for one of softness."""
NOISE_PER_LOUDER_DB = 0.3
"""A raised voice also tends to hurry, and leaves fewer gaps in which the echo of a room can die away."""
LEVEL = 0.01
"""Chance alone passes the test of one measure this often, where each participant has a setup of their own."""

_STAND_IN_WEIGHT = 1e-6


@dataclass(frozen=True, eq=False, repr=False)
class Setups:
    """How each of a study's utterances was recorded. Every array has a place for each utterance."""

    participants: Indices
    log_seconds: Vector
    acoustics: Matrix
    """The columns are the fields of `Acoustics`. An utterance that was not read has its recording's mean."""
    weights: Vector
    """An utterance that was read has 1, and one of whose recording nothing is known has 0.

    Any other has so little that it counts only where none of a participant's chosen utterances was read.
    """

    @classmethod
    def of(
        cls,
        predictions: Predictions,
        rows: Sequence[Prediction],
        participants: Indices,
        progress: Progress = SILENT,
    ) -> "Setups":
        """Measure a sample of `rows`, which are analysed utterances of `predictions`.

        `participants` has a number for each row, counted from 0. Files that cannot be read are passed over.
        """
        recordings = _recording_numbers(rows, participants)
        sample = _sample(recordings, np.array([each.segment.digest for each in rows], np.uint64))
        within = progress.part(0, 1, tr("Comparing the recordings"))
        measured = read_acoustics([rows[at].segment for at in sample.tolist()], within)
        is_read = ~np.isnan(measured).any(axis=1)
        sample, measured = sample[is_read], measured[is_read]

        counts = np.bincount(recordings[sample], minlength=len(rows))
        sums = np.zeros((len(rows), measured.shape[1]))
        np.add.at(sums, recordings[sample], measured)
        acoustics = (sums / np.maximum(counts, 1)[:, None])[recordings]
        weights = np.where(counts[recordings] > 0, _STAND_IN_WEIGHT, 0.0)
        acoustics[sample], weights[sample] = measured, 1
        # Each column is read by itself, which is quicker where it lies in one piece.
        return cls(participants, np.log(_seconds(predictions, rows)), np.asfortranarray(acoustics), weights)

    def difference(self, one: Indices, other: Indices) -> str:
        """Say how the utterances at the places `other` differ from those at `one`, or return "".

        The phrase fits in "The recordings of “after” … than those of “before”." Participants may be on one
        side or on both. Only the first difference is named, since each also moves the measures after it.
        """
        (length,) = shifts_between(self.log_seconds[:, None], None, self.participants, one, other)
        if _is_clear(length, np.log(LEAST_LENGTH_RATIO)):
            return tr("have much longer turns") if length.size > 0 else tr("have much shorter turns")
        # These are in the order of the fields of `Acoustics`.
        echo, treble, noise, softness = shifts_between(
            self.acoustics, self.weights, self.participants, one, other
        )
        noisier = noise.size * np.sign(echo.size)
        if _is_clear(echo, LEAST_ECHO + max(0, ECHO_PER_NOISE_DB * noisier)):
            return tr("have more echo") if echo.size > 0 else tr("have less echo")
        softer = softness.size * np.sign(noise.size)
        if _is_clear(
            noise, LEAST_NOISE_DB + max(NOISE_PER_SOFTER_DB * softer, -NOISE_PER_LOUDER_DB * softer)
        ):
            return tr("have more noise") if noise.size > 0 else tr("have less noise")
        if _is_clear(treble, LEAST_TREBLE_DB):
            return tr("have much more treble") if treble.size > 0 else tr("have much less treble")
        return ""


def _is_clear(shift: Shift, least: float) -> bool:
    """Tell whether a shift is at least this large, and significant."""
    return abs(shift.size) >= least and shift.p < LEVEL


def _recording_numbers(rows: Sequence[Prediction], participants: Indices) -> Indices:
    """Give one number to all the utterances of one participant in one file."""
    numbers: dict[object, int] = {}
    keys = zip((each.recording.path for each in rows), participants.tolist(), strict=True)
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


def _sample(recordings: Indices, digests: Indices) -> Indices:
    """Choose as many utterances from each recording, as far as it has them.

    Those with the lowest digests are taken. That is as good as a random draw, and it leads to the same
    utterances, which are in the cache, after recordings have been added or renamed.
    """
    order = np.lexsort((digests, recordings))
    ranks = np.arange(len(order)) - np.searchsorted(recordings[order], recordings[order])
    return np.sort(order[np.lexsort((digests[order], ranks))[:MOST_READ]])


def _seconds(predictions: Predictions, rows: Sequence[Prediction]) -> Vector:
    """Return the length of each utterance, without its pauses where the features have left them out."""
    if windows := predictions.features.windows:
        seconds = np.bincount(windows.owners, windows.seconds)[np.array([each.row for each in rows], np.intp)]
    else:
        seconds = np.array([(each.end or 0) - (each.start or 0) for each in rows])
    return np.asarray(np.maximum(seconds, 0.1))
