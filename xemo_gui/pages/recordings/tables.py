"""The findings by utterance, by file, by speaker and by voice, to sort and filter."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QTabBar, QWidget

from xemo.language import tr
from xemo.results.predictions import Prediction
from xemo.results.summary import Summary
from xemo_gui.pages.recordings.columns import summary_columns, utterance_columns
from xemo_gui.pages.recordings.findings import Findings
from xemo_gui.pages.recordings.voice_list import VoiceListPanel
from xemo_gui.theme import marked
from xemo_gui.widgets.basics import STRETCH, choice, column, fill, row, stacked
from xemo_gui.widgets.table import TableView

_LEFT_OUT = 0
"""In place of a class to show."""


class FindingsTables(QWidget):
    chosen = Signal(Prediction)
    triggered = Signal()

    def __init__(self, voices: VoiceListPanel) -> None:
        super().__init__()
        self.utterances = TableView(tr("Utterances"))
        self.files, self.speakers = TableView(tr("Files")), TableView(tr("Speakers"))
        tables = self.utterances, self.files, self.speakers
        self.tabs, stack = QTabBar(drawBase=False), stacked(*tables, voices)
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
        self.tabs.addTab(tr("Voices"))
        self.search.textChanged.connect(voices.table.set_search)
        voices.chosen.connect(self.chosen)
        self.setLayout(column(row(self.tabs, STRETCH, self.only, self.search), (stack, 1), spacing=4))
        self.tabs.currentChanged.connect(stack.setCurrentIndex)
        self.tabs.currentChanged.connect(lambda number: self.only.setVisible(number == 0))
        self.only.activated.connect(lambda: self.utterances.set_filter(self._is_wanted))

    def show_findings(self, found: Findings, current: Prediction) -> None:
        among = found.predictions[0].among
        classes = {name: marked(name, among.model.valence_of(name)) for name in among.classes}
        kinds = [(title, name) for name, title in classes.items()]
        others = (tr("Left out"), _LEFT_OUT), (tr("Skipped"), "")
        fill(self.only, [(tr("All classes"), None), *kinds, *others], self.only.currentData())
        for table, summaries in ((self.files, found.files), (self.speakers, found.speakers)):
            columns = summary_columns(found.predictions, summaries, classes, table is self.files)
            table.replace_items(summaries, None, columns)
        self.utterances.replace_items(found.predictions, current, utterance_columns(found.predictions))

    def _is_wanted(self, row: Prediction) -> bool:
        wanted = self.only.currentData()
        return wanted is None or wanted == (_LEFT_OUT if row.segment.is_left_out else row.label)

    def _choose(self, chosen: Prediction | Summary | None) -> None:
        if chosen is not None:
            self.chosen.emit(chosen.predictions[0] if isinstance(chosen, Summary) else chosen)
