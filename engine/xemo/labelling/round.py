"""A target's clips as a listener meets them: which comes next, and what the answers so far say."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from xemo.corpus.clips import Recording
from xemo.data.tasks import NEGATIVE, NEUTRAL, POSITIVE, Task
from xemo.errors import XemoError
from xemo.features.extract import Features
from xemo.labelling.check import Agreement, Check, agreement, check
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.labelling.teaching import Teacher, labels_key, untaught
from xemo.language import tr
from xemo.model.model import Model
from xemo.model.predict import judge
from xemo.progress import SILENT, Progress
from xemo.results.valence import valence_of

FEWEST_FOR_A_SCORE = 10


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    """A short recording, or one utterance of a long one."""

    recording: Recording
    row: int
    digest: int
    place: str

    @property
    def sound(self) -> str:
        return f"{self.digest:016x}"

    def answer(self, purpose: Purpose, emotion: str = "", valence: str = "") -> HumanLabel:
        assert self.recording.span
        path, (start, end) = str(self.recording.path), self.recording.span
        return HumanLabel(purpose, self.sound, self.place, path, start, end, emotion, valence)


class LabellingRound:
    """Clips stand in the order of their hashes, which is random, and the same on every start.

    The check takes them from the front. Teaching draws on the back half alone: if it could take the hard
    clips from anywhere, those left for the check would flatter the model.
    """

    def __init__(self, model: Model, features: Features, progress: Progress = SILENT) -> None:
        if not len(features.rows):
            raise XemoError(tr("None of these recordings holds speech that can be used."))
        self.model, self.features = model, features
        items = sorted(_items(features, progress), key=lambda item: item.place)
        first = {item.digest: item for item in reversed(items)}
        self._by_key = {key: first[item.digest] for item in items for key in (item.sound, item.place)}
        self.items = [item for item in items if first[item.digest] is item]
        self._learned = {item for item in self.items if model.learned_from(item.recording, item.digest)}
        self._labels = self._judge(model)
        self._untaught_labels = self._judge(untaught(model)) if model.pipeline.correction else self._labels

    @property
    def choices(self) -> list[tuple[str, str]]:
        """The (emotion, valence) pairs to offer. Neutral is offered even where it counts as positive."""
        task, classes = self.model.card.task, self.model.classes()
        if task is Task.EMOTION:
            return [(name, valence_of(name)) for name in classes]
        return [("", name) for name in (NEGATIVE, NEUTRAL, POSITIVE) if task.label("", name) in classes]

    @property
    def knows_its_sources(self) -> bool:
        """The starter of release 0.1.0 has no list of its training clips, so they cannot be left out."""
        return len(self.model.training_digests) > self.model.card.taught_by_ear

    def given(self, answers: Iterable[HumanLabel], purpose: Purpose) -> dict[Candidate, HumanLabel]:
        """The latest answer for each clip."""
        return {item: each for each in answers if each.purpose is purpose and (item := self._item_of(each))}

    def current(self, answers: Iterable[HumanLabel]) -> list[HumanLabel]:
        """The latest for each clip and purpose, under today's file names. Other recordings' stay in."""
        latest = {}
        for each in answers:
            item = self._item_of(each)
            latest[each.purpose, item or each.sound] = (
                item.answer(each.purpose, each.emotion, each.valence) if item else each
            )
        return list(latest.values())

    def labels(self, answers: Iterable[HumanLabel], purpose: Purpose) -> dict[Candidate, str]:
        """Empty for "cannot tell". An answer that fits none of the model's classes is as if never given."""
        task, classes = self.model.card.task, self.model.classes()
        given = self.given(answers, purpose).items()
        return {
            item: each.label(task) for item, each in given if each.label(task) in classes or not each.word
        }

    def next_to_check(self, answers: Sequence[HumanLabel]) -> Candidate | None:
        passed = self.labels(answers, Purpose.CHECK).keys() | self.given(answers, Purpose.TEACH).keys()
        return next((item for item in self.items if not (item in passed or item in self._learned)), None)

    def next_for_second(self, answers: Sequence[HumanLabel]) -> Candidate | None:
        passed = self.labels(answers, Purpose.SECOND)
        return next((item for item in self.counted(answers) if item not in passed), None)

    def counted(
        self, answers: Sequence[HumanLabel], purpose: Purpose = Purpose.CHECK
    ) -> dict[Candidate, str]:
        """The labels that a score rests on: never those of a clip that was taught."""
        taught = self.given(answers, Purpose.TEACH)
        labels = self.labels(answers, purpose).items()
        return {
            item: label for item, label in labels if label and not (item in taught or item in self._learned)
        }

    def check(self, answers: Sequence[HumanLabel], taught: bool = True) -> Check | None:
        """Without `taught`, of the model as it was before its lesson."""
        truths, labels = self.counted(answers), self._labels if taught else self._untaught_labels
        if len(truths) < FEWEST_FOR_A_SCORE:
            return None
        return check(self.model.classes(), list(truths.values()), [labels[item.row] for item in truths])

    def agreement(self, answers: Sequence[HumanLabel]) -> Agreement | None:
        first, second = self.counted(answers), self.counted(answers, Purpose.SECOND)
        both = [item for item in first if item in second]
        if len(both) < FEWEST_FOR_A_SCORE:
            return None
        return agreement([first[item] for item in both], [second[item] for item in both])

    def teachable(self, answers: Sequence[HumanLabel]) -> list[Candidate]:
        passed = self.given(answers, Purpose.CHECK).keys() | self.labels(answers, Purpose.TEACH).keys()
        plain = untaught(self.model)
        back = self.items[len(self.items) // 2 :]
        return [
            item for item in back if not (item in passed or plain.learned_from(item.recording, item.digest))
        ]

    def next_to_teach(self, answers: Sequence[HumanLabel]) -> Candidate | None:
        """The first call takes a second or so; later ones are quick enough for the window's thread."""
        candidates = {item.row: item for item in self.teachable(answers)}
        return (
            candidates[self._teacher.choose(list(candidates), self.lesson(answers))] if candidates else None
        )

    def lesson(self, answers: Sequence[HumanLabel]) -> dict[int, str]:
        """The class that was taught for each row."""
        return {item.row: label for item, label in self.labels(answers, Purpose.TEACH).items() if label}

    def has_more_to_learn(self, answers: Sequence[HumanLabel]) -> bool:
        """Whether the labels for teaching are others than those of the model's lesson."""
        learned = self.model.pipeline.correction
        if not any(map(self._item_of, (each for each in answers if each.purpose is Purpose.TEACH))):
            # A lesson from another project is not thrown away for want of its labels.
            return False
        digests = self.features.digests
        return labels_key({int(digests[row]): label for row, label in self.lesson(answers).items()}) != (
            learned.key if learned else labels_key({})
        )

    def improved(self, answers: Sequence[HumanLabel]) -> Model:
        lesson = self.lesson(answers)
        return self._teacher.teach(lesson) if lesson else untaught(self.model)

    @cached_property
    def _teacher(self) -> Teacher:
        return Teacher(self.model, self.features.unlabelled())

    def _item_of(self, answer: HumanLabel) -> Candidate | None:
        return self._by_key.get(answer.sound) or self._by_key.get(answer.place)

    def _judge(self, model: Model) -> list[str]:
        """Each row's class."""
        features = self.features
        judged = {(each.position, each.start): each.label for each in judge(model, features)}
        return [
            judged[key]
            for key in zip(features.positions.tolist(), features.spans[:, 0].tolist(), strict=True)
        ]


def _items(features: Features, progress: Progress) -> Iterable[Candidate]:
    contents: dict[Path, str] = {}
    columns = (features.positions.tolist(), features.spans.tolist(), features.digests.tolist())
    for row, (position, (start, end), digest) in enumerate(zip(*columns, strict=True)):
        progress.update(row / len(features.rows))
        recording = features.recordings[position]
        if recording.path not in contents:
            with recording.path.open("rb") as file:
                contents[recording.path] = hashlib.file_digest(file, "sha256").hexdigest()
        stretch = f"{recording.channel} {start:.1f} {end:.1f}"
        place = hashlib.sha256(f"{contents[recording.path]} {stretch}".encode())
        yield Candidate(replace(recording, span=(start, end)), row, digest, place.hexdigest()[:32])
