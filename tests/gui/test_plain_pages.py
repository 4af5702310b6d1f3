"""What must hold on every page and tab, as a new user meets them."""

import re

import pyqtgraph as pg
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QLabel,
    QListWidget,
    QPlainTextEdit,
    QTabBar,
    QTableWidget,
    QWidget,
)

from small_corpora import small_corpora
from xemo.adapt.table import METHODS
from xemo.recipe import Recipe
from xemo_gui.pages.registry import PAGES
from xemo_gui.runner import Runner
from xemo_gui.widgets.axes import TitledAxes
from xemo_gui.widgets.bars import Bars
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.plane import Plane

EXPLANATIONS = {
    r"\bUAR\b": r"UAR is the % of right answers|averaged over the classes \(UAR\)",
    r"\b([Ss]ource|[Tt]arget)s?\b": r"source → target: the corpus learned from, then the one tested on",
    r"\bCCC\b": r"guessing gives 0, and full agreement 1",
    r"\b[Kk]appa\b": r"0 is chance and 1 is full agreement",
    r"\b(IS09|IS10|eGeMAPS|openSMILE|w2v-BERT|Features|Classifier)\b": r"Features are the numbers measured",
    r"\b[Aa]rousal\b": r"calm.*excited",
    r"\b[Vv]alence\b": r"negative.*positive",
    "|".join(rf"\b{name}\b" for name in METHODS if "-" in name): r"never to be seen",
} | {
    rf"\b{re.escape(each.title)}(?! S?C)\b": rf"{re.escape(each.summary)}|click a cell to see what it does"
    for each in METHODS.values()
}


@pytest.fixture
def tour(window, speech, tmp_path, until, played):
    """Stops at each page and tab, first empty and then filled, and gives its name."""

    def settle():
        until(lambda: not any(runner.busy for runner in window.findChildren(Runner)))

    def tabs_within(name, widget):
        settle()
        yield name
        for bar in [each for each in widget.findChildren(QTabBar) if each.isVisible()][:1]:
            for number in range(bar.count()):
                bar.setCurrentIndex(number)
                settle()
                yield f"{name}, {bar.tabText(number)}"

    def every_page():
        for name in PAGES:
            yield from tabs_within(name, window.show_page(name))

    def stops():
        yield from every_page()
        for corpus in small_corpora(tmp_path, speech, ["one", "two"]):
            window.project.put_corpus(corpus)
        window.project.set_recipe(Recipe(method="direct-sc"))
        train = window.show_page("train")
        train.settings_button.click()
        train.train()
        settle()
        window.show_page("recordings").analyse_target()
        yield from every_page()
        trust = window.show_page("check")
        settle()
        trust.check.check_button.click()
        for number in range(12):
            trust.panel.choices[number % 3].click()
        yield "check by ear"
        trust.panel.stopped.emit()
        trust.check.second_button.click()
        while trust.candidate:
            trust.panel.choices[0].click()
        yield "second rater"
        window.show_page("results")
        settle()
        yield "score by ear"
        compare = window.show_page("compare")
        compare.setup.methods.tick_only(["direct-sc"])
        compare.start()
        settle()
        yield from tabs_within("comparison", compare)

    return stops()


def in_view(window, kind):
    return [each for each in window.findChildren(kind) if each.isVisible()]


def text_in_view(window):
    texts = [each.text() for kind in (QLabel, QAbstractButton) for each in in_view(window, kind)]
    texts += [each.currentText() for each in in_view(window, QComboBox)]
    texts += [each.toPlainText() for each in in_view(window, QPlainTextEdit)]
    texts += [each.accessibleName() for each in in_view(window, Bars) if each.bars]
    texts += [bar.tabText(at) for bar in in_view(window, QTabBar) for at in range(bar.count())]
    texts += [each.item(at).text() for each in in_view(window, QListWidget) for at in range(each.count())]
    for model in (each.model() for each in in_view(window, QAbstractItemView)):
        if not isinstance(model.parent(), QListWidget):
            texts += [
                str(model.headerData(at, Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole))
                for at in range(model.columnCount())
            ]
    return "\n".join(texts)


def unexplained(text):
    return [
        found[0]
        for term, meaning in EXPLANATIONS.items()
        if (found := re.search(term, text)) and not re.search(meaning, text)
    ]


def is_plot(widget):
    """Whatever the app draws itself, and the shaded tables."""
    drawn = type(widget).__module__.startswith("xemo_gui") and "paintEvent" in vars(type(widget))
    is_gauge = isinstance(widget, QLabel | QHeaderView) or type(widget).__name__ == "LevelMeter"
    return isinstance(widget, pg.PlotWidget | QTableWidget) or (drawn and not is_gauge)


def has_titled_axes(plot):
    if isinstance(plot, pg.PlotWidget) and all(plot.getAxis(side).labelText for side in ("left", "bottom")):
        return True
    # These two write their own titles.
    return isinstance(plot, Bars | Plane) or isinstance(plot.parent(), TitledAxes)


def test_jargon_is_explained_and_axes_are_titled(window, tour):
    faults, plots = [], set()
    for stop in tour:
        faults += [(stop, term) for term in unexplained(text_in_view(window))]
        shown = list(filter(is_plot, in_view(window, QWidget)))
        plots |= {type(each).__name__ for each in shown}
        faults += [(stop, type(each).__name__) for each in shown if not has_titled_axes(each)]
        assert window.minimumSizeHint().height() <= 650, stop
    assert faults == []
    assert plots >= {"PlotWidget", "ConfusionMatrix", "HeatMap", "Cloud", "IntervalBar", "Waveform"}


def test_one_banner_shows_and_leads_to_all_the_others(window, tour):
    for stop in tour:
        speaking = [each for each in window.findChildren(Notice) if each.parentWidget().isVisible()]
        for number, notice in enumerate(speaking):
            notice.say(f"Message {number}", problem=number % 2 == 0)
        seen = set()
        for _ in speaking:
            (shown,) = [each for each in in_view(window, Notice) if each.banner.isVisible()]
            seen.add(shown)
            shown.more_button.click()
        assert seen == set(speaking), stop
        for notice in speaking:
            notice.clear()
