"""The recordings that one question leaves out, by its filters or for want of a value."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from xemo.data.arrays import Mask
from xemo.language import some_of, tr
from xemo.study.data import StudyData
from xemo.study.design import StudyDesign
from xemo.study.exclusions import Exclusion
from xemo.study.terms import Terms

_MOST_FILES_OF_ONE = 4
"""A participant with more recordings than this, who loses them all, is named in their place."""


def question_exclusions(terms: Terms, design: StudyDesign) -> list[Exclusion]:
    """List the recordings of which no speech counts in this question, each under the first reason."""
    data, found = terms.observations.data, []
    left = np.ones(len(data.rows), bool)
    for reason, kept in _conditions(terms, design):
        if not kept[left].all() and (names := _emptied(data, left, left & kept)):
            found.append(Exclusion(reason, names))
        left &= kept
    return found


def _conditions(terms: Terms, design: StudyDesign) -> Iterator[tuple[str, Mask]]:
    """Yield each condition that speech must meet, with the utterances that meet it."""
    observations = terms.observations
    for name, values in design.filters.items():
        column = observations.data.column(name)
        wanted = some_of([f"“{each}”" if each else tr("no value") for each in values], 6)
        by_filter = tr("by the filter on “{}”, which keeps {}").format(column.name, wanted)
        lacking = tr("with no speech in {1} of “{0}”").format(column.name, wanted)
        by_name = tr("by the filter on participants")
        reason = by_name if column.name == "speaker" else by_filter
        yield lacking if observations.data.is_section(column.name) else reason, column.kept_by(values)
    no_value = tr("with no value for “{}”")
    for factor in observations.factors:
        yield no_value.format(factor.name), observations.data.column(factor.name).codes >= 0
    for variable in filter(None, [observations.against, *observations.covariates]):
        yield no_value.format(variable.name), ~np.isnan(variable.values)
    yield tr("since the measure could not be taken"), terms.utterance_rows >= 0


def _emptied(data: StudyData, before: Mask, after: Mask) -> list[str]:
    """Name the recordings in which a participant had speech before, and has none after.

    A participant who loses all of their many recordings is named instead.
    """
    file_count = len(data.files.levels)
    pairs = data.participants.codes * file_count + data.files.codes
    lost, remaining = defaultdict(list), set(np.unique(data.participants.codes[after]).tolist())
    for pair in np.setdiff1d(pairs[before], pairs[after]).tolist():
        lost[pair // file_count].append(data.files.levels[pair % file_count])
    files_in_use = {data.files.levels[at] for at in np.unique(data.files.codes[after]).tolist()}
    names = []
    for participant, files in lost.items():
        name = data.participants.levels[participant]
        if participant not in remaining and len(files) > _MOST_FILES_OF_ONE:
            names.append(name)
        else:
            names += [tr("{} in {}").format(name, each) if each in files_in_use else each for each in files]
    return list(dict.fromkeys(names))
