"""The clips with their participants and columns, from the sheets and then from the names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from xemo.corpus.atoms import key_of
from xemo.corpus.combine import PlacedReading
from xemo.corpus.listing import Listing
from xemo.corpus.names import Named
from xemo.corpus.participants import people
from xemo.corpus.report import SheetReport
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sheet.choose import choose_sheets, merged_entries
from xemo.corpus.sheet.match import SheetMatch, SheetMatcher
from xemo.corpus.sheet.read import ParticipantSheets
from xemo.corpus.sheet.rows import SheetEntry
from xemo.corpus.sources.patterns import PathPattern
from xemo.corpus.speaker_names import SpeakersByName, speakers_by_name
from xemo.corpus.spellings import speaker_key
from xemo.corpus.visits import groups_of, sole_visit, visits_of
from xemo.language import some_of, tr, trn
from xemo.progress import Progress
from xemo.questions import Question
from xemo.text.spelling import folded


@dataclass(frozen=True)
class Joined:
    found: list[PlacedReading]
    notes: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()
    report: SheetReport | None = None
    settles_speakers: bool = False
    """Whether it no longer matters which folders are speakers."""
    guesses_speakers: bool = False

    @property
    def rowless(self) -> int:
        return len(self.report.unmatched_files) if self.report else 0


def with_participants(
    found: list[PlacedReading],
    listing: Listing,
    named: Named,
    sheets: ParticipantSheets,
    settings: CorpusSettings,
    spoken_apart: bool,
    progress: Progress,
) -> Joined:
    """`spoken_apart` says that a table or a tier has named the speakers."""
    names, speakers = [listing.audio[place] for place, _, _ in found], [each.speaker for _, _, each in found]
    visits, groups = ([], []) if named.is_public else (visits_of(listing.audio), groups_of(listing.audio))
    visits, groups = ([own[place] for place, _, _ in found] if own else [] for own in (visits, groups))
    by_pattern = bool(settings.pattern) and "speaker" in PathPattern(settings.pattern or "").fields
    are_known = spoken_apart or named.is_public or by_pattern or bool(settings.speaker_folders)
    in_names = visits or ([sole_visit(names)] * len(names) if sheets.grids and names else [])
    matcher = SheetMatcher(sheets.grids, names, speakers, in_names, are_known, progress)
    matches, unused = choose_sheets(matcher, listing, settings)
    by_name = None
    if visits and not are_known and not (named.lookalikes and any(speakers)):
        by_name = speakers_by_name(names, speakers, visits, groups, settings.speaker_names, progress)
    if not matches:
        found = _with_column(_with_column(found, "group", groups), "visit", visits)
        return _with_speakers_by_name(found, unused, by_name, settings) if by_name else Joined(found, unused)

    main = matches[0]
    entries, clash = merged_entries(matches, listing)
    if not (main.by_speaker or named.is_public):
        speakers = _speakers(found, entries, are_known)
        if entries and by_name and by_name.speakers and not by_name.question.is_open:
            speakers = _completed(speakers, by_name.speakers)
    # The speaker has a column already, and a public corpus keeps the columns that it is known by.
    hidden = {
        each.participant for each in matches if named.is_public or folded(each.participant) == "speaker"
    }
    given = [
        {name: cell for name, cell in entries.get(at, SheetEntry()).columns.items() if name not in hidden}
        for at in range(len(found))
    ]
    found = [
        (place, part, replace(each, speaker=speaker, columns={**columns, **each.columns}))
        for (place, part, each), speaker, columns in zip(found, speakers, given, strict=True)
    ]
    found = _with_column(found, "group", [] if any(each.group for each in matches) else groups)
    found = _with_column(found, "visit", [] if any(each.visit for each in matches) else visits)

    with_row = {names[at] for at, entry in entries.items() if entry.has_row}
    report = SheetReport(
        tuple(dict.fromkeys(each.grid.sheet.path for each in matches)),
        tuple(main.grid.headings),
        main.participant,
        main.visit,
        tuple(dict.fromkeys(name for columns in given for name in columns)),
        tuple(row for each in matches for row in each.unmatched_rows),
        tuple(name for name in listing.audio if name not in with_row) if entries else (),
    )
    is_told = settings.sheet or not named.is_public
    report = replace(report, notes=tuple(_notes(matches, report)) if is_told else ())
    asked = (sheets.encoding, *(question for each in matches for question in each.questions), clash)
    # `control/01` and `patients/01` may be one person or two, unless the sheet has said.
    in_groups = {(speakers[at], key_of(groups[at])) for at in entries if groups}
    settles = bool(entries) and len(dict(in_groups)) == len(in_groups) and not named.is_public
    return Joined(found, (*report.notes, *unused), tuple(filter(None, asked)), report, settles)


def _with_speakers_by_name(
    found: list[PlacedReading], notes: tuple[str, ...], by_name: SpeakersByName, settings: CorpusSettings
) -> Joined:
    if is_taken := bool(by_name.speakers):
        found = [
            (place, part, replace(each, speaker=speaker))
            for (place, part, each), speaker in zip(found, by_name.speakers, strict=True)
        ]
    is_guess = is_taken and settings.speaker_names is None
    return Joined(found, (*by_name.notes, *notes), (by_name.question,), None, is_taken, is_guess)


def _completed(speakers: Sequence[str], by_name: Sequence[str]) -> list[str]:
    """Someone whom the sheet has left out is still one person at every visit."""
    known = {name: speaker for name, speaker in zip(by_name, speakers, strict=True) if name and speaker}
    taken = set(map(speaker_key, speakers))
    return [
        speaker or known.get(name, "" if speaker_key(name) in taken else name)
        for speaker, name in zip(speakers, by_name, strict=True)
    ]


def _speakers(found: Sequence[PlacedReading], entries: dict[int, SheetEntry], are_known: bool) -> list[str]:
    before = [each.speaker for _, _, each in found]
    owners = [entries[at].participant if at in entries else "" for at in range(len(found))]
    if are_known:
        return people(
            [(place, owner, name) for (place, _, _), owner, name in zip(found, owners, before, strict=True)]
        )
    pairs = {(name, owner) for name, owner in zip(before, owners, strict=True) if owner}
    spelt = {owner: name for name, owner in sorted(pairs) if speaker_key(name) == speaker_key(owner)}
    # A recording with no row keeps its folder's speaker, if such folders are people and it is nobody else's.
    taken = {speaker_key(name) for pair in pairs for name in pair}
    are_people = len(dict(pairs)) == len(pairs)
    return [
        spelt.get(owner, owner)
        or (name if not pairs or (are_people and speaker_key(name) not in taken) else "")
        for name, owner in zip(before, owners, strict=True)
    ]


def _with_column(found: list[PlacedReading], heading: str, values: Sequence[str]) -> list[PlacedReading]:
    """Unless a column has that heading, or those very values."""
    if not values:
        return found
    alike = defaultdict[str, int](int)
    for (_, _, each), value in zip(found, values, strict=True):
        for name, cell in each.columns.items():
            alike[name] += cell == value
    if any(folded(name) == heading or count == len(found) for name, count in alike.items()):
        return found
    return [
        (place, part, replace(each, columns={**each.columns, heading: value}) if value else each)
        for (place, part, each), value in zip(found, values, strict=True)
    ]


def _notes(matches: Sequence[SheetMatch], report: SheetReport) -> Iterator[str]:
    for each in matches:
        if each.entries:
            headings = [f"“{heading}”" for heading in (each.participant, each.group, each.visit) if heading]
            yield tr("The participant sheet {} is joined by {}.").format(
                each.grid.sheet.name, ", ".join(headings)
            )
        if pairs := [tr("“{}” is “{}”").format(*pair) for pair in each.synonyms.items()]:
            yield tr("Of the visits in the names, {}.").format(some_of(pairs, 6))
    if files := report.unmatched_files:
        yield trn(
            "The participant sheet has no row for {:,} recording: {}.",
            "The participant sheet has no row for {:,} recordings: {}.",
            len(files),
        ).format(len(files), some_of(files))
    if rows := report.unmatched_rows:
        yield trn(
            "No recording was found for {:,} row of the participant sheet: {}.",
            "No recording was found for {:,} rows of the participant sheet, such as {}.",
            len(rows),
        ).format(len(rows), rows[0])
