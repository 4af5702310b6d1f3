"""Help > About: the version, the terms of use, and the licences of what comes with XEmo."""

from PySide6.QtWidgets import QListWidget, QWidget

from xemo import __version__
from xemo.features import smile
from xemo.language import tr
from xemo_gui.help.dialog import TextDialog
from xemo_gui.widgets.basics import label, row
from xemo_resources import ROOT

LICENCES = ROOT / "licences"
"""The folder of licence texts. An installer adds a file for every library that it carries."""


class AboutDialog(TextDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("About XEmo {}").format(__version__), tr("Licence"))
        self._files = {path.stem: path for path in LICENCES.glob("*.txt")}
        self.terms = label(_terms())
        self.parts = QListWidget()
        self.parts.setAccessibleName(tr("What comes with XEmo"))
        # The licences that forbid commercial use come first.
        names = ["Starter model", "opensmile", *sorted(self._files, key=str.casefold)]
        self.parts.addItems([name for name in dict.fromkeys(names) if name in self._files])
        self.parts.setFixedWidth(200)
        self.parts.currentTextChanged.connect(self._show_licence)
        self.lay_out_text(self.terms, label(tr("Licences"), "heading"), (row(self.parts, (self.text, 1)), 1))
        self.parts.setCurrentRow(0)
        # Choosing a row has fixed the rows' heights before the style sheet applied, so lay them out again.
        self.parts.scheduleDelayedItemsLayout()

    def _show_licence(self, name: str) -> None:
        self.text.setPlainText(self._files[name].read_text("utf-8"))


def _terms() -> str:
    """Return the sentences on what XEmo may be used for."""
    sentences = [
        tr("XEmo is free software under the MIT licence. The starter model is for non-commercial use only.")
    ]
    if smile.is_installed():
        sentences.append(
            tr(
                "So is openSMILE: to use it, its features or models built on them in a product, free or "
                "paid, you need a commercial licence from audEERING."
            )
        )
    return " ".join(sentences)
