"""Choosing the check's next clips: as a simple random sample or, in a study, evenly over its strata."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, takewhile
from typing import NamedTuple

from xemo.labelling.candidates import Candidate
from xemo.labelling.labels import HumanLabel
from xemo.labelling.turns import Turns


class CheckSoFar(NamedTuple):
    """The state of the check, from which its next clips follow."""

    given: Mapping[Candidate, HumanLabel]
    """The check's latest label for each clip."""
    answered: Mapping[Candidate, HumanLabel]
    """The labels that fit the model's classes, or say "cannot tell". Other clips are asked about again."""
    barred: Collection[Candidate]
    """The clips that were taught, or left out since the draw was planned."""


class Draw:
    """The order in which the check asks about clips.

    A study's check can begin with a simple random sample from before. The clips that this sample has missed
    come first, since it is not random without them. After them, the strata take turns.
    """

    def __init__(self, clips: Sequence[Candidate], strata: Mapping[int, Hashable] | None) -> None:
        """Plan the draw of `clips`, which are in the order of their hashes.

        `strata` maps each clip's row to its stratum, or is None for a simple random sample.
        """
        self._clips = clips
        self._turns = None if strata is None else Turns(clips, strata)
        if self._turns:
            # The plan is made here, so that the window's thread need not wait for it.
            self._turns.queue({}, (), ())

    def coming(self, so_far: CheckSoFar) -> Iterator[Candidate]:
        """Yield the clips that are left, in the order in which they will be drawn."""
        if not self._turns:
            return _unasked(iter(self._clips), so_far)
        missed = self._missed(so_far)
        order = self._turns.queue(so_far.answered, so_far.barred, missed).order
        return chain(missed, map(self._clips.__getitem__, order.tolist()))

    def overdue(self, so_far: CheckSoFar) -> Iterator[Candidate]:
        """Yield as many of the coming clips as make the sample even, or random, again."""
        missed = self._missed(so_far)
        turns = self._turns.queue(so_far.answered, so_far.barred, missed).overdue if self._turns else 0
        return islice(self.coming(so_far), len(missed) + turns)

    def recorded(self, label: HumanLabel, clip: Candidate, so_far: CheckSoFar) -> HumanLabel:
        """Return the label of the clip that has just been drawn, with its chance and pool filled in."""
        if not self._turns or clip in self._missed(so_far):
            return label
        return replace(label, chance=self._turns.chance_of(clip, so_far.barred), pool=self._turns.pool)

    def _missed(self, so_far: CheckSoFar) -> list[Candidate]:
        """List the clips that the simple random sample would have taken, had they been there at the time."""
        given = so_far.given.items()
        # A clip whose edges have moved is elsewhere in the order, and does not show how far the check got.
        places = (each.place for each, label in given if label.chance is None and each.place == label.place)
        reached = max(places, default="")
        return list(_unasked(takewhile(lambda each: each.place < reached, self._clips), so_far))


def _unasked(clips: Iterator[Candidate], so_far: CheckSoFar) -> Iterator[Candidate]:
    """Yield the clips that are neither answered nor barred."""
    return (each for each in clips if each not in so_far.answered and each not in so_far.barred)
