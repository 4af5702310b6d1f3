"""Refusing a question that cannot be asked, as far as that can be seen before the long work."""

from collections.abc import Callable, Collection
from functools import partial

import numpy as np

from xemo.corpus.clips import Corpus
from xemo.errors import XemoError
from xemo.language import tr
from xemo.study.columns import Column, column_named
from xemo.study.design import StudyDesign


def check_roles(design: StudyDesign, column: Callable[[str], Column]) -> None:
    """Check that the design names something to compare, and gives no column two roles."""
    names = [column(name).name for name in design.variables]
    factors = names[: len(design.by)]
    if not (design.by or design.against):
        raise XemoError(tr("Give a column to compare by, or a numeric one to set the measure against."))
    if not len(set(factors)) == len(factors) <= 2:
        raise XemoError(tr("Compare by one column, or by two different ones."))
    for name in names:
        if names.count(name) > 1:
            problem = tr("The column “{}” is given twice. Compare by it, take its slope, or adjust for it.")
            raise XemoError(problem.format(name))
    for name in design.baselines:
        if column(name).name not in factors:
            raise XemoError(tr("“{}” is not compared, so it has no baseline.").format(name))


def check_columns(corpus: Corpus, design: StudyDesign, section_columns: Collection[str] = ()) -> None:
    """Check that the corpus has the design's columns, with the values that the design names."""
    columns = {
        "speaker": Column.of("speaker", corpus.speakers),
        **{
            name: Column.of(name, [clip.columns.get(name, "") for clip in corpus.clips])
            for name in (*corpus.columns, *section_columns)
        },
    }
    check_roles(design, partial(column_named, columns))
    named = [*design.filters.items(), *((name, [level]) for name, level in design.baselines.items())]
    for name, levels in named:
        column = column_named(columns, name)
        # Sections, and the participant of a long recording, are known only once the recordings are read.
        if column.name not in ("speaker", *section_columns):
            column.kept_by(levels)
    if design.against:
        column = column_named(columns, design.against)
        if column.name not in section_columns and np.isnan(column.level_numbers).all():
            column.numbers()
