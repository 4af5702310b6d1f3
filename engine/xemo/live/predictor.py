"""Judging one person's utterances as they come."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xemo.audio.signal import RATE, Utterance
from xemo.data.arrays import Matrix, Row
from xemo.data.dataset import SpeakerIds, Windows
from xemo.data.tasks import Task
from xemo.features.extract import measure_windows
from xemo.model.model import Model
from xemo.progress import SILENT, Progress
from xemo.results.arousal import arousal_scores
from xemo.results.sadness import sadness_scores
from xemo.results.valence import likeliest, valence_scores

REMEMBERED = 100
"""Utterances from which the model learns the voice and the room."""


@dataclass(frozen=True)
class LivePrediction:
    probabilities: dict[Task, dict[str, float]]
    valence_score: float | None = None
    emotion: str = ""
    """The likeliest emotion of the likeliest valence, so that the two never disagree."""
    arousal_score: float | None = None
    sadness_score: float | None = None

    @classmethod
    def of_last(cls, model: Model, outputs: dict[str, Matrix]) -> "LivePrediction":
        heads = {
            task: dict(zip(head.classes, outputs[task][-1].tolist(), strict=True))
            for task, head in model.pipeline.heads.items()
        }
        valence_score, arousal_score, sadness_score = (
            None if scores is None else float(scores[-1])
            for scores in (valence_scores(model, outputs), arousal_scores(outputs), sadness_scores(outputs))
        )
        emotions = heads.get(Task.EMOTION, {})
        valence = likeliest(cls(heads).valences)
        fitting = {name: share for name, share in emotions.items() if model.valence_of(name) == valence}
        return cls(heads, valence_score, likeliest(fitting or emotions), arousal_score, sadness_score)

    @property
    def valences(self) -> dict[str, float]:
        """With neutral apart, where the model can tell it."""
        heads = self.probabilities
        return heads.get(Task.VALENCE3) or heads.get(Task.VALENCE) or heads[Task.EMOTION]


@dataclass(frozen=True, eq=False)
class LiveUtterance:
    utterance: Utterance
    row: Row
    """The mean of its windows."""
    prediction: LivePrediction
    windows: Windows


@dataclass(frozen=True, eq=False)
class Example:
    row: Row
    label: str
    """An emotion or a valence."""


class LivePredictor:
    """Runs the same model as files go through, on the speaker's recent utterances and the new one."""

    def __init__(self, model: Model, adapt: bool = True, progress: Progress = SILENT) -> None:
        self.model = model
        self.muted = False
        """While it is set, continuous listening hears nothing."""
        self._adapt = adapt
        self._extractor = model.feature_set.load(progress)
        # Each is replaced whole, never changed, so the window may add examples while another thread listens.
        self._recent: tuple[tuple[Row, Windows], ...] = ()
        self._examples: tuple[Example, ...] = ()
        # The first run of each network is slow; it should not fall on the first words.
        self.predict(Utterance(0, np.random.default_rng(0).normal(0, 0.1, RATE // 2).astype(np.float32)))

    def predict(self, utterance: Utterance) -> LiveUtterance:
        """Judge without remembering."""
        own = measure_windows(utterance.samples, self.model.feature_set, self._extractor)
        windows, speaker_ids = own, None
        if self._adapt:
            examples = self._examples
            known_rows = {id(example.row) for example in examples}
            unlabelled = [each for row, each in self._recent if id(row) not in known_rows]
            windows = Windows.joined(
                [*(Windows.whole(each.row[None]) for each in examples), *unlabelled, own]
            )
            known = np.array([example.label for example in examples] + [""] * (len(unlabelled) + 1))
            # A saved voice's examples may be from another room than the one that is heard now.
            heard_here = {id(row) for row, _ in self._recent}
            setups = [int(id(each.row) not in heard_here) for each in examples] + [0] * (len(unlabelled) + 1)
            speakers, digests = np.full(len(known), "microphone/you"), np.arange(len(known), dtype=np.uint64)
            speaker_ids = SpeakerIds(speakers, digests, known, np.array(setups))
        rows = windows.means(windows.rows)
        outputs = self.model.pipeline.outputs(rows, speaker_ids, windows)
        return LiveUtterance(utterance, rows[-1].copy(), LivePrediction.of_last(self.model, outputs), own)

    def remember(self, judged: LiveUtterance) -> None:
        self._recent = (*self._recent, (judged.row, judged.windows))[-REMEMBERED:]

    def add_example(self, example: Example) -> None:
        """Take the speaker's own word for how an utterance was meant."""
        others = [each for each in self._examples if each.row is not example.row]
        self._examples = (*others, example)[-REMEMBERED:]

    def start_afresh(self, examples: Sequence[Example] = ()) -> None:
        """Forget what was heard, for another speaker."""
        self._recent, self._examples = (), tuple(examples)
