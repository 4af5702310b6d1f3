"""Classifying a speaker's clips without assuming which emotions the speaker shows.

A clip's scores are  gain · (its class's centre) + (the corpus's offset) + (the speaker's offset) + noise.
The mean of a speaker's clips cannot tell an offset from a lopsided mix of classes, so centring on it splits
an angry speaker in two. Their scatter can: one class gives one cloud, and many give several. So each
hypothesis about the mix, gain and noise is weighed by the scatter and by how small an offset it needs, and
the results under all hypotheses are averaged.

    z = gain · μ(class) + corpus offset + speaker offset + σ · noise,    class ~ the speaker's mix

For a clip that is analysed alone, the offsets count as noise.
"""

from dataclasses import dataclass, replace

import numpy as np

from xemo.data.arrays import Indices, Mask, Matrix, Names, Vector, chunks, groups, softmax
from xemo.data.dataset import SpeakerIds
from xemo.progress import SILENT, Progress
from xemo.steps.base import Step


@dataclass(frozen=True)
class Posterior:
    """Each row's class probabilities, and what all the rows of its speaker suggest together."""

    probabilities: Matrix
    offsets: Matrix
    """The offset that the speakers of the row's corpus share."""
    variety: Vector
    """The probability that the speaker shows more than one class."""
    mixes: Matrix
    """The mix of classes that the speaker is expected to show."""


@dataclass(frozen=True)
class _Speaker:
    """What one speaker's rows say about that speaker. `members` has the indices of those rows."""

    members: Indices
    mean: Vector
    mean_variance: Vector
    """The sampling variance of `mean` along each axis."""
    weights: Matrix
    """The probability of each hypothesis, with a row for each gain and noise and a column for each mix."""


