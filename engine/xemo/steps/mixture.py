"""Judging a speaker's clips without assuming which emotions the speaker shows.

A clip's scores are  gain · (its class's centre) + (the corpus's offset) + (the speaker's offset) + noise.
The mean of a speaker's clips cannot tell an offset from a lopsided mix of classes, so centring on it splits
an angry speaker in two. Their scatter can: one class gives one cloud, and many give several. So each guess
at the mix, gain and noise is weighed by the scatter and by how small an offset it needs, and the answers
under all guesses are averaged. docs/auto.md has the equations.
"""

from dataclasses import dataclass

import numpy as np

from xemo.arrays import Indices, Matrix, Names, Vector, chunks, groups, softmax
from xemo.dataset import Voices
from xemo.progress import SILENT, Progress
from xemo.steps.base import Step

# Variances are in units of the noise within one source speaker and class.
GAINS = (0.3, 0.5, 0.8, 1.2)
NOISES = (0.75, 1.25, 2.0)
USUAL_GAIN = 0.75
USUAL_NOISE = 1.5
SPEAKER_VARIANCE = 0.5
CORPUS_VARIANCE = 0.8
MANNER_VARIANCE = 0.4
"""How far one person's way of showing an emotion strays, against the variance between the classes."""
MOST_EVIDENCE = 20
"""A speaker's scatter counts for this many clips at most, since real classes are not quite Gaussian."""
_LABELS_FOR_HALF_TRUST = 3
_LEAST_PROBABILITY = 1e-4

_GAIN, _NOISE = (grid.reshape(-1, 1, 1) for grid in np.meshgrid(GAINS, NOISES))


@dataclass(frozen=True)
class Reading:
    """For each row: its class probabilities, and what its speaker's rows suggest together."""

    probabilities: Matrix
    mixes: Matrix
    variety: Vector
    """The probability that the speaker shows more than one class."""

    @property
    def clarity(self) -> float:
        """From 0, where all classes are equally likely in every row, to 1, where each row is certain."""
        chance = 1 / self.probabilities.shape[1]
        return float((self.probabilities.max(axis=1).mean() - chance) / (1 - chance))


@dataclass(frozen=True)
class _Speaker:
    members: Indices
    mean: Vector
    doubt: Vector
    """The variance of that mean."""
    weights: Matrix
    """The probability of each guess, by (gain and noise, mix)."""


