"""The numbers as tables, for a receiver who may not have the recordings."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from xemo.corpus.clips import Clip, Corpus
from xemo.errors import XemoError
from xemo.export.spreadsheet import CsvTable
from xemo.labelling.labels import HumanLabel
from xemo.labelling.round import LabellingRound
from xemo.language import tr
from xemo.progress import Progress
from xemo.project.hand_over.withholding import Extras
from xemo.results.predictions import Predictions, prediction_table
from xemo.segments.segment import Segments
from xemo.segments.selection import Selection
from xemo.study.analysis import Study
from xemo.study.data import StudyData, columns_behind
from xemo.study.design import StudyDesign
from xemo.study.suggestion import fitted
from xemo.study.tables import effects_table, means_table, participant_table

_Clip = TypeVar("_Clip", bound=Clip)


@dataclass(frozen=True)
class CorpusResults:
    """The tables of results for one corpus, by title, and the files that its labels by ear are about."""

    tables: dict[str, CsvTable]
    """The tables by their titles."""
    labelled_files: Mapping[HumanLabel, Path] = field(default_factory=dict)
    """For each label by ear that is about this corpus, the file that holds its sound today."""


def corpus_results(
    corpus: Corpus,
    selection: Selection,
    predictions: Predictions,
    wanted: StudyDesign | None,
    labels: Sequence[HumanLabel],
    extras: Extras,
    progress: Progress,
) -> CorpusResults:
    """Tabulate the study that the Findings page last showed, with no more than `extras` allows.

    `wanted` is that study's design. No other is guessed, since its columns would leave unseen.
    """
    labelled_files = _labelled_files(predictions, labels, progress.part(0, 0))
    reduced, predictions = _reduced(corpus, predictions, columns_behind(wanted, corpus), extras)
    tables: dict[str, CsvTable] = {}
    try:
        if questions := corpus.questions_about_people:
            raise XemoError(questions[0].text)
        if wanted:
            if not corpus.manifest.confirmed:
                raise XemoError(tr("The table of who is who has not been confirmed."))
            data = StudyData.of(reduced, selection, predictions, progress)
            if set(wanted.variables) - {*data.columns, "speaker"}:
                raise XemoError(tr("The columns that the study compared are no longer there."))
            design = fitted(data, wanted)
            data = data.with_labels(labels, progress.part(0, 0.1))
            if data.measures[design.measure].is_voice_measure:
                data = data.with_measures(progress.part(0.1, 1))
            study, predictions = Study.of(data, design), data.predictions
            tables = {
                "participants": participant_table(study),
                "means": means_table(study),
                "effects": effects_table(study),
            }
    except XemoError as reason:
        # The Findings page shows no finding either, and the project is worth handing over all the same.
        tables = {"no study": [["reason"], [str(reason)]]}
    return CorpusResults({"utterances": prediction_table(predictions), **tables}, labelled_files)


def _labelled_files(
    predictions: Predictions, labels: Sequence[HumanLabel], progress: Progress
) -> dict[HumanLabel, Path]:
    """Return the file that holds each label's clip, for the labels that are about these predictions."""
    if not (labels and len(predictions.features.rows)):
        return {}
    labelling = LabellingRound(predictions, progress)
    return {
        label: clip.recording.path for label in labels for clip in labelling.given([label], label.purpose)
    }


def _reduced(
    corpus: Corpus, predictions: Predictions, used: Collection[str], extras: Extras
) -> tuple[Corpus, Predictions]:
    """Take the withheld columns and words out of a study's inputs, so that no table can show them."""

    def with_used_columns(clip: _Clip) -> _Clip:
        columns = {name: value for name, value in clip.columns.items() if extras.tables or name in used}
        return replace(clip, columns=columns)

    segments = Segments(
        replace(with_used_columns(each), text=each.text if extras.transcripts else "")
        for each in predictions.features.segments
    )
    return (
        replace(corpus, clips=tuple(map(with_used_columns, corpus.clips))),
        replace(predictions, features=replace(predictions.features, segments=segments)),
    )
