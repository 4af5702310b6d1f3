"""A study as tidy tables, which hold all that is needed to recompute it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from xemo.corpus.user_columns import apart_from
from xemo.data.arrays import Indices
from xemo.export.spreadsheet import CsvTable
from xemo.results.predictions import rounded
from xemo.study.analysis import Study
from xemo.study.columns import Column
from xemo.study.inference import Inference

_NOTHING = Inference(None)
_YES_OR_NO = {True: "yes", False: "no", None: None}


def participant_table(study: Study) -> CsvTable:
    """Yield a row for each speaker in each cell, with the model's own values and the sheet's columns."""
    rows, keys = study.rows, [each.key for each in study.measures]
    own, others = ["speaker", "seconds", *keys], _other_columns(study)
    names = apart_from([*study.factors, *(each.name for each in others)], own)
    yield "speaker", *names[: len(study.factors)], "seconds", *keys, *names[len(study.factors) :]
    values = np.column_stack([rows.sums(study.data.seconds), *map(rows.values, keys)])
    for row, (at, cells) in enumerate(zip(rows.firsts.tolist(), _cells(others, rows.firsts), strict=True)):
        yield *_place(study, at), *map(_number, values[row]), *cells


def utterance_table(study: Study) -> CsvTable:
    """Yield the utterances that count, with the model's own values, and without their words."""
    data, rows, keys = study.data, study.rows, [each.key for each in study.measures]
    own = ["speaker", "file", "start", "end", "label", *keys, "row"]
    yield "speaker", *apart_from(study.factors, own), *own[1:]
    for number, members in enumerate(rows.members, 1):
        for at in members.tolist():
            row = data.rows[at]
            values = (
                data.values[key][at] if key in data.values else getattr(row.measures, key) for key in keys
            )
            yield *_place(study, at), *_clip(study, at), row.label, *map(_number, values), number


def label_table(study: Study) -> CsvTable:
    """Yield a row for each label by ear and each measure that it corrects."""
    own = "measure", "row", "file", "start", "end", "heard", "by_ear", "model_score", "weight"
    yield "speaker", *apart_from(study.factors, ["speaker", *own, "chance", "blind"]), *own, "chance", "blind"
    for analysis in study.analyses:
        if not (sample := analysis.sample):
            continue
        numbers = np.column_stack([sample.labels, sample.scores, sample.weights])
        for at, figures in zip(sample.utterances.tolist(), numbers, strict=True):
            label = study.data.by_ear.labels[at]
            yield (
                *_place(study, at),
                analysis.measure.key,
                int(study.rows.rows[at]) + 1,
                *_clip(study, at),
                label.word,
                *map(_number, figures),
                label.chance,
                _YES_OR_NO[label.is_blind],
            )


def score_table(study: Study) -> CsvTable:
    """Yield the mean score of each row of `participant_table`, for each measure that is corrected."""
    yield "measure", "row", "row_score"
    for analysis in study.analyses:
        if analysis.correction:
            for row, score in zip(
                analysis.terms.rows.tolist(), analysis.correction.sample.row_scores, strict=True
            ):
                yield analysis.measure.key, row + 1, _number(score)


def means_table(study: Study) -> CsvTable:
    """Yield a row for each measure and cell. Its mean is corrected by ear wherever its effects are."""
    own = ["participants", "mean", "low", "high", "corrected_by_ear"]
    own += ["model_mean", "model_low", "model_high", "model_observed_mean", "model_sd"]
    yield "measure", *apart_from(study.factors, ["measure", *own]), *own
    for analysis in study.analyses:
        for best, model in zip(analysis.best.means, analysis.by_model.means, strict=True):
            yield (
                analysis.measure.key,
                *best.levels,
                best.participants,
                *map(_number, (best.mean, best.low, best.high)),
                _YES_OR_NO[analysis.corrected is not None],
                *map(_number, (model.mean, model.low, model.high, model.observed_mean, model.sd)),
            )


