"""A second look at one recording's voices, which counts their timbre beside their embeddings.

Timbre tells like voices apart far better than the encoder does. But it also changes when one person
moves, or changes their mood, so a voice that only timbre finds must take turns as in a conversation.
"""

import numpy as np

from xemo.data.arrays import Indices, Matrix
from xemo.diarisation.clustering import (
    ENOUGH_STRETCHES,
    Clustering,
    cluster,
    gain,
    least_distance,
    refit,
    with_one_more_voice,
)
from xemo.diarisation.embeddings import MANNER_AXES, Embeddings
from xemo.diarisation.matching import SAME_ALONE, Centres
from xemo.progress import Progress
from xemo.segments.voices import MOST_VOICES

TIMBRE_WEIGHT = 0.8
"""This is how much a stretch's timbre counts against its embedding."""
LEAST_GAIN = 0.03
"""A further voice must bring this much `gain` in a recording of a minute or two."""
FEWEST_TURNS = 3
_USUAL_DRIFT = 0.1
"""One person's timbre moves by about this squared distance within a recording, however long it is."""
_CLEARLY_BETTER = 0.005
"""A fresh start must bring this much `gain` to overrule what the embeddings found."""


class _WithTimbres(Embeddings):
    """Embeddings whose voices include the timbres. They can be compared within one recording only."""

    @property
    def manner_unit(self) -> float:
        """A fixed unit, so that the slight moods of calm speech cannot explain away a second person."""
        return 1.22


def resorted_by_timbre(
    speech: Embeddings,
    timbres: Matrix,
    found: Clustering,
    progress: Progress,
    *,
    is_guided: bool,
    may_add_voices: bool,
) -> Clustering:
    """Sort the stretches again, into at least as many voices as were found by their embeddings alone.

    `is_guided` says that a sample of a voice has shown where to look, which beats any fresh start.
    """
    both = _with_timbres(speech, timbres)
    best = refit(both, found.labels)
    if not is_guided:
        # The embeddings alone may have parted the moods instead of the people.
        fresh = cluster(both, found.count, progress)
        best = fresh if fresh.count == best.count and gain(best, fresh) > _CLEARLY_BETTER else best
    while may_add_voices and best.count < min(MOST_VOICES, len(speech)):
        progress.check()
        more = with_one_more_voice(both, best)
        if not (
            more.count > best.count
            and gain(best, more) > _least_gain(best)
            and _fewest_turns(more.labels) >= FEWEST_TURNS
            # Someone who leans towards the microphone and back changes their timbre, but not their embedding.
            and least_distance(speech, more) > SAME_ALONE
        ):
            break
        best = more
    return best


def differ_in_timbre(speech: Embeddings, timbres: Matrix, found: Clustering) -> bool:
    """Return whether the timbres of two voices lie further apart than noise and drift would put them."""
    alone = Embeddings(np.hstack([speech.rows[:, : 1 + MANNER_AXES], _scaled(timbres, speech)]))
    centres = Centres.by_label(alone, found.labels)
    return bool(centres.distances(centres)[1] > max(centres.errors.sum(), _USUAL_DRIFT))


def _with_timbres(speech: Embeddings, timbres: Matrix) -> Embeddings:
    """Put the timbres beside the voices."""
    views = _scaled(speech.voices, speech), TIMBRE_WEIGHT * _scaled(timbres, speech)
    return _WithTimbres(np.hstack([speech.rows[:, : 1 + MANNER_AXES], *views]))


def _scaled(rows: Matrix, speech: Embeddings) -> Matrix:
    """Centre a row for each stretch of `speech`, and scale the rows to their usual spread.

    A stretch that lies further out than most is drawn in, or a few screams would make a voice of their own.
    """
    centred = rows - rows.mean(axis=0)
    squares = (centred**2).sum(axis=1) * speech.weights + 1e-9
    return np.asarray(centred / np.maximum(squares, np.median(squares))[:, None] ** 0.5)


def _least_gain(found: Clustering) -> float:
    """Return the gain that a further voice must bring.

    It grows with the largest voice. In much speech even one person's timbre falls into clear groups, and
    the embeddings have enough to go on by themselves.
    """
    return LEAST_GAIN * float(max(1, np.bincount(found.labels).max() / ENOUGH_STRETCHES) ** 0.5)


def _fewest_turns(labels: Indices) -> int:
    """Return how often the voice that speaks least often takes the floor."""
    return int(np.bincount(labels[np.diff(labels, prepend=-1) != 0]).min())
