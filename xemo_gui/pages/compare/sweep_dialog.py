"""The dialog that repeats a comparison's cell at several values of one setting, and plots the scores."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from xemo.adapt.table import method
from xemo.compare.comparison import Comparison, ComparisonKey
from xemo.compare.settings import MethodSetting, settings_of, written_value
from xemo.compare.sweep import Sweep, SweepPoint, plan_sweep, run_sweep, sweep_table
from xemo.errors import XemoError
from xemo.language import tr
from xemo_gui.pages.compare.sweep_plot import SweepPlot
from xemo_gui.widgets.basics import STRETCH, button, choice, label, row
from xemo_gui.widgets.dialog import Dialog
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.spreadsheet import export_table
from xemo_gui.widgets.table_view import Column, TableView

_COLUMNS = [
    Column(tr("Value"), lambda point: written_value(point.value), 80),
    Column(tr("UAR (95% interval)"), lambda point: str(point.entry.uar) if point.entry else point.reason),
]
_WORST = Column(
    tr("Worst row"), lambda point: "" if point.worst_uar is None else f"{point.worst_uar:.1f}", 85
)


class SweepDialog(Dialog):
    """Sweeps a setting of the method at one place of a comparison, which must have a score."""

    model_wanted = Signal(object, object)
    """Gives the plan and the place of the cell whose model the user wants to use."""

    def __init__(self, parent: QWidget, comparison: Comparison, place: ComparisonKey) -> None:
        split, name = place
        super().__init__(parent, tr("Sweep {}: {}").format(method(name).title, comparison.title(split)))
        self._comparison, self._place, self._settings = comparison, place, settings_of(name)
        self.sweep: Sweep | None = None
        self.setting, self.values = choice(tr("Setting"), 30), QLineEdit()
        self.setting.addItems([each.title for each in self._settings])
        self.values.setAccessibleName(tr("Values to try"))
        self.run_button = button(tr("Sweep"), "chart-line", self.start, primary=True)
        self.run_button.setDefault(True)
        self.job, self.plot = JobBar(), SweepPlot()
        self.table = TableView(tr("Scores"), _COLUMNS if split else [*_COLUMNS, _WORST], sortable=False)
        self.table.setFixedWidth(260 if split else 345)
        self.use_button = button(tr("Use the model with this value"), "check", self._use_model)
        self.export_button = button(tr("Export the table…"), "table-arrow-right", self._export)
        caution = tr(
            "UAR is the % of right answers, with each class counting equally. The highest is partly luck, "
            "so it overstates how well that value would do on other speech."
        )
        self.lay_out(
            row(self.setting, label(tr("Values"), wrap=False), (self.values, 1), self.run_button),
            self.job,
            (row((self.plot, 1), self.table, spacing=14), 1),
            label(caution, "muted"),
            row(self.use_button, self.export_button, STRETCH, button(tr("Close"), "close", self.reject)),
        )
        self.use_button.setVisible(comparison.has_model(place))
        self.resize(940, 560)
        self.setting.currentIndexChanged.connect(self._offer_values)
        self.table.chosen.connect(self._enable)
        self.job.runner.busy_changed.connect(self._enable)
        self._offer_values()

    def start(self) -> None:
        """Run the sweep that the fields describe, or say what is wrong with the values."""
        setting = self._chosen_setting
        try:
            sweep = plan_sweep(
                self._comparison, self._place, setting, setting.read_values(self.values.text())
            )
        except XemoError as error:
            self.job.notice.fail(error)
            return
        # The focus would otherwise pass to the table, and choose its first value for the user.
        self.values.setFocus()
        self._show(sweep)
        self.job.runner.stream(partial(run_sweep, sweep), self._show)

    @property
    def _chosen_setting(self) -> MethodSetting:
        return self._settings[self.setting.currentIndex()]

    def _offer_values(self) -> None:
        self.values.setText(", ".join(map(written_value, self._chosen_setting.usual_values)))
        self.job.notice.clear()
        self._show(None)

    def _show(self, sweep: Sweep | None) -> None:
        """Show a sweep's points in the plot and the table, or empty both."""
        self.sweep = sweep
        self.plot.show_sweep(sweep, self._chosen_setting.title, self._levels())
        self.table.set_items(sweep.points if sweep else ())
        self._enable()

    def _levels(self) -> dict[str, float]:
        """Return the UARs to draw as lines: chance, and that of the method that this is tested against."""
        entries, (split, _) = self._comparison.entries, self._place
        entry = entries[self._place]
        levels = {tr("chance"): entry.chance}
        if reference := entries.get((split, entry.reference)):
            levels[method(entry.reference).title] = reference.uar.value
        return levels

    def _enable(self) -> None:
        """Enable the controls that can be used now."""
        idle, point = not self.job.runner.busy, self.table.current
        for control in (self.setting, self.run_button):
            control.setEnabled(idle)
        self.use_button.setEnabled(idle and point is not None and point.entry is not None)
        self.export_button.setEnabled(idle and bool(self.sweep and self.sweep.points))

    def _use_model(self) -> None:
        point: SweepPoint = self.table.current
        self.accept()
        self.model_wanted.emit(point.comparison.plan, point.place)

    def _export(self) -> None:
        if self.sweep:
            export_table(self.job, "sweep.csv", partial(sweep_table, self.sweep))
