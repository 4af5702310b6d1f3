"""Getting public corpora from their publishers."""

from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from xemo.corpus.public import PublicCorpus, fetch, public_corpora
from xemo.language import tr
from xemo_gui.widgets.basics import STRETCH, button, card, column, label, relabel, row
from xemo_gui.widgets.dialog import Dialog
from xemo_gui.widgets.job_bar import JobBar


class PublicDialog(Dialog):
    fetched = Signal(Path)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Get public corpora"))
        self.job = JobBar()
        self.buttons: dict[str, QPushButton] = {}
        self.lay_out(
            label(
                tr("Actors speaking with known emotions, for XEmo to learn from. Nothing of yours is sent.")
            ),
            *map(self._card, public_corpora()),
            STRETCH,
            self.job,
            row(STRETCH, button(tr("Close"), "close", self.reject)),
        )
        self.resize(760, 580)
        self.job.runner.busy_changed.connect(self._show_busy)

    def _card(self, corpus: PublicCorpus) -> QWidget:
        """Build the card that describes a public corpus, with the button that downloads it."""
        get = self.buttons[corpus.name] = button("", "download", partial(self._get, corpus))
        self._name_button(corpus)
        facts = tr("{} · {:,} clips · about {:,} MB from {}")
        about = column(
            label(corpus.name, "heading"),
            label(
                facts.format(corpus.language, corpus.clips, corpus.megabytes, urlsplit(corpus.url).hostname)
            ),
            label(f"{corpus.licence}. {corpus.terms}"),
            label(corpus.credit, "muted"),
            spacing=2,
        )
        return card(row((about, 1), get, spacing=14))

    def _name_button(self, corpus: PublicCorpus) -> None:
        """Make a corpus's button say Add if it has been downloaded, and otherwise Download."""
        text, icon = (tr("Add"), "plus") if corpus.folder.is_dir() else (tr("Download"), "download")
        relabel(self.buttons[corpus.name], text, icon)
        self.buttons[corpus.name].setAccessibleName(f"{text} {corpus.name}")

    def _get(self, corpus: PublicCorpus) -> None:
        self.job.runner.start(partial(fetch, corpus), partial(self._got, corpus))

    def _got(self, corpus: PublicCorpus, folder: Path) -> None:
        """Announce that a corpus is on this computer, and signal its folder."""
        self._name_button(corpus)
        self.job.notice.say(tr("{} is now among your corpora.").format(corpus.name))
        self.fetched.emit(folder)

    def _show_busy(self, busy: bool) -> None:
        for each in self.buttons.values():
            each.setEnabled(not busy)
