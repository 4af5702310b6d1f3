"""Standardising each speaker with the statistics that training found for them."""

from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Digests, Indices, Matrix, Names, Vector, groups
from xemo.data.dataset import SpeakerIds, Unlabelled
from xemo.progress import SILENT, Progress
from xemo.steps.base import Step
from xemo.steps.linear import Standardise, moments

FEWEST_CLIPS = 5


@dataclass(frozen=True)
class StandardiseSpeakers(Step):
    """Standardises each speaker's rows with that speaker's own mean and scale.

    A speaker who is unknown, or known from too few clips, gets the pooled statistics. A clip from training is
    recognised by its digest, so moving or renaming files changes nothing.
    """

    pooled_mean: Vector
    pooled_scale: Vector
    speakers: Names
    means: Matrix
    scales: Matrix
    digests: Digests
    digest_speakers: Indices
    """For each of `digests`, its speaker's position in `speakers`, or -1 for the pooled statistics."""

    @classmethod
    def fit(
        cls, data: Unlabelled, everyone: SpeakerIds, progress: Progress = SILENT
    ) -> "StandardiseSpeakers":
        """Fit each speaker's statistics to `data`.

        `everyone` also includes the outliers that `data` lacks, so that their speakers are remembered too.
        """
        pooled = Standardise.fit(data.rows, progress)
        known = {
            str(speaker): moments(data.rows[rows], progress)
            for speaker, rows in groups(data.speaker_ids.speakers)
            if len(rows) >= FEWEST_CLIPS
        }
        shape = (len(known), data.rows.shape[1])
        means = np.reshape([mean for mean, _ in known.values()], shape)
        spreads = np.sqrt(np.reshape([variance for _, variance in known.values()], shape))
        scales = np.where(spreads > 1e-3 * pooled.scale, spreads, pooled.scale)
        numbers = {speaker: number for number, speaker in enumerate(known)}
        digest_speakers = np.array([numbers.get(speaker, -1) for speaker in everyone.speakers.tolist()])
        speakers = np.array(list(known), dtype=str)
        return cls(pooled.mean, pooled.scale, speakers, means, scales, everyone.digests, digest_speakers)

    def apply(self, rows: Matrix) -> Matrix:
        """Standardise the rows with the pooled statistics, since their speakers are not given."""
        return Standardise(self.pooled_mean, self.pooled_scale).apply(rows)

    def adapt(self, rows: Matrix, speaker_ids: SpeakerIds) -> Matrix:
        """Standardise each row as its speaker, who is found by the clip's digest or else by name."""
        by_sound = dict(zip(self.digests.tolist(), self.digest_speakers.tolist(), strict=True))
        by_name = {speaker: number for number, speaker in enumerate(self.speakers.tolist())}
        clips = zip(speaker_ids.digests.tolist(), speaker_ids.speakers.tolist(), strict=True)
        numbers = np.array([by_sound.get(digest, by_name.get(speaker, -1)) for digest, speaker in clips])
        standardised = self.apply(rows)
        for number, members in groups(numbers):
            if number >= 0:
                standardised[members] = (rows[members] - self.means[number]) / self.scales[number]
        return standardised
