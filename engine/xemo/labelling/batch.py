"""One sitting of labels by ear: its goal, its next clip, and the label that an answer makes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from xemo.labelling.candidates import Candidate
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.labelling.round import LabellingRound

BATCH = 40
FOR_A_STUDY = 80
"""The number of labels by ear that a study's corrected estimates should rest on."""


@dataclass(frozen=True)
class Batch:
    """One sitting in which a listener labels clips for one purpose, until there are `goal` labels."""

    labelling: LabellingRound
    purpose: Purpose
    goal: int
    correcting: Candidate | None = None
    """The clip whose label is being corrected, in which case it is the only one asked about."""
    is_blind: bool | None = None
    """Whether the listener said that they cannot tell groups or visits apart, if they were asked."""

    @classmethod
    def next(
        cls, labelling: LabellingRound, purpose: Purpose, labels: Sequence[HumanLabel], least: int = 0
    ) -> "Batch":
        """Plan a batch that goes on until there are at least `least` labels, counting earlier ones."""
        if purpose is Purpose.SECOND:
            return cls(labelling, purpose, len(labelling.counted(labels)))
        done = cls(labelling, purpose, 0).done(labels)
        return cls(labelling, purpose, max(least, (done // BATCH + 1) * BATCH))

    @property
    def awaits_blindness(self) -> bool:
        """Whether this is a study's check, and the listener has yet to say if they are blind."""
        is_new_check = self.purpose is Purpose.CHECK and not self.correcting
        return is_new_check and self.labelling.is_for_a_study and self.is_blind is None

    def done(self, labels: Sequence[HumanLabel]) -> int:
        """Count the labels so far that go towards this batch's goal, including those of earlier sittings."""
        labelling = self.labelling
        if self.purpose is Purpose.SECOND:
            return len(
                labelling.classes_given(labels, self.purpose).keys() & labelling.counted(labels).keys()
            )
        if self.purpose is Purpose.TEACH:
            return len(labelling.taught_classes(labels))
        return len(labelling.counted(labels))

    def reachable(self, labels: Sequence[HumanLabel]) -> int:
        """Return the goal, or less where the clips will run out before it."""
        done = self.done(labels)
        return done + len(list(islice(self._left(labels), max(self.goal - done, 0))))

    def candidate(self, labels: Sequence[HumanLabel]) -> Candidate | None:
        """Return the clip to ask about, or None when the batch is over."""
        if self.correcting or self.done(labels) >= self.goal:
            return self.correcting
        if self.purpose is Purpose.TEACH:
            return self.labelling.next_to_teach(labels)
        return next(self._left(labels), None)

    def label(
        self, candidate: Candidate, labels: Sequence[HumanLabel], emotion: str = "", valence: str = ""
    ) -> HumanLabel:
        """Make the label for an answer. A corrected label keeps the record of how its clip was drawn."""
        if self.correcting and (earlier := self.labelling.given(labels, self.purpose).get(candidate)):
            return replace(candidate.adopting(earlier), emotion=emotion, valence=valence)
        label = replace(
            candidate.labelled(self.purpose, emotion, valence),
            is_blind=self.is_blind,
            is_sad_offered=self.labelling.offers_sad,
        )
        return self.labelling.as_drawn(label, candidate, labels) if self.purpose is Purpose.CHECK else label

    def _left(self, labels: Sequence[HumanLabel]) -> Iterator[Candidate]:
        """Yield the clips that can still be asked about for this batch's purpose."""
        left = {
            Purpose.CHECK: self.labelling.checkable,
            Purpose.SECOND: self.labelling.left_for_second,
            Purpose.TEACH: self.labelling.teachable,
        }
        return iter(left[self.purpose](labels))
