"""The whole table of who is who: its count, its questions, its two views, and the button that confirms it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QListWidget, QPushButton, QTabWidget, QWidget

from xemo.corpus.manifest import Heading, Row
from xemo.errors import XemoError, explain
from xemo.language import tr
from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import button, column, label, row, tooltip, with_menu
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.lazy import Refresher
from xemo_gui.widgets.manifest.columns_menu import ColumnsMenu
from xemo_gui.widgets.manifest.contents import TableContents, contents_of
from xemo_gui.widgets.manifest.participants_tab import ParticipantsTab
from xemo_gui.widgets.manifest.prompt import ABOUT_MEANINGS, Prompt
from xemo_gui.widgets.manifest.recordings_tab import RecordingsTab
from xemo_gui.widgets.manifest.reviser import Reviser
from xemo_gui.workspace.project import Project

_NOTES_ABOVE_THE_TABLE = 2


class ManifestEditor(QWidget):
    """Shows one of the project's corpora, and follows it as it changes."""

    confirmed = Signal(object)
    """Carries the corpus, once the user has pressed the button that confirms it."""
    shown = Signal()

    def __init__(self, project: Project, confirm_button: QPushButton, asks_meanings: bool = False) -> None:
        """Make the editor, whose owner places `confirm_button`.

        With `asks_meanings`, it also asks what unknown labels mean.
        """
        super().__init__()
        self.contents: TableContents | None = None
        self.confirm_button = confirm_button
        self._project, self._asks_meanings = project, asks_meanings
        self._added: list[Heading] = []
        self.job, self._preparer = JobBar(), Runner(self)
        self.reviser = reviser = Reviser(project, self.job.runner)
        self.counts, self.prompt = label(), Prompt(reviser)
        self.participants = ParticipantsTab(reviser, self.job.notice)
        self.recordings = RecordingsTab(reviser, self.job.notice)
        self.notes = QListWidget()
        self.notes.setWordWrap(True)
        self.notes.setAccessibleName(tr("Notes"))
        self.tabs = QTabWidget()
        self.tabs.addTab(self.participants, tr("Participants"))
        self.tabs.addTab(self.recordings, tr("Recordings"))
        self.tabs.addTab(self.notes, tr("Notes"))
        self.menu = ColumnsMenu(self, reviser, self.job.notice)
        self.columns_button = with_menu(button(tr("Columns"), "table-cog"), self.menu)
        self.columns_button.setToolTip(tr("Choose where each column comes from."))
        self.sheet_button = button(tr("Add a sheet…"), "table-account", self.menu.choose_sheet)
        self.sheet_button.setToolTip(tr("Add your spreadsheet of participants, with their groups."))
        self.undo_button = button(tr("Undo"), "undo", project.history.undo)
        self.redo_button = button(tr("Redo"), "redo", project.history.redo)
        tools = row(
            (self.counts, 1), self.sheet_button, self.columns_button, self.undo_button, self.redo_button
        )
        self.setLayout(column(tools, self.prompt, (self.tabs, 1), self.job, spacing=6))

        confirm_button.clicked.connect(lambda: reviser.confirm(self.confirmed.emit))
        self.participants.rows_opened.connect(self.list_rows)
        self.menu.column_added.connect(self._add_column)
        for tab in (self.participants, self.recordings):
            header = tab.table.horizontalHeader()
            header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            header.customContextMenuRequested.connect(partial(self._show_menu, header))
        self.job.runner.failed.connect(self._offer_table_columns)
        for changed in (self.job.runner.busy_changed, project.history.changed):
            changed.connect(self._offer)
        Refresher(self, project.corpora_changed, self._preparer, self._prepare)

    @property
    def is_ready(self) -> bool:
        """Whether what is on show is the corpus as it stands, with no change under way."""
        is_current = self.contents is not None and self.contents.corpus is self.reviser.corpus
        return is_current and not self.job.runner.busy

    def show_corpus(self, root: Path) -> None:
        """Start to prepare the table of the corpus in this folder, clearing that of any other first."""
        if root != self.reviser.root:
            self.reviser.root, self.reviser.refused = root, None
            self.contents, self._added = None, []
            self.job.notice.clear()
            self.counts.setText(tr("Making the table…"))
            self.prompt.hide()
            for tab in (self.participants, self.recordings):
                tab.table.set_items(())
                tab.table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
                tab.search.clear()
            self.recordings.show_only()
        self._prepare()

    def list_rows(self, rows: Sequence[Row]) -> None:
        """Turn to the list of recordings, and show only these."""
        keys = {each.key for each in rows}
        self.recordings.show_only(lambda line: line.key in keys)
        self.tabs.setCurrentWidget(self.recordings)
        self.recordings.table.setFocus()

    def _prepare(self) -> None:
        """Work out the table's contents in the background, unless they are up to date."""
        self._preparer.cancel()
        corpus = self.reviser.corpus
        if corpus and not (self.contents and self.contents.corpus is corpus):
            self._preparer.start(partial(contents_of, corpus), self._show)
        self._offer()

    def _show(self, contents: TableContents) -> None:
        """Show the prepared table with its questions and notes."""
        if self.contents is None:
            is_study = any(contents.participants) and not contents.is_labelled
            self.tabs.setCurrentWidget(self.participants if is_study else self.recordings)
        self.contents, corpus = contents, contents.corpus
        self.counts.setText(contents.counts)
        self.participants.show_contents(contents)
        self.recordings.show_contents(contents, self._added)
        questions = [
            each
            for each in corpus.report.questions
            if self._asks_meanings or each.topic not in ABOUT_MEANINGS
        ]
        self.prompt.show_for(corpus, questions, corpus.notes[:_NOTES_ABOVE_THE_TABLE])
        self.notes.clear()
        self.notes.addItems(corpus.notes)
        place = self.tabs.indexOf(self.notes)
        self.tabs.setTabText(place, tr("Notes ({:,})").format(len(corpus.notes)))
        self.tabs.setTabVisible(place, bool(corpus.notes))
        self.sheet_button.setVisible(not (corpus.manifest.sheets or contents.is_labelled))
        self._offer()
        self.shown.emit()

    def _offer(self) -> None:
        """Let the user confirm only what is on show, and undo from here only changes to this table."""
        is_ready, history = self.is_ready, self._project.history
        for each in (self.confirm_button, self.prompt, self.columns_button, self.sheet_button):
            each.setEnabled(is_ready)
        for each, edits in ((self.undo_button, history.done), (self.redo_button, history.undone)):
            is_ours = bool(edits) and edits[-1].table_of == self.reviser.root
            each.setEnabled(is_ours and not self.job.runner.busy)
            each.setToolTip(tooltip(f"{each.text()} {edits[-1].title}") if is_ours else "")

    def _show_menu(self, widget: QWidget, place: QPoint) -> None:
        if self.is_ready:
            self.menu.popup(widget.mapToGlobal(place))

    def _add_column(self, heading: Heading) -> None:
        assert self.contents
        self._added.append(heading)
        self.recordings.show_contents(self.contents, self._added)
        self.tabs.setCurrentWidget(self.recordings)

    def _offer_table_columns(self, error: XemoError | OSError) -> None:
        """Offer to choose a label table's columns, if this error refused the table."""
        menu = self.menu.label_table
        if menu.has_refused_table:
            choose = with_menu(button(tr("Choose its columns"), "table-cog"), menu)
            self.job.notice.say(explain(error), choose, problem=True)