def effects_table(study: Study) -> CsvTable:
    """Yield a row for each measure and contrast. A measure's rows are all corrected by ear, or none is."""
    yield (
        *("measure", "contrast", "estimate", "low", "high", "p", "p_unadjusted", "df", "hedges_g"),
        *("participants", "paired", "labels_by_ear", "model_estimate", "model_low", "model_high", "model_p"),
        *("setups_differ", "primary", "standard_error", "statistic", "numerator_df"),
    )
    for analysis in study.analyses:
        for each in analysis.effects:
            best, model = each.best or _NOTHING, each.uncorrected or _NOTHING
            yield (
                each.measure.key,
                each.contrast.name,
                *map(_number, (best.estimate, best.low, best.high, best.p, best.p_unadjusted)),
                *map(_number, (best.degrees_of_freedom, best.effect_size)),
                each.participants,
                _YES_OR_NO[each.is_paired],
                len(analysis.correction.sample.labels) if analysis.correction else 0,
                *map(_number, (model.estimate, model.low, model.high, model.p)),
                _YES_OR_NO[each.setups_differ],
                _YES_OR_NO[each.is_primary],
                *map(_number, (best.standard_error, best.statistic)),
                best.numerator_degrees if best.p is not None else None,
            )


def contrast_table(study: Study) -> CsvTable:
    """Yield the weight that each cell's mean has in each contrast. An overall test has several parts."""
    yield "contrast", "part", *apart_from(study.factors, ["contrast", "part", "weight"]), "weight"
    for each in study.analysis.contrasts:
        for part, weights in enumerate(() if each.cell_weights is None else each.cell_weights, 1):
            for cell in np.flatnonzero(weights).tolist():
                yield each.name, part, *study.rows.levels[cell], _number(weights[cell])


def exclusion_table(study: Study) -> CsvTable:
    """Yield a row for each recording, participant or row of the sheet that is left out."""
    yield "left_out", "reason"
    yield from ((name, each.reason) for each in study.exclusions for name in each.names)


def _other_columns(study: Study) -> list[Column]:
    """Return the columns beside the factors that the question uses, or that the sheet has."""
    data, manifest = study.data, study.data.corpus.manifest
    used = {data.column(name).name for name in study.design.columns}
    wanted = {*used, *manifest.sheet_headings, *([data.visit.name] if data.visit else [])}
    return [
        column
        for name, column in data.columns.items()
        if name in wanted and name not in study.factors and study.rows.is_constant(column)
    ]


def _cells(columns: Sequence[Column], utterances: Indices) -> Iterator[list[Any]]:
    """Yield these utterances' values. Numbers are written as numbers, however they were typed."""
    for at in utterances.tolist():
        yield [_cell(each, int(each.codes[at])) for each in columns]


def _cell(column: Column, code: int) -> str | float:
    """Return a column's level for a table, as a number where it is an amount."""
    if code < 0:
        return ""
    text, number = column.levels[code], float(column.level_numbers[code])
    # A leading zero makes a code, such as "007", and no amount.
    if np.isnan(number) or (text[:1] == "0" and text[1:2].isdigit()):
        return text
    return int(number) if number.is_integer() else number


def _place(study: Study, utterance: int) -> list[str]:
    """Return an utterance's speaker, and its level of each factor."""
    return [each.levels[each.codes[utterance]] for each in (study.data.participants, *study.rows.factors)]


def _clip(study: Study, utterance: int) -> tuple[str, float | None, float | None]:
    """Return an utterance's file, start and end."""
    files, row = study.data.files, study.data.rows[utterance]
    return files.levels[files.codes[utterance]], rounded(row.start, 3), rounded(row.end, 3)


def _number(value: float | None) -> float | None:
    """Keep seven significant digits, so that a small slope or p is as exact as a large one."""
    return None if value is None or np.isnan(value) else float(f"{value:.7g}") + 0.0
