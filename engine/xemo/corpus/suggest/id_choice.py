"""Choosing among the ways to find a sheet's participants in the names, by the evidence of the values alone.

One candidate beats another only where the values leave no real doubt. If several remain, XEmo proposes the
likeliest and asks.
"""

from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import islice

from xemo.corpus.sources.atoms import code_of
from xemo.corpus.sources.name_parts import Kind, NameParts
from xemo.corpus.suggest.id_candidates import IdCandidate, Strength
from xemo.corpus.vocabulary import words_in
from xemo.language import some_of, tr
from xemo.questions import Answer, Question
from xemo.tables.grid import Grid

NO_COLUMN = Answer(tr("None of them: do not join the sheet"), "sheet_columns.participant", "")

_NEARLY = 0.75
_CHECKED_NAMES = 200


def unbeaten(candidates: Sequence[IdCandidate], files: int) -> list[IdCandidate]:
    """Return the candidates that no other beats, the likeliest first. `files` is the number of names."""

    def likelihood(each: IdCandidate) -> tuple[int, int, int, int, bool]:
        strength = each.strength if 2 * each.files >= files and each.people > 1 else -1
        counts_the_rows = list(each.cells) == _counting_to(len(each.cells))
        return strength, each.files, each.people, -each.unused_rows, not counts_the_rows

    distinct: list[IdCandidate] = []
    for each in sorted(candidates, key=likelihood, reverse=True):
        if not any(_includes(earlier, each) for earlier in distinct):
            distinct.append(each)
    return [
        each for each in distinct if not any(_beats(other, each, files) for other in distinct)
    ] or distinct


def which_reading(rivals: Sequence[IdCandidate], names: Sequence[str]) -> Question:
    """Ask which column is the participant, or which part of the names holds it."""
    first = rivals[0]
    by_column = {each.column: each for each in reversed(rivals)}
    if len(by_column) > 1:
        ordered = [each for each in rivals if by_column[each.column] is each]
        return which_column(first.grid, [answer_for(each, names, rivals) for each in ordered])
    answers = [
        Answer(
            _example_of(each, names, rivals), "speaker_columns", "+".join(part.heading for part in each.parts)
        )
        for each in rivals
    ]
    text = tr("“{}” in {} fits several parts of the names. Which part is the participant? For now, {}.")
    text = text.format(first.heading, first.grid.sheet.name, answers[0].title)
    return Question("speaker_columns", text, tuple(answers), proposed=answers[0])


def which_column(grid: Grid, answers: Sequence[Answer]) -> Question:
    """Ask which of the columns that these answers name is the participant, and propose the first."""
    text = tr("In {}, the columns {} could each be the participant. Which is it? For now it is “{}”.")
    text = text.format(grid.sheet.name, some_of([f"“{each.value}”" for each in answers]), answers[0].value)
    return Question("sheet", text, (*answers, NO_COLUMN), proposed=answers[0])


def column_answer(heading: str, example: str) -> Answer:
    """Return the answer that takes this column for the participant."""
    return Answer(tr("“{}”: {}").format(heading, example), "sheet_columns.participant", heading)


def answer_for(candidate: IdCandidate, names: Sequence[str], rivals: Sequence[IdCandidate] = ()) -> Answer:
    """Return the answer that chooses this candidate's column, with an example of its match."""
    return column_answer(candidate.heading, _example_of(candidate, names, rivals))


def _example_of(candidate: IdCandidate, names: Sequence[str], rivals: Sequence[IdCandidate]) -> str:
    """Show what a candidate makes of one recording, so that the user can tell whether it is right."""
    if not candidate.rows:
        return tr("no recording has one row")
    # The most telling recording is one that each rival gives another row.
    place = max(
        sorted(candidate.rows),
        key=lambda place: len({each.rows[place][0] for each in rivals if place in each.rows}),
    )
    number, cells = candidate.grid.rows[candidate.rows[place][0]]
    return tr("{} is row {} ({})").format(names[place], number, ", ".join(list(filter(None, cells))[:4]))


def doubt_about_numbers(candidate: IdCandidate, names: NameParts) -> str:
    """Say why a match by numbers alone may be wrong, although no other column fits. It is empty if not."""
    if candidate.strength is Strength.EXACT:
        return ""
    grid, (source, *_) = candidate.grid, candidate.parts
    prefixes = {part.code.prefix for part in source.counts if part.code} - {""}
    for column, heading in enumerate(grid.headings):
        values = grid.values(column)
        coded = sum(bool(code and code.prefix in prefixes) for code in map(code_of, values))
        if column != candidate.column and coded:
            return tr("“{}” has codes like those in the names, but they do not match.").format(heading)
    if candidate.unused_rows and any(
        part and place not in candidate.rows for place, part in enumerate(source.parts)
    ):
        return tr("Some recordings have no row, and some rows have no recording.")
    if word := _word_of_another_row(candidate, names):
        return tr("But “{}” in a recording's name stands in somebody else's row.").format(word)
    return ""


