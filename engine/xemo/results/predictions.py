"""What a model found in some segments. Every page, score and export is a view of this."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from xemo.corpus.clips import Recording, column_names
from xemo.corpus.user_columns import UserColumns
from xemo.data.arrays import Matrix
from xemo.data.dataset import Windows
from xemo.data.tasks import Task
from xemo.errors import XemoError
from xemo.features.extract import Features
from xemo.language import tr
from xemo.measures.measure import measure_prosody
from xemo.measures.prosody import HEADINGS, Measures, Prosody
from xemo.model.model import Model
from xemo.progress import SILENT, Progress
from xemo.results.arousal import arousal_scores
from xemo.results.sadness import sadness_scores
from xemo.results.valence import valence_scores
from xemo.segments.segment import OK, Segment

_MOST_NOTES = 3


@dataclass(frozen=True, slots=True, eq=False)
class Prediction:
    """The result for one segment. Unless its `status` is "ok", it has no label, probabilities or score."""

    segment: Segment
    among: "Predictions" = field(repr=False)
    """The predictions that this one belongs to, which hold its numbers."""
    row: int | None
    """The segment's row in the arrays of `among`, or None if it was not analysed."""

    @property
    def recording(self) -> Recording:
        return self.segment.recording

    @property
    def start(self) -> float | None:
        return self.recording.span[0] if self.recording.span else None

    @property
    def end(self) -> float | None:
        return self.recording.span[1] if self.recording.span else None

    @property
    def status(self) -> str:
        return self.segment.status

    @property
    def audio_note(self) -> str:
        """A note on what is missing from the recording, such as the end of a file that was cut short."""
        return self.segment.audio_note

    @property
    def label(self) -> str:
        """The likeliest class, or "" if the segment was not analysed."""
        return "" if self.row is None else self.among.labels[self.row]

    @property
    def valence(self) -> str:
        """The valence of the label, by the model's own mapping of emotions."""
        return self.among.model.valence_of(self.label)

    @property
    def probabilities(self) -> dict[str, float]:
        """The probability of each class. There are none if the segment was not analysed."""
        if self.row is None:
            return {}
        return dict(
            zip(self.among.classes, self.among.outputs[self.among.task][self.row].tolist(), strict=True)
        )

    @property
    def valence_score(self) -> float | None:
        scores = self.among.valence_scores
        return None if self.row is None or scores is None else scores[self.row]

    @property
    def arousal_score(self) -> float | None:
        scores = self.among.arousal_scores
        return None if self.row is None or scores is None else scores[self.row]

    @property
    def sadness_score(self) -> float | None:
        scores = self.among.sadness_scores
        return None if self.row is None or scores is None else scores[self.row]

    @property
    def text(self) -> str:
        """The segment's words from a transcript or tier, or "" if the segment is left out."""
        return "" if self.segment.is_left_out else self.segment.text

    @property
    def prosody(self) -> Prosody | None:
        return None if self.row is None or self.among.prosody is None else self.among.prosody[self.row]

    @property
    def measures(self) -> Measures:
        """The pitch, loudness, speaking rate and pauses. They are empty until `Predictions.with_measures`."""
        return self.prosody.measures if self.prosody else Measures()


