"""The participants' utterances as arrays, gathered once so that each question is quick to answer."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from xemo.corpus.clips import Corpus, column_names
from xemo.data.arrays import Indices, Vector
from xemo.errors import XemoError
from xemo.labelling.batch import FOR_A_STUDY
from xemo.labelling.check import Agreement, Check, SadnessCheck
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.labelling.round import LabellingRound
from xemo.language import some_of, tr
from xemo.measures.prosody import Prosody, Tally
from xemo.progress import SILENT, Progress
from xemo.results.predictions import Prediction, Predictions, audio_notes
from xemo.segments.selection import Selection
from xemo.study.columns import MOST_LEVELS, Column, column_named
from xemo.study.design import StudyDesign
from xemo.study.doubtful_voices import about_voices
from xemo.study.exclusions import Exclusion, corpus_exclusions, file_name
from xemo.study.inference import FEWEST_PARTICIPANTS
from xemo.study.levels import names_a_time
from xemo.study.measures import AROUSAL, SADNESS, VALENCE, StudyMeasure, measures_of
from xemo.study.participants import marked_speakers, of_participants, participant_names
from xemo.study.setups import Setups
from xemo.study.strata import strata_of

_FEWEST_SCORES = 4


@dataclass(frozen=True)
class ByEar:
    """The labels from the check by ear, with the scores and counts that follow from them."""

    labels: Mapping[int, HumanLabel] = field(default_factory=dict)
    """The labels by the utterance's place in `StudyData.rows`, without those that say "cannot tell"."""
    check: Check | None = None
    agreement: Agreement | None = None
    left: int | None = None
    """How many of the participants' utterances the check can still offer."""
    passed_over: int = 0
    """How many more labels make the sample even again, after speech has joined the study."""
    learned: Collection[int] = ()
    """The utterances that the model learned from, about which no label by ear says anything."""
    sadness: SadnessCheck | None = None
    set_aside: int = 0
    """How many labels do not count, since the model learned from their clips or no participant said them."""