def _word_of_another_row(candidate: IdCandidate, names: NameParts) -> str:
    """Return a word of the names that the sheet has only in other rows, as `Ben` of `01_Ben` may be in row 2.

    Near spellings count, since file names often say `Mueller` for `Müller`.
    """
    words = {
        (part.key, rows): part.text
        for place, rows in islice(candidate.rows.items(), _CHECKED_NAMES)
        for _, part in names.paths[place]
        if part.kind is Kind.WORD and len(part.key) > 2
    }
    owners = Counter(word for word, _ in words)
    personal = [(word, rows, text) for (word, rows), text in words.items() if owners[word] == 1]
    typed = [set(words_in(" ".join(cells))) for _, cells in candidate.grid.rows] if personal else []
    all_typed = set[str]().union(*typed)
    for word, rows, text in personal:
        alike = set(get_close_matches(word, all_typed, cutoff=0.8))
        if alike and all(alike.isdisjoint(typed[row]) for row in rows):
            return text
    return ""


def _includes(one: IdCandidate, other: IdCandidate) -> bool:
    """Tell whether `one` repeats all of `other`'s matches, as a column of codes repeats one of names."""
    return not other.torn and all(one.rows.get(place) == rows for place, rows in other.rows.items())


def _beats(one: IdCandidate, other: IdCandidate, files: int) -> bool:
    """Tell whether the values show that `one` is the participant and `other` is not.

    Stronger matches beat weaker ones that cover no more, and among equals the one that covers more wins.
    """
    if one is other:
        return False
    if _fit_together(one, other):
        return _is_the_participant(one, beside=other)
    if one.strength > other.strength:
        covers_enough = one.files >= other.files or (
            other.strength is Strength.BARE_NUMBER and 2 * one.files >= files
        )
        return covers_enough and one.people >= min(2, other.people)
    if one.strength < other.strength:
        return False
    if one.files > other.files:
        # A running number matches every code from 1 upwards, also where the real IDs miss somebody.
        is_telling = one.files == files and set(one.cells) != set(_counting_to(len(one.cells)))
        return is_telling or not _is_nearly_as_good(other, one)
    # In `07_2`, the participant comes before the take.
    return (
        one.files == other.files
        and one.people > other.people
        and one.parts[0].position < other.parts[0].position
    )


def _fit_together(one: IdCandidate, other: IdCandidate) -> bool:
    """Tell whether both are right, as the columns `City` and `ID` are for `Berlin/07`."""
    shared = one.rows.keys() & other.rows.keys()
    pairs = {(one.rows[place], other.rows[place]) for place in shared}
    is_elsewhere = one.parts != other.parts or one.is_a_code != other.is_a_code
    agree = sum(not set(ours).isdisjoint(theirs) for ours, theirs in pairs)
    return (
        one.column != other.column
        and is_elsewhere
        and len(shared) >= _NEARLY * max(one.files, other.files) > 0
        and agree >= 0.9 * len(pairs)
    )


def _is_the_participant(one: IdCandidate, beside: IdCandidate) -> bool:
    """Tell whether the first of two columns that are both in the names clearly holds the people."""
    pairs = {(rows, beside.rows[place]) for place, rows in one.rows.items() if place in beside.rows}
    if len(dict(pairs)) == len(pairs) and one.people > beside.people:
        return True
    if one.is_a_code != beside.is_a_code:
        return one.is_a_code and one.people > 1
    return one.people > beside.people and (one.is_a_code or one.parts[0].position < beside.parts[0].position)


def _is_nearly_as_good(rival: IdCandidate, best: IdCandidate) -> bool:
    """Tell whether a column that matches fewer names could still be the IDs. A score repeats at random."""
    repeated = sum(count > 1 for count in rival.cells.values())
    looks_like_ids = not repeated or 2 * repeated > len(rival.cells)
    return looks_like_ids and rival.people > 1 and rival.people >= min(_NEARLY * best.people, best.people - 1)


def _counting_to(last: int) -> list[str]:
    return [str(number) for number in range(1, last + 1)]
