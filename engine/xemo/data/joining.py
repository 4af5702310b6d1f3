"""Putting labelled sources together as one."""

from collections.abc import Sequence

import numpy as np

from xemo.data.dataset import Labelled, SpeakerIds, Unlabelled
from xemo.data.tasks import Dimension


def joined(sources: Sequence[Labelled]) -> Labelled:
    """Return the sources as one, with a row for each window. Their corpora must have different numbers."""
    parts = [each.by_window() for each in sources]
    copies = [each.copies for each in parts if each.copies is not None]
    return Labelled(
        np.concatenate([each.rows for each in parts]),
        _join_speaker_ids([each.speaker_ids for each in parts]),
        np.concatenate([each.corpora for each in parts]),
        np.concatenate([each.emotions for each in parts]),
        np.concatenate([each.valences for each in parts]),
        copies=_join_unlabelled(copies) if copies else None,
        calm=next((each.calm for each in parts if each.calm is not None), None),
        fingerprints={digest: sound for each in parts for digest, sound in each.fingerprints.items()},
        ratings={
            dimension: np.concatenate(
                [each.ratings.get(dimension, np.full(len(each), np.nan)) for each in parts]
            )
            for dimension in Dimension
            if any(dimension in each.ratings for each in parts)
        },
        intensities=np.concatenate(
            [np.zeros(len(each)) if each.intensities is None else each.intensities for each in parts]
        ),
        scatters={number: scatter for each in parts for number, scatter in each.scatters.items()},
    )


def _join_unlabelled(parts: Sequence[Unlabelled]) -> Unlabelled:
    rows = np.concatenate([each.rows for each in parts])
    return Unlabelled(rows, _join_speaker_ids([each.speaker_ids for each in parts]))


def _join_speaker_ids(parts: Sequence[SpeakerIds]) -> SpeakerIds:
    speakers = np.concatenate([each.speakers for each in parts])
    return SpeakerIds(speakers, np.concatenate([each.digests for each in parts]))
