"""The table of who is who as a step on the way to a study, with the button that goes on."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from xemo.language import tr
from xemo_gui.widgets.basics import button, column, label, row
from xemo_gui.widgets.manifest.editor import ManifestEditor
from xemo_gui.workspace.project import Project


class Review(QWidget):
    def __init__(self, project: Project, go_on: str, back: Callable[[], object]) -> None:
        """Lay out the table under its heading. `go_on` is the text of the button that confirms it."""
        super().__init__()
        self.confirm_button = button(go_on, "check", primary=True)
        self.back_button = button(tr("Back"), "arrow-left", back)
        self.editor = ManifestEditor(project, self.confirm_button)
        self.heading = label(kind="heading")
        advice = label(tr("Check that each recording is with the right person."), "muted")
        top = row((column(self.heading, advice, spacing=0), 1), self.back_button, self.confirm_button)
        self.setLayout(column(top, (self.editor, 1)))
        self.editor.shown.connect(self._name_corpus)

    def _name_corpus(self) -> None:
        assert self.editor.contents
        self.heading.setText(tr("Who is who in “{}”?").format(self.editor.contents.corpus.name))
