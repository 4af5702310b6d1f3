"""The Help window: the manual, with its contents and a search beside it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from xemo.language import tr
from xemo_gui.help import manual
from xemo_gui.help.browser import ManualBrowser
from xemo_gui.widgets.basics import button, column, panel, row

_ADDRESS = Qt.ItemDataRole.UserRole


class HelpWindow(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(tr("XEmo manual"))
        self.browser = ManualBrowser()
        self.back = button(tr("Back"), "arrow-left", self.browser.backward, shortcut="Alt+Left")
        self.forward = button(tr("Forward"), "arrow-right", self.browser.forward, shortcut="Alt+Right")
        self.search = QLineEdit(placeholderText=tr("Search the manual"), clearButtonEnabled=True)
        self.search.setAccessibleName(self.search.placeholderText())
        self.topics = QListWidget()
        self.topics.setWordWrap(True)
        self.topics.setAccessibleName(tr("Topics"))
        self.topics.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side = panel(column(row(self.back, self.forward), self.search, (self.topics, 1)))
        side.setFixedWidth(240)
        self.setLayout(row(side, (self.browser, 1), spacing=10, margins=(10, 10, 10, 10)))
        self.resize(self.screen().availableSize().boundedTo(QSize(1080, 680)))

        self.search.textChanged.connect(self._list_topics)
        self.search.returnPressed.connect(lambda: self.topics.setCurrentRow(1))
        self.topics.currentItemChanged.connect(self._choose)
        self.topics.itemClicked.connect(self._choose)
        self.browser.historyChanged.connect(self._follow_page)
        self.browser.backwardAvailable.connect(self.back.setEnabled)
        self.browser.forwardAvailable.connect(self.forward.setEnabled)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        QShortcut(QKeySequence.StandardKey.Cancel, self, self.close)
        self._list_topics()

    def open_at(self, address: str) -> None:
        """Bring up the window at a page of the manual, or at a heading in one."""
        self.search.clear()
        # The window is shown first, since a heading's place depends on the width.
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.browser.show_topic(address)
        self.browser.setFocus()
        self.raise_()
        self.activateWindow()

    def _list_topics(self) -> None:
        """List the search's results, or the contents while nothing is searched for."""
        words = self.search.text().split()
        topics = manual.search(words) if words else manual.contents()
        self.topics.clear()
        for topic in topics or [manual.Topic(tr("Nothing was found."), "")]:
            item = QListWidgetItem(topic.title, self.topics)
            item.setData(_ADDRESS, topic.address)
            if not topic.address:
                font = item.font()
                font.setBold(True)
                item.setFont(font)
                item.setFlags(Qt.ItemFlag.NoItemFlags)
        self._follow_page()

    def _choose(self, item: QListWidgetItem | None) -> None:
        """Open the chosen topic, and highlight the searched words in it."""
        if item and (address := item.data(_ADDRESS)):
            self.browser.show_topic(address)
            self.browser.mark(self.search.text().split())

    def _follow_page(self) -> None:
        """Mark the page that is being read in the list of topics."""
        for number in range(self.topics.count()):
            item = self.topics.item(number)
            if item.data(_ADDRESS) and item.data(_ADDRESS) == self.browser.page:
                self.topics.blockSignals(True)
                self.topics.setCurrentItem(item)
                self.topics.blockSignals(False)
