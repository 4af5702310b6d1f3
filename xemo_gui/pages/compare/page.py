"""The Compare page: first the choice of what to compare, then the table as it fills."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter

from xemo.compare.cell_model import model_of_cell
from xemo.compare.comparison import Comparison, ComparisonKey
from xemo.compare.plan import Plan
from xemo.compare.publish import sheets
from xemo.compare.publish.reproduction import reproduction_sheets
from xemo.compare.runner import fill_table
from xemo.language import tr
from xemo.model.model import Model
from xemo.progress import Progress
from xemo.project.result import TrainingResult
from xemo_gui.pages.compare.details import Details
from xemo_gui.pages.compare.exports import ExportMenu
from xemo_gui.pages.compare.heat_map import HeatMap
from xemo_gui.pages.compare.kept import keep_comparison, kept_comparison
from xemo_gui.pages.compare.paper_view import PaperView
from xemo_gui.pages.compare.setup import Setup
from xemo_gui.pages.compare.sweep_dialog import SweepDialog
from xemo_gui.widgets.axes import TitledAxes
from xemo_gui.widgets.basics import button, column, label, panel, row, stacked, tooltip, with_menu
from xemo_gui.widgets.empty_state import EmptyOr, EmptyState
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.page import Page
from xemo_gui.workspace.project import Project

Snapshot = tuple[Comparison, str, list[sheets.ReportTable]]
"""The comparison so far, its conclusion, and its tables beside the paper. The worker makes all three."""


class ComparePage(Page):
    """Sets up and runs a comparison, and shows its table above the details of the chosen cell."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.comparison: Comparison | None = None
        self.job, self.setup = JobBar(), Setup(project)
        self.heat_map, self.details, self.paper_view = HeatMap(), Details(self.job.notice), PaperView()
        self.conclusion, self._legend, self._advice = label(), label(kind="muted"), label(kind="muted")
        self.run_button = button(tr("Compare"), "compare-horizontal", self.start, primary=True)
        self.back_button = button(tr("Back to the table"), "table", lambda: self._show_table(True))
        self.resume_button = button(tr("Resume"), "play", self.resume, primary=True)
        self.change_button = button(tr("Change…"), "tune", lambda: self._show_table(False))
        self.paper_button = button(tr("Beside the paper"), "book-open-outline")
        self.paper_button.setCheckable(True)
        exports = ExportMenu(self, self.job, lambda: self.comparison)
        self.export_button = with_menu(button(tr("Export"), "export-variant"), exports)

        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        table = TitledAxes(
            self.heat_map, tr("Method: click a cell to see what it does"), tr("Corpora"), headed=True
        )
        self._splitter.addWidget(table)
        self._splitter.addWidget(self.details)
        self._splitter.setStretchFactor(1, 1)
        self._figures = stacked(self._splitter, self.paper_view)
        empty = EmptyState(
            "compare-horizontal",
            tr("Nothing to compare on yet"),
            tr("Methods are compared on labelled corpora. Add two or more, best in different languages."),
            button(tr("Go to Corpora"), "arrow-left", lambda: self.go_to.emit("corpora"), primary=True),
        )
        start = row(self.run_button, (self._advice, 1), self.back_button, spacing=14)
        self._choices = EmptyOr(empty, panel(column((self.setup, 1), start)))
        top = row(
            (self.conclusion, 1),
            self.resume_button,
            self.paper_button,
            self.change_button,
            self.export_button,
        )
        self._views = stacked(self._choices, panel(column(top, (self._figures, 1), self._legend, spacing=6)))
        self.lay_out(tr("Compare methods"), [], (column(self.job, (self._views, 1), spacing=4), 1))

        self.paper_button.toggled.connect(lambda shown: self._figures.setCurrentIndex(int(shown)))
        self.heat_map.chosen.connect(self._show_details)
        self.details.use_button.clicked.connect(self._use_chosen_cell)
        self.details.sweep_button.clicked.connect(self._sweep_chosen_cell)
        self.setup.changed.connect(self._refresh)
        self.job.runner.busy_changed.connect(self._refresh)
        self._filling = False
        """Whether the work under way is filling the table, and not exporting or training."""
        self._refresh()

    def start(self) -> None:
        self._fill(self.setup.planner())

    def resume(self) -> None:
        if comparison := self.comparison:
            self._fill(lambda: comparison.plan)

    def showEvent(self, event: QShowEvent) -> None:
        """Bring back the project's last comparison from the cache, as far as it had come."""
        if not (self.comparison or self.job.runner.busy) and (kept := kept_comparison(self.project)):
            planner, cells = kept
            self._filling = True
            self.job.runner.stream(
                lambda progress: islice(_snapshots(planner, progress), cells + 1), self._show_snapshot
            )

    def _use_chosen_cell(self) -> None:
        if self.comparison and (place := self.heat_map.place):
            self._use_model(self.comparison.plan, place)

    def _sweep_chosen_cell(self) -> None:
        if self.comparison and (place := self.heat_map.place):
            dialog = SweepDialog(self, self.comparison, place)
            dialog.model_wanted.connect(self._use_model)
            dialog.open()

    def _use_model(self, plan: Plan, place: ComparisonKey) -> None:
        """Train a cell's model, make it the model in use, and show it on the Results page."""
        split, name = place
        assert split
        project = self.project
        target = project.corpora.get(plan.corpora[split.target].root)
        scoring = project.scoring(target) if target else None

        def work(progress: Progress) -> tuple[Model, TrainingResult | None]:
            model = model_of_cell(plan, split, name, progress.part(0, 0.9))
            return model, scoring(progress.part(0.9, 1), model) if scoring else None

        def use(trained: tuple[Model, TrainingResult | None]) -> None:
            project.set_model(*trained)
            if self.isVisible():
                self.go_to.emit("results")

        self.job.runner.start(work, use)

    def _fill(self, planner: Callable[[], Plan]) -> None:
        self._filling = True
        self.job.runner.stream(partial(_snapshots, planner), self._keep_and_show)

    def _keep_and_show(self, snapshot: Snapshot) -> None:
        keep_comparison(self.project, snapshot[0])
        self._show_snapshot(snapshot)

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        """Show a comparison as far as it has come, with its conclusion once there is one."""
        comparison, conclusion, paper_sheets = snapshot
        self.comparison = comparison
        done = tr("{} of {} cells are done.").format(len(comparison.cells), len(comparison.plan.trials))
        self.conclusion.setText(conclusion or done)
        self.paper_view.set_sheets(paper_sheets)
        self._refresh()
        if not comparison.cells:
            self._begin_table(comparison)
        self._show_details()

    def _begin_table(self, comparison: Comparison) -> None:
        """Turn from the form to a new comparison's table, and give that its legend and its height."""
        legend = [
            tr(
                "UAR is the % of right answers, with each class counting equally; a row's best is bold. "
                "A row reads source → target: the corpus learned from, then the one tested on."
            )
        ]
        if comparison.plan.references:
            legend.append(
                tr("↑ ↓ really better or worse than {}.").format(sheets.references_in_words(comparison))
            )
        self._legend.setText(" ".join(legend))
        self._legend.setToolTip(tooltip(sheets.legend(comparison)))
        self.paper_button.setChecked(False)
        self.paper_button.setVisible(bool(comparison.plan.paper))
        self._show_table(True)
        height = min(self.heat_map.wanted_height + self.fontMetrics().height(), self.height() // 2)
        self._splitter.setSizes([height, max(sum(self._splitter.sizes()) - height, 1)])

    def _show_table(self, shown: bool) -> None:
        self._views.setCurrentIndex(int(shown))
        (self.heat_map if shown else self.run_button).setFocus()

    def _show_details(self) -> None:
        if self.comparison and (place := self.heat_map.place):
            self.details.show_place(self.comparison, place)

    def _refresh(self) -> None:
        """Update the advice, the buttons and the table to match the setup and any running work."""
        busy, comparison = self.job.runner.busy, self.comparison
        self._filling &= busy
        self._choices.set_filled(self.setup.corpora.count() > 0 or comparison is not None)
        self._advice.setText(
            self.setup.obstacle
            or tr("This can take a while. Finished cells are kept, so you can stop and resume.")
        )
        self.run_button.setText(tr("Reproduce") if self.setup.paper else tr("Compare"))
        self.run_button.setEnabled(not self.setup.obstacle and not busy)
        self.back_button.setVisible(comparison is not None)
        for each in (self.change_button, self.details.use_button, self.details.sweep_button):
            each.setEnabled(not busy)
        if comparison:
            self.resume_button.setVisible(not busy and not comparison.finished)
            self.export_button.setEnabled(not busy and bool(comparison.entries))
            self.heat_map.show_comparison(comparison, self._filling)


def _snapshots(planner: Callable[[], Plan], progress: Progress) -> Iterator[Snapshot]:
    """Plan a comparison and run it. Yield its empty table first, and then the table after each cell."""
    plan = planner()
    for comparison in chain([Comparison(plan)], fill_table(plan, progress)):
        yield comparison, sheets.conclusion(comparison), reproduction_sheets(comparison)
