"""From the utterances of a one-channel recording to its turns."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

import numpy as np

from xemo.audio.decode import Span
from xemo.data.arrays import Indices, Matrix, chunks
from xemo.diarisation.clustering import Clustering, cluster, refit, smoothed, with_timbres
from xemo.diarisation.embeddings import Embeddings
from xemo.diarisation.matching import SAME_ALONE, Centres
from xemo.diarisation.pieces import Pieces, Source
from xemo.progress import Progress
from xemo.segments.voices import OK, OVERLAP, Diarisation, Turn

_LIKELY_SHARES = (0.15, 0.35)
"""Of a recording, for a voice that is looked for."""
_CLEARLY_NEARER = SAME_ALONE / 2
"""A part of one person's speech is hardly ever this much nearer to their sample than all of it is."""
_REPEAT_DISTANCE = 0.3
"""Squared. Noise and coding move a sound by up to about 0.25, and two people hardly ever come within 0.5."""


@dataclass(frozen=True)
class Diarised:
    diarisation: Diarisation
    speech: dict[int, Embeddings]
    """Of each voice."""
    piece_digests: Mapping[float, int] = field(default_factory=dict)
    """The digests of the pieces that were encoded, by their starts."""


def find_turns(
    source: Source,
    utterances: Sequence[Span],
    count: int | None,
    expected: Sequence[Embeddings],
    progress: Progress,
) -> Diarised:
    """`expected` are samples of voices that may well be in it."""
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
    speech = {each: pieces.speech.take(voices == each) for each in np.unique(voices).tolist()}
    return Diarised(Diarisation(turns), speech, pieces.digests)


def _labelled_pieces(
    source: Source,
    utterances: Sequence[Span],
    count: int | None,
    expected: Sequence[Embeddings],
    progress: Progress,
) -> Matrix:
    """Each piece's voice and second voice, then its own row."""
    if not len(pieces := source.pieces(utterances, progress)):
        return pieces.rows
    # A sound that is played again is no more evidence, and would else pass for a voice of its own.
    originals, places = np.unique(_first_hearings(pieces.speech), return_inverse=True)
    speech = pieces.speech.take(originals)
    sorted_by = with_timbres(speech, pieces.timbres[originals])
    found = cluster(speech, count, progress, sorted_by)
    for sample in expected if count != 1 else ():
        found = _with_voice(speech, sorted_by, found, sample)
    found = replace(found, labels=found.labels[places], misfits=found.misfits[places])
    labels, others = found.labels, np.zeros(len(pieces), np.intp)
    if found.count > 1:
        labels = smoothed(found, np.isin(pieces.rows[:, 0], [start for start, _ in utterances]))
        labels = labels if len(np.unique(labels)) == found.count else found.labels
        others = np.where(np.arange(found.count) == labels[:, None], np.inf, found.misfits).argmin(axis=1)
    # Numbered as they first speak.
    numbers = np.unique(labels, return_index=True)[1].argsort().argsort() + 1
    overlapping = pieces.overlapping & (found.count > 1)
    return np.column_stack([numbers[labels], numbers[others] * overlapping, pieces.rows])


def _first_hearings(speech: Embeddings) -> Indices:
    """For each piece, the first with the same sound. As a rule that is itself."""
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


def _with_voice(
    speech: Embeddings, sorted_by: Embeddings, found: Clustering, sample: Embeddings
) -> Clustering:
    """Voices that are much alike may have been mixed up, or taken for one. A sample shows where to look."""
    wanted, rest, starts = Centres.of([sample]), found.labels + 1, []
    if found.count > 1:
        nearest = found.labels == Centres.by_label(speech, found.labels).distances(wanted).argmin()
        starts.append(np.where(nearest, 0, rest))
        rest = np.where(nearest, np.bincount(rest[~nearest]).argmax(), rest)
    towards = speech.voices @ (wanted.means[0] - speech.voices.mean(axis=0))
    starts += [np.where(towards > np.quantile(towards, 1 - share), 0, rest) for share in _LIKELY_SHARES]
    both, fixed = Embeddings.joined([sample, speech]), len(sample)
    best = min((refit(both, np.pad(each, (fixed, 0)), fixed) for each in starts), key=lambda each: each.cost)
    if not (len(np.unique(best.labels[fixed:])) == best.count == max(found.count, 2)):
        return found
    # The sample's timbre may be that of another room, so timbres are only used once it has shown the way.
    best = refit(sorted_by, best.labels[fixed:])
    if best.count > found.count and best.cost > found.cost:
        return found
    # What gathers round the sample must be far nearer to it than to anyone else, or it is not there.
    centres = Centres.by_label(speech, best.labels)
    distances, apart = centres.distances(wanted), centres.distances(centres)
    # A lone voice that matches is left out whole, so it is split only if one part matches clearly better.
    whole = Centres.of([speech]).distances(wanted)[0]
    if found.count == 1 and whole < min(SAME_ALONE, distances[0] + _CLEARLY_NEARER):
        return found
    return best if distances[0] < min(*apart[1:], *distances[1:]) / 2 else found


def _joined(pieces: Pieces, voices: Indices, others: Indices, ends: dict[float, float]) -> Iterator[Turn]:
    """Join the neighbouring pieces of an utterance that have the same voice.

    A recording of one voice gets no `cuts`, so that its results are the same as without a search for voices.
    """
    spans, is_conversation = pieces.spans, voices.max() > 1
    firsts = [at for at, (start, _) in enumerate(spans) if start in ends]
    for first, last in pairwise([*firsts, len(spans)]):
        for (voice, other), run in groupby(range(first, last), lambda at: (int(voices[at]), int(others[at]))):
            own = list(run)
            # The utterance's own end is exact, so that a whole one is known again and is not cut anew.
            end = ends[spans[first][0]] if own[-1] == last - 1 else spans[own[-1]][1]
            cuts = tuple(spans[at][0] for at in own[1:] if is_conversation)
            yield Turn(spans[own[0]][0], end, voice, OVERLAP if other else OK, other, cuts)
