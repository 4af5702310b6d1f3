"""Sorting one recording's stretches of speech into voices.

Anger moves a voice about as far as being someone else does. So a voice is a line and not a point:

    voice_i = μ + A·manner_i + μ_k + A_k·manner_i + noise / √weight_i,    for stretch i of voice k,

with normal priors on all four. A split by emotion then explains little that the slopes did not. The manner
has many axes, since people are angry in many ways, and words move a voice too.

pyannote's model is no second judge of a split: between pieces it hears a change of mood as one of person.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from xemo.data.arrays import Indices, Mask, Matrix, chunks
from xemo.diarisation.embeddings import MANNER_AXES, Embeddings
from xemo.diarisation.matching import Centres
from xemo.progress import SILENT, Progress
from xemo.segments.voices import MOST_VOICES

SHARED_SPREADS, OWN_SPREADS = (10, 0.8), (0.7, 0.5)
"""Of the priors of μ and A, and of μ_k and A_k, against the noise."""
LEAST_GAIN = 0.035
"""Of one more voice, in cost for each stretch of the largest so far. Moods give up to about as much."""
ENOUGH_STRETCHES = 50
"""With fewer, chance gives more."""
FAR_APART = 2
"""The squared distance between two voices that no mood gives: the furthest that was seen is 1.4."""
FEWEST_APART, LEAST_SHARE_APART = 4, 0.1
"""Of the stretches of a voice that is known by its distance alone. A few screams can lie as far."""
FREE_AXES = 20
"""The voices' axes are not independent, and carry about as much evidence as so many that are."""
_ROUNDS = 8


@dataclass(frozen=True)
class Clustering:
    labels: Indices
    cost: float
    """Twice the negative log of the marginal likelihood, for one axis."""
    misfits: Matrix
    """Of each stretch to each voice, as fitted without that stretch, on the same scale."""
    residuals: Matrix
    """The stretches, less their own voice's line."""

    @property
    def count(self) -> int:
        return int(self.misfits.shape[1])


def cluster(speech: Embeddings, count: int | None, progress: Progress = SILENT) -> Clustering:
    """Into `count` voices, or as many as there seem to be."""
    best = found = refit(speech, np.zeros(len(speech), np.intp))
    # Three voices may show little gain as two, so it looks one further.
    while found.count < min(count or best.count + 2, MOST_VOICES, len(speech)):
        progress.check()
        before = found
        found = min((refit(speech, each) for each in _splits(speech, before)), key=lambda each: each.cost)
        if found.count <= before.count:
            break
        largest = np.bincount(before.labels).max()
        least = LEAST_GAIN * max(largest, (largest * ENOUGH_STRETCHES) ** 0.5)
        if count or before.cost - found.cost > least or _are_far_apart(speech, found):
            best = found
    return best


