"""So many labels for one purpose, and how far they have got."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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

    @classmethod
    def next(
        cls, labelling: LabellingRound, purpose: Purpose, labels: Sequence[HumanLabel], least: int = 0
    ) -> "Batch":
        """It goes on until there are at least `least` labels, counting those given before."""
        if purpose is Purpose.SECOND:
            return cls(labelling, purpose, len(labelling.counted(labels)))
        done = cls(labelling, purpose, 0).done(labels)
        return cls(labelling, purpose, max(least, (done // BATCH + 1) * BATCH))

    def done(self, labels: Sequence[HumanLabel]) -> int:
        labelling = self.labelling
        if self.purpose is Purpose.SECOND:
            return len(
                labelling.classes_given(labels, self.purpose).keys() & labelling.counted(labels).keys()
            )
        if self.purpose is Purpose.TEACH:
            return len(labelling.taught_classes(labels))
        return sum(map(labelling.is_sampled, labelling.counted(labels)))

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

    def _left(self, labels: Sequence[HumanLabel]) -> Iterator[Candidate]:
        left = {
            Purpose.CHECK: self.labelling.checkable,
            Purpose.SECOND: self.labelling.left_for_second,
            Purpose.TEACH: self.labelling.teachable,
        }
        return iter(left[self.purpose](labels))
