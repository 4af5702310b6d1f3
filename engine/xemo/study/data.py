"""The participants' utterances as arrays, gathered once so that each question is quick to answer."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from xemo.corpus.clips import Corpus
from xemo.data.arrays import Indices, Mask, Vector
from xemo.errors import XemoError
from xemo.labelling.batch import FOR_A_STUDY
from xemo.labelling.check import Agreement, Check
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.labelling.round import LabellingRound
from xemo.language import some_of, tr, trn
from xemo.measures.prosody import Prosody, Tally
from xemo.progress import SILENT, Progress
from xemo.results.predictions import Prediction, Predictions, audio_notes
from xemo.segments.selection import Selection
from xemo.study.design import StudyDesign
from xemo.study.doubtful_voices import about_voices
from xemo.study.levels import in_natural_order
from xemo.study.measures import AROUSAL, VALENCE, StudyMeasure, measures_of
from xemo.study.participants import marked_speakers, of_participants, participant_names

MOST_LEVELS = 24


@dataclass(frozen=True)
class Factor:
    """A column of the user's. "Control" and "control" are one level."""

    name: str
    levels: tuple[str, ...]
    codes: Indices
    """Each utterance's level, or -1 where it has none."""

    @classmethod
    def of(cls, name: str, values: Sequence[str]) -> "Factor":
        spellings: dict[str, str] = {}
        for value, _ in Counter(values).most_common():
            spellings.setdefault(spelling_key(value), value.strip())
        spellings.pop("", None)
        levels = in_natural_order(spellings.values())
        places = {spelling_key(level): at for at, level in enumerate(levels)}
        codes = {value: places.get(spelling_key(value), -1) for value in set(values)}
        return cls(name, tuple(levels), np.array([codes[value] for value in values], np.intp))

    @property
    def values(self) -> tuple[str, ...]:
        """What a filter can keep: the levels, and an empty text if some speech has none."""
        return (*self.levels, "") if (self.codes < 0).any() else self.levels

    def kept_by(self, values: Sequence[str]) -> Mask:
        return np.isin(self.codes, [self.code_of(each) if spelling_key(each) else -1 for each in values])

    def code_of(self, level: str) -> int:
        for at, each in enumerate(self.levels):
            if spelling_key(each) == spelling_key(level):
                return at
        problem = tr("The column “{}” has no value “{}”. It has {}.")
        raise XemoError(problem.format(self.name, level, some_of(list(self.levels))))


@dataclass(frozen=True)
class ByEar:
    """What the check by ear has given."""

    labels: Mapping[int, HumanLabel] = field(default_factory=dict)
    """By the utterance's place in `StudyData.rows`. Clips that the listener could not judge are not here."""
    check: Check | None = None
    agreement: Agreement | None = None
    left: int | None = None
    """How many of the participants' utterances the check can still offer."""
    passed_over: int = 0
    """Those of them that the check would have asked for, had they been in the study at the time."""


@dataclass(frozen=True, eq=False, repr=False)
class StudyData:
    corpus: Corpus
    selection: Selection
    predictions: Predictions
    rows: Sequence[Prediction]
    """The judged utterances of participants. All arrays have a place for each."""
    participants: Factor
    columns: Mapping[str, Factor]
    seconds: Vector
    measures: Mapping[str, StudyMeasure]
    values: Mapping[str, Vector]
    """Of the measures that the model gives."""
    places: Indices
    """Each one's row in the arrays of `predictions`."""
    notes: tuple[str, ...]
    by_ear: ByEar = field(default_factory=ByEar)
    labelling: LabellingRound | None = None
    """Kept for the next labels, since it takes seconds to make in a large study."""

    @classmethod
    def of(
        cls, corpus: Corpus, selection: Selection, predictions: Predictions, progress: Progress = SILENT
    ) -> "StudyData":
        """`predictions` are those of that part of the corpus."""
        rows = of_participants(predictions)
        if not rows:
            raise XemoError(tr("None of these recordings holds speech that can be used."))
        columns = {}
        for name in corpus.columns:
            progress.check()
            columns[name] = Factor.of(name, [each.segment.columns.get(name, "") for each in rows])
        places, measures = np.array([each.row for each in rows]), measures_of(predictions)
        shares = zip(predictions.classes, predictions.speech_shares.T, strict=True)
        values = {f"share_{name}": own for name, own in shares}
        scores = {VALENCE: predictions.valence_scores, AROUSAL: predictions.arousal_scores}
        return cls(
            corpus,
            selection,
            predictions,
            rows,
            Factor.of("speaker", participant_names(corpus, rows)),
            columns,
            np.array([(each.end or 0) - (each.start or 0) for each in rows]),
            measures,
            {key: np.array(own, float)[places] for key, own in (values | scores).items() if key in measures},
            places,
            tuple(_notes(corpus, predictions, rows)),
        )

    def with_labels(self, labels: Sequence[HumanLabel], progress: Progress = SILENT) -> "StudyData":
        """Only those of the check count, since only they are a random sample."""
        if not any(each.purpose is Purpose.CHECK for each in labels):
            return replace(self, by_ear=ByEar())
        labelling = self.labelling or LabellingRound(self.predictions, progress)
        places = {row: at for at, row in enumerate(self.places.tolist())}
        given = {
            places[candidate.row]: label
            for candidate, label in labelling.given(labels, Purpose.CHECK).items()
            if label.word and candidate.row in places
        }
        left = sum(each.row in places for each in labelling.checkable(labels))
        passed_over = sum(each.row in places for each in labelling.passed_over(labels))
        by_ear = ByEar(given, labelling.check(labels), labelling.agreement(labels), left, passed_over)
        return replace(self, by_ear=by_ear, labelling=labelling)

    def with_measures(self, progress: Progress = SILENT) -> "StudyData":
        """With the voice measures, for which the recordings are read once more."""
        if (measured := self.predictions.with_measures(progress)) is self.predictions:
            return self
        return replace(self, predictions=measured, rows=of_participants(measured))

    @cached_property
    def left_to_check(self) -> int:
        """Before the first label, the count stops at as many as a study needs."""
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
        """The utterances of the recordings of which nothing says whose they are."""
        paths = {each.path for each in self.corpus.recordings if not each.speaker}
        return [at for at, each in enumerate(self.rows) if each.recording.path in paths] if paths else []

    @cached_property
    def tallies(self) -> dict[int, Tally]:
        """Of the utterances that no column tells apart, and so share any cell. By the place of the first."""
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
    def factors(self) -> list[str]:
        return [name for name, each in self.columns.items() if is_factor(self.corpus, each)]

    def column(self, name: str) -> Factor:
        return _column({"speaker": self.participants, **self.columns}, name)


