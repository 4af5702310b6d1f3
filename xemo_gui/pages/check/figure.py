"""A UAR in large type, with its interval in words and as a picture."""

from PySide6.QtWidgets import QWidget

from xemo.evaluate.metrics import Estimate
from xemo.language import tr
from xemo_gui.widgets.axes import TitledAxes
from xemo_gui.widgets.basics import column, label, row
from xemo_gui.widgets.intervals import IntervalBar


class Figure(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.value, self.interval = label(kind="figure", wrap=False), label()
        self._picture = IntervalBar()
        picture = TitledAxes(self._picture, tr("% right, each class counting equally"))
        self.setLayout(column(row(self.value, (self.interval, 1), spacing=10), picture, spacing=0))
        self.hide()

    def show_uar(self, uar: Estimate | None, chance: float = 0) -> None:
        """Show a UAR with its interval beside chance, or hide the figure if there is none."""
        self.setVisible(uar is not None)
        if uar:
            self.value.setText(f"{uar.value:.0f}%")
            self.interval.setText(
                tr("right (95% interval {:.0f} to {:.0f})\nGuessing gives {:.0f}%").format(
                    uar.low, uar.high, chance
                )
            )
            self._picture.set_estimate(uar, chance)