@dataclass(frozen=True, eq=False, repr=False)
class Predictions(Sequence[Prediction]):
    """A `Prediction` for each segment, in the order of the recordings."""

    model: Model
    features: Features
    outputs: dict[str, Matrix]
    """Each head's output, shaped (usable segments, classes), or (usable segments, 1) if it is continuous."""
    task: Task
    """The task whose labels and probabilities the rows give."""
    prosody: Sequence[Prosody | None] | None = None
    """The prosody of each usable segment, once `with_measures` has measured it."""
    window_outputs: dict[str, Matrix] | None = None
    """Each head's output for each of `features.windows`, where some segments have several windows."""

    @classmethod
    def of(cls, model: Model, features: Features, adapt: bool = True) -> "Predictions":
        """Run a model on extracted features.

        With `adapt`, the model may use who is speaking. Without it, each segment is analysed alone.
        """
        if not len(features.rows):
            widths = model.pipeline.widths
            empty: dict[str, Matrix] = {name: np.zeros((0, width)) for name, width in widths.items()}
            return cls(model, features, empty, model.card.task)
        if features.rows.shape[1] != model.card.width:
            raise XemoError(tr("The model is damaged: it does not fit its own features."))
        windows = features.windows or Windows.whole(features.rows)
        by_window = model.pipeline.window_outputs(windows, features.segments.speaker_ids if adapt else None)
        outputs = model.pipeline.pooled(by_window, features.rows, windows)
        return cls(model, features, outputs, model.card.task, None, by_window if features.windows else None)

    def for_task(self, task: Task | str | None) -> "Predictions":
        """Return the same predictions with the labels and probabilities of another of the model's tasks."""
        chosen = self.model.task_for(task)
        return self if chosen is self.task else replace(self, task=chosen)

    def with_measures(self, progress: Progress = SILENT) -> "Predictions":
        """Return the same predictions with pitch, loudness, speaking rate and pauses.

        The model is not rerun.
        """
        if self.prosody is not None:
            return self
        return replace(
            self, prosody=measure_prosody(self.features.segments, progress.part(0, 1, tr("Measuring")))
        )

    def to_dict(self) -> dict[str, list[Any]]:
        """Return a list for each column of the CSV file, as `pandas.DataFrame` takes them."""
        return {
            name: [str(cell) if isinstance(cell, Path) else cell for cell in cells]
            for name, *cells in zip(*prediction_table(self), strict=True)
        }

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return self.model.classes(self.task)

    @cached_property
    def labels(self) -> list[str]:
        """The likeliest class of each usable segment."""
        return [self.classes[at] for at in self.outputs[self.task].argmax(axis=1).tolist()]

    @cached_property
    def speech_shares(self) -> Matrix:
        """The share of each usable segment's speech in each class, classified window by window.

        One label for a long turn would go to whichever mood is commoner, so that length would pass for mood.
        """
        windows, outputs = self.features.windows, self.outputs
        if windows and self.window_outputs:
            outputs = self.model.pipeline.pooled(
                self.window_outputs, windows.rows, Windows.whole(windows.rows)
            )
        votes = np.eye(len(self.classes))[outputs[self.task].argmax(axis=1)]
        return windows.means(votes) if windows else votes

    @cached_property
    def valence_scores(self) -> list[float] | None:
        scores = valence_scores(self.model, self.outputs)
        return None if scores is None else scores.tolist()

    @cached_property
    def arousal_scores(self) -> list[float] | None:
        scores = arousal_scores(self.outputs)
        return None if scores is None else scores.tolist()

    @cached_property
    def sadness_scores(self) -> list[float] | None:
        scores = sadness_scores(self.outputs)
        return None if scores is None else scores.tolist()

    @cached_property
    def _rows(self) -> list[Prediction]:
        """The `Prediction` of every segment, whether usable or not."""
        # The rows point to a copy, since a cycle would keep all the features in memory until it is collected.
        rows, twin = count(), copy(self)
        return [
            Prediction(each, twin, next(rows) if each.status == OK else None)
            for each in self.features.segments
        ]

    def __getitem__(self, index: Any) -> Any:
        return self._rows[index]

    def __iter__(self) -> Iterator[Prediction]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self.features.segments)


def prediction_table(rows: Sequence[Prediction]) -> Iterator[tuple[Any, ...]]:
    """Yield the CSV file's headings, and then a row for each prediction. All must share a model and task."""
    if not rows:
        return
    classes, signature = rows[0].among.classes, rows[0].among.model.card.signature
    shares = [f"p_{name}" for name in classes]
    has_words = any(each.text for each in rows)
    own = ["file", "start", "end", "speaker", "label", *shares, "status", "valence_score", "arousal_score"]
    own += ["audio_note", "text"] if has_words else ["audio_note"]
    is_measured = any(each.among.prosody is not None for each in rows)
    own += HEADINGS if is_measured else ()
    columns = UserColumns(column_names(each.segment for each in rows))
    knows_sadness = rows[0].among.sadness_scores is not None
    last = ["model", "sadness_score"] if knows_sadness else ["model"]
    yield *own, *columns.headings([*own, *last]), *last
    for each in rows:
        probabilities = each.probabilities
        yield (
            each.recording.path,
            rounded(each.start, 3),
            rounded(each.end, 3),
            each.recording.speaker,
            each.label,
            *(rounded(probabilities.get(name), 6) for name in classes),
            each.status,
            rounded(each.valence_score, 6),
            rounded(each.arousal_score, 6),
            each.audio_note,
            *([each.text] if has_words else []),
            *(each.measures.cells if is_measured else []),
            *columns.cells(each.segment.columns),
            signature,
            *([rounded(each.sadness_score, 6)] if knows_sadness else []),
        )


def of_main_voices(rows: Sequence[Prediction]) -> list[Prediction]:
    """Keep the rows of the person whom each recording is about, and drop others, such as an interviewer's."""
    voices = [each.segment.voice for each in rows]
    # Two voices of a recording that were given one name are one person.
    mains = {(each.path, each.key, each.speaker) for each in voices if each and each.is_main}
    pairs = zip(rows, voices, strict=True)
    return [row for row, each in pairs if not each or (each.path, each.key, each.speaker) in mains]


def audio_notes(rows: Sequence[Prediction]) -> list[str]:
    """Return a line for each of the first few recordings from which some sound is missing."""
    notes = list(dict.fromkeys((each.recording.path, each.audio_note) for each in rows if each.audio_note))
    lines = [f"{path.name}: {note}." for path, note in notes[:_MOST_NOTES]]
    if more := notes[_MOST_NOTES:]:
        lines.append(tr("More notes like these: {:,}.").format(len(more)))
    return lines


def rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits)
