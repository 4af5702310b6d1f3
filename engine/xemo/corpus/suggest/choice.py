"""The one place that chooses among the proposals of who is who, and says which questions are put.

The speakers come from the first of these that has them: a label table or an annotation, the user's settings,
a public corpus's layout, a participant sheet, the folders, the names. Only that reading's question is put.
"""

from dataclasses import dataclass

from xemo.corpus.build import People, build_rows, with_columns, with_people
from xemo.corpus.manifest import Manifest
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.suggest import speaker_sources
from xemo.corpus.suggest.labels import LabelSources
from xemo.corpus.suggest.name_columns import propose_name_columns
from xemo.corpus.suggest.names import Names, names_of
from xemo.corpus.suggest.shared_codes import SharedCodes
from xemo.corpus.suggest.sheet_matcher import SheetMatcher
from xemo.corpus.suggest.sheets import ProposedSheets, propose_sheets
from xemo.corpus.suggest.speaker_names import by_names
from xemo.corpus.suggest.speakers import Basis, Speakers
from xemo.corpus.suggest.splitting import split_people
from xemo.progress import Progress
from xemo.questions import Question


@dataclass(frozen=True)
class Choice:
    """The manifest that follows from the proposals that were taken, and those proposals."""

    manifest: Manifest
    names: Names
    speakers: Speakers
    sheets: ProposedSheets
    questions: tuple[Question, ...]
    notes: tuple[str, ...]


def choose(sources: LabelSources, settings: CorpusSettings, progress: Progress) -> Choice:
    """Choose the speakers, the sheets and the columns, and build the manifest from them."""
    listing = sources.listing
    names = names_of(listing.audio, sources.paths, settings, progress)
    speakers = _speakers_in_paths(sources, names, settings)
    from_paths = sources.cells_from_paths(names.parts, settings)
    rows = build_rows(listing, from_paths, sources.tables.readings, sources.tiers.readings, progress)
    if len(rows) > len(listing.audio):
        # A file may have several rows, and from here on everything goes by row.
        place_of = {file: place for place, file in enumerate(listing.audio)}
        places = [place_of[row.file] for row in rows]
        names, speakers = names.take(places), speakers.take(places)
    speakers = speaker_sources.by_tables_and_tiers(rows, sources.tables, listing.audio, speakers) or speakers

    grids, about_encoding = sources.sheets(settings, progress)
    matcher = SheetMatcher(listing, [row.file for row in rows], names, speakers, progress)
    sheets = propose_sheets(grids, matcher, settings)
    used_parts = {*speakers.parts, *sheets.used_parts}
    if sheets.main:
        speakers = speaker_sources.by_sheet(sheets.main, rows, speakers)

    codes = SharedCodes(speakers, names, sheets.main)
    split_by, about_codes = _parts_that_split(codes, settings)
    people = People(speakers.cells, sheets.participants(len(rows)), sheets.keys, sheets.joined)
    rows = with_people(rows, split_people(people, codes, split_by))

    if settings.pattern:
        # The user's own pattern has named all the parts that matter, except perhaps the visit.
        used_parts |= names.parts.columns.keys() - {"visit"}
    columns = propose_name_columns(rows, names, used_parts)
    manifest = Manifest(
        with_columns(rows, columns.values),
        sheets.joined,
        visit=sheets.visit or columns.visit,
        spare_parts=columns.spare_parts,
        layout=sources.described,
        public_corpus=sources.paths.public_corpus,
    )
    about_visits = None if "visit" in sheets.used_parts else names.visits.question
    questions = about_encoding, *sheets.questions, about_codes, about_visits, speakers.question
    notes = *sheets.notes, *columns.notes
    return Choice(manifest, names, speakers, sheets, tuple(filter(None, questions)), notes)


def _speakers_in_paths(sources: LabelSources, names: Names, settings: CorpusSettings) -> Speakers:
    """Take the first of these that gives speakers. What somebody has said comes before any guess."""
    return (
        speaker_sources.by_chosen_parts(names, settings)
        or speaker_sources.by_known_paths(sources.paths, settings)
        or speaker_sources.left_to_tables(sources.tables, len(sources.listing.audio))
        or speaker_sources.by_folders(sources.paths, names)
        or by_names(sources.paths, names, settings)
    )


def _parts_that_split(codes: SharedCodes, settings: CorpusSettings) -> tuple[list[str], Question | None]:
    """Return the parts that tell apart people who share a code: the user's, or else a question's proposal."""
    question, split_by = None, settings.split_by
    if split_by is None and settings.speaker_names != "" and _may_be_doubted(codes.speakers):
        # With `alone` or `grouped`, the user has answered for whatever stands before the code.
        question = codes.question(settled=codes.leading_parts() if settings.speaker_names else ())
        split_by = question.proposed.value if question and question.proposed else ""
    groups = codes.dividing_groups() if settings.speaker_names == "grouped" else []
    return list(dict.fromkeys([*groups, *(split_by or "").split("+")])), question


def _may_be_doubted(speakers: Speakers) -> bool:
    """Tell whether to ask if one of these speakers is several people."""
    if speakers.basis is Basis.SHEET:
        # A sheet that lists each participant's files leaves nothing to the names.
        return bool(speakers.parts)
    if speakers.basis is Basis.FOLDERS:
        # An open question about the folders offers the same choices already.
        return not (speakers.question and speakers.question.is_open)
    return speakers.basis is Basis.NAMES
