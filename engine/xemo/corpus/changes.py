"""How a folder and its sheets have changed since the user confirmed its manifest."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from xemo.corpus.edits import under_new_names
from xemo.corpus.manifest import Heading, Manifest, Role, Row
from xemo.corpus.moved_files import moved_files
from xemo.language import some_of, tr, trn
from xemo.questions import Question

_LISTED_ONE_BY_ONE = 5


@dataclass(frozen=True)
class Update:
    """What a confirmed manifest would become if the user accepted the changes on disk."""

    manifest: Manifest
    changes: tuple[str, ...]
    """A short list of sentences, each about one kind of change."""
    questions: tuple[Question, ...] = ()
    """The doubts about who is who that the changes have raised."""


def changes_between(earlier: Manifest, later: Manifest) -> tuple[str, ...]:
    """Describe what differs. A value that only stands in another row of its table is no change."""
    absent = {row.file for row in earlier.absent}.difference(row.file for row in earlier.rows)
    new_names = {old: new for old, new in moved_files(earlier, later).items() if old not in absent}
    before = under_new_names(earlier.rows, new_names)
    after = {row.key: row for row in later.rows}
    pairs = [(before[key], row) for key, row in after.items() if key in before and before[key] != row]
    old_entries, new_entries = (_entry_titles(each) for each in (earlier, later))
    old_headings, new_headings = earlier.headings, later.headings
    kinds = {
        tr("New: {}."): [_with_participant(row, later) for key, row in after.items() if key not in before],
        tr("Gone: {}."): [_with_edits(row) for key, row in before.items() if key not in after],
        tr("Renamed: {}."): [tr("{} to {}").format(*names) for names in new_names.items()],
        tr("Changed on disk: {}."): [
            new.file for old, new in pairs if (old.size, old.tracks) != (new.size, new.tracks)
        ],
        tr("New in the participant sheet: {}."): [each for each in new_entries if each not in old_entries],
        tr("Gone from the participant sheet: {}."): [each for each in old_entries if each not in new_entries],
        tr("New columns: {}."): [f"“{each}”" for each in new_headings if each not in old_headings],
        tr("Columns that have gone: {}."): [f"“{each}”" for each in old_headings if each not in new_headings],
    }
    listed = [
        text.format(some_of(list(dict.fromkeys(names)), _LISTED_ONE_BY_ONE))
        for text, names in kinds.items()
        if names
    ]
    compared: list[Heading] = [Role.SPEAKER, Role.LABEL, Role.VALENCE, Role.LEFT_OUT]
    compared += [each for each in new_headings if each in old_headings]
    return *listed, *_changed_values(pairs, compared)


def confirmed_or_updated(
    confirmed: Manifest, proposal: Manifest, questions: tuple[Question, ...]
) -> tuple[Manifest, Update | None]:
    """Return the manifest to go on with, and the update that awaits the user, if anything has changed."""
    proposal = replace(proposal, confirmed=True)
    if changes := changes_between(confirmed, proposal):
        return confirmed, Update(proposal, changes, questions)
    # The values are the same, and the proposal has today's row numbers for their origins and today's dates.
    return proposal, None


def _changed_values(pairs: list[tuple[Row, Row]], headings: list[Heading]) -> Iterator[str]:
    """Yield a sentence for each column whose values differ between the old and the new rows."""
    changed: dict[Heading, dict[str, None]] = defaultdict(dict)
    for old, new in pairs:
        for heading in headings:
            if old.value(heading) != new.value(heading):
                who = _title(new) if isinstance(heading, Role) else new.value(Role.SPEAKER) or _title(new)
                change = tr("{} from “{}” to “{}”").format(who, old.value(heading), new.value(heading))
                changed[heading][change] = None
    for heading, changes in changed.items():
        text = trn("“{}” changes in {:,} place: {}.", "“{}” changes in {:,} places: {}.", len(changes))
        name = heading.value if isinstance(heading, Role) else heading
        yield text.format(name, len(changes), some_of(list(changes), _LISTED_ONE_BY_ONE))


def _title(row: Row) -> str:
    """Name a row for the user by its file, and by its start if it is only a part of the file."""
    span = row.stretch.span
    return tr("{} at {:g} s").format(row.file, span[0]) if span else row.file


def _with_edits(row: Row) -> str:
    """Name a row, and say that its edits are kept if it has any."""
    return tr("{}, whose edits are kept").format(_title(row)) if row.edits else _title(row)


def _with_participant(row: Row, manifest: Manifest) -> str:
    """Name a row with its participant and visit, and say if it has earlier edits."""
    headings: list[Heading] = [Role.SPEAKER, manifest.visit, Role.LEFT_OUT]
    who = ", ".join(filter(None, map(row.value, headings)))
    title = f"{_title(row)} ({who})" if who else _title(row)
    return tr("{}, with your earlier edits").format(title) if row.edits else title


def _entry_titles(manifest: Manifest) -> dict[str, None]:
    """Return the titles of all the sheets' entries, as the keys of an ordered set."""
    return dict.fromkeys(entry.title for sheet in manifest.sheets for entry in sheet.entries)
