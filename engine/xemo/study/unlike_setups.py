"""Which of a study's questions compare recordings that were made in different ways."""

from collections.abc import Sequence

import numpy as np

from xemo.data.arrays import Indices, Mask
from xemo.language import tr
from xemo.study.contrasts import Contrast, Kind
from xemo.study.terms import Terms


def setup_differences(terms: Terms, contrasts: Sequence[Contrast]) -> dict[Contrast, str]:
    """Return a clause for each contrast that unlike recordings could explain.

    An interaction, a trend or an overall test is among them if any difference between its cells is.
    """
    of_pairs = {
        each: clause
        for each in contrasts
        if each.kind is Kind.DIFFERENCE
        and not each.is_interaction
        and (clause := _between_cells(terms, each))
    }
    found = {}
    for contrast in contrasts:
        clauses = (text for pair, text in of_pairs.items() if set(pair.cells) <= set(contrast.cells))
        if clause := _along_slope(terms, contrast) if contrast.slope else next(clauses, ""):
            found[contrast] = clause
    return found


def _between_cells(terms: Terms, contrast: Contrast) -> str:
    """Say how the recordings of a contrast's two cells differ, or return "" if they do not."""
    assert contrast.cell_weights is not None
    baseline, level = contrast.cell_weights.argmin(), contrast.cell_weights.argmax()
    if not (phrase := _difference(terms, terms.cells == baseline, terms.cells == level)):
        return ""
    names = (", ".join(terms.observations.levels[cell]) for cell in (level, baseline))
    return tr("the recordings of “{1}” {0} than those of “{2}”").format(phrase, *names)


def _along_slope(terms: Terms, contrast: Contrast) -> str:
    """Compare the rows whose score is higher than the other terms suggest with the rest."""
    assert contrast.slope
    term = terms.slope_terms[contrast.slope]
    scores, others = terms.matrix[:, term], np.delete(terms.matrix, term, axis=1)
    scores = np.round((scores - others @ np.linalg.lstsq(others, scores)[0]) / np.ptp(scores), 6)
    if not (phrase := _difference(terms, scores < 0, scores > 0)):
        return ""
    return tr("the recordings with a higher “{1}” {0} than those with a lower one").format(
        phrase, contrast.column
    )


def _difference(terms: Terms, one: Mask, other: Mask) -> str:
    """Return a phrase for how the recordings of two sets of rows differ, or "" if they do not."""
    if not (one.any() and other.any()):
        return ""
    return terms.observations.data.setups.difference(_utterances(terms, one), _utterances(terms, other))


def _utterances(terms: Terms, rows: Mask) -> Indices:
    """Return the positions of the utterances that make up these rows of the model."""
    return np.concatenate([terms.observations.members[row] for row in terms.rows[rows].tolist()])