@dataclass(frozen=True)
class SpeakerMixture(Step):
    """A step that turns whitened scores into log-probabilities of the classes, multiplied by `power`."""

    centres: Matrix
    """Each row is the position of one class. `emotions` and `valences` name the classes in that order."""
    emotions: Names
    valences: Names
    mixes: Matrix
    """The mixes of classes that a speaker may show, one to a row."""
    mix_priors: Vector
    """The prior probability of each mix."""
    gains: Vector
    """The gains that are tried. A gain says how strongly a speaker's classes show in the scores."""
    noises: Vector
    """The variance of the noise that goes with each gain. Each pair is tried with each mix."""
    usual_gain: float
    usual_noise: float
    """This and `usual_gain` serve for a clip that is analysed alone, and for tuning to labelled clips."""
    speaker_variance: Vector
    """The variance of the speakers' offsets along each axis."""
    corpus_variance: Vector
    """The variance of the corpora's offsets along each axis."""
    clip_variance: Vector
    """The variance of one speaker's clips about their mean, along each axis."""
    most_evidence: float
    """A speaker's scatter counts for this many clips at most, since real classes are not quite Gaussian."""
    even_share: float
    """The share of a speaker's mix that is spread evenly over the classes, to make a clip's prior."""
    prior_powers: Vector
    """The power to which a clip's prior is raised, for each gain."""
    manners: Matrix
    """The covariance, between classes, of how one person's centres stray from everyone's."""
    labels_for_half_trust: float
    """With this many labelled clips, a speaker's own centres supply half of the probabilities."""
    least_probability: float
    """This is added to every probability, so that its logarithm is finite."""
    power: float
    """A value under 1 tempers the confidence, which self-training inflates."""
    clips_for_half_offset: float
    """With this many clips beyond a speaker's first, half their mean counts towards the corpus's offset.

    Only those further clips show whether the mean is an offset or a mood. Without this rule, many calm
    speakers of one clip each would be centred, and half of them called negative.
    """
    prior_rounds: int
    """The number of rounds in which the share of a corpus's speakers who keep to one class is estimated."""
    prior_speakers: float
    """When `prior_rounds` estimates that share, the one in `mix_priors` counts as this many speakers."""

    def apply(self, rows: Matrix) -> Matrix:
        """Return the log-probabilities of each row, analysed alone."""
        return self.output(self._classify_alone(rows, self.corpus_variance))

    def adapt(self, rows: Matrix, speaker_ids: SpeakerIds) -> Matrix:
        """Return the log-probabilities, allowing for each speaker's voice and their labelled clips."""
        probabilities = self.read(rows, speaker_ids).probabilities
        if speaker_ids.known is not None:
            for _, members in groups(speaker_ids.speakers):
                probabilities[members] = self._tune_to_labels(
                    rows[members], speaker_ids.known[members], probabilities[members]
                )
        return self.output(probabilities)

    def output(self, probabilities: Matrix) -> Matrix:
        """Turn probabilities into the step's output: their logarithms, multiplied by `power`."""
        scores: Matrix = self.power * np.log(probabilities + self.least_probability)
        return scores

    def read(self, rows: Matrix, speaker_ids: SpeakerIds, progress: Progress = SILENT) -> Posterior:
        """Infer each corpus's offset, each speaker's mix of classes, and each row's probabilities."""
        shape = len(rows), len(self.centres)
        posterior = Posterior(np.empty(shape), np.empty(rows.shape), np.empty(len(rows)), np.empty(shape))
        corpora: dict[str, list[_Speaker]] = {}
        for name, members in groups(speaker_ids.speakers):
            progress.check()
            corpora.setdefault(name.partition("/")[0], []).append(self._fit_speaker(rows, members))
        for speakers in map(self._with_corpus_prior, corpora.values()):
            offset, variance = self._corpus_offset(speakers)
            for speaker in speakers:
                progress.check()
                posterior.offsets[speaker.members] = offset
                posterior.variety[speaker.members] = speaker.weights[:, self._varied].sum()
                posterior.mixes[speaker.members] = speaker.weights.sum(axis=0) @ self.mixes
                for chunk in chunks(len(speaker.members)):
                    members = speaker.members[chunk]
                    posterior.probabilities[members] = self._classify_for_speaker(
                        rows[members], speaker, offset, variance
                    )
        return posterior

    @property
    def _grid(self) -> tuple[Matrix, Matrix]:
        """The gains and the noises, shaped for arrays by (gain and noise, mix, axis)."""
        return self.gains[:, None, None], self.noises[:, None, None]

    @property
    def _varied(self) -> Mask:
        """A mask of the mixes that have several classes. The others give one class the largest share."""
        return np.asarray(self.mixes.max(axis=1) < self.mixes.max())

    @property
    def _expected_means(self) -> Matrix:
        """Where a speaker's mean would lie with no offset, by (gain and noise, mix, axis)."""
        return np.asarray(self._grid[0] * (self.mixes @ self.centres))

    def _classify_alone(self, rows: Matrix, corpus_variance: Vector) -> Matrix:
        """Return each row's class probabilities from that row alone, counting the offsets as noise."""
        centres = self.usual_gain * self.centres
        scaled = centres / (self.usual_noise + self.speaker_variance + corpus_variance)
        return softmax(rows @ scaled.T - 0.5 * (centres * scaled).sum(axis=1))

    def _fit_speaker(self, rows: Matrix, members: Indices) -> _Speaker:
        """Weigh each hypothesis by the scatter and the mean of one speaker's rows."""
        count, mean = len(members), rows[members].mean(axis=0)
        evidence = np.tile(np.log(self.mix_priors), (len(self.gains), 1))
        if count > 1:
            deviations = (rows[members] - mean) * np.sqrt(count / (count - 1))
            scatter = (
                np.sum([self._scatter_log_likelihood(deviations[chunk]) for chunk in chunks(count)], axis=0)
                / count
            )
            evidence += scatter * (count - 1) / (1 + (count - 1) / self.most_evidence)
        mean_variance = self.clip_variance / count
        # The mean is compared with the sources. Comparing it with the other speakers would centre a corpus
        # that is lopsided as a whole.
        variance = self.corpus_variance + self.speaker_variance + mean_variance
        evidence -= 0.5 * (mean - self._expected_means) ** 2 @ (1 / variance)
        return _Speaker(members, mean, mean_variance, softmax(evidence.ravel()).reshape(evidence.shape))

    def _scatter_log_likelihood(self, deviations: Matrix) -> Matrix:
        """Return the log-likelihood of deviations from a speaker's mean, under each hypothesis."""
        gain, noise = self._grid
        distances = (((self.mixes @ self.centres)[:, None] - self.centres) ** 2).sum(axis=2)
        shares = self.mixes * np.exp(-0.5 * gain**2 * distances / noise)
        pulls = gain / noise * (deviations @ self.centres.T)
        largest = pulls.max(axis=2, keepdims=True)
        mixture = np.log(np.exp(pulls - largest) @ shares.swapaxes(1, 2) + 1e-300) + largest
        spread = (deviations**2).sum() / noise + deviations.size * np.log(noise)
        return np.asarray(mixture.sum(axis=1) - 0.5 * spread[:, 0])

    def _with_corpus_prior(self, speakers: list[_Speaker]) -> list[_Speaker]:
        """Reweigh the hypotheses by how common it is among these speakers to show several classes."""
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
        """Estimate the offset that the speakers share, and return it with its variance."""
        precision, total = 1 / self.corpus_variance, np.zeros(self.centres.shape[1])
        for speaker in speakers if len(speakers) > 1 else ():
            own = 1 / (self.speaker_variance + speaker.mean_variance)
            expected = np.tensordot(speaker.weights, self._expected_means)
            trust = 1.0
            if self.clips_for_half_offset:
                trust = (len(speaker.members) - 1) / (len(speaker.members) - 1 + self.clips_for_half_offset)
            precision, total = precision + own, total + own * trust * (speaker.mean - expected)
        return total / precision, 1 / precision

    def _classify_for_speaker(
        self, rows: Matrix, speaker: _Speaker, offset: Vector, variance: Vector
    ) -> Matrix:
        """Return the class probabilities of one speaker's rows, averaged over the hypotheses.

        `offset` and `variance` are the corpus's. The result for each row alone is blended in, with a weight
        of one over the speaker's number of rows.
        """
        gain, noise = self._grid
        prior = self.speaker_variance + variance
        offsets = offset + prior / (prior + speaker.mean_variance) * (
            speaker.mean - offset - self._expected_means
        )
        # The mixes are flattened, so that a rare class can still be predicted.
        mixes = (1 - self.even_share) * self.mixes + self.even_share / len(self.centres)
        flattened = mixes ** self.prior_powers[:, None, None]
        at_mean = (speaker.mean - offsets) @ self.centres.T - 0.5 * gain * (self.centres**2).sum(axis=1)
        shares = flattened * softmax(gain / noise * at_mean) + 1e-100
        # A likelihood is a row's factor times a hypothesis's, so their average takes two matrix products.
        pulls = softmax(gain / noise * ((rows - speaker.mean) @ self.centres.T))
        together = (pulls * (speaker.weights[:, None] / (pulls @ shares.swapaxes(1, 2)) @ shares)).sum(axis=0)
        return np.asarray(
            together + (self._classify_alone(rows - offset, variance) - together) / len(speaker.members)
        )

    def _tune_to_labels(self, rows: Matrix, known: Names, probabilities: Matrix) -> Matrix:
        """Return one speaker's probabilities, tuned to the rows that they have labelled in `known`.

        Gaussian-process regression moves the centres towards those rows. The more labels there are, the more
        the moved centres count against the given `probabilities`.
        """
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
