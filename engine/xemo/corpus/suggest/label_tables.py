"""The tables that lie in the folder. Nobody chose them, so a fault in one is reported and stops nothing."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from xemo.audio.decode import SUFFIXES as AUDIO_SUFFIXES
from xemo.corpus.listing import Listing
from xemo.corpus.reading import Reading
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.label_tables.encoding_question import encoding_question
from xemo.corpus.sources.label_tables.exports import (
    is_listing,
    is_of_a_study,
    is_own_export,
    looks_like_predictions,
)
from xemo.corpus.sources.label_tables.formats import AUDACITY
from xemo.corpus.sources.label_tables.label_table import LABELS, LabelTable
from xemo.corpus.sources.label_tables.reader import TableReader
from xemo.corpus.sources.label_tables.rows import Tabled, join_tables
from xemo.corpus.suggest.overruling import contradicted, which_counts, without_vague_labels
from xemo.corpus.suggest.table_kinds import is_about_people, names_files
from xemo.corpus.suggest.unused_tables import Unused, notes_on, which_table
from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.progress import Progress
from xemo.questions import Answer, Question
from xemo.tables.cells import SUFFIXES
from xemo.tables.grid import Grid
from xemo.tables.sheet import Sheet
from xemo.tables.turns import is_transcript_table
from xemo.text.emotions import Meaning, is_emotion
from xemo.text.file_names import stem_of, suffix_of
from xemo.text.numbers import parse_number, parse_seconds

_MOST_FOUND = 300
_MOST_FOUND_BYTES = 20 * 2**20
_MOST_BESIDE_BYTES = 2**20
_SAMPLED_BESIDE = 100
_LABELS_FILE = re.compile(r"label|emotion|annotation|meta|rating", re.IGNORECASE)
_UNREAD = (".numbers", ".gsheet", ".dta", ".rds", ".rdata", ".sas7bdat", ".omv", ".jasp")
"""Tables that only their own programs read."""
_TEXT = (".txt", ".lst", ".list")
_SELDOM_TABLES = (*_TEXT, ".json")
"""Most are notes, transcripts or settings, which are not worth a word."""


def read_found_tables(
    listing: Listing,
    settings: CorpusSettings,
    names: Sequence[Reading],
    meaning_of: Meaning,
    progress: Progress,
) -> Tabled:
    """`names` is what each file's own path says."""
    search = _searched(listing, settings, meaning_of, progress)
    return search.result(names) if search else Tabled()


def find_other_sheets(
    listing: Listing, settings: CorpusSettings, meaning_of: Meaning, progress: Progress
) -> list[Sheet]:
    """Those that may be about the participants, where the label table is not looked for."""
    search = _searched(listing, settings.changed(columns={}), meaning_of, progress)
    return search.others if search else []


def _searched(
    listing: Listing, settings: CorpusSettings, meaning_of: Meaning, progress: Progress
) -> "_Search | None":
    chosen = {(listing.root / path).resolve() for path in settings.files.values()}
    files = [name for name in listing.others if suffix_of(name) in (*SUFFIXES, *_TEXT, *_UNREAD, ".scp")]
    files = [name for name in files if not (chosen and (listing.root / name).resolve() in chosen)]
    if not files:
        return None
    search = _Search(TableReader(listing, settings, progress), meaning_of)
    search.read(files)
    return search


