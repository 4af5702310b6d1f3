"""Proposing where a folder's labels come from: its tables, its annotations or its paths."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from xemo.corpus.build import cells_of
from xemo.corpus.labels import Vocabulary
from xemo.corpus.listing import Listing
from xemo.corpus.manifest import Cell, Heading, Origin
from xemo.corpus.reading import WHOLE, Reading
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.chosen_columns import chosen_columns
from xemo.corpus.sources.label_tables.chosen import read_chosen_table
from xemo.corpus.sources.label_tables.encoding_question import encoding_question
from xemo.corpus.sources.label_tables.joining import TableReadings
from xemo.corpus.sources.label_tables.reader import TableReader
from xemo.corpus.sources.name_parts import NameParts
from xemo.corpus.sources.sheets import participant_grids
from xemo.corpus.sources.tiers import Annotated, read_annotations
from xemo.corpus.spellings import speaker_key
from xemo.corpus.suggest.evidence import say_the_same
from xemo.corpus.suggest.label_tables import read_found_tables
from xemo.corpus.suggest.paths import PathReadings, read_names
from xemo.corpus.suggest.table_search import TableSearch
from xemo.language import some_of, tr, trn
from xemo.progress import Progress
from xemo.questions import Question
from xemo.tables.grid import Grid
from xemo.text.emotions import is_emotion


@dataclass(frozen=True)
class LabelSources:
    """What the paths, tables and annotations of a folder each say of its recordings."""

    listing: Listing
    paths: PathReadings
    found: TableReadings
    """All the tables that were read. They are either label tables or a corrected list of the clips."""
    tiers: Annotated

    @classmethod
    def of(cls, listing: Listing, settings: CorpusSettings, progress: Progress) -> "LabelSources":
        """Read all sources of labels in a folder."""
        meaning_of = Vocabulary(settings).meaning_of
        paths = read_names(listing, settings, meaning_of)
        reader = TableReader(listing, settings, progress)
        if settings.table is None:
            found = read_found_tables(reader, paths.readings, meaning_of)
        else:
            found = (
                read_chosen_table(listing.root / settings.table, reader)
                if settings.table
                else TableReadings()
            )
        are_labelled = settings.pattern or (found.has_labels and not found.is_corrected_list)
        tier = "" if settings.tier is None and are_labelled else settings.tier
        return cls(listing, paths, found, read_annotations(listing, tier, meaning_of, progress))

    @property
    def tables(self) -> TableReadings:
        """The label tables. A corrected list is not one of them, since it is applied last, as edits."""
        return TableReadings() if self.found.is_corrected_list else self.found

    @property
    def paths_give_the_labels(self) -> bool:
        return not (self.found.has_labels or self.tiers.tier)

    @property
    def described(self) -> str:
        """A description of the sources, for the user."""
        has_a_say = self.paths_give_the_labels or self.paths.origin is not Origin.FOLDER
        sources = [self.paths.described] if has_a_say else []
        if self.tiers.tier:
            sources.append(tr("Tier “{}”").format(self.tiers.tier))
        if self.found.paths:
            sources.append(tr("Table {}").format(some_of([path.name for path in self.found.paths], 1)))
        return "; ".join(sources)

    @property
    def unmatched_files(self) -> tuple[str, ...]:
        """The files for which the label tables have no row."""
        files = enumerate(self.listing.audio if self.found.tables else ())
        return tuple(name for place, name in files if place not in self.found.readings)

    def cells_from_paths(self, names: NameParts, settings: CorpusSettings) -> list[dict[Heading, Cell]]:
        """Return each path's label and columns, without its speaker.

        A tier or a chosen table replaces the paths' labels, since people leave doubtful clips out of those.
        A table that gives a file only its valence says nothing against the emotion in its name.
        """
        tables = self.tables
        are_replaced = bool(self.tiers.readings) or bool(settings.table and tables.has_labels)
        has_emotions = any(row.label for rows in tables.readings.values() for row in rows.values())

        @cache
        def cells(label: str, valence: str, *columns: tuple[str, str]) -> dict[Heading, Cell]:
            return cells_of(Reading("", label, valence, dict(columns)), self.paths.origin)

        def labels(place: int, path: Reading) -> tuple[str, str]:
            if not are_replaced:
                return path.label, path.valence
            row = None if has_emotions else tables.readings.get(place, {}).get(WHOLE)
            return path.label if row and row.valence and is_emotion(path.label) else "", ""

        readings = enumerate(self.paths.readings)
        found = [cells(*labels(place, path), *path.columns.items()).copy() for place, path in readings]
        for heading, values in chosen_columns(self.listing.audio, names, settings).items():
            for own, value in zip(found, values, strict=True):
                if value:
                    own[heading] = Cell(value, Origin.NAME)
        return found

    def sheets(self, settings: CorpusSettings, progress: Progress) -> tuple[list[Grid], Question | None]:
        """Return the tables that may be participant sheets, and any question about their encoding."""
        if settings.sheet == "":
            return [], None
        reader = TableReader(self.listing, settings.changed(columns={}), progress)
        if settings.sheet:
            path = self.listing.root / settings.sheet
            sheets = [grid.sheet for grid in reader.chosen_grids(path)]
            return participant_grids(sheets), encoding_question(reader.decoder, [path])
        if settings.table is None:
            return participant_grids(self.found.other_sheets), None
        # The folder was not searched for a label table, so it is searched now.
        sheets = TableSearch(reader).other_sheets
        about_encoding = encoding_question(reader.decoder, [sheet.path for sheet in sheets])
        return participant_grids([*self.found.other_sheets, *sheets]), about_encoding

    def questions(self, settings: CorpusSettings) -> list[Question]:
        """Return the questions about the tables, and about the folders if the labels come from those."""
        are_folders_used = self.paths_give_the_labels and not settings.emotion_column
        about_folders = self.paths.about_emotions if are_folders_used else None
        return [*self.found.questions, *filter(None, [about_folders])]

    def notes(self) -> Iterator[str]:
        """Yield what the user should know about the label tables."""
        found = self.found
        for table in found.tables[:1]:
            yield from table.remarks
        # A table of groups or visits is not expected to have labels.
        is_for_labels = found.tables and not any(each.grid.has("group", "visit") for each in found.tables)
        is_unlabelled = not (
            found.has_labels or self.tiers.tier or any(each.label for each in self.paths.readings)
        )
        if is_for_labels and is_unlabelled and not any(each.is_open for each in found.questions):
            yield tr("The table has no column with emotions or valences in it.")
        if not found.is_corrected_list and self._regroups_speakers():
            table = next(table for table in found.tables if "speaker" in table.roles)
            yield tr("The speakers are from “{}” in {}, and are others than the names give.").format(
                table.grid.headings[table.roles["speaker"]], table.grid.sheet.name
            )
        if rows := found.unmatched_rows:
            yield trn(
                "No recording was found for {:,} row of the table, such as {}.",
                "No recording was found for {:,} rows of the table, such as {}.",
                len(rows),
            ).format(len(rows), rows[0])
        if files := self.unmatched_files:
            yield trn(
                "The table has no row for {:,} file, such as {}.",
                "The table has no row for {:,} files, such as {}.",
                len(files),
            ).format(len(files), files[0])
        yield from found.notes

    def _regroups_speakers(self) -> bool:
        """Tell whether the table's speakers are more than other names for those of the paths."""
        pairs = {
            (speaker_key(row.speaker), self.paths.readings[place].speaker)
            for place, rows in self.found.readings.items()
            for row in rows.values()
            if row.speaker and self.paths.readings[place].speaker
        }
        return not say_the_same([one for one, _ in pairs], [other for _, other in pairs])
