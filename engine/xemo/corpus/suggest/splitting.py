"""Telling apart the people who share a code, once it is settled which parts of the names do that."""

from collections.abc import Sequence
from dataclasses import replace

from xemo.corpus.build import People
from xemo.corpus.manifest import Origin
from xemo.corpus.roles import names_an_interviewer
from xemo.corpus.sources.name_parts import Kind, NameColumn
from xemo.corpus.suggest.evidence import values_by
from xemo.corpus.suggest.shared_codes import SharedCodes


def split_people(people: People, codes: SharedCodes, headings: Sequence[str]) -> People:
    """Put the parts under these headings into the speakers' names, as `P01` becomes `P01 mother`."""
    if not (parts := codes.names.parts.named("+".join(headings))):
        return people
    names, unmatched = codes.split(parts), _codes_without_a_row(codes, parts)
    pairs = zip(codes.speakers.names, people.participants, strict=True)
    interviewers = set(filter(names_an_interviewer, set(names)))
    return replace(
        people,
        speakers=codes.speakers.renamed(names, Origin.NAME),
        participants=["" if code in unmatched else participant for code, participant in pairs],
        interviewers=interviewers if set(names) - interviewers else (),
    )


def _codes_without_a_row(codes: SharedCodes, parts: Sequence[NameColumn]) -> set[str]:
    """Return the codes whose row in the sheet is nobody's once they are split by these parts.

    A family's row holds for the mother and the child. But nobody can tell which site's P01 a row is about,
    and a row that was found by the first half of `P01-001` is about none of its people.
    """
    unexplained = [part for part in parts if part.heading not in codes.explained_parts]
    if any(part.position > codes.position and part.is_mostly(Kind.NUMBER) for part in unexplained):
        return set(codes.speakers.names)
    if any(part.position < codes.position and not part.is_mostly(Kind.ROLE) for part in unexplained):
        people = values_by(codes.speakers.names, codes.split(parts))
        return {code for code, own in people.items() if len(own) > 1}
    return set()
