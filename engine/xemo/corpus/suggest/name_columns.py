"""Proposing a column for each part of the names that varies, unless another column says the same."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from xemo.corpus.manifest import Role, Row, headings_of, values_of
from xemo.corpus.sources.name_parts import Kind, NameColumn, NameParts
from xemo.corpus.suggest.evidence import determines, say_the_same
from xemo.corpus.suggest.names import Names
from xemo.language import tr
from xemo.tables.headings import rank_as
from xemo.text.spelling import folded


@dataclass(frozen=True)
class NameColumns:
    """The columns that the parts of the names add to a manifest, and which of them is the visit."""

    values: dict[str, Sequence[str]]
    """Every row's value in each column that is to be added."""
    spare_parts: tuple[str, ...]
    """The headings of the columns that are neither the visit nor the group."""
    visit: str
    """The heading of the column that holds the visit, among these or the rows' own. It may be empty."""
    notes: tuple[str, ...]


def propose_name_columns(rows: Sequence[Row], names: Names, used: Collection[str]) -> NameColumns:
    """Propose the columns. `used` names the parts that the speaker or a sheet's column repeats."""
    visits, groups = names.visits, names.groups
    headings = {folded(name): name for name in headings_of(rows)}
    values: dict[str, Sequence[str]] = {}
    notes = []
    for heading, own in (("group", groups), ("visit", visits.values if visits.vary else ())):
        if not own or (heading == "visit" and heading in used):
            continue
        if heading not in headings:
            values[heading] = own
            continue
        given = values_of(rows, headings[heading])
        if not (any(given) and determines(own, given) and determines(given, own)):
            values[_in_names(heading)] = own
            note = tr("The names and “{}” do not agree on the {}, so what the names say is under “{}”.")
            notes.append(note.format(headings[heading], heading, _in_names(heading)))
    speakers, labels = values_of(rows, Role.SPEAKER), values_of(rows, Role.LABEL)
    known = [groups, visits.values, speakers, labels]
    # In a corpus of acted clips, the words in the paths are only the speakers and the emotions over again.
    acted = [label and f"{speaker}/{label}" for speaker, label in zip(speakers, labels, strict=True)]
    spare = []
    for heading, column in names.parts.columns.items():
        is_visit = any((heading, part.key) in visits.parts for part in column.counts)
        if (
            not column.varies
            or is_visit
            or heading in (*used, *headings, *values)
            or _only_counts_files(column, names.parts)
        ):
            continue
        is_common = 2 * column.counts.total() > len(rows) and len(set(column.keys) - {""}) > 1
        is_common = is_common or column.is_mostly(Kind.ROLE) or heading == "part"
        is_new = not (any(acted) and determines(acted, column.keys))
        if is_common and is_new and not any(other and say_the_same(column.keys, other) for other in known):
            known.append(column.keys)
            values[heading] = column.values
            spare.append(heading)
    of_visits = [each for each in values if each in ("visit", _in_names("visit"))]
    of_visits += [each for each in headings.values() if rank_as("visit", each) == 0]
    return NameColumns(values, tuple(spare), next(iter(of_visits), ""), tuple(notes))


def _in_names(heading: str) -> str:
    """Return the heading for a part of the names, to tell it from a sheet's column of that name."""
    return tr("{} in the names").format(heading)


def _only_counts_files(column: NameColumn, names: NameParts) -> bool:
    """Tell whether a number is the files' whole name, as in `anna/01.wav`, and so needs no column."""
    whole_names = sum(
        bool(path) and path[-1][0] == column.heading and path[-1][1].gap == "/" for path in names.paths
    )
    return column.is_mostly(Kind.NUMBER) and 2 * whole_names > column.counts.total()
