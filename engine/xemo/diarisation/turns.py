"""From the utterances of a one-channel recording to its turns."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from xemo.audio.decode import Span
from xemo.data.arrays import Indices, Matrix, chunks
from xemo.diarisation.by_timbre import differ_in_timbre, resorted_by_timbre
from xemo.diarisation.clustering import Clustering, cluster, refit, smoothed
from xemo.diarisation.embeddings import Embeddings
from xemo.diarisation.matching import Centres
from xemo.diarisation.pieces import Pieces, Source
from xemo.progress import Progress
from xemo.segments.voices import OK, OVERLAP, Diarisation, Turn

_LIKELY_SHARES = (0.15, 0.35)
"""The search for a sample's voice starts by guessing that it has these shares of a recording."""
_SHORT_SECONDS = 1.2
_REPEAT_DISTANCE = 0.3
"""Two pieces within this squared distance are one sound, played twice.

Noise and coding move a sound by up to about 0.25, and two people hardly ever come within 0.5.
"""


@dataclass(frozen=True)
class Diarised:
    """Who speaks when in one recording, and the embeddings of each voice by its number."""

    diarisation: Diarisation
    speech: dict[int, Embeddings]


def find_turns(
    source: Source,
    utterances: Sequence[Span],
    count: int | None,
    expected: Sequence[Embeddings],
    progress: Progress,
) -> Diarised:
    """Find who speaks when in some utterances. `expected` are samples of voices that may well be in them."""
    samples = [hashlib.sha256(each.rows.tobytes()).hexdigest() for each in expected]
    rows = source.cached(
        lambda: _labelled_pieces(source, utterances, count, expected, progress),
        tuple(utterances),
        count,
        samples,
    )
    if not len(rows):
        return Diarised(Diarisation(()), {})
    voices, others, pieces = rows[:, 0].astype(int), rows[:, 1].astype(int), Pieces(rows[:, 2:])
    turns = tuple(_joined(pieces, voices, others, dict(utterances)))
    return Diarised(
        Diarisation(turns), {each: pieces.speech.take(voices == each) for each in np.unique(voices).tolist()}
    )


def _labelled_pieces(
    source: Source,
    utterances: Sequence[Span],
    count: int | None,
    expected: Sequence[Embeddings],
    progress: Progress,
) -> Matrix:
    """Return a row for each piece: its voice, its second voice or 0, and then its row of `Pieces`."""
    if not len(pieces := source.pieces(utterances, progress)):
        return pieces.rows
    # A sound that is played again is no more evidence, and would else pass for a voice of its own.
    originals, places = np.unique(_first_hearings(pieces.speech), return_inverse=True)
    speech, timbres = pieces.speech.take(originals), pieces.timbres[originals]
    found = _sorted_into_voices(speech, None if source.earlier_search else timbres, count, expected, progress)
    found = replace(found, labels=found.labels[places], misfits=found.misfits[places])
    labels, others = found.labels, np.zeros(len(pieces), np.intp)
    if found.count > 1:
        labels = smoothed(found, np.isin(pieces.rows[:, 0], [start for start, _ in utterances]))
        labels = labels if len(np.unique(labels)) == found.count else found.labels
        others = np.where(np.arange(found.count) == labels[:, None], np.inf, found.misfits).argmin(axis=1)
    # The voices are numbered in the order in which they first speak.
    numbers = np.unique(labels, return_index=True)[1].argsort().argsort() + 1
    overlapping = pieces.overlapping & (found.count > 1)
    return np.column_stack([numbers[labels], numbers[others] * overlapping, pieces.rows])


