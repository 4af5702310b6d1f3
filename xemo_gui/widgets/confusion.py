"""The confusion matrix: what each true class was taken for."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from xemo.evaluate.metrics import Score
from xemo.language import tr
from xemo_gui.theme import look
from xemo_gui.widgets.axes import TitledAxes
from xemo_gui.widgets.basics import tooltip


class ConfusionMatrix(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Confusion matrix: rows are true classes, columns the model's answers"))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            header.setHighlightSections(False)
        self._score: Score | None = None
        look.changed.connect(self._draw)

    def with_axes(self) -> TitledAxes:
        """Return the matrix inside a widget that says what its rows and columns are."""
        return TitledAxes(self, tr("The model's answer"), tr("The label"), headed=True)

    def set_score(self, score: Score) -> None:
        self._score = score
        self._draw()

    def _draw(self) -> None:
        """Fill each cell with its share of the true class, shaded by that share."""
        if (score := self._score) is None:
            return
        self.setRowCount(len(score.classes))
        self.setColumnCount(len(score.classes))
        self.setVerticalHeaderLabels(score.classes)
        self.setHorizontalHeaderLabels(score.classes)
        counts, shares, colours = score.confusion.tolist(), score.row_shares.tolist(), look.colours
        for truth, true_name in enumerate(score.classes):
            for predicted, name in enumerate(score.classes):
                count, share = counts[truth][predicted], shares[truth][predicted]
                has_room_for_counts = len(score.classes) <= 4
                cell = QTableWidgetItem(f"{share:.0f}%\n{count}" if has_room_for_counts else f"{share:.0f}%")
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                cell.setBackground(QColor(colours.heat(share / 100)))
                cell.setToolTip(
                    tooltip(tr("{} clips of {} were taken for {}").format(count, true_name, name))
                )
                self.setItem(truth, predicted, cell)
