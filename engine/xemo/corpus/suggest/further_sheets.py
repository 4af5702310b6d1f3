"""Joining a second or third participant sheet to the main one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from xemo.corpus.manifest import JoinedSheet
from xemo.corpus.sources.atoms import key_of
from xemo.corpus.suggest.evidence import values_by
from xemo.corpus.suggest.sheet_keys import level_key
from xemo.corpus.suggest.sheet_match import SheetMatch
from xemo.language import tr
from xemo.questions import Answer, Question
from xemo.tables.grid import place_of


def in_terms_of(main: SheetMatch, other: SheetMatch) -> SheetMatch | str:
    """Call a further sheet's participants as the main sheet does, or else return why that cannot be done.

    The main sheet may be a key that gives each code a record's number. A sheet under that very heading is
    joined through the key. One with other numbers is not joined, since they could be either.
    """
    grid, layout = main.layout.grid, other.layout
    heading = layout.grid.headings[layout.id_column]
    # A sheet with the very codes needs no key, whatever the main one has under its heading.
    column = main.layout.id_column if main.is_exact and other.is_exact else place_of(grid, heading)
    if column is not None:
        by_key = _one_to_one(list(map(key_of, grid.cells(column))), main.layout.participants)
        names = {name: by_key[key_of(name)] for name in set(layout.participants) if key_of(name) in by_key}
    elif main.is_exact and not other.is_exact:
        return tr(
            "Not used: {}. Its “{}” fits the names by its numbers alone, unlike the IDs in {}. "
            "Give it the same heading as the column that it repeats."
        ).format(layout.grid.sheet.name, heading, grid.sheet.name)
    else:
        names = {}
    if column in (None, main.layout.id_column):
        # The two may spell one ID differently, but they give it to the same recordings.
        ours = [main.participants.get(place, "") for place in other.participants]
        names |= _one_to_one(list(other.participants.values()), ours)
    people = [
        names.get(name, "" if name in main.layout.participants else name) for name in layout.participants
    ]
    return replace(other, layout=replace(layout, participants=people))


def reconciled(
    matches: Sequence[SheetMatch], sheets: Sequence[JoinedSheet], files: Sequence[str]
) -> tuple[tuple[JoinedSheet, ...], Question | None]:
    """Deal with sheets that disagree under one heading. `files` names each sheet's file, for the answers.

    The user is asked which of two files to use. Two worksheets of one file each keep their column.
    """
    said: dict[tuple[str, ...], tuple[int, str]] = {}
    kept, question = [], None
    for place, sheet in enumerate(sheets):
        renamed = {}
        for entry in sheet.entries if sheets[1:] else ():
            for heading, value in entry.values.items():
                visit = (
                    () if heading in sheet.lasting[entry.participant] else map(level_key, entry.keys.values())
                )
                first, earlier = said.setdefault(
                    (entry.participant, heading.casefold(), *visit), (place, value)
                )
                if level_key(earlier) == level_key(value):
                    continue
                if files[first] == files[place]:
                    renamed[heading] = f"{heading} ({matches[place].layout.grid.sheet.title})"
                elif not question:
                    details = files[first], files[place], entry.participant, heading, earlier, value
                    question = _which_file(details, files)
        kept.append(_with_headings(sheet, renamed) if renamed else sheet)
    return tuple(kept), question


def _one_to_one(keys: Sequence[str], values: Sequence[str]) -> dict[str, str]:
    """Map each key that always has the same value to that value."""
    return {key: min(own) for key, own in values_by(keys, values).items() if len(own) == 1}


def _with_headings(sheet: JoinedSheet, renamed: Mapping[str, str]) -> JoinedSheet:
    """Return a sheet with its headings renamed."""

    def rename(values: Mapping[str, str]) -> dict[str, str]:
        return {renamed.get(heading, heading): value for heading, value in values.items()}

    entries = tuple(replace(entry, values=rename(entry.values)) for entry in sheet.entries)
    return replace(sheet, entries=entries, lasting={name: rename(own) for name, own in sheet.lasting.items()})


def _which_file(details: Sequence[str], files: Sequence[str]) -> Question:
    """Return the question of which sheet is right where two disagree."""
    text = tr(
        "{} and {} disagree about {}: “{}” is “{}” in one and “{}” in the other. "
        "Which is right? For now it is the first."
    )
    answers = tuple(Answer(tr("Use only {}").format(name), "sheet", name) for name in dict.fromkeys(files))
    return Question("sheet", text.format(*details), answers)
