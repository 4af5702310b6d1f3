"""The cautions that stand above a study's findings, and the notes that follow them."""

from collections.abc import Iterator

import numpy as np

from xemo.data.arrays import Vector
from xemo.evaluate.significance import LEVEL
from xemo.labelling.batch import FOR_A_STUDY
from xemo.labelling.check import Check
from xemo.language import some_of, tr
from xemo.study.columns import Column
from xemo.study.effects import MeasureAnalysis
from xemo.study.label_sample import FEWEST_LABELS, about_labels_set_aside, about_new_speech
from xemo.study.levels import names_a_time
from xemo.study.measures import SADNESS
from xemo.study.terms import Terms

_SMALL_STUDY = 10
_MISSING_CODES = (-9999, -999, -99, -9, 99, 999, 9999)
"""The numbers that people commonly type in place of a value that is missing."""
_NO_DIAGNOSIS = tr(
    "This score says how sad speech sounds. It is no diagnosis: a tired or quiet voice, or an echoing room, "
    "can raise it too."
)


def cautions_about(analysis: MeasureAnalysis) -> list[str]:
    """List the warnings that a reader must see before the findings."""
    terms = analysis.terms
    # With several visits, people whose recordings name nobody are surely counted twice.
    unnamed = _about_unnamed(terms) if terms.observations.data.visit else ""
    cautions = [
        terms.observations.data.simulation_note,
        unnamed,
        *_about_numeric_factors(terms),
        *_about_missing_codes(terms),
        _about_setups(analysis),
        _about_trust(analysis),
        _about_sample(analysis),
    ]
    return list(filter(None, cautions))


def notes_about(analysis: MeasureAnalysis) -> list[str]:
    """List the notes that follow the findings."""
    terms, data = analysis.terms, analysis.terms.observations.data
    notes = [
        "" if data.visit else _about_unnamed(terms),
        _NO_DIAGNOSIS if analysis.measure.key == SADNESS else "",
        *data.notes,
        *_about_factors(terms),
        _about_visits(terms),
        about_labels_set_aside(data.by_ear) if analysis.measure.is_heard_by_ear else "",
        *_about_tests(analysis),
        _about_more_labels(analysis),
    ]
    return list(filter(None, notes))


def _about_unnamed(terms: Terms) -> str:
    """Return the note on recordings that name no speaker, or "" if there are none."""
    data = terms.observations.data
    paths = {data.rows[at].recording.path for at in data.unnamed if terms.utterance_rows[at] >= 0}
    note = tr(
        "Nothing says who speaks in {}. Each long recording counts as another participant, and all short "
        "ones as one. If someone was recorded twice, add a participant sheet."
    )
    return note.format(some_of(sorted(each.name for each in paths))) if paths else ""


def _about_setups(analysis: MeasureAnalysis) -> str:
    """Return the caution that compared recordings were made differently, or "" if they were not."""
    if not (clauses := list(dict.fromkeys(analysis.setup_differences.values()))):
        return ""
    text = tr("The recordings were not all made alike: {}.").format("; ".join(clauses[:2]))
    if analysis.corrected:
        return tr("{} The correction by ear allows for that.").format(text)
    text = tr("{} That alone can give a false finding, so none is stated where they are compared.").format(
        text
    )
    if analysis.measure.is_heard_by_ear:
        return tr("{} A check by ear can correct for it.").format(text)
    return text


def _about_trust(analysis: MeasureAnalysis) -> str:
    """Say why the findings cannot be taken at their word, or nothing."""
    measure, by_ear = analysis.measure, analysis.terms.observations.data.by_ear
    if measure.is_voice_measure:
        return ""
    if not measure.is_heard_by_ear:
        return tr("Arousal is the model's own estimate. Labels by ear do not check or correct it.")
    if not by_ear.labels:
        text = tr(
            "Not checked by ear. These figures are the model's alone: it may understate differences, "
            "or be biased against one group."
        )
        return f"{text} {_what_to_label(analysis.terms)}"
    if analysis.shortage:
        return tr("{} For now, all figures are the model's alone.").format(analysis.shortage)
    check = by_ear.sadness if measure.key == SADNESS else by_ear.check
    if check and check.is_like_chance:
        return tr(
            "In the check by ear the model was not clearly better than chance, "
            "so the corrected figures rest on your labels."
        )
    if not check or (isinstance(check, Check) and not check.uar):
        return tr("The check by ear cannot yet tell whether the model is better than chance.")
    return ""


def _what_to_label(terms: Terms) -> str:
    """Say how many clips to label for a correction by ear, or why there are too few."""
    left = terms.observations.data.left_to_check
    if not left:
        return tr("No clip is left to check: those that the model learned from cannot count.")
    fewest = np.bincount(terms.cells, terms.observations.counts[terms.rows])[list(terms.cell_terms)].min()
    if left < 2 * FEWEST_LABELS or fewest < FEWEST_LABELS:
        text = tr("There are too few clips to correct them by ear: each group and visit needs {}.")
        return text.format(FEWEST_LABELS)
    if left < FOR_A_STUDY:
        return tr("Label all {} clips to correct them.").format(left)
    return tr("Label {} random clips to correct them.").format(FOR_A_STUDY)


def _about_sample(analysis: MeasureAnalysis) -> str:
    """Return the caution that the corrected estimates rest on a sample that is no longer even, or ""."""
    by_ear = analysis.terms.observations.data.by_ear
    return about_new_speech(by_ear) if by_ear.passed_over and analysis.corrected else ""