@dataclass(frozen=True)
class SpeakerMixture(Step):
    """From whitened scores to log-probabilities of the classes, times `power`."""

    centres: Matrix
    emotions: Names
    valences: Names
    mixes: Matrix
    """The mixes of classes that a speaker may show, one to a row."""
    mix_priors: Vector
    power: float = 1.0

    def apply(self, rows: Matrix) -> Matrix:
        return self.output(self._alone(rows, CORPUS_VARIANCE * self._shape))

    def adapt(self, rows: Matrix, voices: Voices) -> Matrix:
        probabilities = self.read(rows, voices).probabilities
        if voices.known is not None:
            for _, members in groups(voices.speakers):
                probabilities[members] = self._taught(
                    rows[members], voices.known[members], probabilities[members]
                )
        return self.output(probabilities)

    def output(self, probabilities: Matrix) -> Matrix:
        return np.asarray(self.power * np.log(probabilities + _LEAST_PROBABILITY))

    def read(self, rows: Matrix, voices: Voices, progress: Progress = SILENT) -> Reading:
        size = len(rows), len(self.centres)
        reading = Reading(np.empty(size), np.empty(size), np.empty(len(rows)))
        corpora: dict[str, list[_Speaker]] = {}
        for name, members in groups(voices.speakers):
            progress.check()
            corpora.setdefault(name.partition("/")[0], []).append(self._speaker(rows, members))
        varied = self.mixes.max(axis=1) < 0.9
        for speakers in corpora.values():
            offset, variance = self._corpus_offset(speakers)
            for speaker in speakers:
                progress.check()
                reading.mixes[speaker.members] = speaker.weights.sum(axis=0) @ self.mixes
                reading.variety[speaker.members] = speaker.weights[:, varied].sum()
                for chunk in chunks(len(speaker.members)):
                    members = speaker.members[chunk]
                    reading.probabilities[members] = self._judge(rows[members], speaker, offset, variance)
        return reading

    @property
    def _separation(self) -> Vector:
        return np.asarray((self.centres**2).mean(axis=0))

    @property
    def _shape(self) -> Vector:
        """Offsets are larger along the axes that part the classes most, such as loud against soft."""
        return 0.4 + 0.6 * self._separation / max(float(self._separation.mean()), 1e-12)

    @property
    def _means(self) -> Matrix:
        """Where a speaker's mean would lie with no offset, by (gain and noise, mix, axis)."""
        return np.asarray(_GAIN * (self.mixes @ self.centres))

    def _alone(self, rows: Matrix, corpus_variance: Vector) -> Matrix:
        centres = USUAL_GAIN * self.centres
        scaled = centres / (USUAL_NOISE + SPEAKER_VARIANCE * self._shape + corpus_variance)
        return softmax(rows @ scaled.T - 0.5 * (centres * scaled).sum(axis=1))

    def _speaker(self, rows: Matrix, members: Indices) -> _Speaker:
        count, mean = len(members), rows[members].mean(axis=0)
        evidence = np.tile(np.log(self.mix_priors), (len(_GAIN), 1))
        if count > 1:
            deviations = (rows[members] - mean) * np.sqrt(count / (count - 1))
            scatter = np.sum([self._scatter(deviations[chunk]) for chunk in chunks(count)], axis=0) / count
            evidence += scatter * (count - 1) / (1 + (count - 1) / MOST_EVIDENCE)
        doubt = (USUAL_NOISE + 0.4 * self._separation) / count
        # Against the sources, not the other speakers: that would centre a corpus that is lopsided as a whole.
        variance = (CORPUS_VARIANCE + SPEAKER_VARIANCE) * self._shape + doubt
        evidence -= 0.5 * (mean - self._means) ** 2 @ (1 / variance)
        return _Speaker(members, mean, doubt, softmax(evidence.ravel()).reshape(evidence.shape))

    def _scatter(self, deviations: Matrix) -> Matrix:
        """The log-likelihood of deviations from a speaker's mean, under each guess."""
        distances = (((self.mixes @ self.centres)[:, None] - self.centres) ** 2).sum(axis=2)
        shares = self.mixes * np.exp(-0.5 * _GAIN**2 * distances / _NOISE)
        pulls = _GAIN / _NOISE * (deviations @ self.centres.T)
        largest = pulls.max(axis=2, keepdims=True)
        mixture = np.log(np.exp(pulls - largest) @ shares.swapaxes(1, 2) + 1e-300) + largest
        spread = (deviations**2).sum() / _NOISE + deviations.size * np.log(_NOISE)
        return np.asarray(mixture.sum(axis=1) - 0.5 * spread[:, 0])

    def _corpus_offset(self, speakers: list[_Speaker]) -> tuple[Vector, Vector]:
        """The offset that the speakers share, and its variance."""
        precision, total = 1 / (CORPUS_VARIANCE * self._shape), np.zeros(self.centres.shape[1])
        for speaker in speakers if len(speakers) > 1 else ():
            own = 1 / (SPEAKER_VARIANCE * self._shape + speaker.doubt)
            expected = np.tensordot(speaker.weights, self._means)
            precision, total = precision + own, total + own * (speaker.mean - expected)
        return total / precision, 1 / precision

    def _judge(self, rows: Matrix, speaker: _Speaker, offset: Vector, variance: Vector) -> Matrix:
        prior = SPEAKER_VARIANCE * self._shape + variance
        offsets = offset + prior / (prior + speaker.doubt) * (speaker.mean - offset - self._means)
        # The prior is the mix, flattened so that a rare class can still be heard, most where the gain is low.
        flattened = (0.9 * self.mixes + 0.1 / len(self.centres)) ** (0.9 * _GAIN)
        at_mean = (speaker.mean - offsets) @ self.centres.T - 0.5 * _GAIN * (self.centres**2).sum(axis=1)
        shares = flattened * softmax(_GAIN / _NOISE * at_mean) + 1e-100
        # A likelihood is a row's factor times a guess's, so the average over guesses is two matrix products.
        pulls = softmax(_GAIN / _NOISE * ((rows - speaker.mean) @ self.centres.T))
        together = (pulls * (speaker.weights[:, None] / (pulls @ shares.swapaxes(1, 2)) @ shares)).sum(axis=0)
        return np.asarray(together + (self._alone(rows - offset, variance) - together) / len(speaker.members))

    def _taught(self, rows: Matrix, known: Names, probabilities: Matrix) -> Matrix:
        """Move the centres towards the rows that the speaker has labelled, by Gaussian-process regression."""
        fitting = (known[:, None] == self.emotions) | (known[:, None] == self.valences)
        taught = fitting.any(axis=1) & (known != "")
        if not taught.any():
            return probabilities
        classes = fitting[taught] * (probabilities[taught] + _LEAST_PROBABILITY)
        classes /= classes.sum(axis=1, keepdims=True)
        usual = USUAL_GAIN * self.centres
        related = (
            SPEAKER_VARIANCE
            + CORPUS_VARIANCE
            + MANNER_VARIANCE * self._separation.mean() * np.eye(len(usual))
        )
        covariance = classes @ related @ classes.T + USUAL_NOISE * np.eye(len(classes))
        centres = usual + related @ classes.T @ np.linalg.solve(covariance, rows[taught] - classes @ usual)
        likelihood = (rows @ centres.T - 0.5 * (centres**2).sum(axis=1)) / USUAL_NOISE
        personal = softmax(likelihood + np.log1p(classes.sum(axis=0)))
        trust = len(classes) / (len(classes) + _LABELS_FOR_HALF_TRUST)
        return trust * personal + (1 - trust) * probabilities
