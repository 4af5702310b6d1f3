"""A manifest in the making, which goes through the steps that decide who is who."""

from dataclasses import replace

from xemo.corpus.build import build_rows
from xemo.corpus.manifest import Cell, Heading, Manifest, Origin, Role, Row, values_of
from xemo.corpus.reading import WHOLE
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.name_parts import NameParts, joined_values
from xemo.corpus.sources.patterns import PathPattern
from xemo.corpus.spellings import is_nobody
from xemo.corpus.suggest.groups import propose_groups
from xemo.corpus.suggest.labels import LabelSources
from xemo.corpus.suggest.name_columns import propose_name_columns
from xemo.corpus.suggest.people import (
    speakers_are_given,
    speakers_in_paths,
    with_roles_apart,
    with_shared_codes_split,
    with_sheets,
)
from xemo.corpus.suggest.shared_codes import SharedCodes
from xemo.corpus.suggest.sheet_match import SheetMatch
from xemo.corpus.suggest.sheet_matcher import SheetMatcher
from xemo.corpus.suggest.sheets import ProposedSheets, propose_sheets
from xemo.corpus.suggest.speaker_names import Speakers
from xemo.corpus.suggest.visits import propose_visits
from xemo.progress import Progress
from xemo.questions import Question
from xemo.tables.headings import rank_as
from xemo.text.file_names import stem_of


