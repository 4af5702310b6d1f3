"""Where a table that nobody chose says otherwise than the names of files and folders."""

from collections.abc import Sequence

from xemo.corpus.reading import Reading
from xemo.corpus.sources.label_tables.label_table import LABELS, LabelTable
from xemo.corpus.sources.label_tables.rows import Tabled
from xemo.data.tasks import NEUTRAL, POSITIVE
from xemo.language import some_of, tr, trn
from xemo.questions import Answer, Question
from xemo.tables.headings import rank_as
from xemo.text.emotions import Meaning, is_emotion


def contradicted(tabled: Tabled, names: Sequence[Reading], meaning_of: Meaning) -> list[int]:
    """The places of the files whose labels the tables would change."""

    def differs(row: Reading, name: Reading) -> bool:
        if not (meant := meaning_of(name.label)):
            return False
        if row.label and meaning_of(row.label) not in (meant, ("", meant[1])):
            return True
        # With two classes, neutral counts as positive.
        stated = (meaning_of(row.valence) or ("", ""))[1]
        return bool(row.valence) and stated != meant[1] and (meant[1], stated) != (NEUTRAL, POSITIVE)

    return [
        place
        for place, rows in tabled.readings.items()
        if names[place].label and any(differs(row, names[place]) for row in rows.values())
    ]


def without_vague_labels(table: LabelTable) -> LabelTable:
    """A `sentiment`, a `rating`, or a `label` beside a transcript may well be about the words."""
    grid = table.grid

    def is_vague(role: str) -> bool:
        heading, values = grid.given[table.roles[role]], grid.values(table.roles[role])
        if rank_as(role, heading) is not None and rank_as("vague", heading) is None:
            return False
        return role == "valence" or grid.has("words") or 2 * sum(map(is_emotion, values)) <= len(values)

    return table.without(*(role for role in LABELS if role in table.roles and is_vague(role)))


def which_counts(
    tables: Sequence[LabelTable], files: Sequence[str], table_counts: bool, is_open: bool
) -> Question:
    names = some_of(list(dict.fromkeys(table.grid.sheet.path.name for table in tables if table.has_labels)))
    found = trn(
        "{} gives another label than its name or folder does to {:,} file, such as {}.",
        "{} gives other labels than their names or folders do to {:,} files, such as {}.",
        len(files),
    ).format(names, len(files), files[0])
    now = (
        tr("Which count? For now, those of the table.")
        if table_counts
        else tr("Which count? For now, those of the names.")
    )
    answers = Answer(tr("The table"), "labels_from", "table"), Answer(tr("The names"), "labels_from", "names")
    return Question("labels_from", f"{found} {now}", answers, is_open)
