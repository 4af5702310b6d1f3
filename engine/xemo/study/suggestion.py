"""A sensible first question, and keeping a chosen one askable after the columns have changed."""

from math import prod

import numpy as np

from xemo.corpus.clips import Corpus
from xemo.corpus.vocabulary import says, words_in
from xemo.study.cells import MOST_CELLS
from xemo.study.data import Factor, StudyData, is_factor
from xemo.study.design import StudyDesign
from xemo.study.inference import FEWEST_PARTICIPANTS
from xemo.study.measures import VALENCE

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
    """Tell whether any column, other than a take or the like, could be compared. No recording is opened."""
    return any(
        is_factor(corpus, Factor.of(name, list({clip.columns.get(name, "") for clip in corpus.clips})))
        for name in corpus.columns
        if name not in corpus.manifest.spare_parts
    )


def suggested_factors(data: StudyData) -> tuple[str, ...]:
    """A column that varies within participants, such as the visit, and one that puts them in groups."""
    repeated: list[Factor] = []
    grouping: list[Factor] = []
    designed = [name for name in data.factors if name not in data.corpus.manifest.spare_parts]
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


def _rank(column: Factor) -> tuple[bool, bool]:
    """Among equals, the order of the user's columns decides."""
    return not _names_a_factor(column.name), len(column.levels) > 4


def _names_a_factor(name: str) -> bool:
    return says(name, "occasions") or not _GROUPINGS.isdisjoint(words_in(name))


def fitted(data: StudyData, wanted: StudyDesign | None) -> StudyDesign:
    """Without the columns and values that are gone, and with suggestions where nothing is left."""
    wanted = wanted or StudyDesign(by=())
    by = tuple(name for name in wanted.by if name in data.factors) or suggested_factors(data)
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
    return StudyDesign(by=by, measure=measure, filters=filters, baselines=baselines)
