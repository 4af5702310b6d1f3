"""Running a whole study on a corpus in one call."""

from collections.abc import Mapping, Sequence

import numpy as np

from xemo.corpus.clips import Corpus
from xemo.errors import XemoError
from xemo.features.extract import Features
from xemo.labelling.labels import HumanLabel
from xemo.language import tr
from xemo.model.model import Model
from xemo.model.predict import predict
from xemo.model.starter import load_starter
from xemo.progress import SILENT, Progress
from xemo.results.predictions import Predictions
from xemo.segments.segment import Segments
from xemo.segments.selection import EVERYTHING, Selection
from xemo.study.analysis import Study
from xemo.study.data import StudyData
from xemo.study.design import StudyDesign
from xemo.study.design_check import check_columns
from xemo.study.measures import measure_named, measures_of
from xemo.train import Target, train


def run_study(
    corpus: Corpus,
    by: str | Sequence[str] = (),
    model: Model | None = None,
    measure: str = "valence_score",
    filters: Mapping[str, str | Sequence[str]] | None = None,
    baselines: Mapping[str, str] | None = None,
    labels: Sequence[HumanLabel] = (),
    selection: Selection = EVERYTHING,
    progress: Progress = SILENT,
    *,
    against: str = "",
    adjust: str | Sequence[str] = (),
    primary: str = "",
) -> Study:
    """Compare groups or visits, or relate speech to a score, with the participant as the unit.

    Args:
        corpus: The recordings, with columns from a participant sheet, a table or their names.
        by: Up to two of those columns, whose values are compared.
        model: By default the starter model, adapted to these recordings.
        measure: A heading of the table of participants, such as "share_negative" or "pitch_median_st".
        filters: For a column, the values to keep.
        baselines: For a factor, the level that the others are set against; by default the first.
        labels: From the check by ear. They correct the estimates for the model's errors.
        selection: One channel, one tier, which voices, and the sections.
        progress: Receives reports of progress, and can cancel the work.
        against: A numeric column, on which the measure's slope is estimated.
        adjust: Columns to hold equal, such as age.
        primary: The name of the contrast that gets the headline. By default the design suggests it.

    Returns:
        The study. `headline` answers its primary question, and each contrast has an `Effect` in `effects`
        and a sentence in `findings`.

    Raises:
        XemoError: While a question about who is who is open. Answer it in the settings of `load_corpus`.

    Example:
        study = xemo.run_study(xemo.load_corpus("interviews"), by=["group", "visit"])
        print(*study.cautions, study.headline, sep="\\n")
    """
    design = StudyDesign(
        by=_as_tuple(by),
        against=against,
        adjust=_as_tuple(adjust),
        primary=primary,
        measure=measure,
        filters={name: _as_tuple(kept) for name, kept in (filters or {}).items()},
        baselines=dict(baselines or {}),
    )
    data = gather_study(corpus, design, model, selection, progress.part(0, 0.98))
    return Study.of(data.with_labels(labels, progress.part(0.98, 1)), design)


def gather_study(
    corpus: Corpus,
    design: StudyDesign,
    model: Model | None = None,
    selection: Selection = EVERYTHING,
    progress: Progress = SILENT,
) -> StudyData:
    """Do a study's long work. An open question, or a misspelt column or measure, is refused before it."""
    check_who_is_who(corpus)
    check_columns(corpus, design, selection.sections.columns)
    of_nothing = Predictions.of(model or load_starter(), Features(Segments(), np.zeros((0, 0))))
    measure = measure_named(design.measure, measures_of(of_nothing))
    if model:
        predictions = predict(model, corpus, progress=progress.part(0, 0.85), selection=selection)
    else:
        predictions = adapt_and_predict(corpus, selection, progress.part(0, 0.85))
    data = StudyData.of(corpus, selection, predictions, progress.part(0.85, 0.9))
    return data.with_measures(progress.part(0.9, 1)) if measure.is_voice_measure else data


def check_who_is_who(corpus: Corpus) -> None:
    """Refuse a corpus while a question about who is who is open, since a guess can reverse a finding."""
    if questions := corpus.questions_about_people:
        problem = tr("A study needs to know who is who, so answer this first.")
        raise XemoError("\n".join([problem, *(question.with_options() for question in questions)]))


def adapt_and_predict(corpus: Corpus, selection: Selection, progress: Progress) -> Predictions:
    """Adapt the starter to that selection of the corpus, and predict with it."""
    model = train((), Target.of(corpus, selection), progress=progress.part(0, 0.92)).model
    return predict(model, corpus, progress=progress.part(0.92, 1), selection=selection)


def _as_tuple(values: str | Sequence[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)
