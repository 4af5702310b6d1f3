"""The three reasons to label by ear, and where a round of each stands."""

from collections.abc import Sequence
from dataclasses import dataclass

from xemo.evaluate.answers import Answer, Purpose
from xemo.evaluate.listening import Item, Listening
from xemo.language import tr

ROUND = 40
TITLES = {Purpose.CHECK: tr("Check"), Purpose.SECOND: tr("Second rater"), Purpose.TEACH: tr("Teach")}
ADVICE = {
    Purpose.CHECK: tr("How does the speaker sound? The model's answer is hidden."),
    Purpose.SECOND: tr("How does the speaker sound? The model's and the first rater's answers are hidden."),
    Purpose.TEACH: tr("How does the speaker sound? These are the clips that the model can learn most from."),
}


@dataclass(frozen=True)
class Round:
    listening: Listening
    purpose: Purpose
    goal: int
    correcting: Item | None = None
    """The one clip to label again."""

    @classmethod
    def next(cls, listening: Listening, purpose: Purpose, answers: Sequence[Answer]) -> "Round":
        if purpose is Purpose.SECOND:
            return cls(listening, purpose, len(listening.counted(answers)))
        done = cls(listening, purpose, 0).done(answers)
        return cls(listening, purpose, (done // ROUND + 1) * ROUND)

    def done(self, answers: Sequence[Answer]) -> int:
        listening = self.listening
        if self.purpose is Purpose.SECOND:
            return len(listening.labels(answers, self.purpose).keys() & listening.counted(answers).keys())
        return len(listening.counted(answers) if self.purpose is Purpose.CHECK else listening.lesson(answers))

    def item(self, answers: Sequence[Answer]) -> Item | None:
        """None when the round is over."""
        if self.correcting or self.done(answers) >= self.goal:
            return self.correcting
        listening = self.listening
        following = {
            Purpose.CHECK: listening.next_to_check,
            Purpose.SECOND: listening.next_for_second,
            Purpose.TEACH: listening.next_to_teach,
        }
        return following[self.purpose](answers)
