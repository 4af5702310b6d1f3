"""The list of the labels given so far, from which they can be heard again, changed and exported."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from xemo.labelling.candidates import Candidate
from xemo.labelling.labels import HumanLabel, Purpose, label_table
from xemo.labelling.round import LabellingRound
from xemo.language import tr
from xemo_gui.widgets.basics import button, column, label, row
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.spreadsheet import export_table
from xemo_gui.widgets.table_view import Column, TableView, class_column
from xemo_gui.wording import PURPOSE_TITLES, clock
from xemo_gui.workspace.project import Project


class LabelList(QWidget):
    correction_wanted = Signal(object, object)
    """The arguments are a label's purpose and its clip."""

    def __init__(self, project: Project, job: JobBar) -> None:
        super().__init__()
        self._project, self._job = project, job
        self._labelling: LabellingRound | None = None
        self._heard_blind: set[Candidate] = set()
        self.summary = label(kind="muted")
        self.change_button = button(tr("Hear and change"), "pencil-outline", self._change)
        self.export_button = button(tr("Export my labels…"), "table-arrow-right", self._export)
        columns = [
            Column(tr("File"), lambda pair: self._file_name(pair[0])),
            Column(tr("Start"), lambda pair: clock(pair[1].start), 90, lambda pair: pair[1].start),
            Column(tr("Given for"), lambda pair: PURPOSE_TITLES[pair[1].purpose], 150),
            class_column(tr("Label"), lambda pair: pair[1].word, 150, tr("cannot tell")),
        ]
        self.table = TableView(tr("Your labels"), columns)
        self.setLayout(
            column(row((self.summary, 1), self.change_button, self.export_button), (self.table, 1))
        )
        self.table.triggered.connect(self._change)
        self.table.chosen.connect(lambda pair: self.change_button.setEnabled(pair is not None))

    def show_labels(self, labelling: LabellingRound | None, labels: Sequence[HumanLabel]) -> None:
        """List the labels given for these recordings, and say how many others are kept or not counted."""
        self._labelling, chosen = labelling, self.table.currentIndex().row()
        given = (
            [pair for purpose in Purpose for pair in labelling.given(labels, purpose).items()]
            if labelling
            else []
        )
        self._heard_blind = {candidate for candidate, each in given if each.is_blind}
        self.table.set_items(given)
        self.table.selectRow(max(chosen, 0))
        self.change_button.setEnabled(self.table.current is not None)
        self.export_button.setEnabled(bool(labels))
        text = tr("Your labels: {:,}.").format(len(given)) if labelling else ""
        if labelling and (others := len(labelling.current(labels)) - len(given)):
            text += " " + tr("{:,} more, for other recordings, are kept too.").format(others)
        if labelling and (unused := labelling.count_set_aside(labels)):
            reason = tr("Not counted, as the clip is no participant's or the model learned from it: {:,}.")
            text += " " + reason.format(unused)
        self.summary.setText(text)

    def _file_name(self, candidate: Candidate) -> str:
        """Hide the names of clips that were labelled blind, since a name can give the group or visit away."""
        is_hidden = candidate in self._heard_blind
        return tr("hidden, as you label blind") if is_hidden else candidate.recording.path.name

    def _change(self) -> None:
        if pair := self.table.current:
            self.correction_wanted.emit(pair[1].purpose, pair[0])

    def _export(self) -> None:
        """Save the labels as a spreadsheet."""
        labelling, labels = self._labelling, self._project.labels
        kept = labelling.current(labels) if labelling else labels
        export_table(self._job, "labels.csv", lambda: label_table(kept))