def _sorted_into_voices(
    speech: Embeddings,
    timbres: Matrix | None,
    count: int | None,
    expected: Sequence[Embeddings],
    progress: Progress,
) -> Clustering:
    """Sort pieces by their embeddings, then around each expected voice, and last by any timbres."""
    found = unguided = cluster(speech, count, progress)
    for sample in expected if count != 1 else ():
        guided = _with_voice(speech, found, sample)
        # Some of a lone person's speech is always nearer to their sample than the rest, so timbre must agree.
        if guided.count == found.count or timbres is None or differ_in_timbre(speech, timbres, guided):
            found = guided
    if timbres is None:
        return found
    is_guided = found is not unguided
    return resorted_by_timbre(
        speech, timbres, found, progress, is_guided=is_guided, may_add_voices=count is None
    )


def _first_hearings(speech: Embeddings) -> Indices:
    """Return, for each piece, the first piece with the same sound. As a rule that is the piece itself."""
    voices, firsts = speech.voices, []
    squares = (voices**2).sum(axis=1)
    for rows in chunks(len(voices), 256):
        distances = squares[rows, None] + squares[: rows.stop] - 2 * voices[rows] @ voices[: rows.stop].T
        firsts.append((distances < _REPEAT_DISTANCE).argmax(axis=1))
    earlier = np.concatenate(firsts)
    # A copy may be near another copy, and yet not near enough to the first.
    while (earlier[earlier] != earlier).any():
        earlier = earlier[earlier]
    return earlier


def _with_voice(speech: Embeddings, found: Clustering, sample: Embeddings) -> Clustering:
    """Sort the stretches again around a sample's voice, if that voice turns out to be among them.

    Voices that are much alike may have been mixed up, or taken for one. A sample shows where to look.
    """
    wanted, rest, starts = Centres.of([sample]), found.labels + 1, []
    if found.count > 1:
        nearest = found.labels == Centres.by_label(speech, found.labels).distances(wanted).argmin()
        starts.append(np.where(nearest, 0, rest))
        rest = np.where(nearest, np.bincount(rest[~nearest]).argmax(), rest)
    towards = speech.voices @ (wanted.means[0] - speech.voices.mean(axis=0))
    starts += [np.where(towards > np.quantile(towards, 1 - share), 0, rest) for share in _LIKELY_SHARES]
    both, fixed = Embeddings.joined([sample, speech]), len(sample)
    best = min((refit(both, np.pad(each, (fixed, 0)), fixed) for each in starts), key=lambda each: each.cost)
    labels = best.labels[fixed:]
    if not (len(np.unique(labels)) == best.count == max(found.count, 2)):
        return found
    # What gathers round the sample must be far nearer to it than to anyone else, or it is not there.
    centres = Centres.by_label(speech, labels)
    distances, apart = centres.distances(wanted), centres.distances(centres)
    if distances[0] < min(*apart[1:], *distances[1:]) / 2:
        return replace(best, labels=labels, misfits=best.misfits[fixed:], residuals=best.residuals[fixed:])
    return found


def _joined(pieces: Pieces, voices: Indices, others: Indices, ends: dict[float, float]) -> Iterator[Turn]:
    """Join pieces into turns. `ends` has the end of each utterance, by its start.

    An utterance of one voice stays whole. One that must be cut keeps its pieces, whose features are cached
    already, and only a short piece is joined to a neighbour of the same voice.
    """
    turns = [
        Turn(*span, voice, OVERLAP if other else OK, other)
        for span, voice, other in zip(pieces.spans, voices.tolist(), others.tolist(), strict=True)
    ]
    firsts = [at for at, turn in enumerate(turns) if turn.start in ends]
    for first, end in pairwise([*firsts, len(turns)]):
        last, *later = turns[first:end]
        is_one = len({(turn.voice, turn.other_voice) for turn in turns[first:end]}) == 1
        for turn in later:
            is_short = min(last.end - last.start, turn.end - turn.start) < _SHORT_SECONDS
            if (last.voice, last.other_voice) == (turn.voice, turn.other_voice) and (is_one or is_short):
                last = replace(last, end=turn.end)
            else:
                yield last
                last = turn
        # The end is exact to the last digit, so that a whole utterance is known again and is not cut anew.
        yield replace(last, end=ends[turns[first].start])