@dataclass(frozen=True, eq=False, repr=False)
class StudyData:
    """Everything about a corpus that any question needs."""

    corpus: Corpus
    selection: Selection
    predictions: Predictions
    rows: Sequence[Prediction]
    """The participants' analysed utterances. Every array has a place for each."""
    participants: Column
    columns: Mapping[str, Column]
    seconds: Vector
    measures: Mapping[str, StudyMeasure]
    values: Mapping[str, Vector]
    """The values of the measures that the model gives, by their keys."""
    places: Indices
    """Each utterance's row in the arrays of `predictions`."""
    setups: Setups
    exclusions: Sequence[Exclusion]
    notes: tuple[str, ...]
    by_ear: ByEar = field(default_factory=ByEar)
    labelling: LabellingRound | None = None
    """The check by ear, which is kept for the next labels since it takes seconds to prepare."""
    simulation_note: str = ""
    """The warning that a simulated study carries wherever it is shown. A real study has none."""

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        selection: Selection,
        predictions: Predictions,
        progress: Progress = SILENT,
        setups: Setups | None = None,
    ) -> "StudyData":
        """Gather the participants' speech from the predictions for that selection of the corpus.

        Unless `setups` is given, some of the recordings are read to measure how they were made.
        """
        rows = of_participants(predictions)
        if not rows:
            raise XemoError(tr("None of these recordings holds speech that can be used."))
        columns = {}
        # A column of the user's that is named like one of sections has another name on the segments.
        renamed = [name for name in column_names(each.segment for each in rows) if name not in corpus.columns]
        for name in dict.fromkeys([*corpus.columns, *selection.sections.columns, *renamed]):
            progress.check()
            columns[name] = Column.of(name, [each.segment.columns.get(name, "") for each in rows])
        places, measures = np.array([each.row for each in rows]), measures_of(predictions)
        shares = zip(predictions.classes, predictions.speech_shares.T, strict=True)
        values = {f"share_{name}": own for name, own in shares}
        scores = {
            VALENCE: predictions.valence_scores,
            AROUSAL: predictions.arousal_scores,
            SADNESS: predictions.sadness_scores,
        }
        participants = Column.of("speaker", participant_names(corpus, rows))
        return cls(
            corpus,
            selection,
            predictions,
            rows,
            participants,
            columns,
            np.array([(each.end or 0) - (each.start or 0) for each in rows]),
            measures,
            {key: np.array(own, float)[places] for key, own in (values | scores).items() if key in measures},
            places,
            setups or Setups.of(predictions, rows, participants.codes, progress),
            corpus_exclusions(corpus, selection.tier, predictions, rows),
            tuple(_notes(predictions, rows)),
        )

    def with_labels(self, labels: Sequence[HumanLabel], progress: Progress = SILENT) -> "StudyData":
        """Add the labels by ear. Only the check's labels count, since only they were drawn by chance."""
        if not any(each.purpose is Purpose.CHECK for each in labels):
            return replace(self, by_ear=ByEar())
        labelling = self.labelling or LabellingRound(
            self.predictions, progress, strata_of(self.corpus, self.predictions)
        )
        places = {row: at for at, row in enumerate(self.places.tolist())}
        by_ear = ByEar(
            {
                places[each.row]: label
                for each, label in labelling.usable(labels).items()
                if each.row in places
            },
            labelling.check(labels),
            labelling.agreement(labels),
            left=sum(each.row in places for each in labelling.checkable(labels)),
            passed_over=sum(each.row in places for each in labelling.passed_over(labels)),
            learned={places[row] for row in labelling.learned_or_taught_rows(labels) if row in places},
            sadness=labelling.sadness_check(labels),
            set_aside=labelling.count_set_aside(labels),
        )
        return replace(self, by_ear=by_ear, labelling=labelling)

    def with_measures(self, progress: Progress = SILENT) -> "StudyData":
        """Add the voice measures, for which the recordings are read once more."""
        if (measured := self.predictions.with_measures(progress)) is self.predictions:
            return self
        return replace(self, predictions=measured, rows=of_participants(measured))

    @cached_property
    def left_to_check(self) -> int:
        """The number of utterances that can still be checked by ear.

        Before there is any label, the counting stops once there are enough for a study.
        """
        if self.by_ear.left is not None:
            return self.by_ear.left
        count, learned_from = 0, self.predictions.model.learned_from
        for start in range(0, len(self.rows), FOR_A_STUDY):
            count += learned_from([each.segment for each in self.rows[start : start + FOR_A_STUDY]]).count(
                False
            )
            if count >= FOR_A_STUDY:
                break
        return count

    @cached_property
    def unnamed(self) -> list[int]:
        """The utterances in recordings whose speaker is not known."""
        paths = {each.path for each in self.corpus.recordings if not each.speaker}
        return [at for at, each in enumerate(self.rows) if each.recording.path in paths] if paths else []

    @cached_property
    def tallies(self) -> dict[int, Tally]:
        """The sums for the voice measures, for each set of utterances with the same participant and columns.

        A set's key is the position of its first utterance.
        """
        codes = zip(
            *(each.codes.tolist() for each in (self.participants, *self.columns.values())), strict=True
        )
        alike: dict[tuple[int, ...], tuple[int, list[Prosody]]] = {}
        for at, (row, key) in enumerate(zip(self.rows, codes, strict=True)):
            if prosody := row.prosody:
                alike.setdefault(key, (at, []))[1].append(prosody)
        return {
            at: Tally.of([each.contours for each in own], [each.gap_before for each in own])
            for at, own in alike.values()
        }

    @cached_property
    def files(self) -> Column:
        """Each utterance's recording, by its path from the corpus's folder."""
        paths = [each.recording.path for each in self.rows]
        codes = {path: at for at, path in enumerate(sorted(set(paths)))}
        names = tuple(file_name(self.corpus, path) for path in codes)
        return Column("file", names, np.array([codes[path] for path in paths]))

    @cached_property
    def factors(self) -> list[str]:
        """The columns whose values can be compared."""
        return [
            name
            for name, each in self.columns.items()
            if (len(each.levels) > 1 if self.is_section(name) else is_factor(self.corpus, each))
            and not self.is_score(each)
        ]

    @cached_property
    def numeric_columns(self) -> list[str]:
        """The columns on which a slope can be estimated."""
        return [name for name, each in self.columns.items() if is_numeric_variable(self.corpus, each)]

    @property
    def filterable_columns(self) -> list[str]:
        """The columns offered as filters: those with few values, and those with only a mark or a blank."""
        return [
            name
            for name, each in self.columns.items()
            if name in self.factors
            or is_factor(self.corpus, each)
            or len(each.levels) == 1 < len(each.values)
        ]

    @property
    def visit(self) -> Column | None:
        """The column that holds the visit, if any does."""
        return self.columns.get(visit_among(self.columns, self.corpus))

    def is_section(self, name: str) -> bool:
        """Tell whether the column with this name holds sections."""
        return name in self.selection.sections.columns

    def is_score(self, column: Column) -> bool:
        """Tell whether a column holds numbers that few participants share, as ages and questionnaires do."""
        if len(column.levels) < _FEWEST_SCORES or not column.is_numeric or column is self.visit:
            return False
        pairs = np.unique((column.codes * len(self.rows) + self.participants.codes)[column.codes >= 0])
        people = np.bincount(pairs // len(self.rows))
        return len(column.levels) > MOST_LEVELS or bool(np.median(people) < FEWEST_PARTICIPANTS)

    def column(self, name: str) -> Column:
        return column_named({"speaker": self.participants, **self.columns}, name)


def visit_among(headings: Collection[str], corpus: Corpus) -> str:
    """Return the heading of the column that holds the visit, or an empty text if none does."""
    if corpus.manifest.visit_heading in headings:
        return corpus.manifest.visit_heading
    return next(filter(names_a_time, headings), "")


def columns_behind(design: StudyDesign | None, corpus: Corpus) -> list[str]:
    """List the columns on which a study's answer depends: the design's own, and the visit."""
    return list(filter(None, [*design.columns, visit_among(corpus.columns, corpus)])) if design else []


def is_factor(corpus: Corpus, column: Column) -> bool:
    """Tell whether a column can be compared, unlike a transcript, a date of birth, or an ID."""
    return 1 < len(column.levels) <= MOST_LEVELS and not _is_an_id(corpus, column.name)


def is_numeric_variable(corpus: Corpus, column: Column) -> bool:
    """Tell whether a column holds numbers that measure something, unlike a take or an ID."""
    return (
        column.is_numeric
        and column.name not in corpus.manifest.spare_parts
        and not _is_an_id(corpus, column.name)
    )


def _is_an_id(corpus: Corpus, name: str) -> bool:
    """Tell whether a column only identifies the participant, as a sheet's ID or a copy of the speaker."""
    if any(name == sheet.id_heading for sheet in corpus.manifest.sheets):
        return True
    return all(clip.columns.get(name, "") in ("", clip.recording.speaker) for clip in corpus.clips)


def _notes(predictions: Predictions, rows: Sequence[Prediction]) -> Iterator[str]:
    """Yield the notes on files with several marked speakers, on doubtful voices and on missing sound."""
    if shared := marked_speakers(rows):
        note = tr(
            "Several speakers are marked in {}, and each counts as a participant. "
            "Filter out any who is none, such as an interviewer."
        )
        yield note.format(some_of(sorted(path.name for path in shared)))
    yield from about_voices(predictions)
    yield from audio_notes(predictions)
