"""The tables of clips and of predictions."""

from collections.abc import Sequence

from xemo.corpus.clips import Corpus
from xemo.export.spreadsheet import Table
from xemo.model.predict import Prediction
from xemo.tasks import Task


def corpus_table(corpus: Corpus, statuses: Sequence[str]) -> Table:
    yield "file", "speaker", "emotion", "valence", "status"
    for clip, status in zip(corpus.clips, statuses, strict=True):
        yield clip.recording.path, clip.recording.speaker, clip.emotion, clip.label(Task.VALENCE), status


def prediction_table(predictions: Sequence[Prediction], classes: Sequence[str]) -> Table:
    yield "file", "start", "end", "speaker", "label", *(f"p_{name}" for name in classes), "status"
    for each in predictions:
        yield (
            each.recording.path,
            _rounded(each.start, 3),
            _rounded(each.end, 3),
            each.recording.speaker,
            each.label,
            *(_rounded(each.probabilities.get(name), 6) for name in classes),
            each.status,
        )


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits)
