"""One page of the manual on the screen. It fetches nothing, and hands outside links to the web browser."""

from dataclasses import asdict
from string import Template
from typing import Any

from PySide6.QtCore import QRegularExpression, Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QImage, QResizeEvent, QTextDocument, QTextOption
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from xemo.language import tr
from xemo_gui.help import manual
from xemo_gui.theme import look
from xemo_resources import ROOT

_MARGIN = 20
_HTML, _IMAGE = QTextDocument.ResourceType.HtmlResource, QTextDocument.ResourceType.ImageResource


class ManualBrowser(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self._pictures: dict[QUrl, QImage] = {}
        self.setAccessibleName(tr("Manual"))
        # A scroll bar that came and went would change the width that the pictures are fitted to.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.document().setDocumentMargin(_MARGIN)
        self.setWordWrapMode(QTextOption.WrapMode.WordWrap)
        self.setLineWrapMode(QTextEdit.LineWrapMode.FixedPixelWidth)
        self.anchorClicked.connect(self._follow_link)
        self.sourceChanged.connect(lambda: self.setExtraSelections([]))
        look.changed.connect(self._follow_look)
        self._follow_look()

    @property
    def page(self) -> str:
        return self.source().fileName()

    def show_topic(self, address: str) -> None:
        self.setSource(QUrl.fromLocalFile(f"{manual.FOLDER}/").resolved(QUrl(address)), _HTML)

    def mark(self, words: list[str]) -> None:
        """Highlight these words wherever they stand on the page."""
        marks = []
        for word in words:
            pattern = QRegularExpression(manual.pattern_of(word))
            found = self.document().find(pattern)
            while not found.isNull():
                mark: Any = QTextEdit.ExtraSelection()
                mark.cursor = found
                mark.format.setBackground(QColor(look.colours.accent))
                mark.format.setForeground(QColor(look.colours.on_accent))
                marks.append(mark)
                found = self.document().find(pattern, found)
        self.setExtraSelections(marks)
        # Scroll to the first match, which may lie far down a long section.
        if below := [top for mark in marks if (top := self.cursorRect(mark.cursor).top()) >= 0]:
            bar, height = self.verticalScrollBar(), self.viewport().height()
            bar.setValue(bar.value() + max(0, min(below) - height * 2 // 3))

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Give Qt a page or a picture from the manual, and never anything from elsewhere."""
        url = QUrl(name)
        if kind == _IMAGE:
            self._pictures[url] = QImage(manual.FOLDER / "images" / url.fileName())
            return self._fitted(self._pictures[url])
        self._pictures.clear()
        return manual.html_of(url.fileName())

    def resizeEvent(self, event: QResizeEvent) -> None:
        for url, picture in self._pictures.items():
            self.document().addResource(_IMAGE, url, self._fitted(picture))
        # Leave a little room, since rounding can make a table wider than the text.
        self.setLineWrapColumnOrWidth(self.viewport().width() - 4)
        super().resizeEvent(event)

    def _fitted(self, picture: QImage) -> QImage:
        """Shrink a picture to the page's width. Qt's own shrinking makes the text in it unreadable."""
        width = min(picture.width(), self.viewport().width() - 3 * _MARGIN - self.document().indentWidth())
        ratio = self.devicePixelRatio()
        fitted = picture.scaledToWidth(int(width * ratio), Qt.TransformationMode.SmoothTransformation)
        fitted.setDevicePixelRatio(ratio)
        return fitted

    def _follow_link(self, url: QUrl) -> None:
        if url.scheme() == "https":
            QDesktopServices.openUrl(url)
        else:
            self.setSource(self.source().resolved(url), _HTML)

    def _follow_look(self) -> None:
        """Restyle the page in the current look, keeping the reader's place."""
        sheet = Template((ROOT / "styles" / "manual.css").read_text("utf-8"))
        self.document().setDefaultStyleSheet(sheet.substitute(asdict(look.colours)))
        if self.page:
            place = self.verticalScrollBar().value()
            self.reload()
            self.verticalScrollBar().setValue(place)