def is_factor(corpus: Corpus, column: Factor) -> bool:
    """Whether it can be compared, unlike a transcript, a date of birth, or the participants' own IDs."""
    name, sheets = column.name, corpus.manifest.sheets
    if not 1 < len(column.levels) <= MOST_LEVELS or any(name == sheet.id_heading for sheet in sheets):
        return False
    return any(clip.columns.get(name, "") not in ("", clip.recording.speaker) for clip in corpus.clips)


def factors_of(design: StudyDesign, column: Callable[[str], Factor]) -> list[Factor]:
    factors = list(map(column, design.by))
    names = {each.name for each in factors}
    if not 1 <= len(names) == len(factors) <= 2:
        raise XemoError(tr("Compare by one column, or by two different ones."))
    for name in design.baselines:
        if column(name).name not in names:
            raise XemoError(tr("“{}” is not compared, so it has no baseline.").format(name))
    return factors


def check_columns(corpus: Corpus, design: StudyDesign) -> None:
    """That those of the design are there, with the values that it names."""
    columns = {
        "speaker": Factor.of("speaker", corpus.speakers),
        **{
            name: Factor.of(name, [clip.columns.get(name, "") for clip in corpus.clips])
            for name in corpus.columns
        },
    }
    factors_of(design, partial(_column, columns))
    named = [*design.filters.items(), *((name, [level]) for name, level in design.baselines.items())]
    for name, levels in named:
        column = _column(columns, name)
        # A long recording's participant may be named only once its voices are found.
        if column.name != "speaker":
            column.kept_by(levels)


def _column(columns: Mapping[str, Factor], name: str) -> Factor:
    by_key = {spelling_key(heading): each for heading, each in columns.items()}
    if found := columns.get(name) or by_key.get(spelling_key(name)):
        return found
    problem = tr("There is no column “{}”.").format(name)
    if known := [key for key in columns if key != "speaker"]:
        raise XemoError(tr("{} The columns are {}.").format(problem, ", ".join(known)))
    advice = tr("{} Add a participant sheet, or make a column from a part of the files' names.")
    raise XemoError(advice.format(problem))


def spelling_key(value: str) -> str:
    """The same for headings or values that differ in case and spaces alone."""
    return " ".join(value.casefold().split())


def _notes(corpus: Corpus, predictions: Predictions, rows: Sequence[Prediction]) -> Iterator[str]:
    heard = {each.recording.path for each in rows}
    if unheard := sorted({each.path for each in corpus.recordings} - heard):
        yield tr("No speech of a participant could be used in {}.").format(
            some_of([each.name for each in unheard])
        )
    if shared := marked_speakers(rows):
        note = tr(
            "Several speakers are marked in {}, and each counts as a participant. "
            "Filter out any who is none, such as an interviewer."
        )
        yield note.format(some_of(sorted(path.name for path in shared)))
    yield from about_voices(predictions)
    if count := len(corpus.manifest.unmatched_entries):
        yield trn(
            "{:,} row of the participant sheet has no recording.",
            "{:,} rows of the participant sheet have no recording.",
            count,
        ).format(count)
    yield from audio_notes(predictions)