def _about_more_labels(analysis: MeasureAnalysis) -> str:
    """Say how much more labels would narrow the corrected intervals, or return "" if it does not apply."""
    by_ear, weights = analysis.terms.observations.data.by_ear, analysis.primary.weights(analysis.terms)
    found = next(each for each in analysis.effects if each.is_primary).corrected
    if (
        not (analysis.correction and found and found.p is not None and weights is not None)
        or by_ear.left == 0
    ):
        return ""
    if (gain := round(100 * analysis.correction.narrowing(weights[:1]))) < 2:
        return tr(
            "More labels by ear would hardly narrow the corrected intervals: that takes more participants."
        )
    more = min(len(by_ear.labels), by_ear.left or len(by_ear.labels))
    return tr("Labelling {} more clips by ear would narrow the corrected intervals by about {}%.").format(
        more, gain
    )


def _about_numeric_factors(terms: Terms) -> Iterator[str]:
    """Yield a caution for each column of scores that is being compared as groups."""
    for factor in terms.observations.factors:
        if _holds_scores(terms, factor):
            text = tr("Each number in “{0}” is a group here. For a slope on it, ask against “{0}” instead.")
            yield text.format(factor.name)


def _holds_scores(terms: Terms, factor: Column) -> bool:
    """Tell whether a factor's levels are several numbers, other than those of the visits."""
    data = terms.observations.data
    is_visit = data.column(factor.name) is data.visit or names_a_time(factor.name)
    return factor.is_numeric and len(factor.levels) > 2 and not is_visit


def _about_missing_codes(terms: Terms) -> Iterator[str]:
    """Yield a caution for each number in a slope's or covariate's column that may stand for "missing"."""
    observations = terms.observations
    for variable in filter(None, [observations.against, *observations.covariates]):
        if variable.is_numeric:
            for code in _likely_missing_codes(variable.values[terms.utterance_rows >= 0]):
                text = tr(
                    "“{0}” has the value {1}, which is unlike the others and counts as a number. "
                    "If it stands for a missing value, empty those cells, since it distorts the answers."
                )
                yield text.format(variable.name, code)


def _likely_missing_codes(values: Vector) -> list[int]:
    """Return the usual codes for a missing value that occur among these values and stand apart from them.

    A code stands apart if it is further from the other values than they are spread, or if it is negative
    and none of them is.
    """
    others = values[~np.isin(values, _MISSING_CODES)]
    if not len(others):
        return []
    low, high, spread = others.min(), others.max(), np.ptp(others)
    return [
        code
        for code in _MISSING_CODES
        if code in values and (not low - spread <= code <= high + spread or code < 0 <= low)
    ]


def _about_visits(terms: Terms) -> str:
    """Say whether the visits were adjusted for or pooled, or return "" if neither."""
    observations, visit = terms.observations, terms.observations.data.visit
    if visit and observations.adjusts_for_visit:
        note = tr(
            "Not everybody has the same values of “{0}”, and a change over time could pass for a difference "
            "between them. So each visit counts by itself, and the answers are adjusted for “{0}”."
        )
        return note.format(visit.name)
    if visit and observations.pools_visits:
        note = tr("A participant’s speech is pooled over “{0}”. Compare by “{0}” to see changes over time.")
        return note.format(visit.name)
    return ""


def _about_factors(terms: Terms) -> Iterator[str]:
    """Yield notes on the participants who have more of a factor's levels than most, or lack some."""
    observations, data = terms.observations, terms.observations.data
    for factor in observations.factors:
        if not observations.is_repeated(factor) or _holds_scores(terms, factor):
            continue
        has = np.zeros((len(data.participants.levels), len(factor.levels)), bool)
        has[terms.participants, factor.codes[observations.firsts[terms.rows]]] = True
        counts, names = has.sum(axis=1), np.array(data.participants.levels)
        if 2 * (counts > 1).sum() < (counts > 0).sum() and data.visit is not data.column(factor.name):
            note = tr("Unlike most participants, these have more than one “{}”, and count in each: {}.")
            yield note.format(factor.name, some_of(names[counts > 1].tolist(), 12))
        elif len(lacking := np.flatnonzero((counts > 0) & ~has.all(axis=1))):
            gaps = [f"{names[at]} ({some_of(np.array(factor.levels)[~has[at]].tolist())})" for at in lacking]
            note = tr("These participants lack a “{}”, and count with those that they have: {}.")
            yield note.format(factor.name, some_of(gaps, 12))


def _about_tests(analysis: MeasureAnalysis) -> Iterator[str]:
    """Yield notes on reading the tests: that p is adjusted and intervals not, and that a study is small."""
    tested = [(each, each.best) for each in analysis.effects if each.best and each.best.p is not None]
    if any(not found.is_found and (found.p_unadjusted or 1) < LEVEL for _, found in tested):
        yield tr(
            "The p of a secondary question allows for their number, and its interval does not. "
            "So a difference can be unclear though its interval leaves out 0."
        )
    if tested and (fewest := min(each.participants for each, _ in tested)) < _SMALL_STUDY:
        note = tr(
            "Some comparisons rest on only {} participants. So few show only large differences, "
            "and “no clear difference” does not mean that there is none."
        )
        yield note.format(fewest)
