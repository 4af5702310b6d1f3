"""The findings by utterance, by file, by speaker, by voice and by section, and as a transcript."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QTabBar, QWidget

from xemo.language import tr
from xemo.results.predictions import Prediction
from xemo.results.summary import Summary
from xemo_gui.pages.recordings.columns import file_title, summary_columns, utterance_columns
from xemo_gui.pages.recordings.findings import Findings
from xemo_gui.pages.recordings.reading_view import ReadingView
from xemo_gui.pages.recordings.section_list import SectionListPanel
from xemo_gui.pages.recordings.voice_list import VoiceListPanel
from xemo_gui.theme import marked
from xemo_gui.widgets.basics import STRETCH, choice, column, fill, row, stacked
from xemo_gui.widgets.table_view import TableView

_LEFT_OUT = 0
"""The value of the filter's entry that shows the rows which are left out. Other entries hold a class."""


class FindingsTables(QWidget):
    """The tabs below the timeline, with the filter and the search field that they share."""

    chosen = Signal(Prediction)
    triggered = Signal()

    def __init__(self, voices: VoiceListPanel, sections: SectionListPanel) -> None:
        super().__init__()
        self.utterances = TableView(tr("Utterances"))
        self.files, self.speakers = TableView(tr("Files")), TableView(tr("Speakers"))
        tables = self.utterances, self.files, self.speakers
        self.reading, self.recording = ReadingView(), choice(tr("The recording to read"), 20)
        self._found: Findings | None = None
        self._paths: list[Path] = []
        self.tabs, stack = QTabBar(drawBase=False), stacked(*tables, voices, self.reading, sections)
        # The tables give way to a progress bar, so that the timeline need not.
        stack.setMinimumHeight(self.utterances.minimumSizeHint().height())
        self.tabs.setAccessibleName(tr("Show by"))
        self.only = choice(tr("Show only"))
        self.search = QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search"))
        for table in tables:
            self.tabs.addTab(table.accessibleName())
            self.search.textChanged.connect(table.set_search)
            table.chosen.connect(self._choose)
            table.triggered.connect(self.triggered)
        for title in (tr("Voices"), tr("Transcript"), tr("Sections")):
            self.tabs.addTab(title)
        self.search.textChanged.connect(voices.table.set_search)
        self.search.textChanged.connect(sections.table.set_search)
        self.search.textChanged.connect(self.reading.set_search)
        self.search.returnPressed.connect(self.reading.go_to_next_hit)
        voices.chosen.connect(self.chosen)
        sections.chosen.connect(self.chosen)
        self.recording.activated.connect(self._read_recording)
        self.recording.hide()
        self.setLayout(
            column(row(self.tabs, STRETCH, self.only, self.recording, self.search), (stack, 1), spacing=4)
        )
        self.tabs.currentChanged.connect(stack.setCurrentIndex)
        self.tabs.currentChanged.connect(lambda number: self.only.setVisible(number == 0))
        self.tabs.currentChanged.connect(lambda: self.recording.setVisible(self.reading.isVisible()))
        self.only.activated.connect(lambda: self.utterances.set_filter(self._is_wanted))

    def show_findings(self, found: Findings, current: Prediction) -> None:
        """Fill the tables of utterances, files and speakers, and the list of recordings to read."""
        among = found.predictions[0].among
        classes = {name: marked(name, among.model.valence_of(name)) for name in among.classes}
        kinds = [(title, name) for name, title in classes.items()]
        others = (tr("Left out"), _LEFT_OUT), (tr("Skipped"), "")
        fill(self.only, [(tr("All classes"), None), *kinds, *others], self.only.currentData())
        for table, summaries in ((self.files, found.files), (self.speakers, found.speakers)):
            columns = summary_columns(found.predictions, summaries, classes, table is self.files)
            table.replace_items(summaries, None, columns)
        columns = utterance_columns(found.predictions, found.section_columns)
        self.utterances.replace_items(found.predictions, current, columns)
        # A corpus of single clips would fill the list with thousands of files that have nothing to read.
        self._found = found
        self._paths = [path for path, each in found.texts.items() if each.rows[1:] or each.has_words]
        self.recording.clear()
        self.recording.addItems(list(map(file_title, self._paths)))

    def read_at(self, row: Prediction) -> None:
        """Let the Transcript tab show this row's recording and turn."""
        if self._found and (text := self._found.texts.get(path := row.recording.path)):
            self.recording.setPlaceholderText(file_title(path))
            self.recording.setCurrentIndex(self._paths.index(path) if path in self._paths else -1)
            self.reading.show_row(text, self._found.section_columns, row)

    def _read_recording(self, number: int) -> None:
        if self._found:
            first = self._found.texts[self._paths[number]].rows[0]
            self.utterances.choose(first)
            self.chosen.emit(first)

    def _is_wanted(self, row: Prediction) -> bool:
        wanted = self.only.currentData()
        return wanted is None or wanted == (_LEFT_OUT if row.segment.is_left_out else row.label)

    def _choose(self, chosen: Prediction | Summary | None) -> None:
        if chosen is not None:
            self.chosen.emit(chosen.predictions[0] if isinstance(chosen, Summary) else chosen)
