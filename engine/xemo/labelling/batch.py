"""So many labels for one purpose, and how far they have got."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from xemo.labelling.labels import HumanLabel, Purpose
from xemo.labelling.round import Candidate, LabellingRound

BATCH = 40
FOR_A_STUDY = 80
"""Labels by ear that a study's corrected estimates should rest on."""


@dataclass(frozen=True)
class Batch:
    labelling: LabellingRound
    purpose: Purpose
    goal: int
    correcting: Candidate | None = None
    """The one clip to label again."""
    rows: Container[int] | None = None
    """The only ones that it draws on and counts."""

    @classmethod
    def next(cls, labelling: LabellingRound, purpose: Purpose, labels: Sequence[HumanLabel]) -> "Batch":
        if purpose is Purpose.SECOND:
            return cls(labelling, purpose, len(labelling.counted(labels)))
        return cls(labelling, purpose, 0)._aimed(labels)

    @classmethod
    def for_study(
        cls, labelling: LabellingRound, labels: Sequence[HumanLabel], rows: Container[int]
    ) -> "Batch":
        """`rows` are all the participants', whatever the question, since each label serves every later one.

        They come in the round's own order, so with those from any other check they are one random sample.
        """
        return cls(labelling, Purpose.CHECK, FOR_A_STUDY, rows=rows)._aimed(labels)

    def done(self, labels: Sequence[HumanLabel]) -> int:
        labelling = self.labelling
        if self.purpose is Purpose.SECOND:
            return len(
                labelling.classes_given(labels, self.purpose).keys() & labelling.counted(labels).keys()
            )
        if self.purpose is Purpose.TEACH:
            return len(labelling.taught_classes(labels))
        return len(list(self._own(labelling.counted(labels))))

    def reachable(self, labels: Sequence[HumanLabel]) -> int:
        """The goal, or less where the clips will run out before it."""
        done = self.done(labels)
        return done + len(list(islice(self._left(labels), max(self.goal - done, 0))))

    def candidate(self, labels: Sequence[HumanLabel]) -> Candidate | None:
        """None when the batch is over."""
        if self.correcting or self.done(labels) >= self.goal:
            return self.correcting
        if self.purpose is Purpose.TEACH:
            return self.labelling.next_to_teach(labels)
        return next(self._left(labels), None)

    def _aimed(self, labels: Sequence[HumanLabel]) -> "Batch":
        """At the next round number, counting the labels that were given before."""
        return replace(self, goal=max(self.goal, (self.done(labels) // BATCH + 1) * BATCH))

    def _left(self, labels: Sequence[HumanLabel]) -> Iterator[Candidate]:
        left = {
            Purpose.CHECK: self.labelling.checkable,
            Purpose.SECOND: self.labelling.left_for_second,
            Purpose.TEACH: self.labelling.teachable,
        }
        return self._own(left[self.purpose](labels))

    def _own(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        return (each for each in candidates if self.rows is None or each.row in self.rows)
