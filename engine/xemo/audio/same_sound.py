"""Telling whether long recordings are copies, whether one is a track of another, and whether they take turns.

Every answer needs sound as its evidence, so silence and hum are never copies of anything. Excerpts from all
over the recordings must agree, so a shared opening is not enough.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from xemo.audio.excerpts import best_shifts
from xemo.audio.long_file import LongFile
from xemo.data.arrays import Mask, Matrix, Vector

_FEW_EXCERPTS = 4
"""A recording with no sound in this many excerpts is compared with no other."""
_ALL_EXCERPTS_UP_TO = 8
_SEARCHED_EXCERPTS = 40
"""A party who says little is looked for in this many excerpts of their track."""
_TRACK_EXCERPTS = 3
_ALIKE_OUTLINES = 0.35
_SAME_MOMENT = 0.5
"""A moment is the same in two recordings if its changes correlate this well."""
_LEAST_SAME_MOMENTS = 5
_SAME_SHARE_OF_COPY, _SAME_SHARE_OF_TRACK = 0.8, 0.4
"""The share of moments that must be the same. A track's is lower, as others may speak over it in the mix."""
_LEVEL_SLACK_DB = 10
_MOST_MISSING_SHARE = 0.05
_LOWEST_GAIN_IN_MIX_DB = -15
_MASKED_DB = 20
_SPEAKING_DB = 15
"""A party speaks while their track is within this many decibels of its loud moments."""
_MOST_OVERLAP, _LEAST_FILLED, _FEWEST_CHANGES = 0.15, 0.6, 3


def has_sound(file: LongFile) -> bool:
    """Tell whether a few excerpts of a file hold any sound to recognise it by."""
    return next(file.with_sound(file.excerpts[:_FEW_EXCERPTS]), None) is not None


def copies_among(file: LongFile, others: Sequence[LongFile]) -> Iterator[LongFile]:
    """Yield the files among `others` that hold the same sound as `file`, in any codec and at any level."""
    for number in islice(file.with_sound(file.excerpts[:_FEW_EXCERPTS]), 2):
        _, likeness = best_shifts(file.spectrum(number), np.array([each.spectrum(number) for each in others]))
        others = [each for each, alike in zip(others, likeness > _ALIKE_OUTLINES, strict=True) if alike]
        if not others:
            return
    yield from (each for each in others if _are_copies(file, each))


def is_track_of(track: LongFile, mix: LongFile) -> bool:
    """Tell whether all the sound of `track` is heard in `mix`, which may hold more."""
    rows: list[Matrix] = []
    for number in _excerpts_of_track(track):
        # Faint sounds on a track, such as breathing, are drowned by the other parties.
        if track.loudness(number).max() < mix.loudness(number).max() - _MASKED_DB:
            continue
        # The less of the mix a track fills, the less alike their outlines are.
        own, whole = (np.isfinite(each.loudness(number)).sum() for each in (track, mix))
        _, likeness = best_shifts(track.spectrum(number), mix.spectrum(number)[None])
        if likeness[0] < _ALIKE_OUTLINES * np.sqrt(own / max(own, whole)):
            return False
        rows.append(moments := _moments(track, mix, number))
        if len(moments) >= _LEAST_SAME_MOMENTS and not _is_same(moments).any():
            return False
    if not rows or not _has_evidence(moments := np.vstack(rows), _SAME_SHARE_OF_TRACK):
        return False
    gain = _gain(moments)
    missing = moments[:, 2] < gain - _LEVEL_SLACK_DB
    return gain > _LOWEST_GAIN_IN_MIX_DB and bool(missing.mean() <= _MOST_MISSING_SHARE)


def make_up(tracks: Sequence[LongFile], mix: LongFile) -> bool:
    """Tell whether some tracks of a mix account for its sound, so that no party's track is missing."""
    numbers = _spread_over(mix)
    *heard, whole = (np.isfinite(_loudness(each, numbers)) for each in (*tracks, mix))
    # A neighbouring moment will do, since the tracks may be a little out of step with the mix.
    covered = np.convolve(np.any(heard, axis=0), np.ones(3), "same") > 0
    return bool((whole & ~covered).sum() <= 2 * _MOST_MISSING_SHARE * whole.sum())


