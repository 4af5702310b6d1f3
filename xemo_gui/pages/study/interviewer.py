"""The offer to leave out a voice that recurs. It is no banner, since the caution must stay in sight."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from xemo.project.voice_groups import VoiceGroup
from xemo_gui.pages.recordings.suggestions import interviewer_question
from xemo_gui.widgets.basics import STRETCH, label, row
from xemo_gui.widgets.notice import Notice
from xemo_gui.workspace.project import Project


class InterviewerOffer(QWidget):
    def __init__(self, project: Project, problems: Notice) -> None:
        super().__init__()
        self._project, self._problems = project, problems
        self._parts: list[QWidget] = []
        self._row = row(STRETCH)
        self.setLayout(self._row)
        self.hide()

    def show_for(self, groups: Sequence[VoiceGroup]) -> None:
        """Ask whether a recurring voice is the interviewer, or hide if there is nothing to ask."""
        for old in self._parts:
            old.hide()
            old.deleteLater()
        text, buttons = interviewer_question(self._project, groups, self._problems, self.hide)
        self._parts = [label(text, wrap=False), *buttons]
        for new in self._parts:
            self._row.addWidget(new)
        self.setVisible(bool(text))
