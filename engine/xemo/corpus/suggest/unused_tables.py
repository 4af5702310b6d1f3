"""Telling the user about the tables in a folder that were passed over."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from xemo.language import some_of, tr
from xemo.questions import Answer, Question


class UnusedTable(NamedTuple):
    """A table that was passed over, and the reason in words for the user."""

    path: Path
    reason: str
    may_hold_labels: bool = False
    """Whether it deserves a question, rather than only a note."""
    can_be_chosen: bool = False
    """Whether it would be read if the user chose it."""
    is_large: bool = False


def which_table(missed: Sequence[UnusedTable], used: Sequence[Path], root: Path) -> Question:
    """Say why the first missed table was not used, and offer each table that could be used alone."""
    offered = [*dict.fromkeys(each.path for each in missed if each.can_be_chosen), *used]
    names = [name_from(root, path) for path in offered]
    answers = [Answer(tr("Use only {}").format(name), "table", name) for name in names]
    answers += [] if used else [Answer(tr("Use no table"), "table", "")]
    return Question("table", next(notes_on(missed[:1], (), root)), tuple(answers))


def notes_on(unused: Iterable[UnusedTable], used: Collection[Path], root: Path) -> Iterator[str]:
    """Yield a note for each reason, which names the tables that were passed over for it."""
    by_reason = defaultdict(list)
    for each in unused:
        # A workbook may have a sheet of notes beside its labels.
        if each.may_hold_labels or each.path not in used:
            by_reason[each.reason].append(name_from(root, each.path))
    for reason, names in by_reason.items():
        yield tr("Not used: {}. {}").format(some_of(list(dict.fromkeys(names)), 10), reason)


def name_from(root: Path, path: Path) -> str:
    """Return a table's path from the corpus's folder, or its whole path if it lies elsewhere."""
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
