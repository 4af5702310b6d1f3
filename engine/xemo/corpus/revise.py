"""What the user can do to a corpus's table. Each function returns a new corpus, which makes Undo simple."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from xemo.corpus.assemble import corpus_of
from xemo.corpus.changes import confirmed_or_updated
from xemo.corpus.clips import Corpus
from xemo.corpus.edits import with_cells, with_edits_of
from xemo.corpus.load import load_corpus
from xemo.corpus.manifest import Cell, Heading, Origin, Role, RowKey, SheetEntry
from xemo.corpus.settings import CorpusSettings
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import SILENT, Progress


def edited(corpus: Corpus, rows: Collection[RowKey], values: Mapping[Heading, str]) -> Corpus:
    """Set cells by hand in these rows. A new speaker or visit brings its values from the sheet."""
    cells = {heading: Cell(" ".join(value.split()), Origin.HAND) for heading, value in values.items()}
    manifest, update = with_cells(corpus.manifest, dict.fromkeys(rows, cells)), corpus.update
    if not any(row.counts for row in manifest.rows):
        raise XemoError(tr("At least one recording has to count."))
    if update:
        proposal = with_edits_of(manifest, update.manifest)
        manifest, update = confirmed_or_updated(manifest, proposal, update.questions)
    return corpus_of(corpus.root, manifest, corpus.settings, corpus.report, update)


def matched(corpus: Corpus, rows: Collection[RowKey], entry: SheetEntry) -> Corpus:
    """Match recordings with a row of the participant sheet."""
    values: dict[Heading, str] = {Role.SPEAKER: entry.participant}
    values.update(entry.keys.items())
    return edited(corpus, rows, values)


def left_out(corpus: Corpus, rows: Collection[RowKey]) -> Corpus:
    """Return the corpus with these rows left out by hand."""
    return edited(corpus, rows, {Role.LEFT_OUT: tr("by hand")})


def taken_back(corpus: Corpus, rows: Collection[RowKey]) -> Corpus:
    """Let rows count again, whether the user or XEmo left them out."""
    return edited(corpus, rows, {Role.LEFT_OUT: ""})


def confirmed(corpus: Corpus) -> Corpus:
    """Confirm the table as it is shown, or accept its list of changes if it has one.

    The proposed answer to each open question about who is who becomes a setting, so that recordings which
    come later are read in the same way.
    """
    manifest, questions = corpus.manifest, tuple(corpus.report.questions)
    if corpus.update:
        manifest, questions = corpus.update.manifest, corpus.update.questions
    settings = corpus.settings
    for question in questions:
        if question.is_about_people and question.proposed:
            settings = settings.answered(question.proposed.setting, question.proposed.value)
    return corpus_of(corpus.root, replace(manifest, confirmed=True), settings, corpus.report)


def proposed_again(corpus: Corpus, settings: CorpusSettings, progress: Progress = SILENT) -> Corpus:
    """Read the folder under other settings. Edits are kept, and the table has to be confirmed again."""
    kept = replace(corpus.manifest, confirmed=False, stands_alone=False)
    return load_corpus(corpus.root, settings, progress, kept)
