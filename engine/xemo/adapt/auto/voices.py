"""Grouping a target's clips by the sound of the voice, where its speakers' names say too little."""

from dataclasses import replace

import numpy as np

from xemo.adapt.auto.speakers import Speakers
from xemo.arrays import Matrix
from xemo.dataset import Unlabelled, Voices
from xemo.progress import Progress

FEWEST_SPEAKER_ROWS = 10
ROWS_TO_A_GROUP = 80
MOST_GROUPS = 48
_VOICE_AXES = 16
_RIDGE = 2e-3
_EMOTION_DISCOUNT = 3
_SAMPLE_ROWS = 4000


def group_voices(
    target: Unlabelled, source_rows: Matrix, shares: Matrix, speakers: Speakers, progress: Progress
) -> Voices:
    """Clips with no speaker, or of a speaker with few, get that of a group of like voices.

    Left as they are, self-training would take the differences between speakers for emotions.
    """
    _, speaker, counts = np.unique(target.voices.speakers, return_inverse=True, return_counts=True)
    loose = ~target.voices.named | (counts[speaker] < FEWEST_SPEAKER_ROWS)
    if not loose.any():
        return target.voices
    from sklearn.cluster import KMeans  # slow to import

    progress.check()
    # Voices differ in what stays the same within a source speaker, whatever the emotion.
    within = speakers.centre(source_rows)
    emotions = shares.T @ within / shares.sum(axis=0)[:, None]
    progress.check()
    sample = within[:_SAMPLE_ROWS]
    changing = sample.T @ sample / len(sample) + _EMOTION_DISCOUNT * emotions.T @ emotions
    whitening = np.linalg.cholesky(np.linalg.inv(changing + _RIDGE * np.eye(len(changing))))
    progress.check()
    rows = target.rows[loose] - target.rows[loose].mean(axis=0)
    sample = rows[:_SAMPLE_ROWS] @ whitening
    places = rows @ (whitening @ np.linalg.eigh(sample.T @ sample)[1][:, -_VOICE_AXES:])
    progress.check()
    count = min(max(len(np.unique(places, axis=0)) // ROWS_TO_A_GROUP, 1), MOST_GROUPS)
    found = KMeans(count, n_init=2, random_state=0).fit(places[:_SAMPLE_ROWS]).predict(places)
    names = target.voices.speakers.astype(object)
    names[loose] = [f"/group {number}" for number in found]
    return replace(target.voices, speakers=names.astype(str))
