"""A target's clips as a listener meets them: which comes next, and what the labels so far say."""

import hashlib
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path, PureWindowsPath

import numpy as np

from xemo.corpus.clips import Recording
from xemo.data.tasks import NEGATIVE, NEUTRAL, POSITIVE, Task
from xemo.errors import XemoError
from xemo.labelling.check import Agreement, Check, agreement, check
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.labelling.teaching import Teacher, labels_key, untaught
from xemo.language import tr
from xemo.model.model import Model
from xemo.progress import SILENT, Progress
from xemo.results.predictions import Predictions
from xemo.segments.segment import Segment
from xemo.segments.voices import LEFT_OUT, VoiceSettings
from xemo.system.files import recording_hash

FEWEST_FOR_A_SCORE = 10


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    """A short recording, or one utterance of a long one."""

    recording: Recording
    row: int
    digest: int
    place: str
    silence_before: float

    @property
    def sound(self) -> str:
        return f"{self.digest:016x}"

    def labelled(self, purpose: Purpose, emotion: str = "", valence: str = "") -> HumanLabel:
        assert self.recording.span
        path, (start, end) = str(self.recording.path), self.recording.span
        return HumanLabel(purpose, self.sound, self.place, path, start, end, emotion, valence)


class LabellingRound:
    """Clips stand in the order of their hashes, which is random, and the same on every start.

    The check takes them from the front. Teaching draws on the back half alone: if it could take the hard
    clips from anywhere, those left for the check would flatter the model.
    """

    def __init__(
        self, predictions: Predictions, progress: Progress = SILENT, sampled: Container[int] | None = None
    ) -> None:
        """The check draws on the `sampled` rows, or on all. Earlier labels stay a part of its sample."""
        self._sampled = sampled
        self.model, self.features = model, features = predictions.model, predictions.features
        if not len(features.rows):
            raise XemoError(tr("None of these recordings holds speech that can be used."))
        self._contents: dict[Path, str] = {}
        found = list(self._candidates(progress))
        # `sorted` would hold the GIL throughout.
        found = [found[at] for at in np.argsort([each.place.encode() for each in found], kind="stable")]
        first = {each.digest: each for each in reversed(found)}
        self._by_key: dict[str, Candidate | None] = {
            key: first[each.digest] for each in found for key in (each.sound, each.place)
        }
        self.candidates = [each for each in found if first[each.digest] is each]
        by_file: dict[tuple[Path, int | None], list[Candidate]] = {}
        for each in self.candidates:
            by_file.setdefault((each.recording.path, each.recording.channel), []).append(each)
        self._by_name: dict[str, list[list[Candidate]]] = {}
        for (path, _), in_file in by_file.items():
            self._by_name.setdefault(path.name, []).append(in_file)
        self._long_files = [in_file for in_file in by_file.values() if in_file[1:]]
        self._left_out: set[Candidate] = set()
        self._learned = self._learned_by(model)
        self._labels = self._untaught_labels = predictions.for_task(None).labels
        self._in_sources = self._learned
        if model.pipeline.correction:
            self._in_sources = self._learned_by(untaught(model))
            self._untaught_labels = Predictions.of(untaught(model), features).labels

    @property
    def choices(self) -> list[tuple[str, str]]:
        """The (emotion, valence) pairs to offer. Neutral is offered even where it counts as positive."""
        task, classes = self.model.card.task, self.model.classes()
        if task is Task.EMOTION:
            return [(name, self.model.valence_of(name)) for name in classes]
        return [("", name) for name in (NEGATIVE, NEUTRAL, POSITIVE) if task.label("", name) in classes]

    def segment_of(self, candidate: Candidate) -> Segment:
        return self.features.segments.usable[candidate.row]

    def follow(self, voices: VoiceSettings) -> None:
        """Pass over what has been left out by hand since the round began, so that it need not begin anew."""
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
        """The latest label for each clip."""
        return {
            candidate: each
            for each in labels
            if each.purpose is purpose
            and (candidate := self._candidate_of(each))
            and candidate not in self._left_out
        }

    def current(self, labels: Iterable[HumanLabel]) -> list[HumanLabel]:
        """The latest for each clip and purpose, under today's file names. Other recordings' stay in."""
        latest = {}
        for each in labels:
            candidate = self._candidate_of(each)
            latest[each.purpose, candidate or each.sound] = (
                candidate.labelled(each.purpose, each.emotion, each.valence) if candidate else each
            )
        return list(latest.values())

    def classes_given(self, labels: Iterable[HumanLabel], purpose: Purpose) -> dict[Candidate, str]:
        """Empty for "cannot tell". A label that fits none of the model's classes is as if never given."""
        task, classes = self.model.card.task, self.model.classes()
        given = self.given(labels, purpose).items()
        return {
            candidate: each.label(task)
            for candidate, each in given
            if each.label(task) in classes or not each.word
        }

    def is_sampled(self, candidate: Candidate) -> bool:
        return self._sampled is None or candidate.row in self._sampled

    def checkable(self, labels: Sequence[HumanLabel]) -> Iterator[Candidate]:
        passed = self.classes_given(labels, Purpose.CHECK).keys() | self.given(labels, Purpose.TEACH).keys()
        passed |= self._learned | self._left_out
        return (each for each in self.candidates if each not in passed and self.is_sampled(each))

    def passed_over(self, labels: Sequence[HumanLabel]) -> Iterator[Candidate]:
        """Those whose turn in the check has gone by, as when a recording came or a voice changed since."""
        given = self.given(labels, Purpose.CHECK).items()
        # A clip whose edges have moved is elsewhere in the order, and does not show how far the check got.
        reached = max((each.place for each, label in given if each.place == label.place), default="")
        return takewhile(lambda each: each.place < reached, self.checkable(labels))

    def left_for_second(self, labels: Sequence[HumanLabel]) -> Iterator[Candidate]:
        passed = self.classes_given(labels, Purpose.SECOND)
        return (candidate for candidate in self.counted(labels) if candidate not in passed)

    def counted(self, labels: Sequence[HumanLabel], purpose: Purpose = Purpose.CHECK) -> dict[Candidate, str]:
        """The labels that a score rests on: never those of a clip that was taught."""
        taught = self.given(labels, Purpose.TEACH)
        given = self.classes_given(labels, purpose).items()
        return {
            candidate: label
            for candidate, label in given
            if label and not (candidate in taught or candidate in self._learned)
        }

    def check(self, labels: Sequence[HumanLabel], taught: bool = True) -> Check | None:
        """Without `taught`, of the model as it was before it was taught."""
        truths, predicted = self.counted(labels), self._labels if taught else self._untaught_labels
        if len(truths) < FEWEST_FOR_A_SCORE:
            return None
        return check(
            self.model.classes(), list(truths.values()), [predicted[candidate.row] for candidate in truths]
        )

    def agreement(self, labels: Sequence[HumanLabel]) -> Agreement | None:
        first, second = self.counted(labels), self.counted(labels, Purpose.SECOND)
        both = [candidate for candidate in first if candidate in second]
        if len(both) < FEWEST_FOR_A_SCORE:
            return None
        return agreement([first[candidate] for candidate in both], [second[candidate] for candidate in both])

    def teachable(self, labels: Sequence[HumanLabel]) -> list[Candidate]:
        passed = self.given(labels, Purpose.CHECK).keys() | self.classes_given(labels, Purpose.TEACH).keys()
        passed |= self._left_out
        back = self.candidates[len(self.candidates) // 2 :]
        return [each for each in back if not (each in passed or each in self._in_sources)]

    def next_to_teach(self, labels: Sequence[HumanLabel]) -> Candidate | None:
        """The first call takes a second or so; later ones are quick enough for the window's thread."""
        candidates = {candidate.row: candidate for candidate in self.teachable(labels)}
        return (
            candidates[self._teacher.choose(list(candidates), self.taught_classes(labels))]
            if candidates
            else None
        )

    def taught_classes(self, labels: Sequence[HumanLabel]) -> dict[int, str]:
        """The class that was taught for each row."""
        return {
            candidate.row: label
            for candidate, label in self.classes_given(labels, Purpose.TEACH).items()
            if label
        }

    def has_more_to_learn(self, labels: Sequence[HumanLabel]) -> bool:
        """Whether the labels for teaching are others than those of the model's correction."""
        learned = self.model.pipeline.correction
        if not any(map(self._candidate_of, (each for each in labels if each.purpose is Purpose.TEACH))):
            # A correction from another project is not thrown away for want of its labels.
            return False
        digests = self.features.segments.speaker_ids.digests
        return labels_key(
            {int(digests[row]): label for row, label in self.taught_classes(labels).items()}
        ) != (learned.key if learned else labels_key({}))

    def improved(self, labels: Sequence[HumanLabel]) -> Model:
        classes = self.taught_classes(labels)
        return (
            self._teacher.teach(classes, self.features.segments.fingerprints)
            if classes
            else untaught(self.model)
        )

    @cached_property
    def _teacher(self) -> Teacher:
        return Teacher(self.model, self.features.unlabelled())

    def _learned_by(self, model: Model) -> set[Candidate]:
        learned = model.learned_from(self.features.segments.usable)
        return {each for each in self.candidates if learned[each.row]}

    def _candidate_of(self, label: HumanLabel) -> Candidate | None:
        if label.sound not in self._by_key and label.place not in self._by_key:
            self._by_key[label.place] = self._overlapping(label)
        return self._by_key.get(label.sound) or self._by_key.get(label.place)

    def _overlapping(self, label: HumanLabel) -> Candidate | None:
        """Under another tier or decoder, a label holds for the segment that is mostly the same speech."""
        for in_file in *self._by_name.get(PureWindowsPath(label.file).name, ()), *self._long_files:
            labelled = replace(in_file[0].recording, span=(label.start, label.end))
            is_closed_up = self._place(labelled, after_gap=False) == label.place
            if is_closed_up or self._place(labelled, after_gap=True) == label.place:
                for each in in_file:
                    assert each.recording.span
                    start, end = (time - is_closed_up * each.silence_before for time in each.recording.span)
                    ends, starts = (end, label.end), (start, label.start)
                    if min(ends) - max(starts) > (max(ends) - min(starts)) / 2:
                        return each
        return None

    def _candidates(self, progress: Progress) -> Iterable[Candidate]:
        for row, each in enumerate(usable := self.features.segments.usable):
            progress.update(row / len(usable))
            place = self._place(each.recording, after_gap=each.silence_before > 0)
            yield Candidate(each.recording, row, each.digest, place, each.silence_before)

    def _place(self, recording: Recording, after_gap: bool) -> str:
        """Release 0.1.0 closed up the gaps in a file, so its times after one are told from the true times."""
        assert recording.span
        if recording.path not in self._contents:
            self._contents[recording.path] = recording_hash(recording.path)
        start, end = recording.span
        place = f"{self._contents[recording.path]} {recording.channel} {start:.1f} {end:.1f}"
        return hashlib.sha256(f"{place} true".encode() if after_gap else place.encode()).hexdigest()[:32]
