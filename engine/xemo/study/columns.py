"""A user's column as a study sees it: a level for each utterance, which may stand for a number."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xemo.data.arrays import Indices, Mask, Vector
from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.study.levels import in_natural_order
from xemo.tables.headings import is_blank
from xemo.text.numbers import parse_number

MOST_LEVELS = 24


@dataclass(frozen=True, eq=False)
class Column:
    """One of the user's columns. "Control" and "control" are one level."""

    name: str
    levels: tuple[str, ...]
    codes: Indices
    """Each utterance's level, or -1 where it has none."""

    @classmethod
    def of(cls, name: str, values: Sequence[str]) -> "Column":
        """Make a column from each utterance's value. Values that differ only in spelling become one level."""
        spellings: dict[str, str] = {}
        for value, _ in Counter(values).most_common():
            spellings.setdefault(spelling_key(value), value.strip())
        spellings.pop("", None)
        levels = in_natural_order(spellings.values())
        places = {spelling_key(level): at for at, level in enumerate(levels)}
        codes = {value: places.get(spelling_key(value), -1) for value in set(values)}
        return cls(name, tuple(levels), np.array([codes[value] for value in values], np.intp))

    @property
    def values(self) -> tuple[str, ...]:
        """What a filter can keep: the levels, and an empty text if some speech has none."""
        return (*self.levels, "") if (self.codes < 0).any() else self.levels

    @cached_property
    def level_numbers(self) -> Vector:
        """The number that each level stands for, or NaN for a level that is none."""
        return np.array(list(map(parse_number, self.levels)), float)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether most of its levels are numbers. A stray word does not turn ages into groups."""
        count = np.isfinite(self.level_numbers).sum()
        return bool(count > 1 and count > len(self._words))

    def numbers(self, used: Mask | None = None) -> Vector:
        """Return each utterance's number, or NaN where it has none. Text in a `used` cell is refused."""
        codes = set(np.unique(self.codes if used is None else self.codes[used]).tolist())
        if words := [f"“{self.levels[at]}”" for at in self._words if at in codes]:
            problem = tr(
                "The column “{}” must hold numbers, but it has {}. Correct those cells, or empty them."
            )
            raise XemoError(problem.format(self.name, some_of(words)))
        return np.append(self.level_numbers, np.nan)[self.codes]

    def kept_by(self, values: Sequence[str]) -> Mask:
        """Mark the utterances that have one of these values. An empty value selects those that have none."""
        return np.isin(self.codes, [self.code_of(each) if spelling_key(each) else -1 for each in values])

    def code_of(self, level: str) -> int:
        """Return a level's position, however it is spelt, or raise `XemoError` if the column lacks it."""
        if (code := self._codes_by_key.get(spelling_key(level))) is None:
            problem = tr("The column “{}” has no value “{}”. It has {}.")
            raise XemoError(problem.format(self.name, level, some_of(list(self.levels))))
        return code

    def with_a_level_for_none(self) -> "Column":
        """Return the column with a last, empty level for the utterances that have none."""
        return Column(self.name, self.values, np.where(self.codes < 0, len(self.levels), self.codes))

    def narrowed(self, used: Mask) -> "Column":
        """Return the column with only the levels of these utterances, and no level for the others."""
        left = np.unique(self.codes[used])
        codes = np.where(used, np.searchsorted(left, self.codes), -1)
        return Column(self.name, tuple(self.levels[at] for at in left.tolist()), codes)

    @cached_property
    def _codes_by_key(self) -> dict[str, int]:
        return {spelling_key(level): at for at, level in enumerate(self.levels)}

    @cached_property
    def _words(self) -> list[int]:
        """The codes of the levels that are neither a number nor a usual way to say that one is missing."""
        others = np.flatnonzero(np.isnan(self.level_numbers)).tolist()
        return [at for at in others if not is_blank(self.levels[at])]


def column_named(columns: Mapping[str, Column], name: str) -> Column:
    """Find a column by its heading in any case, or say which there are."""
    by_key = {spelling_key(heading): each for heading, each in columns.items()}
    if found := columns.get(name) or by_key.get(spelling_key(name)):
        return found
    problem = tr("There is no column “{}”.").format(name)
    if known := [key for key in columns if key != "speaker"]:
        raise XemoError(tr("{} The columns are {}.").format(problem, ", ".join(known)))
    advice = tr("{} Add a participant sheet, or make a column from a part of the files' names.")
    raise XemoError(advice.format(problem))


def spelling_key(value: str) -> str:
    """Return a key that is the same for headings or values that differ in case and spaces alone."""
    return " ".join(value.casefold().split())
