"""The report's tables."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from xemo.data.arrays import Mask
from xemo.language import some_of
from xemo.study.analysis import Study
from xemo.study.columns import Column
from xemo.study.effects import Effect
from xemo.study.numbers import (
    estimate_with_interval,
    mean_and_sd,
    mean_with_interval,
    written,
    written_p,
    written_test,
)
from xemo.study.report.document import TableBlock
from xemo.study.terms import participant_means
from xemo.tables.headings import is_heading_for

NO_VALUE = "–"
_MOST_NAMES = 300
_MOST_CATEGORIES = 8


def participants_by_group(study: Study, number: int) -> TableBlock:
    """Describe each group by its size, its speech, the model's variables, and age and sex where known."""
    data, rows, counts = study.data, study.rows, study.analysis.terms.utterance_rows >= 0
    groups = [each for each in rows.factors if not rows.is_repeated(each)][:1]
    parts = {level: counts & (each.codes == at) for each in groups for at, level in enumerate(each.levels)}
    parts = parts if len(parts) <= _MOST_CATEGORIES else {}
    masks = [*parts.values(), counts]

    def line(title: str, describe: Callable[[Mask], str]) -> list[str]:
        return [title, *map(describe, masks)]

    body = [
        line("Participants", lambda own: str(len(np.unique(data.participants.codes[own])))),
        line("Recordings", lambda own: f"{len(np.unique(data.files.codes[own])):,}"),
        line("Minutes of speech", lambda own: f"{data.seconds[own].sum() / 60:,.1f}"),
    ]
    for column in _described_columns(study):
        if column.is_numeric:
            body.append([f"{column.name}, mean (SD)", *(_mean_and_sd(study, column, own) for own in masks)])
            continue
        for at, level in enumerate(column.levels[:_MOST_CATEGORIES]):
            has = column.codes == at
            people = (len(np.unique(data.participants.codes[own & has])) for own in masks)
            body.append([f"{column.name}: {level}", *map(str, people)])
    caption = f"The participants{f', by “{groups[0].name}”' if parts else ''}."
    has_means = any(each.is_numeric for each in _described_columns(study))
    note = "A number that changed between visits is first averaged for each participant." if has_means else ""
    return TableBlock(number, caption, ["", *parts, "All"], body, note=note)


def _described_columns(study: Study) -> list[Column]:
    """Return the columns that describe the groups: the model's variables, and traits such as age.

    Other columns stay out of the report, since they may identify people.
    """
    rows = study.rows
    used = [each.name for each in (rows.against, *rows.covariates) if each]
    others = [name for name in study.data.columns if is_heading_for(name, "trait")]
    return [study.data.column(name) for name in dict.fromkeys([*used, *others]) if name not in study.factors]


def _mean_and_sd(study: Study, column: Column, own: Mask) -> str:
    """Format the mean and SD of a numeric column over the participants whose utterances are in `own`."""
    firsts = study.rows.firsts[own[study.rows.firsts]]
    numbers = np.append(column.level_numbers, np.nan)[column.codes[firsts]]
    people = study.data.participants.codes[firsts][~np.isnan(numbers)]
    if not len(people):
        return NO_VALUE
    values = participant_means(numbers[~np.isnan(numbers)], people)[np.unique(people, return_index=True)[1]]
    return written(values.mean(), 1) + (f" ({written(values.std(ddof=1), 1)})" if len(values) > 1 else "")


def means(study: Study, number: int) -> TableBlock:
    """Return the table of each cell's participants, observed mean and estimated mean."""
    terms, correction, body = study.analysis.terms, study.analysis.correction, []
    for cell, each in zip(terms.cell_terms, study.means, strict=True):
        middle = str((terms.cells[correction.sample.rows] == cell).sum()) if correction else mean_and_sd(each)
        body.append([*(each.levels or ["All"]), str(each.participants), middle, mean_with_interval(each)])
    names = list(study.factors) or [""]
    header = [*names, "n", "Labels" if correction else "Observed mean (SD)", "Estimated mean (95% interval)"]
    note = (
        "Estimated means allow for missed visits and for the other terms, and their differences are the "
        "effects."
    )
    return TableBlock(number, f"{with_source(study, study.measure.title)}.", header, body, len(names), note)


def effects(study: Study, number: int) -> TableBlock:
    """Return the table of each question's estimate and test, with the primary question first."""
    ordered = [study.primary, *study.secondary]
    has_sizes = any(each.best and each.best.effect_size is not None for each in ordered)
    header = ["Question", "n", "Estimate (95% interval)", "Test", "p", *(["g"] if has_sizes else [])]
    body = [_effect_row(each)[: len(header)] for each in ordered]
    caption = with_source(study, f"The effects on {study.measure.name}")
    return TableBlock(
        number, f"{caption}.", header, body, note=" ".join(_effect_notes(study.secondary, has_sizes))
    )


def _effect_row(effect: Effect) -> list[str]:
    """Return the cells of one effect's row in the report's table."""
    found = effect.best
    cells = [
        f"{effect.contrast.title} (primary)" if effect.is_primary else effect.contrast.title,
        str(effect.participants),
        estimate_with_interval(found),
        "setups differ" if effect.is_withheld else written_test(found),
        written_p(found.p if found else None),
        written(found.effect_size if found else None),
    ]
    return [each or NO_VALUE for each in cells]


def _effect_notes(secondary: Sequence[Effect], has_sizes: bool) -> Iterator[str]:
    """Yield the sentences of the note under the table of effects."""
    yield f"n is the number of participants{', and g is Hedges’ effect size' if has_sizes else ''}."
    if (tests := sum(bool(each.best and each.best.p is not None) for each in secondary)) > 1:
        yield (
            f"The p of each secondary question is adjusted for the {tests} of them, and the intervals are "
            "not."
        )


def exclusions(study: Study, number: int) -> TableBlock:
    """Return the table of what was left out, and why."""
    body = [
        [each.reason[:1].upper() + each.reason[1:], some_of(each.names, _MOST_NAMES), f"{len(each.names):,}"]
        for each in study.exclusions
    ]
    return TableBlock(number, "What was left out, and why.", ["Left out", "Which", "Number"], body, 2)


def with_source(study: Study, text: str) -> str:
    """Add whose numbers a caption is about: the model's, or those corrected by ear."""
    return ", ".join(filter(None, [text, study.analysis.source]))