class _Search:
    def __init__(self, reader: TableReader, meaning_of: Meaning) -> None:
        self._reader, self._settings, self._meaning_of = reader, reader.settings, meaning_of
        self._listing = reader.index.listing
        self._tables: list[LabelTable] = []
        self._intervals: list[LabelTable] = []
        """Those that are called after a recording, and do not name it."""
        self.others: list[Sheet] = []
        self._unused: list[Unused] = []
        self._allowance = _MOST_FOUND_BYTES

    def read(self, files: list[str]) -> None:
        root, apart, beside = self._listing.root, [], defaultdict(list)
        unwanted = {stem_of(name) for name in self._listing.others if suffix_of(name) in AUDIO_SUFFIXES}
        for name in sorted(files, key=lambda name: (suffix_of(name) in _SELDOM_TABLES, name.count("/"))):
            *folders, file = name.split("/")
            if file == "wav.scp" or folders[-1:] == ["EmoEvaluation"]:
                apart.append(root / name)
            elif suffix_of(name) in _UNREAD:
                self._pass_over([root / name], tr("XEmo cannot read this kind. Export it as CSV or .xlsx."))
            elif self._reader.recording_of(name):
                beside[suffix_of(name)].append(root / name)
            elif stem_of(name) not in unwanted and (
                suffix_of(name) in SUFFIXES
                or (suffix_of(name) in _TEXT and (not folders or _LABELS_FILE.search(file)))
            ):
                apart.append(root / name)
        for path in sorted(filter(Path.is_file, apart[:_MOST_FOUND]), key=lambda path: path.stat().st_size):
            self._read(path, is_beside=False)
        self._pass_over(
            apart[_MOST_FOUND:], tr("Only {} tables are read without being chosen.").format(_MOST_FOUND)
        )
        for paths in beside.values():
            sample, before = paths[:: 1 + len(paths) // _SAMPLED_BESIDE], len(self._tables + self._intervals)
            for path in filter(Path.is_file, sample):
                self._read(path, is_beside=True)
            rest = sorted(set(paths).difference(sample))
            if len(self._tables + self._intervals) > before:
                for path in filter(Path.is_file, rest):
                    self._read(path, is_beside=True)
            elif any(each.path in sample for each in self._unused):
                self._pass_over(rest, tr("Others of the kind hold no labels."))

    def result(self, names: Sequence[Reading]) -> Tabled:
        questions = [self._add_intervals()]
        self._leave_rival_listings()
        tabled = self._joined([self._reader.with_times(table) for table in self._tables])
        columns, trusted = self._settings.columns, self._settings.labels_from
        is_settled = columns.emotion or columns.valence or self._settings.thresholds
        corrected = any(is_listing(table.grid) for table in tabled.tables)
        if not corrected and (changed := contradicted(tabled, names, self._meaning_of)):
            tables = tabled.tables
            if trusted == "names" or not (trusted or is_settled):
                tabled = self._joined(
                    [each.without(*LABELS) if trusted else without_vague_labels(each) for each in tables]
                )
            files = [self._listing.audio[place] for place in changed]
            counts = bool(contradicted(tabled, names, self._meaning_of))
            questions.append(which_counts(tables, files, counts, not (trusted or is_settled)))
        missed = [each for each in self._unused if each.may_hold_labels]
        has_labels = tabled.has_labels or any(each.label for each in names)
        unused = tuple(dict.fromkeys([*self._reader.guessed, *(each.path for each in missed)]))
        used = {*tabled.paths, *(sheet.path for sheet in self.others if self._settings.sheet is None)}
        read, root = [*used, *unused], self._listing.root
        # Garbled headings may be why a table was not known for one.
        read += [] if has_labels else [each.path for each in self._unused]
        # No answer would keep several tables, and a huge one need not trouble a folder that has its labels.
        is_asked = (
            missed
            and not tabled.paths[1:]
            and not (has_labels and missed[0].path.stat().st_size > _MOST_FOUND_BYTES)
        )
        about_unused = which_table(missed, tabled.paths, root) if is_asked else None
        asked = [
            encoding_question(self._reader.decoder, read),
            *self._reader.questions.values(),
            about_unused,
            *questions,
        ]
        told = missed[:1] if about_unused else []
        return replace(
            tabled,
            others=self.others,
            unused=unused,
            notes=(*tabled.notes, *notes_on((each for each in self._unused if each not in told), used, root)),
            questions=tuple(filter(None, asked)),
            adds_to_names=not corrected,
        )

    def _read(self, path: Path, is_beside: bool) -> None:
        size = path.stat().st_size
        if size > (_MOST_BESIDE_BYTES if is_beside else self._allowance):
            if not (is_beside and path.suffix.lower() in _SELDOM_TABLES):
                reason = tr("It is large, so it is read only if you choose it.")
                self._unused.append(Unused(path, reason, not is_beside, True))
            return
        self._allowance -= size
        try:
            grids = self._reader.grids(path)
            if any(map(is_of_a_study, grids)):
                self._unused.append(Unused(path, tr("XEmo wrote it.")))
                return
            for grid in grids:
                self._sort(grid, is_beside)
        except XemoError as error:
            if path.suffix.lower() not in _TEXT and not (is_beside and path.suffix.lower() == ".json"):
                self._unused.append(Unused(path, str(error), may_hold_labels=True))

    def _sort(self, grid: Grid, is_beside: bool) -> None:
        path = grid.sheet.path
        if is_own_export(grid):
            self._unused.append(Unused(path, tr("XEmo wrote it.")))
            return
        if is_transcript_table(grid.sheet):
            return
        if looks_like_predictions(grid):
            self._unused.append(Unused(path, tr("It seems to hold a model's predictions."), True, True))
            return
        if not is_beside and is_about_people(grid, self._reader.index):
            self.others.append(grid.sheet)
            return
        table = self._reader.table(grid) if grid.rows else None
        as_labels = bool(grid.rows) and grid.has(*LABELS) and (grid.has("file") or grid.given == AUDACITY)
        if table and table.grid is not grid:
            self._intervals.append(table)
        elif table and not (reason := self._flaw(table)):
            self._tables.append(table)
        elif table and table.has_labels:
            self._unused.append(Unused(path, reason, True, True))
        elif not table and self._reader.offer_join(grid):
            return
        elif as_labels and grid.has("group", "visit") and not (is_beside or names_files(grid)):
            self.others.append(grid.sheet)
        elif as_labels:
            reason = tr("It names none of the recordings, such as {}.").format(self._listing.audio[0])
            self._unused.append(Unused(path, reason, may_hold_labels=True))
        elif not table and _is_of_emotions(grid):
            reason = tr("It has emotions, but no headings that say what they are of.")
            self._unused.append(Unused(path, reason))
        elif not (table or is_beside) and (grid.has("speaker") or path.suffix.lower() not in _SELDOM_TABLES):
            self.others.append(grid.sheet)
        elif not (is_beside and grid.has("words")):
            unnamed = (
                tr("It has no labels for its recording.")
                if is_beside
                else tr("It names none of the recordings.")
            )
            self._pass_over([path], reason if table else unnamed)

    def _flaw(self, table: LabelTable) -> str:
        """Why a table that names some of the recordings is not about them."""
        grid, index = table.grid, self._reader.index
        names = [cells[table.roles["file"]] for _, cells in grid.rows]
        matched = [name for name in names if name and index.find(name).files]
        if not table.has_labels:
            if not (any(grid.given) and 1 < len(grid.headings) <= 50):
                return tr("It has no labels.")
            if (
                "start" not in table.roles
                and "channel" not in table.roles
                and len(matched) > 2 * len(set(matched))
            ):
                return tr("It has no labels, and several rows for each recording.")
        # Short names, such as `01.wav`, are in any table by chance.
        stems = [stem_of(name).rpartition("/")[2] for name in matched[:100]]
        telling = table.has_labels and any(len(stem) > 5 and parse_number(stem) is None for stem in stems)
        if telling or 2 * len(matched) >= min(len(set(names) - {""}), len(self._listing.audio)):
            return ""
        return tr("It names few of the recordings.")

    def _pass_over(self, paths: list[Path], reason: str) -> None:
        self._unused += [Unused(path, reason) for path in paths if path.suffix.lower() not in _SELDOM_TABLES]

    def _add_intervals(self) -> Question | None:
        """Audacity's labels may as well be a transcript, or notes on the noise."""
        tables, trusted = [table for table in self._intervals if table.has_labels], self._settings.labels_from
        if not tables or self._settings.tier == "":
            return None
        words = [
            word
            for table in tables
            if "emotion" in table.roles
            for word in table.grid.values(table.roles["emotion"])
        ]
        emotional = 2 * sum(self._meaning_of(word) is not None for word in words) > len(words)
        if emotional or all(without_vague_labels(table).has_labels for table in tables):
            self._tables += tables
            return None
        self._tables += tables if trusted == "table" else []
        names = some_of([table.grid.sheet.path.name for table in tables])
        text = tr("Not used: {}. Few of the labels are words for emotions. Are they emotions?").format(names)
        answers = Answer(tr("Yes"), "labels_from", "table"), Answer(tr("No"), "labels_from", "names")
        return Question("labels_from", text, answers, trusted is None)

    def _leave_rival_listings(self) -> None:
        """Whether a listing was corrected or is merely old, nobody can tell."""
        listings = [table for table in self._tables if is_listing(table.grid)]
        others = [table for table in self._tables if not is_listing(table.grid)]
        if listings[1:] or any(table.has_labels for table in others):
            reason = tr("{} is a listing of the folder, and is not the only table with labels.")
            paths = [table.grid.sheet.path for table in listings]
            self._tables = others
            self._unused += [Unused(path, reason.format(path.name), True, True) for path in paths]

    def _joined(self, tables: list[LabelTable]) -> Tabled:
        """A faulty table is left out. Where tables contradict each other, all are."""
        index, progress = self._reader.index, self._reader.progress
        tables = sorted(tables, key=lambda table: table.grid.sheet.path)
        try:
            return join_tables(tables, index, progress)
        except XemoError as error:
            clash = str(error)
        sound: list[LabelTable] = []
        for table in tables:
            try:
                sound += join_tables([table], index, progress).tables
            except XemoError as error:
                self._unused.append(Unused(table.grid.sheet.path, str(error), may_hold_labels=True))
        if len(sound) < len(tables):
            return self._joined(sound)
        self._unused += [Unused(table.grid.sheet.path, clash, True, True) for table in tables]
        return Tabled()


def _is_of_emotions(grid: Grid) -> bool:
    """Whether most rows have a time and end in an emotion, as in ELAN's export of text."""
    rows = [cells for _, cells in grid.sheet.rows[:100]]
    timed = [cells for cells in rows if any(parse_seconds(cell) is not None for cell in cells)]
    return not grid.has("words") and 2 * sum(is_emotion(cells[-1]) for cells in timed) > len(rows)