def refit(speech: Embeddings, labels: Indices, fixed: int = 0) -> Clustering:
    """Moves stretches to the voices that fit them, except for the first `fixed`. Voices keep their order."""
    voices, manners, weights = speech.voices, speech.manners, speech.weights
    voices, manners = voices - voices.mean(axis=0), manners - manners.mean(axis=0)
    inputs = np.insert(manners / (manners.var(axis=0).sum() + 1e-12) ** 0.5, 0, 1, axis=1)
    shared, own = (np.diag(np.repeat(each, (1, MANNER_AXES)) ** 2) for each in (SHARED_SPREADS, OWN_SPREADS))
    labels = np.unique(labels, return_inverse=True)[1]
    count, width = int(labels.max()) + 1, inputs.shape[1]
    prior = np.kron(np.ones((count, count)), shared) + np.kron(np.eye(count), own)
    prior_precision, lines = np.linalg.inv(prior), list(chunks(len(prior), width))
    weighted, rows = inputs * weights[:, None], np.arange(len(voices))
    for done in range(_ROUNDS + 1):
        members, precision = [labels == each for each in range(count)], prior_precision.copy()
        for mine, line in zip(members, lines, strict=True):
            precision[line, line] += weighted[mine].T @ inputs[mine]
        covariance, pulls = np.linalg.inv(precision), np.empty((len(voices), len(prior)))
        fitted = covariance @ np.vstack([weighted[mine].T @ voices[mine] for mine in members])
        residuals = voices.copy()
        for mine, line in zip(members, lines, strict=True):
            residuals[mine] -= inputs[mine] @ fitted[line]
            pulls[mine] = inputs[mine] @ covariance[line]
        shares = (pulls.reshape(-1, count, width) * inputs[:, None]).sum(axis=2)
        boosts = weights / (1 - weights * shares[rows, labels])
        noise = float(boosts @ (residuals**2).sum(axis=1)) / len(voices) + 1e-12
        misfits = np.empty((len(voices), count))
        for number, (share, line) in enumerate(zip(shares.T, lines, strict=True)):
            errors = voices - inputs @ fitted[line] + (share * boosts)[:, None] * residuals
            spreads = 1 / weights + (inputs @ covariance[line, line] * inputs).sum(axis=1) + share**2 * boosts
            misfits[:, number] = (errors**2).sum(axis=1) / spreads / noise + np.log(spreads)
        chosen = np.concatenate([labels[:fixed], misfits[fixed:].argmin(axis=1)])
        if done == _ROUNDS or np.array_equal(chosen, labels) or len(np.unique(chosen)) < count:
            break
        labels = chosen
    unexplained = float(weights @ (residuals * voices).sum(axis=1)) + 1e-12
    cost = len(voices) * np.log(unexplained) + np.linalg.slogdet(precision)[1] + np.linalg.slogdet(prior)[1]
    return Clustering(labels, float(cost), misfits, residuals)


def smoothed(found: Clustering, breaks: Mask) -> Indices:
    """The likeliest run of voices, given how often they change in this recording, at `breaks` and between."""
    labels, others = found.labels, ~np.eye(found.count, dtype=bool)
    for _ in range(3):
        changes = np.diff(labels) != 0
        rates = [
            (changes[breaks[1:] == each].sum() + 1) / ((breaks[1:] == each).sum() + 2) for each in (0, 1)
        ]
        prices = np.maximum(np.log((found.count - 1) * (1 / np.array(rates) - 1)), 0) * 2 / FREE_AXES
        costs, ways = found.misfits[0], []
        for misfits, price in zip(found.misfits[1:], prices[breaks[1:].astype(int)], strict=True):
            through = costs + price * others
            ways.append(through.argmin(axis=1))
            costs = through.min(axis=1) + misfits
        labels = np.array(list(accumulate(ways[::-1], lambda at, way: way[at], initial=costs.argmin()))[::-1])
    return labels


def _are_far_apart(speech: Embeddings, found: Clustering) -> bool:
    """Where two people differ in manner too, the slopes can explain any distance, and the gain is small."""
    if np.bincount(found.labels).min() < max(FEWEST_APART, LEAST_SHARE_APART * len(speech)):
        return False
    centres = Centres.by_label(speech, found.labels)
    return all((centres.distances(centres, at)[:at] > FAR_APART).all() for at in range(1, found.count))


def _splits(speech: Embeddings, found: Clustering) -> Iterator[Indices]:
    """Starts with one more voice: each voice cut in two across each of its main axes."""
    for number in range(found.count):
        members = np.flatnonzero(found.labels == number)
        for rows in (speech.voices[members], found.residuals[members]):
            rows = rows - rows.mean(axis=0)
            rows /= np.linalg.norm(rows, axis=1, keepdims=True) + 1e-12
            for places in (rows @ np.linalg.eigh(rows.T @ rows)[1][:, -2:]).T:
                labels = found.labels.copy()
                labels[members[places > _two_means_boundary(places)]] = found.count
                yield labels


def _two_means_boundary(values: Matrix) -> float:
    ordered = np.sort(values - values.mean())
    below = np.arange(1, len(ordered) + 1)
    best = np.argmax(ordered.cumsum() ** 2 / (below * np.maximum(len(ordered) - below, 1)))
    return float(np.sort(values)[best])
