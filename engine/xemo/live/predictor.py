"""Analysing one person's utterances as they come."""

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
"""The model learns the voice and the room from at most this many recent utterances, and as many examples."""


@dataclass(frozen=True)
class LivePrediction:
    """The model's class probabilities and scores for one utterance."""

    probabilities: dict[Task, dict[str, float]]
    valence_score: float | None = None
    emotion: str = ""
    """The likeliest emotion of the likeliest valence, so that the two never disagree."""
    arousal_score: float | None = None
    sadness_score: float | None = None

    @classmethod
    def of_last(cls, model: Model, outputs: dict[str, Matrix]) -> "LivePrediction":
        """Build the prediction from the last row of a pipeline's outputs, which is the newest utterance."""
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
        """The probability of each valence, with neutral as its own class if the model has it.

        A model without valences gives its emotions here.
        """
        heads = self.probabilities
        return heads.get(Task.VALENCE3) or heads.get(Task.VALENCE) or heads[Task.EMOTION]


@dataclass(frozen=True, eq=False)
class LiveUtterance:
    """An utterance from the microphone, with its features and its prediction."""

    utterance: Utterance
    row: Row
    """The mean of the features of the utterance's windows."""
    prediction: LivePrediction
    windows: Windows


@dataclass(frozen=True, eq=False)
class Example:
    """The features of an utterance that the speaker has labelled, for tuning the model to their voice."""

    row: Row
    label: str
    """The emotion or valence that the speaker meant."""


class LivePredictor:
    """Predicts each new utterance in the light of the speaker's recent ones, with the same model as files."""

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
        """Analyse an utterance, without adding it to those that are remembered."""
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

    def remember(self, analysed: LiveUtterance) -> None:
        """Keep an analysed utterance, so that later predictions adapt to the voice and the room."""
        self._recent = (*self._recent, (analysed.row, analysed.windows))[-REMEMBERED:]

    def add_example(self, example: Example) -> None:
        """Add the speaker's own label for an utterance, in place of any earlier label for it."""
        others = [each for each in self._examples if each.row is not example.row]
        self._examples = (*others, example)[-REMEMBERED:]

    def start_afresh(self, examples: Sequence[Example] = ()) -> None:
        """Forget what was heard, and start on another speaker with these examples of their voice."""
        self._recent, self._examples = (), tuple(examples)