def take_turns(files: Sequence[LongFile]) -> bool:
    """Tell whether the files sound like the parties of one conversation: one speaks as the others pause."""
    if not any(map(has_sound, files)) or speak_at_once(files):
        return False
    speaking = _speaking(files, sorted(files[0].excerpts[:_ALL_EXCERPTS_UP_TO]))
    anyone = np.flatnonzero(speaking.any(axis=0))
    changes = np.count_nonzero(np.diff(speaking[:, speaking.sum(axis=0) == 1].argmax(axis=0)))
    return bool(
        speaking.sum(axis=1).min() >= _LEAST_SAME_MOMENTS
        and len(anyone) >= _LEAST_FILLED * (anyone[-1] - anyone[0])
        and changes >= _FEWEST_CHANGES
        and (speaking.sum(axis=0) > 1).sum() <= _MOST_OVERLAP * (speaking.sum() - speaking.sum(axis=1).max())
    )


def speak_at_once(files: Sequence[LongFile]) -> bool:
    """Tell whether there is speech in several of the files for much of the time, as in unrelated ones."""
    speakers = _speaking(files, files[0].excerpts[:_FEW_EXCERPTS]).sum(axis=0)
    return bool((speakers > 1).sum() > (speakers > 0).sum() / 3)


def _are_copies(one: LongFile, other: LongFile) -> bool:
    """Tell whether each file's sound is found in the other at a steady gain, in excerpts from all over."""
    both_ways: tuple[list[Matrix], list[Matrix]] = [], []
    for number in _spread_over(min(one, other, key=lambda each: each.seconds)):
        both_ways[0].append(moments := _moments(one, other, number))
        both_ways[1].append(_moments(other, one, number))
        if len(moments) >= _LEAST_SAME_MOMENTS and not _is_same(moments).any():
            return False
    return all(
        _has_evidence(moments, _SAME_SHARE_OF_COPY)
        and (np.abs(moments[:, 2] - _gain(moments)) > _LEVEL_SLACK_DB).mean() <= _MOST_MISSING_SHARE
        for moments in map(np.vstack, both_ways)
    )


def _spread_over(file: LongFile) -> list[int]:
    """Return all excerpts of a short file, or a few of a long one together with its last."""
    numbers = file.excerpts
    return numbers if len(numbers) <= _ALL_EXCERPTS_UP_TO else [*numbers[:_FEW_EXCERPTS], numbers[-1]]


def _excerpts_of_track(track: LongFile) -> Iterator[int]:
    """Yield the excerpts in which a track has sound: all of a short one's, and a few of a long one's."""
    is_short = len(track.excerpts) <= _ALL_EXCERPTS_UP_TO
    # A host may speak only to open and to close the meeting.
    numbers = dict.fromkeys([*track.excerpts[:_SEARCHED_EXCERPTS], 0, 1, max(track.excerpts) - 1])
    return islice(track.with_sound(numbers), None if is_short else _TRACK_EXCERPTS)


def _moments(part: LongFile, whole: LongFile, number: int) -> Matrix:
    """Return the rows of `compare` for the moments that could be compared."""
    rows = part.compared_with(whole, number)
    return np.asarray(rows[~np.isnan(rows[:, 0])])


def _is_same(moments: Matrix) -> Mask:
    """Mark the moments whose changes correlate well enough to be the same sound."""
    return np.asarray(moments[:, 1] > _SAME_MOMENT)


def _has_evidence(moments: Matrix, share: float) -> bool:
    """Tell whether at least this share of the moments, and more than just a few, are the same sound."""
    return bool(_is_same(moments).sum() >= max(_LEAST_SAME_MOMENTS, share * len(moments)))


def _gain(moments: Matrix) -> float:
    """Return by how many decibels the other file is louder, going by the loudest moments that both hold."""
    same = moments[_is_same(moments)]
    return float(np.median(same[same[:, 0] >= np.percentile(same[:, 0], 75), 2]))


def _loudness(file: LongFile, numbers: Sequence[int]) -> Vector:
    """Return the loudness of each moment of these excerpts, end to end."""
    return np.concatenate([file.loudness(number) for number in numbers])


def _speaking(files: Sequence[LongFile], numbers: Sequence[int]) -> Mask:
    """Return for each file and moment whether its own party speaks."""
    levels = np.array([_loudness(each, numbers) for each in files])
    loud = np.sort(levels)[:, -_LEAST_SAME_MOMENTS, None]
    return np.asarray(levels > loud - _SPEAKING_DB)
