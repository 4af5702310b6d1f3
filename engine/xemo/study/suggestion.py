"""A sensible first question, and keeping a chosen one askable after the columns have changed."""

from math import prod

import numpy as np

from xemo.corpus.clips import Corpus
from xemo.corpus.vocabulary import says, words_in
from xemo.errors import XemoError
from xemo.study.columns import Column
from xemo.study.contrasts import contrasts_of
from xemo.study.data import StudyData, is_factor, is_numeric_variable
from xemo.study.design import StudyDesign
from xemo.study.inference import FEWEST_PARTICIPANTS
from xemo.study.measures import VALENCE
from xemo.study.observations import MOST_CELLS
from xemo.study.terms import Terms

_GROUPINGS = {
    "group",
    "arm",
    "condition",
    "treatment",
    "gruppe",
    "groupe",
    "grupo",
    "gruppo",
    "grupa",
    "groep",
}


def has_factors(corpus: Corpus) -> bool:
    """Tell whether any column but a take or an ID has levels or numbers to study. No recording is opened."""
    columns = (
        Column.of(name, list({clip.columns.get(name, "") for clip in corpus.clips}))
        for name in corpus.columns
        if name not in corpus.manifest.spare_parts
    )
    return any(is_factor(corpus, each) or is_numeric_variable(corpus, each) for each in columns)


def suggested_factors(data: StudyData) -> tuple[str, ...]:
    """Suggest a column that varies within participants, such as the visit, and one that groups them."""
    repeated: list[Column] = []
    grouping: list[Column] = []
    designed = [name for name in data.factors if name not in data.corpus.manifest.spare_parts]
    # Sections are compared when the user asks for it, or where there is nothing else.
    designed = [name for name in designed if not data.is_section(name)] or designed
    for column in sorted(map(data.column, designed), key=_rank):
        has = np.zeros((len(data.participants.levels), len(column.levels) + 1), bool)
        has[data.participants.codes, column.codes] = True
        people, values = has[:, :-1].sum(axis=0), has[:, :-1].sum(axis=1)
        # An age or a date has few people to each value.
        if _names_a_factor(column.name) or np.median(people) >= FEWEST_PARTICIPANTS:
            (repeated if 2 * (values > 1).sum() > (values == 1).sum() else grouping).append(column)
    best = [*repeated[:1], *grouping[:1]]
    if prod(len(each.levels) for each in best) > MOST_CELLS:
        best.pop()
    return tuple(each.name for each in best) or tuple((designed or data.factors)[:1])


def _rank(column: Column) -> tuple[bool, bool]:
    """Rank named factors and those with few levels first. Among equals, the user's order decides."""
    return not _names_a_factor(column.name), len(column.levels) > 4


def _names_a_factor(name: str) -> bool:
    """Tell whether a heading has a word for an occasion or a grouping."""
    return says(name, "occasions") or not _GROUPINGS.isdisjoint(words_in(name))


def fitted(data: StudyData, wanted: StudyDesign | None) -> StudyDesign:
    """Drop the columns and values that are gone from a design, and suggest others where nothing is left."""
    wanted = wanted or StudyDesign()
    by = tuple(name for name in wanted.by if name in data.factors)
    against = wanted.against if wanted.against in data.numeric_columns and wanted.against not in by else ""
    if not (by or against):
        by = suggested_factors(data)
        against = "" if by else next(iter(data.numeric_columns), "")
    adjust = tuple(name for name in wanted.adjust if name in data.columns and name not in (*by, against))
    columns = {"speaker": data.participants, **data.columns}
    filters = {
        name: there
        for name, kept in wanted.filters.items()
        if name in columns and (there := tuple(each for each in columns[name].values if each in kept))
    }
    baselines = {
        name: level
        for name, level in wanted.baselines.items()
        if name in by and level in filters.get(name, columns[name].levels)
    }
    measure = next(key for key in (wanted.measure, VALENCE, *data.measures) if key in data.measures)
    design = StudyDesign(
        by=by, against=against, adjust=adjust, measure=measure, filters=filters, baselines=baselines
    )
    keeps_primary = wanted.primary and wanted.primary in _questions(data, design)
    return design.model_copy(update={"primary": wanted.primary}) if keeps_primary else design


def _questions(data: StudyData, design: StudyDesign) -> list[str]:
    """Return the names of a design's contrasts. A design that cannot be fitted has none."""
    try:
        # A voice measure may not have been taken yet, so the model's first measure stands in.
        terms = Terms.for_design(data, design.model_copy(update={"measure": next(iter(data.values))}))
    except XemoError:
        return []
    return [each.name for each in contrasts_of(terms)]
