"""A dialog that changes how a folder is read, and shows the outcome before anything is kept."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.data.tasks import Task
from xemo.language import tr
from xemo_gui.pages.corpora.clip_table import show_clips
from xemo_gui.widgets.basics import LayoutItem, button, label, row
from xemo_gui.widgets.dialog import Dialog
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.table import TableView


class CorpusSettingsDialog(Dialog):
    applied = Signal(object)
    """The corpus, read anew."""
    previewed = Signal()

    def __init__(self, parent: QWidget, title: str, corpus: Corpus) -> None:
        super().__init__(parent, title)
        self.corpus, self.settings = corpus, corpus.settings
        self.job, self.preview, self.outcome = JobBar(), TableView(tr("Preview")), label(kind="muted")
        self.apply_button = button(tr("Apply"), "check", self.accept, primary=True)
        self.apply_button.setDefault(True)
        self.accepted.connect(lambda: self.applied.emit(self.corpus))
        self.resize(900, 620)

    def lay_out_with_preview(self, advice: str, *controls: LayoutItem) -> None:
        buttons = row((self.outcome, 1), button(tr("Cancel"), "close", self.reject), self.apply_button)
        self.lay_out(label(advice), *controls, self.job, (self.preview, 1), buttons)
        self._show(self.corpus)

    def change(self, **changes: Any) -> None:
        self.settings = self.settings.changed(**changes)
        self.withhold()
        self.job.runner.start(partial(load_corpus, self.corpus.root, self.settings), self._show)

    def withhold(self) -> None:
        """What is shown no longer matches the controls, so it cannot be applied."""
        self.job.runner.cancel()
        self.apply_button.setEnabled(False)
        self.preview.setEnabled(False)
        self.outcome.clear()

    def _show(self, corpus: Corpus) -> None:
        self.corpus = corpus
        show_clips(self.preview, corpus, Task.VALENCE3)
        labelled = sum(bool(clip.emotion or clip.valence) for clip in corpus.clips)
        counts = tr("Clips: {:,} · with a label: {:,} · speakers: {:,}")
        self.outcome.setText(counts.format(len(corpus.clips), labelled, len(corpus.speakers)))
        self.job.notice.say(" ".join(corpus.notes[:3]))
        self.preview.setEnabled(True)
        self.apply_button.setEnabled(True)
        self.previewed.emit()
