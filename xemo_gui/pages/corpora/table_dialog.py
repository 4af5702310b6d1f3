"""Choosing a label table, and saying which column is which."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QGridLayout, QWidget

from xemo.corpus.clips import Corpus
from xemo.corpus.settings import Columns
from xemo.corpus.sources.label_tables.chosen import preview_table
from xemo.corpus.sources.label_tables.label_table import LabelTable
from xemo.corpus.sources.label_tables.times import UNITS
from xemo.language import tr
from xemo.questions import Question
from xemo.tables.cells import SUFFIXES
from xemo_gui.pages.corpora.settings_dialog import CorpusSettingsDialog
from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import button, choice, column, fill, label, row
from xemo_gui.widgets.file_dialogs import ask_file

ROLES = {
    "file": tr("File name"),
    "speaker": tr("Speaker"),
    "emotion": tr("Emotion"),
    "valence": tr("Valence, in words or as a rating"),
    "start": tr("Start, for part of a file"),
    "end": tr("End"),
    "duration": tr("Duration, in place of the end"),
    "channel": tr("Channel"),
}


def ask_table(parent: QWidget) -> Path | None:
    patterns = " ".join([*(f"*{suffix}" for suffix in (*SUFFIXES, ".txt", ".scp")), "db.yaml"])
    return ask_file(parent, tr("Choose a label table"), f"{tr('Tables')} ({patterns});;{tr('All files')} (*)")


class TableDialog(CorpusSettingsDialog):
    def __init__(self, parent: QWidget, corpus: Corpus, table: Path | None) -> None:
        """With no table given, it shows the one in use."""
        super().__init__(parent, tr("Label table"), corpus)
        self._reader = Runner(self)
        self._reader.failed.connect(self.job.notice.fail)
        self._name = label(kind="heading")
        self.choose_button = button(tr("Choose a table…"), "table-search", self._choose)
        self.none_button = button(tr("Use no table"), "table-off", self._use_none)
        self.boxes = {role: choice(title) for role, title in ROLES.items()}
        grid = QGridLayout()
        for place, (role, box) in enumerate(self.boxes.items()):
            grid.addLayout(column(label(ROLES[role], "muted"), box, spacing=2), *divmod(place, 4))
            box.activated.connect(partial(self._set_role, role))
        self.times, self.encodings = choice(tr("Unit of the times")), choice(tr("Encoding"))
        units = [(tr("As the headings say"), None), *((title, unit) for unit, title in UNITS.items())]
        fill(self.times, units, self.settings.times)
        for place, box in enumerate((self.times, self.encodings)):
            grid.addLayout(column(label(box.accessibleName(), "muted"), box, spacing=2), 2, 2 * place, 1, 2)
        self.times.activated.connect(lambda: self.change(times=self.times.currentData()))
        self.encodings.activated.connect(self._set_encoding)
        self.lay_out_with_preview(
            tr("A table has a row for each recording. Check which column is which; the others are kept too."),
            row((self._name, 1), self.choose_button, self.none_button),
            grid,
        )
        if table:
            self._use(table)
        elif corpus.report.tables:
            self._read(corpus.report.tables[0])
        elif corpus.report.unused_tables:
            self._use(corpus.report.unused_tables[0])
        else:
            self._read(None)

    def _choose(self) -> None:
        if table := ask_table(self):
            self._use(table)

    def _use(self, table: Path) -> None:
        self.settings = self.settings.with_table(table, self.corpus.root)
        self.change(columns=Columns())
        self._read(table)

    def _use_none(self) -> None:
        self.change(table="", columns=Columns())
        self._read(None)

    def _read(self, table: Path | None) -> None:
        self._reader.cancel()
        self._table = table
        self._name.setText(table.name if table else tr("No table"))
        self.times.setEnabled(bool(table))
        for box in (*self.boxes.values(), self.encodings):
            box.clear()
            box.setEnabled(False)
        if table:
            work = partial(preview_table, table, self.corpus.root, self.settings)
            self._reader.start(work, self._offer_columns)

    def _set_encoding(self) -> None:
        self.change(encoding=self.encodings.currentData())
        self._read(self._table)

    def _offer_columns(self, found: tuple[LabelTable, Question | None]) -> None:
        table, encoding = found
        answers = [(each.title, each.value) for each in encoding.answers] if encoding else []
        fill(self.encodings, answers or [(tr("Unicode"), None)], self.settings.encoding)
        self.encodings.setEnabled(bool(answers))
        grid = table.grid
        entries: list[tuple[str, object]] = [(tr("None"), "")]
        for place, heading in enumerate(grid.headings):
            example = next((cells[place] for _, cells in grid.rows[:20] if cells[place]), "")
            entries.append((f"{heading[:40]}  ({example[:24]}, …)" if example else heading, heading))
        for role, box in self.boxes.items():
            fill(box, entries, grid.headings[table.roles[role]] if role in table.roles else "")
            box.setEnabled(True)

    def _set_role(self, role: str, _: int) -> None:
        """From the first choice on, the boxes are what counts, and a column has one role."""
        for other, box in self.boxes.items():
            if other != role and box.currentData() == self.boxes[role].currentData():
                box.setCurrentIndex(0)
        chosen = {each: box.currentData() for each, box in self.boxes.items()}
        self.change(columns=Columns(**chosen))
