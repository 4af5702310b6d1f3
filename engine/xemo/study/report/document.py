"""A report's content, apart from any format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

from xemo.report.text import printable

if TYPE_CHECKING:
    from xemo.report.rendering import Drawing


@dataclass(frozen=True)
class TextBlock:
    text: str
    kind: Literal["headline", "heading", "paragraph", "caution", "command", "small"] = "paragraph"


@dataclass(frozen=True)
class ListBlock:
    items: Sequence[str]
    kind: Literal["bullets", "numbers"] = "bullets"


@dataclass(frozen=True)
class TableBlock:
    kind: ClassVar = "table"
    number: int
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    """The number of leading columns that name the row. The others hold numbers."""
    note: str = ""


@dataclass(frozen=True, eq=False)
class FigureBlock:
    kind: ClassVar = "figure"
    number: int
    caption: str
    description: str
    """The alternative text, for readers who cannot see the figure."""
    drawing: "Drawing"


ReportBlock = TextBlock | ListBlock | TableBlock | FigureBlock


@dataclass(frozen=True)
class StudyReport:
    """A report's title, and its paragraphs, lists, tables and figures in order."""

    title: str
    blocks: Sequence[ReportBlock]


def plain(text: str) -> str:
    """Return a text on one line, without the characters that XML forbids."""
    return printable(re.sub(r"[\t\n\r]+", " ", text))
