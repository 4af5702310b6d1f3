"""Proposing which of the tables in a folder give its labels, and asking where that is in doubt."""

from collections.abc import Sequence
from dataclasses import replace

from xemo.corpus.reading import Reading
from xemo.corpus.sources.label_tables.audacity import AUDACITY
from xemo.corpus.sources.label_tables.encoding_question import encoding_question
from xemo.corpus.sources.label_tables.joining import TableReadings, join_tables
from xemo.corpus.sources.label_tables.label_table import LABELS, LabelTable
from xemo.corpus.sources.label_tables.reader import TableReader
from xemo.corpus.suggest.table_search import TableSearch
from xemo.corpus.suggest.unused_tables import UnusedTable, notes_on, which_table
from xemo.data.tasks import NEUTRAL, POSITIVE
from xemo.errors import XemoError
from xemo.language import some_of, tr, trn
from xemo.questions import Answer, Question
from xemo.text.emotions import Meaning
from xemo.text.spelling import folded


def read_found_tables(
    reader: TableReader, from_paths: Sequence[Reading], meaning_of: Meaning
) -> TableReadings:
    """Read the label tables that lie in the folder. `from_paths` is what each file's own path says."""
    search, settings = TableSearch(reader), reader.settings
    unused = list(search.unused)
    companions, about_companions = _labelled_companions(search.companions, reader, meaning_of)
    tables = _without_rival_lists([*search.tables, *companions], unused)
    found = _joined(tables, reader, unused)
    found, about_names = _beside_the_names(found, from_paths, reader, meaning_of)

    missed = [each for each in unused if each.may_hold_labels]
    has_labels = found.has_labels or any(each.label for each in from_paths)
    # An answer keeps only one table, and a huge table need not trouble a folder that has its labels.
    is_asked = missed and len(found.paths) < 2 and not (has_labels and missed[0].is_large)
    root = reader.index.listing.root
    about_missed = which_table(missed, found.paths, root) if is_asked else None
    used = {*found.paths, *(sheet.path for sheet in search.other_sheets if settings.sheet is None)}
    # Garbled headings may be the reason why a table was not recognised.
    suspects = [each.path for each in (missed if has_labels else unused)]
    about_encoding = encoding_question(reader.decoder, [*used, *suspects])
    questions = about_encoding, *reader.questions_about(found), about_missed, about_companions, about_names
    untold = [each for each in unused if not (about_missed and each == missed[0])]
    return replace(
        found,
        other_sheets=search.other_sheets,
        unused=tuple(dict.fromkeys(each.path for each in missed)),
        notes=(*found.notes, *notes_on(untold, used, root)),
        questions=tuple(filter(None, questions)),
    )


def _labelled_companions(
    companions: list[LabelTable], reader: TableReader, meaning_of: Meaning
) -> tuple[list[LabelTable], Question | None]:
    """Keep Audacity's labels if they are emotions, and otherwise ask, since they may as well be notes."""
    tables, answer = [table for table in companions if table.has_labels], reader.settings.labels_from
    if not tables or reader.settings.tier == "":
        return [], None
    words = [
        word for each in tables if "emotion" in each.roles for word in each.grid.values(each.roles["emotion"])
    ]
    are_emotions = 2 * sum(meaning_of(word) is not None for word in words) > len(words)
    if are_emotions or not any(table.grid.given[:3] == AUDACITY for table in tables):
        return tables, None
    text = tr("Not used: {}. Few of the labels are words for emotions. Are they emotions?")
    answers = Answer(tr("Yes"), "labels_from", "table"), Answer(tr("No"), "labels_from", "names")
    question = Question("labels_from", text.format(_names_of(tables)), answers, answer is None)
    return tables if answer == "table" else [], question


def _without_rival_lists(tables: list[LabelTable], unused: list[UnusedTable]) -> list[LabelTable]:
    """Set a list of clips aside if another table has labels too, since the list may merely be old."""
    lists = [table.grid.sheet.path for table in tables if table.grid.sheet.is_clip_list]
    others = [table for table in tables if not table.grid.sheet.is_clip_list]
    if len(lists) < 2 and not any(table.has_labels for table in others):
        return tables
    reason = tr("{} is a listing of the folder, and is not the only table with labels.")
    unused += [UnusedTable(path, reason.format(path.name), True, True) for path in lists]
    return others


def _joined(tables: list[LabelTable], reader: TableReader, unused: list[UnusedTable]) -> TableReadings:
    """Join the tables. A faulty one is added to `unused`, and so are all if they contradict each other."""
    tables = sorted(tables, key=lambda table: table.grid.sheet.path)
    try:
        return join_tables(tables, reader.index, reader.progress)
    except XemoError as error:
        clash = str(error)
    sound: list[LabelTable] = []
    for table in tables:
        try:
            sound += join_tables([table], reader.index, reader.progress).tables
        except XemoError as error:
            unused.append(UnusedTable(table.grid.sheet.path, str(error), may_hold_labels=True))
    if len(sound) < len(tables):
        return _joined(sound, reader, unused)
    unused += [UnusedTable(table.grid.sheet.path, clash, True, True) for table in tables]
    return TableReadings()


def _beside_the_names(
    found: TableReadings, from_paths: Sequence[Reading], reader: TableReader, meaning_of: Meaning
) -> tuple[TableReadings, Question | None]:
    """Ask whose labels count if the tables contradict the names of files or folders."""
    files = [
        reader.index.listing.audio[place]
        for place, rows in found.readings.items()
        if (named := from_paths[place].label)
        and any(_contradicts(row, named, meaning_of) for row in rows.values())
    ]
    if not files or found.is_corrected_list:
        return found, None
    settings = reader.settings
    has_chosen_labels = settings.columns.emotion or settings.columns.valence or settings.thresholds
    answer = settings.labels_from or ("table" if has_chosen_labels else None)
    text = trn(
        "{} gives another label than its name or folder does to {:,} file, such as {}.",
        "{} gives other labels than their names or folders do to {:,} files, such as {}.",
        len(files),
    ).format(_names_of([table for table in found.tables if table.has_labels]), len(files), files[0])
    if answer == "names":
        found = join_tables([each.without(*LABELS) for each in found.tables], reader.index, reader.progress)
    else:
        text += " " + tr("Which count? For now, those of the table.")
    answers = Answer(tr("The table"), "labels_from", "table"), Answer(tr("The names"), "labels_from", "names")
    return found, Question("labels_from", text, answers, answer is None)


def _contradicts(row: Reading, named: str, meaning_of: Meaning) -> bool:
    """Tell whether a row gives its file another emotion or valence than the label in the file's path."""
    if not (meant := meaning_of(named)):
        return bool(row.label) and folded(row.label) != folded(named)
    valence = meant[1]
    if row.label and meaning_of(row.label) not in (meant, ("", valence)):
        return True
    stated = (meaning_of(row.valence) or ("", ""))[1]
    # With two classes, neutral counts as positive.
    return bool(row.valence) and stated != valence and (valence, stated) != (NEUTRAL, POSITIVE)


def _names_of(tables: Sequence[LabelTable]) -> str:
    """Name the files of these tables for a message, listing only the first few."""
    return some_of(list(dict.fromkeys(table.grid.sheet.path.name for table in tables)))
