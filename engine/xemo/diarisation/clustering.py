"""Sorting one recording's stretches of speech into voices.

Anger moves a voice about as far as being someone else does. So a voice is a line and not a point:

    voice_i = μ + A·manner_i + μ_k + A_k·manner_i + noise / √weight_i,    for stretch i of voice k,

with normal priors on all four. A split by emotion then explains little that the slopes did not. The manner
has many axes, since people are angry in many ways, and words move a voice too.

pyannote's model cannot confirm a split: between pieces it hears a change of mood as one of person.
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
"""These are the spreads of the priors of μ and A, and of μ_k and A_k, in units of the noise."""
LEAST_GAIN = 0.035
"""A further voice must bring this much `gain`. Parting one person's moods brings up to about as much."""
ENOUGH_STRETCHES = 50
"""Where the largest voice has fewer stretches, chance alone brings more gain, so more is asked."""
FAR_APART = 2
"""Voices at this squared distance are different people. The most that moods were seen to give is 1.4."""
FEWEST_APART, LEAST_SHARE_APART = 4, 0.1
"""A voice that is known by its distance alone needs this many stretches, as a few screams can lie as far."""
FREE_AXES = 20
"""The voices' axes are not independent, and carry about as much evidence as so many that are."""
_ROUNDS = 8


@dataclass(frozen=True)
class Clustering:
    """One way to sort a recording's stretches into voices, and how well it fits them."""

    labels: Indices
    """This is the voice of each stretch, counted from 0."""
    cost: float
    """The cost is twice the negative log of the marginal likelihood, for one axis. Lower is better."""
    misfits: Matrix
    """This is what each stretch would cost in each voice, with the voices fitted without that stretch."""
    residuals: Matrix
    """These are the stretches' voices, less the line of the voice that they were given to."""

    @property
    def count(self) -> int:
        """The number of voices."""
        return int(self.misfits.shape[1])


def cluster(speech: Embeddings, count: int | None, progress: Progress = SILENT) -> Clustering:
    """Sort stretches into `count` voices, or with None into as many as there seem to be."""
    best = found = refit(speech, np.zeros(len(speech), np.intp))
    # Three voices may show little gain as two, so it looks one further.
    while found.count < min(count or best.count + 2, MOST_VOICES, len(speech)):
        progress.check()
        before, found = found, with_one_more_voice(speech, found)
        if found.count <= before.count:
            break
        if count or gain(before, found) > LEAST_GAIN or _are_far_apart(speech, found):
            best = found
    return best


def with_one_more_voice(speech: Embeddings, found: Clustering) -> Clustering:
    """Return the best clustering that comes of cutting one voice in two, if any can be cut."""
    return min((refit(speech, each) for each in _splits(speech, found)), key=lambda each: each.cost)


def gain(before: Clustering, after: Clustering) -> float:
    """Return how far the cost has fallen, for each stretch of the largest voice so far."""
    largest = np.bincount(before.labels).max()
    return float((before.cost - after.cost) / max(largest, (largest * ENOUGH_STRETCHES) ** 0.5))


def least_distance(speech: Embeddings, found: Clustering) -> float:
    """Return the squared distance between the two voices that are most alike."""
    centres = Centres.by_label(speech, found.labels)
    return min(float(centres.distances(centres, at)[:at].min()) for at in range(1, found.count))


def refit(speech: Embeddings, labels: Indices, fixed: int = 0) -> Clustering:
    """Fit the voices' lines and move each stretch to the voice that fits it best, in turn, until none moves.

    The first `fixed` stretches stay where they are. Voices keep their order, and none is left empty.
    """
    voices, manners, weights = speech.voices, speech.manners, speech.weights
    voices, manners = voices - voices.mean(axis=0), manners - manners.mean(axis=0)
    inputs = np.insert(manners / speech.manner_unit, 0, 1, axis=1)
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
    """Return the likeliest run of voices, given how often they change in this recording.

    `breaks` marks the stretches that follow a pause, where a change is usually more frequent.
    """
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
    """Return whether the voices differ more than one person's moods can.

    Where two people differ in manner too, the slopes can explain any distance, and the gain is small.
    """
    if np.bincount(found.labels).min() < max(FEWEST_APART, LEAST_SHARE_APART * len(speech)):
        return False
    return least_distance(speech, found) > FAR_APART


def _splits(speech: Embeddings, found: Clustering) -> Iterator[Indices]:
    """Yield labels with one more voice, by cutting each voice in two across each of its main axes."""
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
    """Return the threshold that parts the values into the two tightest groups."""
    ordered = np.sort(values - values.mean())
    below = np.arange(1, len(ordered) + 1)
    best = np.argmax(ordered.cumsum() ** 2 / (below * np.maximum(len(ordered) - below, 1)))
    return float(np.sort(values)[best])
