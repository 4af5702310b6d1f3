"""Rooms for made-up feature rows, which shift and fade them as real rooms do."""

import numpy as np

from made_up import labelled
from room_correction import InSetups
from xemo.data.arrays import groups

FADING = 0.3


def in_room(rows, severity, random):
    """Return the rows in a room that has the shift which all rooms share, and a small one of its own."""
    width = rows.shape[1]
    shift = 4 * np.random.default_rng(7).normal(size=width) + 0.3 * random.normal(size=width)
    return ((1 - FADING * severity) * rows + severity * shift).astype(np.float32)


def random_setups(width=24):
    """Return several corpora in a hundred rooms each."""
    corpora, random = [], np.random.default_rng(0)
    for seed in range(20, 26):
        corpus = labelled(width=width, seed=seed)
        speakers = [rows for _, rows in groups(corpus.speaker_ids.speakers)]
        clean = [corpus.rows[random.choice(speakers[at % len(speakers)], 4)] for at in range(100)]
        recorded = [in_room(rows, random.uniform(0, 2), random) for rows in clean]
        corpora.append(InSetups(np.concatenate(recorded), np.concatenate(clean), np.arange(400) // 4))
    return corpora
