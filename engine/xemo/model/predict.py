"""The one path from audio files to classes, which scores, tables and exports all take."""

from collections.abc import Sequence
from dataclasses import dataclass

from xemo.corpus.clips import Recording
from xemo.data.tasks import Task
from xemo.errors import XemoError
from xemo.features.extract import Features, extract_features
from xemo.language import tr
from xemo.model.model import Model
from xemo.progress import SILENT, Progress
from xemo.results.valence import likeliest
from xemo.segments.segment import OK


@dataclass(frozen=True, slots=True)
class Prediction:
    """The verdict on a short recording or one utterance, or the reason why there is none."""

    recording: Recording
    position: int
    """Where the recording stands among those that were judged."""
    start: float | None
    end: float | None
    probabilities: dict[str, float]
    status: str = OK
    digest: int = 0

    @property
    def label(self) -> str:
        return likeliest(self.probabilities)


def predict(
    model: Model,
    recordings: Sequence[Recording],
    task: Task | str | None = None,
    adapt: bool = True,
    progress: Progress = SILENT,
) -> list[Prediction]:
    """With `adapt`, the model may use who is speaking; without it, each clip is judged alone."""
    task = model.task_for(task)
    features = extract_features(recordings, model.feature_set, progress.part(0, 0.95, tr("Listening")))
    return judge(model, features, task, adapt)


def judge(
    model: Model, features: Features, task: Task | str | None = None, adapt: bool = True
) -> list[Prediction]:
    task = model.task_for(task)
    recordings = features.recordings
    predictions = []
    for position, reason in features.skipped.items():
        start, end = recordings[position].span or (None, None)
        predictions.append(Prediction(recordings[position], position, start, end, {}, reason))
    if len(features.rows):
        if features.rows.shape[1] != model.card.width:
            raise XemoError(tr("The model is damaged: it does not fit its own features."))
        speaker_ids = features.unlabelled().speaker_ids if adapt else None
        answers = model.pipeline.probabilities(features.rows, speaker_ids, features.windows)[task]
        columns = (features.positions, features.spans, answers, features.digests)
        for position, span, answer, digest in zip(*(column.tolist() for column in columns), strict=True):
            probabilities = dict(zip(model.classes(task), answer, strict=True))
            predictions.append(
                Prediction(recordings[position], position, span[0], span[1], probabilities, OK, digest)
            )
    return sorted(predictions, key=lambda prediction: prediction.position)
