"""An R script that recomputes a report's numbers. It holds its own data, and reads and writes no file."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from xemo import __version__
from xemo.study.analysis import Study
from xemo.study.effects import Effect
from xemo.study.observations import Variable
from xemo_resources import ROOT

_LINE_LENGTH = 100
_HEADER = f"""\
# This script recomputes a study of XEmo {__version__} from each participant's values. Run it with Rscript.
# Repeated visits need the package lme4. It leaves the tables `effects` and `means` in the session.

# ---- Data ----
# `rows` has a row for each participant in each cell, which is a combination of the factors' levels.
# `against`, `covariates` and `row_scores` have a value for each row. A question that XEmo does not test,
# for want of participants or because the recordings' setups differ, gets no test here either.
"""


def as_r_script(study: Study) -> bytes:
    data = "\n".join(f"{name} <- {value}" for name, value in _data(study))
    return f"{_HEADER}\n{data}\n\n{(ROOT / 'templates' / 'study.R').read_text('ascii')}".encode("ascii")


def _data(study: Study) -> Iterator[tuple[str, str]]:
    """Yield the script's variables, each with its value as R code."""
    analysis, terms, rows = study.analysis, study.analysis.terms, study.rows
    yield "measure", _literal(study.measure.key)
    yield "is_skewed", _literal(analysis.is_skewed)
    yield "cells", _r_vector(", ".join(rows.levels[cell]) or "all" for cell in terms.cell_terms)
    table = {
        "participant": _r_vector(each.participant for each in study.observations),
        "cell": _r_vector(terms.cell_terms[cell] + 1 for cell in terms.cells.tolist()),
        "value": _r_vector(analysis.by_model.values.tolist()),
    }
    yield "rows", _r_call("data.frame", table)
    yield "against", _values(study, rows.against) if rows.against else "NULL"
    yield "slopes", _r_vector(map(str, terms.slope_terms))
    # The names are set apart, since R would read an argument's name in the computer's own encoding.
    yield "covariates", _r_list(_values(study, each) for each in rows.covariates)
    yield "names(covariates)", _r_vector(each.name for each in rows.covariates)
    if correction := analysis.correction:
        sample = correction.sample
        columns = {
            "row": sample.rows + 1,
            "label": sample.labels,
            "score": sample.scores,
            "weight": sample.weights,
        }
        yield (
            "labels",
            _r_call("data.frame", {name: _r_vector(own.tolist()) for name, own in columns.items()}),
        )
        yield "row_scores", _r_vector(sample.row_scores.tolist())
    else:
        yield "labels", "NULL"
    yield "primary", _literal(study.primary.contrast.name)
    yield "questions", _r_list(_question(study, each) for each in study.effects if each.uncorrected)


def _values(study: Study, variable: Variable) -> str:
    """Write a variable's value in each of the model's rows as an R vector."""
    values = variable.values[study.rows.firsts[study.analysis.terms.rows]].tolist()
    return _r_vector(
        values if variable.is_numeric else (variable.column.levels[int(each)] for each in values)
    )


def _question(study: Study, effect: Effect) -> str:
    """Write one contrast as an R list, with its weights and which of its tests the report shows."""
    contrast, by_model, by_ear = effect.contrast, effect.uncorrected, effect.corrected
    assert by_model
    fields = {"name": _literal(contrast.name)}
    if contrast.cell_weights is None:
        fields["slope"] = _literal(str(contrast.slope))
    else:
        weights = contrast.cell_weights[:, list(study.analysis.terms.cell_terms)] + 0.0
        fields["cells"] = f"rbind({', '.join(map(_r_vector, weights.tolist()))})"
    fields["is_tested"] = _literal(by_model.p is not None)
    fields["is_tested_by_ear"] = _literal(bool(by_ear and by_ear.p is not None))
    fields["has_effect_size"] = _literal(by_model.effect_size is not None)
    return _r_call("list", fields)


def _r_call(function: str, arguments: Mapping[str, str]) -> str:
    """Write a call of an R function with named arguments."""
    return _r_list((f"{name} = {value}" for name, value in arguments.items()), function)


def _r_list(items: Iterable[str], function: str = "list") -> str:
    """Write a call of `list`, or of another R function, with an item on each line."""
    body = ",\n".join(items).replace("\n", "\n  ")
    return f"{function}(\n  {body}\n)" if body else f"{function}()"


def _r_vector(values: Iterable[str | float]) -> str:
    """Write values as an R vector, in lines of limited length."""
    lines = [""]
    for literal in map(_literal, values):
        if lines[-1] and len(lines[-1]) + len(literal) > _LINE_LENGTH:
            lines.append("")
        lines[-1] += f"{literal}, "
    return "c({})".format("\n  ".join(line.rstrip() for line in lines).removesuffix(","))


def _literal(value: str | float) -> str:
    """Write a value for R. Any sign that could end a text, or depend on the encoding, becomes an escape."""
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, str):
        return np.format_float_positional(value, 12, fractional=False, trim="-")
    signs = value.replace("\0", "").encode(errors="replace").decode()
    escaped = (each if " " <= each <= "~" and each not in '"\\' else f"\\U{ord(each):08x}" for each in signs)
    return f'"{"".join(escaped)}"'
