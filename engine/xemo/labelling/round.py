"""What the labels by ear say about a model's predictions, and which clips are left to label."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from xemo.data.tasks import NEGATIVE, NEUTRAL, POSITIVE, SADNESS, Task
from xemo.errors import XemoError
from xemo.labelling.candidates import Candidate, CandidateIndex
from xemo.labelling.check import Agreement, Check, SadnessCheck, agreement, check, sadness_check
from xemo.labelling.draw import CheckSoFar, Draw
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.labelling.teaching import Teacher, labels_key, untaught
from xemo.language import tr
from xemo.model.model import Model
from xemo.progress import SILENT, Progress
from xemo.results.predictions import Predictions
from xemo.segments.segment import Segment
from xemo.segments.voices import LEFT_OUT, VoiceSettings

FEWEST_FOR_A_SCORE = 10
FEWEST_SAD = 5
"""Testing or correcting the sadness score takes this many clips that sounded sad."""


class LabellingRound:
    """One model's predictions for some recordings, ready to be checked by ear or taught.

    The clips stand in a random order. The check takes them from the front, and in a study from the front of
    each stratum in turn. Teaching draws on the back half alone: if it could take the hard clips from
    anywhere, those left for the check would flatter the model.
    """

    def __init__(
        self,
        predictions: Predictions,
        progress: Progress = SILENT,
        strata: Mapping[int, Hashable] | None = None,
    ) -> None:
        """Index the clips, and plan the check.

        `strata` gives the stratum of each row that a study counts. Without it, all rows can be checked.
        """
        self._strata = strata
        self.model, self.features = model, features = predictions.model, predictions.features
        if not len(features.rows):
            raise XemoError(tr("None of these recordings holds speech that can be used."))
        self._index = CandidateIndex(features.segments.usable, strata or (), progress)
        self.candidates = self._index.in_order
        self._left_out: set[Candidate] = set()
        self.learned_rows = self._rows_in_sources = self._rows_learned_by(model)
        """The rows that the model learned from, in its sources or by being taught."""
        self._labels = self._untaught_labels = predictions.for_task(None).labels
        if model.pipeline.correction:
            self._rows_in_sources = self._rows_learned_by(untaught(model))
            self._untaught_labels = Predictions.of(untaught(model), features).labels
        self._sadness_scores = predictions.sadness_scores
        self._draw = Draw(list(filter(self._can_count, self.candidates)), strata)

    @property
    def is_for_a_study(self) -> bool:
        return self._strata is not None

    @property
    def choices(self) -> list[tuple[str, str]]:
        """The (emotion, valence) pairs to offer.

        They include neutral even where it counts as positive, and sadness where the model has a score for it.
        """
        task, classes = self.model.card.task, self.model.classes()
        if task is Task.EMOTION:
            return [(name, self.model.valence_of(name)) for name in classes]
        pairs = [("", name) for name in (NEGATIVE, NEUTRAL, POSITIVE)]
        if self._sadness_scores is not None:
            pairs.append((SADNESS, self.model.valence_of(SADNESS)))
        return [pair for pair in pairs if task.label(*pair) in classes]

    @property
    def offers_sad(self) -> bool:
        return any(emotion == SADNESS for emotion, _ in self.choices)

    def segment_of(self, candidate: Candidate) -> Segment:
        return self.features.segments.usable[candidate.row]

    def follow(self, voices: VoiceSettings) -> None:
        """Skip the turns that the user has left out since the round began, so that it need not begin anew."""
        gone = {
            (key, turn.start, turn.end, turn.voice)
            for key, kept in voices.kept.items()
            for turn in kept.turns
            if turn.status == LEFT_OUT
        }
        self._left_out = {
            candidate
            for candidate in self.candidates
            if (each := self.segment_of(candidate)).voice
            and each.turn
            and (each.voice.key, each.turn.start, each.turn.end, each.turn.voice) in gone
        }

    def given(self, labels: Iterable[HumanLabel], purpose: Purpose) -> dict[Candidate, HumanLabel]:
        """Return the latest label that each clip has for this purpose."""
        return {
            candidate: each
            for each in labels
            if each.purpose is purpose
            and (candidate := self._index.find(each))
            and candidate not in self._left_out
        }

    def current(self, labels: Iterable[HumanLabel]) -> list[HumanLabel]:
        """Return the latest label for each clip and purpose, under the file names of today.

        Labels of other recordings are returned as they are.
        """
        latest = {}
        for each in labels:
            candidate = self._index.find(each)
            latest[each.purpose, candidate or each.sound] = candidate.adopting(each) if candidate else each
        return list(latest.values())

    def classes_given(self, labels: Iterable[HumanLabel], purpose: Purpose) -> dict[Candidate, str]:
        """Return each labelled clip's class, or an empty text where the listener could not tell.

        A label that fits none of the model's classes is treated as if it had never been given.
        """
        task, classes = self.model.card.task, self.model.classes()
        given = self.given(labels, purpose).items()
        return {
            candidate: each.label(task)
            for candidate, each in given
            if each.label(task) in classes or not each.word
        }

    def usable(self, labels: Sequence[HumanLabel]) -> dict[Candidate, HumanLabel]:
        """Return the check's labels that may correct a study.

        They name a class, and are of a participant's clip that was neither learned from nor taught.
        """
        taught = self.given(labels, Purpose.TEACH)
        return {
            candidate: label
            for candidate, label in self.given(labels, Purpose.CHECK).items()
            if label.word and self._can_count(candidate) and candidate not in taught
        }

    def count_set_aside(self, labels: Sequence[HumanLabel]) -> int:
        """Count the check's labels that name a class, and yet are not `usable`."""
        named = sum(bool(each.word) for each in self.given(labels, Purpose.CHECK).values())
        return named - len(self.usable(labels))

    def learned_or_taught_rows(self, labels: Sequence[HumanLabel]) -> set[int]:
        """Return `learned_rows`, with the rows that are labelled for teaching and still await Retrain."""
        return self.learned_rows | {each.row for each in self.given(labels, Purpose.TEACH)}

    def checkable(self, labels: Sequence[HumanLabel]) -> Iterator[Candidate]:
        """Yield the clips that the check has yet to ask about, in the order in which it will."""
        return self._draw.coming(self._so_far(labels))

    def passed_over(self, labels: Sequence[HumanLabel]) -> Iterator[Candidate]:
        """Yield the next clips of the check that make its sample even, or random, again.

        There are some when a recording was added, or a voice was corrected, after the check had begun.
        """
        return self._draw.overdue(self._so_far(labels))

    def as_drawn(self, label: HumanLabel, clip: Candidate, labels: Sequence[HumanLabel]) -> HumanLabel:
        """Record on the check's next label how its clip was drawn. `labels` are those before it."""
        return self._draw.recorded(label, clip, self._so_far(labels))

    def left_for_second(self, labels: Sequence[HumanLabel]) -> Iterator[Candidate]:
        """Yield the clips that count in the check, and that the second rater has yet to label."""
        passed = self.classes_given(labels, Purpose.SECOND)
        return (candidate for candidate in self.counted(labels) if candidate not in passed)

    def counted(self, labels: Sequence[HumanLabel], purpose: Purpose = Purpose.CHECK) -> dict[Candidate, str]:
        """Return the listener's class for each clip that counts in a score.

        Clips that the model learned from or was taught never count. In a study, only the participants' clips
        do.
        """
        taught = self.given(labels, Purpose.TEACH)
        given = self.classes_given(labels, purpose).items()
        return {
            candidate: label
            for candidate, label in given
            if label and self._can_count(candidate) and candidate not in taught
        }

    def check(self, labels: Sequence[HumanLabel], taught: bool = True) -> Check | None:
        """Score the model against the check's labels, or return None if they are too few.

        If `taught` is false, the model is scored as it was before any teaching.
        """
        truths, predicted = self.counted(labels), self._labels if taught else self._untaught_labels
        if len(truths) < FEWEST_FOR_A_SCORE:
            return None
        return check(
            self.model.classes(), list(truths.values()), [predicted[candidate.row] for candidate in truths]
        )

    def sadness_check(self, labels: Sequence[HumanLabel]) -> SadnessCheck | None:
        """Test the sadness score against the labels that were given with "sad" among the answers.

        Return None if the model has no such score, or too few clips did or did not sound sad.
        """
        if (scores := self._sadness_scores) is None:
            return None
        usable = self.usable(labels).items()
        sad, others = (
            np.array([scores[clip.row] for clip, label in usable if label.is_sad is side])
            for side in (True, False)
        )
        return sadness_check(sad, others) if min(len(sad), len(others)) >= FEWEST_SAD else None

    def agreement(self, labels: Sequence[HumanLabel]) -> Agreement | None:
        """Return how far the second rater agrees with the first, or None if they share too few clips."""
        first, second = self.counted(labels), self.counted(labels, Purpose.SECOND)
        both = [candidate for candidate in first if candidate in second]
        if len(both) < FEWEST_FOR_A_SCORE:
            return None
        return agreement([first[candidate] for candidate in both], [second[candidate] for candidate in both])

    def teachable(self, labels: Sequence[HumanLabel]) -> list[Candidate]:
        """List the clips that can still be labelled for teaching, all from the back half of the order."""
        passed = self.given(labels, Purpose.CHECK).keys() | self.classes_given(labels, Purpose.TEACH).keys()
        passed |= self._left_out
        back = self.candidates[len(self.candidates) // 2 :]
        return [each for each in back if not (each in passed or each.row in self._rows_in_sources)]

    def next_to_teach(self, labels: Sequence[HumanLabel]) -> Candidate | None:
        """Choose the clip that would teach most. Only the first call is too slow for the window's thread."""
        candidates = {candidate.row: candidate for candidate in self.teachable(labels)}
        return (
            candidates[self._teacher.choose(list(candidates), self.taught_classes(labels))]
            if candidates
            else None
        )

    def taught_classes(self, labels: Sequence[HumanLabel]) -> dict[int, str]:
        """Return the class that was taught for each row."""
        return {
            candidate.row: label
            for candidate, label in self.classes_given(labels, Purpose.TEACH).items()
            if label
        }

    def has_more_to_learn(self, labels: Sequence[HumanLabel]) -> bool:
        """Tell whether the labels for teaching differ from those that the model has learned."""
        learned = self.model.pipeline.correction
        if not any(map(self._index.find, (each for each in labels if each.purpose is Purpose.TEACH))):
            # A correction from another project is not thrown away for want of its labels.
            return False
        digests = self.features.segments.speaker_ids.digests
        return labels_key(
            {int(digests[row]): label for row, label in self.taught_classes(labels).items()}
        ) != (learned.key if learned else labels_key({}))

    def improved(self, labels: Sequence[HumanLabel]) -> Model:
        """Return the model after learning the labels for teaching, in place of any that it learned before."""
        classes = self.taught_classes(labels)
        return (
            self._teacher.teach(classes, self.features.segments.fingerprints)
            if classes
            else untaught(self.model)
        )

    @cached_property
    def _teacher(self) -> Teacher:
        return Teacher(self.model, self.features.unlabelled())

    def _rows_learned_by(self, model: Model) -> set[int]:
        return {row for row, known in enumerate(model.learned_from(self.features.segments.usable)) if known}

    def _can_count(self, candidate: Candidate) -> bool:
        """Tell whether a clip may be in the check: the study, if any, counts it, and it was not learned."""
        is_sampled = self._strata is None or candidate.row in self._strata
        return is_sampled and candidate.row not in self.learned_rows

    def _so_far(self, labels: Sequence[HumanLabel]) -> CheckSoFar:
        """Gather what the draw needs to know about the labels so far."""
        given = self.given(labels, Purpose.CHECK)
        answered = {each: given[each] for each in self.classes_given(labels, Purpose.CHECK)}
        return CheckSoFar(given, answered, self._left_out | self.given(labels, Purpose.TEACH).keys())
