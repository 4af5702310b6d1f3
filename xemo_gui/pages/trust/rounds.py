"""The three reasons to label by ear, and where a round of each stands."""

from collections.abc import Sequence
from dataclasses import dataclass

from xemo.labelling.labels import HumanLabel, Purpose
from xemo.labelling.round import Candidate, LabellingRound
from xemo.language import tr

ROUND = 40
TITLES = {Purpose.CHECK: tr("Check"), Purpose.SECOND: tr("Second rater"), Purpose.TEACH: tr("Teach")}
ADVICE = {
    Purpose.CHECK: tr("How does the speaker sound? The model's answer is hidden."),
    Purpose.SECOND: tr("How does the speaker sound? The model's and the first rater's answers are hidden."),
    Purpose.TEACH: tr("How does the speaker sound? These are the clips that the model can learn most from."),
}


@dataclass(frozen=True)
class Batch:
    labelling: LabellingRound
    purpose: Purpose
    goal: int
    correcting: Candidate | None = None
    """The one clip to label again."""

    @classmethod
    def next(cls, labelling: LabellingRound, purpose: Purpose, labels: Sequence[HumanLabel]) -> "Batch":
        if purpose is Purpose.SECOND:
            return cls(labelling, purpose, len(labelling.counted(labels)))
        done = cls(labelling, purpose, 0).done(labels)
        return cls(labelling, purpose, (done // ROUND + 1) * ROUND)

    def done(self, labels: Sequence[HumanLabel]) -> int:
        labelling = self.labelling
        if self.purpose is Purpose.SECOND:
            return len(labelling.labels(labels, self.purpose).keys() & labelling.counted(labels).keys())
        return len(labelling.counted(labels) if self.purpose is Purpose.CHECK else labelling.lesson(labels))

    def item(self, labels: Sequence[HumanLabel]) -> Candidate | None:
        """None when the round is over."""
        if self.correcting or self.done(labels) >= self.goal:
            return self.correcting
        labelling = self.labelling
        following = {
            Purpose.CHECK: labelling.next_to_check,
            Purpose.SECOND: labelling.next_for_second,
            Purpose.TEACH: labelling.next_to_teach,
        }
        return following[self.purpose](labels)
