"""The controls for a study's question: its measure, factors, baselines, slope, covariates and filters."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QMenu, QWidget

from xemo.language import some_of, tr
from xemo.study.analysis import Study
from xemo.study.data import StudyData
from xemo.study.design import StudyDesign
from xemo_gui.pages.study.filter_dialog import FilterDialog
from xemo_gui.widgets.basics import (
    button,
    caption,
    choice,
    column,
    fill,
    label,
    panel,
    relabel,
    row,
    with_menu,
)


class DesignControls(QWidget):
    changed = Signal(object)
    """Carries the design that the user now asks for."""

    def __init__(self) -> None:
        super().__init__()
        self._data: StudyData | None = None
        self._design = StudyDesign()
        self.measure = choice(tr("Measure"), 12)
        self.factors = [choice(tr("Column to compare by"), 6), choice(tr("Second column to compare by"), 6)]
        self.baselines = [choice(tr("Baseline"), 6), choice(tr("Baseline of the second column"), 6)]
        self.against = choice(tr("Numeric column to take the slope on"), 8)
        self.primary = choice(tr("Primary question"), 16)
        self.adjust_menu = QMenu(self)
        self.adjust_button = with_menu(button(tr("Adjust for…"), "scale-balance"), self.adjust_menu)
        self.filter_button = button(tr("Filter…"), "filter-outline", self._choose_filters)
        self._baseline_panels = [
            panel(row(label(tr("baseline"), "muted", wrap=False), (each, 1))) for each in self.baselines
        ]
        first, second = ((each, 3) for each in self.factors)
        one, other = ((each, 4) for each in self._baseline_panels)
        factors = row((self.measure, 7), _word(tr("by")), first, one, _word(tr("and by")), second, other)
        self._slope_panel = panel(row(_word(tr("against")), (self.against, 1)))
        primary = _word(tr("Primary question")), (self.primary, 5)
        self.setLayout(
            column(
                factors,
                row(*primary, (self._slope_panel, 2), self.adjust_button, self.filter_button),
                spacing=6,
            )
        )

        self.measure.activated.connect(lambda: self._change(measure=self.measure.currentData()))
        self.primary.activated.connect(lambda: self._change(primary=self.primary.currentData()))
        self.against.activated.connect(self._choose_slope)
        for box in self.factors:
            box.activated.connect(self._choose_factors)
        for box in self.baselines:
            box.activated.connect(self._choose_baselines)

    def show_design(self, data: StudyData, design: StudyDesign) -> None:
        """Fill the controls with what the data offers, and hide those for which it has nothing."""
        self._data, self._design = data, design
        fill(self.measure, [(each.title, key) for key, each in data.measures.items()], design.measure)
        nothing, by = [(tr("nothing"), "")], [*design.by, "", ""]
        factors = [(name, name) for name in data.factors if name != design.against]
        fill(self.factors[0], factors + nothing * bool(design.against), by[0])
        fill(self.factors[1], [*nothing, *(each for each in factors if each[0] != by[0])], by[1])
        self.factors[1].setEnabled(bool(by[0]))
        for name, box, own_panel in zip(by, self.baselines, self._baseline_panels, strict=False):
            levels = design.filters.get(name, data.column(name).levels) if name else ()
            fill(box, [(each, each) for each in levels if each], design.baselines.get(name))
            own_panel.setEnabled(bool(name))
        fill(self.against, [*nothing, *((name, name) for name in data.numeric_columns)], design.against)
        self._slope_panel.setVisible(bool(data.numeric_columns))
        self._show_covariates(data, design)
        count = len(design.filters)
        text, icon = (
            (tr("Filters: {}").format(count), "filter") if count else (tr("Filter…"), "filter-outline")
        )
        relabel(self.filter_button, text, icon)
        self.primary.setEnabled(False)

    def show_study(self, study: Study) -> None:
        """Show what only the answer knows: its questions, and its baselines, which a filter can change."""
        for box, level in zip(self.baselines, study.baselines.values(), strict=False):
            box.setCurrentIndex(box.findData(level))
        questions = [(each.question, each.name) for each in study.analysis.contrasts]
        fill(self.primary, questions, study.primary.contrast.name)
        self.primary.setEnabled(len(questions) > 1)

    def _show_covariates(self, data: StudyData, design: StudyDesign) -> None:
        """List the columns that can be adjusted for, and tick those that are."""
        self.adjust_menu.clear()
        for name in dict.fromkeys([*data.numeric_columns, *data.factors, *design.adjust]):
            if name not in (*design.by, design.against):
                action = self.adjust_menu.addAction(caption(name), partial(self._toggle_covariate, name))
                action.setCheckable(True)
                action.setChecked(name in design.adjust)
        self.adjust_button.setVisible(not self.adjust_menu.isEmpty())
        names = caption(some_of(design.adjust, 2), 24)
        relabel(
            self.adjust_button,
            tr("Adjusted for {}").format(names) if names else tr("Adjust for…"),
            "scale-balance",
        )

    def _choose_factors(self) -> None:
        self._change(by=tuple(dict.fromkeys(filter(None, (box.currentData() for box in self.factors)))))

    def _choose_baselines(self) -> None:
        chosen = (box.currentData() for box in self.baselines)
        self._change(baselines=dict(zip(self._design.by, chosen, strict=False)))

    def _choose_slope(self) -> None:
        name = self.against.currentData()
        self._change(against=name, by=tuple(each for each in self._design.by if each != name), primary="")

    def _toggle_covariate(self, name: str) -> None:
        chosen = self._design.adjust
        self._change(
            adjust=tuple(each for each in chosen if each != name) if name in chosen else (*chosen, name)
        )

    def _choose_filters(self) -> None:
        assert self._data
        dialog = FilterDialog(self, self._data, self._design.filters)
        dialog.accepted.connect(lambda: self._change(filters=dialog.filters))
        dialog.open()

    def _change(self, **changes: object) -> None:
        self.changed.emit(self._design.model_copy(update=changes))


def _word(text: str) -> QLabel:
    return label(text, wrap=False)
