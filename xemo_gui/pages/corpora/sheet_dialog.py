"""Joining a participant sheet: who each recording is, and what did not match."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QTabWidget, QWidget

from xemo.corpus.clips import Corpus
from xemo.corpus.report import SheetReport
from xemo.corpus.settings import SheetColumns
from xemo.language import tr
from xemo.tables.cells import SUFFIXES
from xemo_gui.pages.corpora.clip_table import in_order
from xemo_gui.pages.corpora.parts_dialog import PartsDialog
from xemo_gui.pages.corpora.settings_dialog import CorpusSettingsDialog
from xemo_gui.pages.corpora.unmatched import unmatched_in, unmatched_table
from xemo_gui.widgets.basics import STRETCH, button, choice, column, fill, label, row
from xemo_gui.widgets.file_dialogs import ask_file
from xemo_gui.widgets.table import Column
from xemo_gui.workspace.project import Project

ROLES = {"participant": tr("Column with the participant"), "visit": tr("Column with the visit")}


def ask_for_sheet(parent: QWidget, project: Project, corpus: Corpus) -> "SheetDialog | None":
    """The open dialog, unless the user chose no file."""
    if not (path := _ask_path(parent)):
        return None
    dialog = SheetDialog(parent, project, corpus, path)
    dialog.open()
    return dialog


def _ask_path(parent: QWidget) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, ".txt"))
    kinds = f"{tr('Spreadsheets')} ({patterns});;{tr('All files')} (*)"
    return ask_file(parent, tr("Choose a participant sheet"), kinds)


class SheetDialog(CorpusSettingsDialog):
    def __init__(self, parent: QWidget, project: Project, corpus: Corpus, path: Path | None = None) -> None:
        """With no path, it shows the sheet in use. Accepting it puts the corpus into the project."""
        super().__init__(parent, tr("Participant sheet"), corpus)
        self.applied.connect(project.put_corpus)
        self._name = label(kind="heading")
        self.choose_button = button(tr("Choose another…"), "table-search", self._choose)
        self.none_button = button(tr("Use no sheet"), "table-off", self._use_none)
        self.parts_button = button(tr("Make columns from the names…"), "form-textbox", self._name_parts)
        self.boxes = {role: choice(title, 20) for role, title in ROLES.items()}
        for role, box in self.boxes.items():
            box.activated.connect(partial(self._set_role, role))
        self.unmatched = unmatched_table()
        self.tabs = QTabWidget()
        self.tabs.addTab(self.preview, tr("Recordings"))
        self.tabs.addTab(self.unmatched, tr("Unmatched"))
        advice = tr(
            "The sheet has a row for each participant or visit, and needs no file names. "
            "Check that each recording has got the right row."
        )
        boxes = (column(label(ROLES[role], "muted"), box, spacing=2) for role, box in self.boxes.items())
        self.lay_out(
            label(advice),
            row((self._name, 1), self.choose_button, self.none_button),
            row(*boxes, STRETCH, column(STRETCH, self.parts_button), spacing=12),
            self.job,
            (self.tabs, 1),
            row((self.outcome, 1), button(tr("Cancel"), "close", self.reject), self.apply_button),
        )
        self._show(corpus)
        if path:
            self._use(path)

    def _choose(self) -> None:
        if path := _ask_path(self):
            self._use(path)

    def _use(self, path: Path) -> None:
        self._offer_columns(None)
        self._name.setText(path.name)
        self.settings = self.settings.with_sheet(path, self.corpus.root)
        self.change(sheet_columns=SheetColumns())

    def _use_none(self) -> None:
        self.change(sheet="", sheet_columns=SheetColumns())

    def _set_role(self, role: str, _: int) -> None:
        self.change(sheet_columns=dict(self.settings.sheet_columns) | {role: self.boxes[role].currentData()})

    def _name_parts(self) -> None:
        """From the corpus on show, since a sheet that matches nothing yet gives none."""
        dialog = PartsDialog(self, self.corpus)
        dialog.modes["column"].setChecked(True)
        dialog.applied.connect(self._take_parts)
        dialog.open()

    def _take_parts(self, corpus: Corpus) -> None:
        self.change(pattern=corpus.settings.pattern, name_columns=corpus.settings.name_columns)

    def _show(self, corpus: Corpus) -> None:
        self.corpus, sheet = corpus, corpus.report.sheet
        self._name.setText(", ".join(path.name for path in sheet.paths) if sheet else tr("No sheet"))
        self._offer_columns(sheet)
        self._show_recordings(corpus)
        files, rows = corpus.manifest.unmatched_files, corpus.manifest.unmatched_entries
        self.unmatched.set_items(unmatched := unmatched_in(corpus.report))
        self.tabs.setTabText(self.tabs.indexOf(self.unmatched), tr("Unmatched ({:,})").format(len(unmatched)))
        counts = tr("Participants: {:,} · recordings with no row: {:,} · rows with no recording: {:,}")
        self.outcome.setText(counts.format(len(corpus.speakers), len(files), len(rows)) if sheet else "")
        doubts = [
            each.text for each in corpus.report.questions if each.topic in ("sheet", "pattern", "encoding")
        ]
        self.job.notice.say(" ".join(doubts[:1] or corpus.notes), problem=bool(doubts or files))
        self.preview.setEnabled(True)
        self.apply_button.setEnabled(True)
        self.previewed.emit()

    def _offer_columns(self, sheet: SheetReport | None) -> None:
        headings: list[tuple[str, object]] = [(each[:60], each) for each in (sheet.headings if sheet else ())]
        fill(
            self.boxes["participant"],
            [(tr("Let XEmo work it out"), None), *headings],
            sheet and sheet.participant,
        )
        fill(self.boxes["visit"], [(tr("None"), ""), *headings], sheet and sheet.visit)
        for box in self.boxes.values():
            box.setEnabled(sheet is not None)

    def _show_recordings(self, corpus: Corpus) -> None:
        depth, sheet = len(corpus.root.parts), corpus.report.sheet

        def own(name: str) -> Column:
            return Column(name, lambda clip: clip.columns.get(name, ""), 100)

        columns = [own(name) for name in corpus.columns if not (sheet and name == sheet.participant)]
        self.preview.set_items(
            [corpus.clips[at] for at in in_order(corpus)],
            [
                Column(
                    tr("File"),
                    lambda clip: "/".join(clip.recording.path.parts[depth:]),
                    240 if columns[4:] else 0,
                ),
                Column(tr("Participant"), lambda clip: clip.recording.speaker, 110),
                *columns,
            ],
        )
