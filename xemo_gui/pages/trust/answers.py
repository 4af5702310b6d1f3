"""The labels given so far: to hear again, change and export."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from xemo.evaluate.answers import Answer, Purpose, answer_table
from xemo.evaluate.listening import Listening
from xemo.language import tr
from xemo_gui.pages.trust.rounds import TITLES
from xemo_gui.project import Project
from xemo_gui.theme import look, marked
from xemo_gui.widgets.basics import button, column, label, row
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.spreadsheet import export_table
from xemo_gui.widgets.table import Column, Table
from xemo_gui.wording import clock


class AnswerList(QWidget):
    correction_wanted = Signal(object, object)
    """A label's purpose and its clip."""

    def __init__(self, project: Project, job: JobBar) -> None:
        super().__init__()
        self._project, self._job = project, job
        self._listening: Listening | None = None
        self.summary = label(kind="muted")
        self.change_button = button(tr("Hear and change"), "pencil-outline", self._change)
        self.export_button = button(tr("Export my labels…"), "table-arrow-right", self._export)
        columns = [
            Column(tr("File"), lambda pair: pair[0].recording.path.name),
            Column(tr("Start"), lambda pair: clock(pair[1].start), 90, lambda pair: pair[1].start),
            Column(tr("Given for"), lambda pair: TITLES[pair[1].purpose], 150),
            Column(
                tr("Label"),
                lambda pair: marked(pair[1].word) or tr("cannot tell"),
                150,
                colour=lambda pair: look.colours.of_class(pair[1].word),
            ),
        ]
        self.table = Table(tr("Your labels"), columns)
        self.setLayout(
            column(row((self.summary, 1), self.change_button, self.export_button), (self.table, 1))
        )
        self.table.triggered.connect(self._change)
        self.table.chosen.connect(lambda pair: self.change_button.setEnabled(pair is not None))

    def show_answers(self, listening: Listening | None, answers: Sequence[Answer]) -> None:
        self._listening, chosen = listening, self.table.currentIndex().row()
        given = (
            [pair for purpose in Purpose for pair in listening.given(answers, purpose).items()]
            if listening
            else []
        )
        self.table.set_items(given)
        self.table.selectRow(max(chosen, 0))
        self.change_button.setEnabled(self.table.current is not None)
        self.export_button.setEnabled(bool(answers))
        text = tr("Your labels: {:,}.").format(len(given)) if listening else ""
        if listening and (others := len(listening.current(answers)) - len(given)):
            text += " " + tr("{:,} more, for other recordings, are kept too.").format(others)
        self.summary.setText(text)

    def _change(self) -> None:
        if pair := self.table.current:
            self.correction_wanted.emit(pair[1].purpose, pair[0])

    def _export(self) -> None:
        listening, answers = self._listening, self._project.answers
        export_table(
            self._job,
            "labels.csv",
            lambda: answer_table(listening.current(answers) if listening else answers),
        )
