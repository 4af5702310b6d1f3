"""Recognising a file of an earlier manifest in a later one, after it was renamed, moved or converted."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from operator import attrgetter

from xemo.corpus.manifest import Manifest, Row
from xemo.text.file_names import stem_of

_LEAST_TELLING_BYTES = 10_000
"""Smaller files have the same size by chance too often."""

_Files = Mapping[str, Row]
_Sign = Callable[[Row], Hashable]
_size, _file = attrgetter("size"), attrgetter("file")


def moved_files(earlier: Manifest, later: Manifest) -> dict[str, str]:
    """Map each file that is now under another name to that name, also where two have changed places.

    The surest sign comes first. A size or a name alone counts only if no other recording has it too, so that
    neither `P02/interview.wav` nor another clip of the same fixed length passes for `P01/interview.m4a`.
    """
    before, after = _by_file(*earlier.absent, *earlier.rows), _by_file(*later.rows)
    gone, new = _not_in(before, after, _size_and_date), _not_in(after, before, _size_and_date)
    moved = _paired(_told_by(_size_and_date, gone, gone), _told_by(_size_and_date, new, new))
    # Copying may change a file's date. Converting leaves only its name, perhaps in another folder.
    for sign, sameness in (
        ((_telling_size, _size), (_path_without_suffix, _file), (_name_without_suffix, _file))
        if gone and new
        else ()
    ):
        taken = set(moved.values())
        ours = {file: row for file, row in _not_in(gone, after, sameness).items() if file not in moved}
        theirs = {file: row for file, row in _not_in(new, before, sameness).items() if file not in taken}
        moved |= _paired(_told_by(sign, ours, before), _told_by(sign, theirs, after))
    return moved


def heirs(earlier: Manifest, later: Manifest) -> dict[str, str]:
    """Map each file to the one that takes over its edits: itself under a new name, or a copy of its sound."""
    moved = moved_files(earlier, later)
    # A copy takes over from a file that has gone, and from one that now counts as a copy of it.
    counted_before = {row.file for row in earlier.rows if not row.counted_as}
    counted_now = {row.file for row in later.rows if not row.counted_as}
    copies = [(row.counted_as, row.file) for row in earlier.rows if row.counted_as]
    copies += [(row.file, row.counted_as) for row in later.rows if row.counted_as]
    taken = set(moved.values())
    found: dict[str, str] = {}
    for old, new in copies:
        if old not in counted_now and new in counted_now and new not in counted_before and new not in taken:
            found.setdefault(old, new)
    return found | moved


def _by_file(*rows: Row) -> _Files:
    return {row.file: row for row in rows}


def _size_and_date(row: Row) -> tuple[int, int]:
    return row.size, row.modified


def _telling_size(row: Row) -> int | None:
    """Return a file's size, or None if it is too small to identify the file."""
    return row.size if row.size >= _LEAST_TELLING_BYTES else None


def _path_without_suffix(row: Row) -> str:
    return stem_of(row.file)


def _name_without_suffix(row: Row) -> str:
    return stem_of(row.file).rpartition("/")[2]


def _not_in(ours: _Files, theirs: _Files, sign: _Sign) -> _Files:
    """Return our files that the other side lacks, or has under the same name but with another sign."""
    return {file: row for file, row in ours.items() if file not in theirs or sign(row) != sign(theirs[file])}


def _told_by(sign: _Sign, files: _Files, among: _Files) -> dict[Hashable, str]:
    """Return the files by their signs, without those whose sign another recording `among` these has too."""
    counts = Counter(sign(row) for file, row in among.items() if file in files or not row.counted_as)
    return {sign(row): file for file, row in files.items() if sign(row) and counts[sign(row)] == 1}


def _paired(gone: dict[Hashable, str], new: dict[Hashable, str]) -> dict[str, str]:
    """Map each file that has gone to the new file that has the same sign, such as the same size and date."""
    return {file: new[sign] for sign, file in gone.items() if sign in new}
