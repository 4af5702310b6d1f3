"""Judging one person's utterances as they come."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xemo.arrays import Row
from xemo.audio.signal import RATE, Utterance
from xemo.dataset import Voices, Windows
from xemo.features.extract import measure_utterance
from xemo.model.model import Model
from xemo.model.verdict import Verdict
from xemo.progress import SILENT, Progress

REMEMBERED = 100
"""Utterances from which the model learns the voice and the room."""


@dataclass(frozen=True, eq=False)
class Heard:
    utterance: Utterance
    row: Row
    """The mean of its windows."""
    verdict: Verdict
    windows: Windows


@dataclass(frozen=True, eq=False)
class Example:
    row: Row
    label: str
    """An emotion or a valence."""


class Ear:
    """Runs the same model as files go through, on the speaker's recent utterances and the new one."""

    def __init__(self, model: Model, adapt: bool = True, progress: Progress = SILENT) -> None:
        self.model = model
        self.covered = False
        """While it is set, continuous listening hears nothing."""
        self._adapt = adapt
        self._extractor = model.feature_set.load(progress)
        # Each is replaced whole, never changed, so the window may teach while another thread listens.
        self._recent: tuple[tuple[Row, Windows], ...] = ()
        self._taught: tuple[Example, ...] = ()
        # The first run of each network is slow; it should not fall on the first words.
        self.consider(Utterance(0, np.random.default_rng(0).normal(0, 0.1, RATE // 2).astype(np.float32)))

    def consider(self, utterance: Utterance) -> Heard:
        """Judge without remembering."""
        return self.judge(utterance, measure_utterance(utterance, self.model.feature_set, self._extractor))

    def judge(self, utterance: Utterance, own: Windows) -> Heard:
        """As `consider`, where the utterance has been measured."""
        windows, voices = own, None
        if self._adapt:
            taught = self._taught
            known_rows = {id(example.row) for example in taught}
            untaught = [each for row, each in self._recent if id(row) not in known_rows]
            windows = Windows.joined([*(Windows.whole(each.row[None]) for each in taught), *untaught, own])
            known = np.array([example.label for example in taught] + [""] * (len(untaught) + 1))
            voices = Voices(
                np.full(len(known), "microphone/you"), np.arange(len(known), dtype=np.uint64), known
            )
        rows = windows.means(windows.rows)
        answers = {
            task: dict(zip(self.model.classes(task), shares[-1].tolist(), strict=True))
            for task, shares in self.model.pipeline.probabilities(rows, voices, windows).items()
        }
        return Heard(utterance, rows[-1].copy(), Verdict(answers), own)

    def remember(self, heard: Heard) -> None:
        self._recent = (*self._recent, (heard.row, heard.windows))[-REMEMBERED:]

    def teach(self, example: Example) -> None:
        """Take the speaker's own word for how an utterance was meant."""
        others = [each for each in self._taught if each.row is not example.row]
        self._taught = (*others, example)[-REMEMBERED:]

    def start_afresh(self, examples: Sequence[Example] = ()) -> None:
        """Forget what was heard, for another speaker."""
        self._recent, self._taught = (), tuple(examples)