class Draft:
    """Starts with the rows that the paths, tables and annotations give. `finish` adds the other steps."""

    def __init__(self, sources: LabelSources, settings: CorpusSettings, progress: Progress) -> None:
        self._sources, self._settings, self._progress = sources, settings, progress
        files = sources.listing.audio
        # A public corpus's names are known, and give no further columns unless the user asks for them.
        chosen = settings.speaker_columns, settings.split_by, settings.visit_column, settings.emotion_column
        is_known = bool(sources.paths.public_corpus) and not any(chosen)
        self.names = NameParts.of([""] * len(files) if is_known else list(map(stem_of, files)), progress)
        self._visits = propose_visits(self.names, settings.visit_column)
        self._groups = [] if is_known else propose_groups(files, self.names)
        if sources.tables.has_speakers and not speakers_are_given(sources.paths, settings):
            self._speakers = Speakers([""] * len(files), Origin.TABLE)
        else:
            self._speakers = speakers_in_paths(
                sources.paths, self.names, self._visits, bool(self._groups), settings
            )
        self._rows: list[Row] = []
        self._build_rows()
        self._used_parts = [column.heading for column in self._speakers.columns]
        self._asked: list[Question | None] = []
        self.sheets = ProposedSheets()
        self.notes: list[str] = []

    @property
    def speakers_are_guessed(self) -> bool:
        """Whether the speakers rest on names that neither a sheet nor the user has borne out."""
        is_told = (
            self._speakers_are_given or self._settings.speaker_names or self._settings.speaker_folders == ""
        )
        return any(self._speakers.names) and not is_told and not self._is_joined

    def questions(self) -> list[Question]:
        """Return the questions about the people and the folders, without those that a source has settled."""
        about_labels = [each for each in self._sources.paths.questions if each.topic == "emotion_folders"]
        is_settled = self._is_joined or self._are_named_elsewhere
        are_labels_open = self._sources.paths_give_the_labels and not self._settings.emotion_column
        asked = [
            *(about_labels if are_labels_open else ()),
            *self._asked,
            None if self.sheets.has_the_names_visits else self._visits.question,
            None if is_settled else self._speakers.question,
        ]
        return [each for each in asked if each]

    def finish(self) -> Manifest:
        """Go through the steps, and return the proposed manifest."""
        self._join_sheets()
        self._split_shared_codes()
        return self._with_name_columns()

    def _join_sheets(self) -> None:
        """Give the rows their participants and columns from every sheet that fits."""
        grids, about_encoding = self._sources.sheets(self._settings, self._progress)
        if not grids:
            return
        matcher = SheetMatcher(
            self._sources.listing,
            [row.file for row in self._rows],
            self.names,
            self._visits,
            values_of(self._rows, Role.SPEAKER),
            self._speakers_are_given,
            self._progress,
            is_public=bool(self._sources.paths.public_corpus),
            corrected_speakers=self._sources.corrected_speakers,
        )
        self.sheets = propose_sheets(grids, matcher, self._settings)
        self._asked += [about_encoding, *self.sheets.questions]
        self.notes += self.sheets.notes
        if self.sheets.matches:
            keeps_speakers = self._speakers_are_given and not self._settings.speaker_columns
            self._rows = with_sheets(self._rows, self.sheets, keeps_speakers)
            self._used_parts += [
                part for match in self.sheets.matches for part in match.own_parts + match.key_parts
            ]

    def _split_shared_codes(self) -> None:
        """Tell apart the people who share a code, such as a mother and her child."""
        main = self.sheets.matches[0] if self._is_joined else None
        by_names = [column.heading for column in self._speakers.columns]
        evidence = SharedCodes(
            values_of(self._rows, Role.SPEAKER),
            self.names,
            self._visits,
            self._groups,
            main.own_parts if main and main.own_parts else by_names,
            groups_are_settled=self._settings.speaker_names in ("alone", "grouped"),
            are_folders=self._speakers.origin is Origin.FOLDER,
            sheet=main,
        )
        may_ask = self._speakers_may_be_several_people(main)
        self._rows, question = with_shared_codes_split(self._rows, evidence, self._settings, may_ask)
        self._asked.append(question)

    def _with_name_columns(self) -> Manifest:
        """Add the columns that the names give, and return the finished manifest."""
        visit = next((match.visit for match in self.sheets.matches if match.visit), "")
        used = [*self._used_parts, *(["visit"] if self.sheets.has_the_names_visits else [])]
        # The user's own pattern has named all the parts that matter.
        used += self.names.columns.keys() - {"visit"} if self._settings.pattern else ()
        columns = propose_name_columns(self._rows, self.names, self._visits, self._groups, used)
        self.notes += columns.notes
        manifest = Manifest(
            tuple(columns.added_to(self._rows)),
            self.sheets.joined,
            spare_parts=columns.spare_parts,
            layout=self._sources.described,
            public_corpus=self._sources.paths.public_corpus,
        )
        headed = (heading for heading in manifest.headings if rank_as("visit", heading) == 0)
        return replace(manifest, visit=visit or columns.visit or next(headed, ""))

    @property
    def _is_joined(self) -> bool:
        return any(match.participants for match in self.sheets.matches)

    @property
    def _speakers_are_given(self) -> bool:
        return self._speakers.are_given or self._are_named_elsewhere

    def _speakers_may_be_several_people(self, sheet: SheetMatch | None) -> bool:
        """Tell whether it is worth asking about shared codes, or whether something else has the last word."""
        if self._speakers_are_given or self._settings.speaker_names == "":
            return False
        if sheet:
            # A sheet that lists each participant's files leaves nothing to the names.
            return bool(sheet.own_parts)
        # An open question about the folders offers the same choices already.
        question = self._speakers.question
        return not (question and question.is_open and question.topic == "speaker_folders")

    def _build_rows(self) -> None:
        """Make the rows, and make the names' parts go by row, since a file may have several."""
        sources, files = self._sources, self._sources.listing.audio
        from_paths = self._cells_from_paths()
        self._rows = build_rows(
            sources.listing, from_paths, sources.tables.readings, sources.tiers.readings, self._progress
        )
        origins = {cell.origin for row in self._rows if (cell := row.cells.get(Role.SPEAKER))}
        self._are_named_elsewhere = not origins.isdisjoint((Origin.TABLE, Origin.TIER))
        if Origin.TIER in origins:
            of_files = build_rows(sources.listing, from_paths, sources.tables.readings, {}, self._progress)
            owners = {row.file: row.value(Role.SPEAKER) if row.stretch == WHOLE else "" for row in of_files}
            self._rows = with_roles_apart(self._rows, owners)
        if len(self._rows) > len(files):
            place_of = {file: place for place, file in enumerate(files)}
            places = [place_of[row.file] for row in self._rows]
            self.names = self.names.take(places)
            self._visits = replace(self._visits, values=[self._visits.values[place] for place in places])
            self._groups = [self._groups[place] for place in places] if self._groups else []

    def _cells_from_paths(self) -> list[dict[Heading, Cell]]:
        files, settings = self._sources.listing.audio, self._settings
        columns: dict[Heading, tuple[list[str], Origin]] = {
            heading: (list(map(PathPattern(pattern).part_of, map(stem_of, files))), Origin.NAME)
            for heading, pattern in settings.name_columns.items()
        }
        if any(speakers := self._speakers.names):
            columns[Role.SPEAKER] = (
                ["" if is_nobody(name) else name for name in speakers],
                self._speakers.origin,
            )
        if settings.emotion_column:
            columns[Role.LABEL] = joined_values(self.names.named(settings.emotion_column)), Origin.NAME
        cells = self._sources.cells_from_paths(settings)
        for heading, (values, origin) in columns.items():
            for own, value in zip(cells, values, strict=True):
                if value:
                    own[heading] = Cell(value, origin)
        return cells
