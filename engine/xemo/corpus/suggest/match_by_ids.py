"""Matching a sheet by its column of IDs, and by the columns that tell one participant's rows apart."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from xemo.corpus.sources.atoms import Code, key_of
from xemo.corpus.sources.name_parts import NameParts
from xemo.corpus.sources.sheet_entries import SheetLayout
from xemo.corpus.spellings import in_commonest_spelling
from xemo.corpus.suggest.evidence import determines
from xemo.corpus.suggest.id_candidates import IdCandidate, Strength, are_unlike
from xemo.corpus.suggest.sheet_keys import SheetKey, level_key, narrowed
from xemo.corpus.suggest.sheet_match import SheetMatch, joined_by
from xemo.language import some_of, tr


def match_by_ids(ids: IdCandidate, keys: list[SheetKey], names: NameParts) -> tuple[SheetMatch, str]:
    """Return the match, and a sentence on any different codes that claim one row. Those get no row."""
    grid, rows = ids.grid, dict(ids.rows)
    dividing = [key for key in keys if key.divides_people(ids)]
    others = [key for key in keys if key not in dividing]
    for key in dividing:
        rows = narrowed(grid, rows, key)
    people = _participants(ids, dividing)
    candidates = {own: {people[row] for row in own} for own in set(rows.values())}
    participants = {place: min(candidates[own]) for place, own in rows.items() if len(candidates[own]) == 1}
    clashes = _clashes(ids, participants)
    levels = {key.column: in_commonest_spelling(grid.cells(key.column), level_key) for key in others}
    values = {key.column: _values_of(key, levels[key.column]) for key in others}
    named = set(zip(*values.values(), strict=True))
    recorded = {row for row in range(len(grid.rows)) if tuple(own[row] for own in levels.values()) in named}
    visit = next((key for key in others if key.part is None or grid.is_headed(key.column, "visit")), None)
    # IDs that were found in the stated speakers use up no part of the paths.
    identifying = [*ids.parts, *(key.part for key in dividing)]
    about_join = joined_by(grid, ids.column, *(key.column for key in keys))
    match = SheetMatch(
        layout=SheetLayout(grid, ids.column, people, levels, recorded),
        participants={place: name for place, name in participants.items() if name not in clashes},
        keys={grid.headings[column]: own for column, own in values.items()},
        visit=grid.headings[visit.column] if visit else "",
        own_parts=tuple(part.heading for part in identifying if part and part in names.columns.values()),
        key_parts=tuple(key.part.heading if key.part else "visit" for key in others),
        doubtful_parts=tuple(key.part.heading for key in others if key.part and key.may_divide_people(ids)),
        notes=(about_join, *_synonyms(visit), *list(clashes.values())[:1]),
        is_exact=ids.strength is Strength.EXACT,
    )
    return match, next(iter(clashes.values()), "")


def _values_of(key: SheetKey, levels: Sequence[str]) -> list[str]:
    """Return each recording's value of a key: as the sheet spells it, or else as its name does."""
    spellings = {level_key(level): level for level in levels}
    own = key.part.values if key.part else key.named
    return [spellings[level_key(cell)] if (cell := key.cell(at)) else own[at] for at in range(len(own))]


def _participants(ids: IdCandidate, dividing: Sequence[SheetKey]) -> list[str]:
    """Name each row's participant. Where groups share IDs, the group is a part of the name."""
    rows = [cells for _, cells in ids.grid.rows]
    people = in_commonest_spelling([cells[ids.column] for cells in rows], key_of)
    used = [people[own[0]] for own in set(ids.rows.values())]
    # A row of totals or a remark is nobody, where all the IDs that were found have digits.
    if used and all(any(map(str.isdigit, name)) for name in used):
        most_words = max(len(name.split()) for name in used) + 1
        people = [
            name if any(map(str.isdigit, name)) and len(name.split()) <= most_words else "" for name in people
        ]
    for key in dividing:
        groups = in_commonest_spelling([cells[key.column] for cells in rows], level_key)
        if not determines(people, groups):
            comes_first = key.part is not None and key.part.position <= ids.parts[0].position
            pairs = zip(groups, people, strict=True)
            people = [
                name and " ".join((group, name) if comes_first else (name, group)).strip()
                for group, name in pairs
            ]
    return people


def _clashes(ids: IdCandidate, participants: Mapping[int, str]) -> dict[str, str]:
    """Find the participants whom unlike codes both claim by their number, each with a sentence about it."""
    if ids.strength is Strength.EXACT:
        return {}
    claims: dict[str, dict[Code, str]] = defaultdict(dict)
    for place, name in sorted(participants.items()):
        if (part := ids.parts[0].parts[place]) and part.code and part.code.prefix:
            claims[name].setdefault(part.code, part.text)
    shared = {name: list(own.items())[:2] for name, own in claims.items() if len(own) > 1}
    # One `PP03` among `P01` and `P02` is a slip of the pen, but a `PT` beside every `P` is somebody else.
    is_usual = 2 * len(shared) > len(claims)
    text = tr("{} and {} would both be “{}”, so neither is given that row.")
    return {
        name: text.format(one_text, other_text, name)
        for name, ((one, one_text), (other, other_text)) in shared.items()
        if is_usual or are_unlike(one, other)
    }


def _synonyms(visit: SheetKey | None) -> list[str]:
    """Return a note on the visits that the names and the sheet call differently, if there are any."""
    pairs = sorted(visit.cells.items()) if visit and visit.part is None else []
    unlike = [tr("“{}” is “{}”").format(name, cell) for name, cell in pairs if key_of(name) != key_of(cell)]
    return [tr("Of the visits in the names, {}.").format(some_of(unlike, 6))] if unlike else []
