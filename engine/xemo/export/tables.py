"""The tables of clips and of predictions. The columns of the user's own table come after XEmo's."""

import re
from collections.abc import Sequence

from xemo.corpus.clips import Clip, Corpus, column_names
from xemo.data.tasks import Task
from xemo.export.spreadsheet import CsvCell, CsvTable
from xemo.model.model import Model
from xemo.model.predict import Prediction


def corpus_table(corpus: Corpus, statuses: Sequence[str]) -> CsvTable:
    spanned = any(clip.recording.span for clip in corpus.clips)
    own = ["file", "speaker", "emotion", "valence", "status", *(("start", "end") if spanned else ())]
    columns = corpus.columns
    yield *own, *_apart_from(own, columns)
    for clip, status in zip(corpus.clips, statuses, strict=True):
        recording = clip.recording
        span = (recording.span or (None, None)) if spanned else ()
        labels = clip.emotion, clip.label(Task.VALENCE)
        yield recording.path, recording.speaker, *labels, status, *span, *_cells(clip, columns)


def prediction_table(
    predictions: Sequence[Prediction],
    classes: Sequence[str],
    clips: Sequence[Clip] = (),
    model: Model | None = None,
) -> CsvTable:
    """`clips` are those whose recordings were judged, in the same order."""
    own = ["file", "start", "end", "speaker", "label", *(f"p_{name}" for name in classes), "status"]
    columns = column_names(clips)
    maker = {"model": model.card.signature} if model else {}
    yield *own, *_apart_from([*own, *maker], columns), *maker
    for each in predictions:
        yield (
            each.recording.path,
            _rounded(each.start, 3),
            _rounded(each.end, 3),
            each.recording.speaker,
            each.label,
            *(_rounded(each.probabilities.get(name), 6) for name in classes),
            each.status,
            *(_cells(clips[each.position], columns) if columns else ()),
            *maker.values(),
        )


def _apart_from(own: Sequence[str], columns: Sequence[str]) -> list[str]:
    taken = {name.casefold() for name in own}
    return [f"table_{name}" if name.casefold() in taken else name for name in columns]


def _cells(clip: Clip, columns: Sequence[str]) -> list[CsvCell]:
    cells = [clip.columns.get(name, "") for name in columns]
    # As text, a negative number would be guarded like a formula, and no longer add up.
    return [_number(cell) if re.fullmatch(r"-[0-9]{1,15}([.,][0-9]+)?", cell) else cell for cell in cells]


def _number(cell: str) -> float:
    return int(cell) if cell[1:].isdigit() else float(cell.replace(",", "."))


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits)
