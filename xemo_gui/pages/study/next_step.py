"""The button that leads from a corpus's recordings to its study."""

from typing import Any

from PySide6.QtWidgets import QPushButton

from xemo.corpus.clips import Corpus
from xemo.language import tr
from xemo.study.suggestion import has_factors
from xemo_gui.widgets.basics import relabel
from xemo_gui.widgets.page import Page


class StudyButton(QPushButton):
    def __init__(self, page: Page) -> None:
        super().__init__(autoDefault=True)
        self._corpus: Corpus | None = None
        self._needs_sheet = False
        self.setProperty("kind", "primary")
        self.clicked.connect(lambda: page.call_on.emit("study", self._go_on))
        relabel(self, tr("See the findings"), "arrow-right")

    def offer(self, corpus: Corpus | None) -> None:
        """Offer a corpus's findings, or a participant sheet if it has no column to compare. None hides it."""
        self.setVisible(corpus is not None)
        if corpus and corpus is not self._corpus:
            self._corpus, self._needs_sheet = corpus, not has_factors(corpus)
            if self._needs_sheet:
                relabel(self, tr("Add a participant sheet…"), "table-account")
            else:
                relabel(self, tr("See the findings"), "arrow-right")

    def _go_on(self, study: Any) -> None:
        assert self._corpus
        study.choose_corpus(self._corpus.root)
        if self._needs_sheet:
            study.add_sheet()
