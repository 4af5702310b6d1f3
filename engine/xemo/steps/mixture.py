"""Judging a speaker's clips without assuming which emotions the speaker shows.

A clip's scores are  gain · (its class's centre) + (the corpus's offset) + (the speaker's offset) + noise.
The mean of a speaker's clips cannot tell an offset from a lopsided mix of classes, so centring on it splits
an angry speaker in two. Their scatter can: one class gives one cloud, and many give several. So each guess
at the mix, gain and noise is weighed by the scatter and by how small an offset it needs, and the results
under all guesses are averaged.

    z = gain · μ(class) + corpus offset + speaker offset + σ · noise,    class ~ the speaker's mix

For a clip that is judged alone, the offsets count as noise.
"""

from dataclasses import dataclass, replace

import numpy as np

from xemo.data.arrays import Indices, Mask, Matrix, Names, Vector, chunks, groups, softmax
from xemo.data.dataset import SpeakerIds
from xemo.progress import SILENT, Progress
from xemo.steps.base import Step


@dataclass(frozen=True)
class Posterior:
    """For each row: its class probabilities, and what its speaker's rows suggest together."""

    probabilities: Matrix
    offsets: Matrix
    """The one that its corpus shares."""
    variety: Vector
    """The probability that the speaker shows more than one class."""
    mixes: Matrix
    """The mix of classes that the speaker is expected to show."""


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
    gains: Vector
    noises: Vector
    """The variance of the noise that goes with each gain. Each pair is tried with each mix."""
    usual_gain: float
    usual_noise: float
    speaker_variance: Vector
    corpus_variance: Vector
    """Of the offsets, along each axis."""
    clip_variance: Vector
    """Of one speaker's clips about their mean."""
    most_evidence: float
    """A speaker's scatter counts for this many clips at most, since real classes are not quite Gaussian."""
    even_share: float
    prior_powers: Vector
    """A clip's prior is its speaker's mix, with a share of the even one, to the power for that gain."""
    manners: Matrix
    """The covariance, between classes, of how one person's centres stray from everyone's."""
    labels_for_half_trust: float
    least_probability: float
    power: float
    clips_for_half_offset: float
    """A speaker's clips beyond the first show whether their mean is an offset or a mood. With this many,
    half of it counts towards the corpus's offset. Otherwise many calm speakers of one clip each would be
    centred, and half of them called negative."""
    prior_rounds: int
    """How often the share of a corpus's speakers who keep to one class is estimated anew from them all."""
    prior_speakers: float
    """In that estimate, the share in `mix_priors` counts as this many speakers."""

    def apply(self, rows: Matrix) -> Matrix:
        return self.output(self._alone(rows, self.corpus_variance))

    def adapt(self, rows: Matrix, speaker_ids: SpeakerIds) -> Matrix:
        probabilities = self.read(rows, speaker_ids).probabilities
        if speaker_ids.known is not None:
            for _, members in groups(speaker_ids.speakers):
                probabilities[members] = self._tuned(
                    rows[members], speaker_ids.known[members], probabilities[members]
                )
        return self.output(probabilities)

    def output(self, probabilities: Matrix) -> Matrix:
        scores: Matrix = self.power * np.log(probabilities + self.least_probability)
        return scores

    def read(self, rows: Matrix, speaker_ids: SpeakerIds, progress: Progress = SILENT) -> Posterior:
        shape = len(rows), len(self.centres)
        posterior = Posterior(np.empty(shape), np.empty(rows.shape), np.empty(len(rows)), np.empty(shape))
        corpora: dict[str, list[_Speaker]] = {}
        for name, members in groups(speaker_ids.speakers):
            progress.check()
            corpora.setdefault(name.partition("/")[0], []).append(self._speaker(rows, members))
        for speakers in map(self._with_corpus_prior, corpora.values()):
            offset, variance = self._corpus_offset(speakers)
            for speaker in speakers:
                progress.check()
                posterior.offsets[speaker.members] = offset
                posterior.variety[speaker.members] = speaker.weights[:, self._varied].sum()
                posterior.mixes[speaker.members] = speaker.weights.sum(axis=0) @ self.mixes
                for chunk in chunks(len(speaker.members)):
                    members = speaker.members[chunk]
                    posterior.probabilities[members] = self._judge(rows[members], speaker, offset, variance)
        return posterior

    @property
    def _grid(self) -> tuple[Matrix, Matrix]:
        """The gains and the noises, shaped for arrays by (gain and noise, mix, axis)."""
        return self.gains[:, None, None], self.noises[:, None, None]

    @property
    def _varied(self) -> Mask:
        """Which mixes have several classes. A single class has the largest share of all."""
        return np.asarray(self.mixes.max(axis=1) < self.mixes.max())

    @property
    def _means(self) -> Matrix:
        """Where a speaker's mean would lie with no offset, by (gain and noise, mix, axis)."""
        return np.asarray(self._grid[0] * (self.mixes @ self.centres))

    def _alone(self, rows: Matrix, corpus_variance: Vector) -> Matrix:
        centres = self.usual_gain * self.centres
        scaled = centres / (self.usual_noise + self.speaker_variance + corpus_variance)
        return softmax(rows @ scaled.T - 0.5 * (centres * scaled).sum(axis=1))

    def _speaker(self, rows: Matrix, members: Indices) -> _Speaker:
        count, mean = len(members), rows[members].mean(axis=0)
        evidence = np.tile(np.log(self.mix_priors), (len(self.gains), 1))
        if count > 1:
            deviations = (rows[members] - mean) * np.sqrt(count / (count - 1))
            scatter = np.sum([self._scatter(deviations[chunk]) for chunk in chunks(count)], axis=0) / count
            evidence += scatter * (count - 1) / (1 + (count - 1) / self.most_evidence)
        doubt = self.clip_variance / count
        # Against the sources, not the other speakers: that would centre a corpus that is lopsided as a whole.
        variance = self.corpus_variance + self.speaker_variance + doubt
        evidence -= 0.5 * (mean - self._means) ** 2 @ (1 / variance)
        return _Speaker(members, mean, doubt, softmax(evidence.ravel()).reshape(evidence.shape))

    def _scatter(self, deviations: Matrix) -> Matrix:
        """The log-likelihood of deviations from a speaker's mean, under each guess."""
        gain, noise = self._grid
        distances = (((self.mixes @ self.centres)[:, None] - self.centres) ** 2).sum(axis=2)
        shares = self.mixes * np.exp(-0.5 * gain**2 * distances / noise)
        pulls = gain / noise * (deviations @ self.centres.T)
        largest = pulls.max(axis=2, keepdims=True)
        mixture = np.log(np.exp(pulls - largest) @ shares.swapaxes(1, 2) + 1e-300) + largest
        spread = (deviations**2).sum() / noise + deviations.size * np.log(noise)
        return np.asarray(mixture.sum(axis=1) - 0.5 * spread[:, 0])

    def _with_corpus_prior(self, speakers: list[_Speaker]) -> list[_Speaker]:
        """Weigh the guesses again, by how common it is among these speakers to show several classes."""
        if len(speakers) < 2:
            return speakers
        varied, own = self._varied, np.array([each.weights for each in speakers])
        usual, weights = self.mix_priors[varied].sum(), own
        for _ in range(self.prior_rounds):
            count = weights[:, :, varied].sum() + self.prior_speakers * usual
            share = count / (len(speakers) + self.prior_speakers)
            weights = own * np.where(varied, share / usual, (1 - share) / (1 - usual))
            weights /= weights.sum(axis=(1, 2), keepdims=True)
        return [replace(each, weights=new) for each, new in zip(speakers, weights, strict=True)]

    def _corpus_offset(self, speakers: list[_Speaker]) -> tuple[Vector, Vector]:
        """The offset that the speakers share, and its variance."""
        precision, total = 1 / self.corpus_variance, np.zeros(self.centres.shape[1])
        for speaker in speakers if len(speakers) > 1 else ():
            own = 1 / (self.speaker_variance + speaker.doubt)
            expected = np.tensordot(speaker.weights, self._means)
            trust = 1.0
            if self.clips_for_half_offset:
                trust = (len(speaker.members) - 1) / (len(speaker.members) - 1 + self.clips_for_half_offset)
            precision, total = precision + own, total + own * trust * (speaker.mean - expected)
        return total / precision, 1 / precision

    def _judge(self, rows: Matrix, speaker: _Speaker, offset: Vector, variance: Vector) -> Matrix:
        gain, noise = self._grid
        prior = self.speaker_variance + variance
        offsets = offset + prior / (prior + speaker.doubt) * (speaker.mean - offset - self._means)
        # Flattened, so that a rare class can still be predicted.
        mixes = (1 - self.even_share) * self.mixes + self.even_share / len(self.centres)
        flattened = mixes ** self.prior_powers[:, None, None]
        at_mean = (speaker.mean - offsets) @ self.centres.T - 0.5 * gain * (self.centres**2).sum(axis=1)
        shares = flattened * softmax(gain / noise * at_mean) + 1e-100
        # A likelihood is a row's factor times a guess's, so the average over guesses is two matrix products.
        pulls = softmax(gain / noise * ((rows - speaker.mean) @ self.centres.T))
        together = (pulls * (speaker.weights[:, None] / (pulls @ shares.swapaxes(1, 2)) @ shares)).sum(axis=0)
        return np.asarray(together + (self._alone(rows - offset, variance) - together) / len(speaker.members))

    def _tuned(self, rows: Matrix, known: Names, probabilities: Matrix) -> Matrix:
        """Move the centres towards the rows that the speaker has labelled, by Gaussian-process regression."""
        fitting = (known[:, None] == self.emotions) | (known[:, None] == self.valences)
        labelled = fitting.any(axis=1) & (known != "")
        if not labelled.any():
            return probabilities
        classes = fitting[labelled] * (probabilities[labelled] + self.least_probability)
        classes /= classes.sum(axis=1, keepdims=True)
        usual = self.usual_gain * self.centres
        covariance = classes @ self.manners @ classes.T + self.usual_noise * np.eye(len(classes))
        centres = usual + self.manners @ classes.T @ np.linalg.solve(
            covariance, rows[labelled] - classes @ usual
        )
        likelihood = (rows @ centres.T - 0.5 * (centres**2).sum(axis=1)) / self.usual_noise
        personal = softmax(likelihood + np.log1p(classes.sum(axis=0)))
        trust = len(classes) / (len(classes) + self.labels_for_half_trust)
        return trust * personal + (1 - trust) * probabilities
