"""One cell of a comparison: its score and test, confusion, speakers, wrong clips and scatter."""

from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QWidget

from xemo.adapt.table import method
from xemo.compare.cell import Cell
from xemo.compare.comparison import Comparison, ComparisonKey
from xemo.compare.publish.reproduction import published
from xemo.compare.settings import settings_of
from xemo.language import tr
from xemo_gui.pages.compare.scatter_view import ScatterView
from xemo_gui.widgets.basics import STRETCH, LayoutItem, button, card, column, label, panel, row
from xemo_gui.widgets.confusion import ConfusionMatrix
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.player import PlayButton
from xemo_gui.widgets.table_view import Column, TableView
from xemo_gui.wording import clock

_SPEAKER_COLUMNS = (
    Column(tr("Speaker"), lambda each: each[0] or tr("unknown")),
    Column(tr("Clips"), lambda each: str(each[1]), 90, lambda each: each[1]),
    Column(tr("UAR"), lambda each: f"{each[2]:.1f}", 90, lambda each: each[2]),
    Column(tr("Accuracy"), lambda each: f"{each[3]:.1f}", 110, lambda each: each[3]),
)
_CLIP_COLUMNS = (
    Column(tr("File"), lambda clip: clip.recording.path.name),
    Column(tr("From"), lambda clip: clock(clip.recording.span[0]), 65, lambda clip: clip.recording.span),
    Column(tr("Speaker"), lambda clip: clip.recording.speaker, 85),
    Column(tr("Label"), lambda clip: clip.truth, 90),
    Column(tr("Answer"), lambda clip: clip.label, 90),
)


class Details(QWidget):
    """Shows the chosen cell, with buttons to use its model and to sweep one of its method's settings."""

    def __init__(self, notice: Notice) -> None:
        super().__init__()
        self.heading = label(kind="heading")
        self._about_method = label(kind="muted")
        self.summary = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.summary.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self.summary.setAccessibleName(tr("The chosen cell's score and notes"))
        self.confusion, self.scatter = ConfusionMatrix(), ScatterView()
        self.confusion.verticalHeader().setMinimumSectionSize(self.fontMetrics().height() + 2)
        self.speakers = TableView(tr("Each speaker's score"), _SPEAKER_COLUMNS)
        self.wrong = TableView(tr("Clips that the model got wrong"), _CLIP_COLUMNS)
        self.play_button = PlayButton(lambda: self.wrong.current and self.wrong.current.recording, notice)
        self.wrong.triggered.connect(lambda: self.play_button.play())
        self.wrong.chosen.connect(lambda clip: self.play_button.setEnabled(clip is not None))
        self.play_button.setEnabled(False)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName(tr("Details of the chosen cell"))
        self._add_tab(tr("Confusion"), self.confusion.with_axes())
        self._add_tab(tr("Speakers"), self.speakers)
        self._add_tab(tr("Wrong clips"), (self.wrong, 1), column(self.play_button, STRETCH))
        self._add_tab(tr("Before and after"), self.scatter)
        policy = self.tabs.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.tabs.setSizePolicy(policy)
        self._cell: Cell | None = None
        self.use_button = button(tr("Use this model"), "check")
        self.use_button.setToolTip(tr("Train this cell's model, and use it on every page."))
        self.sweep_button = button(tr("Sweep a setting…"), "chart-line")
        self.sweep_button.setToolTip(tr("Plot this score against one of the method's settings."))
        actions = row(self.use_button, self.sweep_button, STRETCH)
        about = card(self.heading, self._about_method, (self.summary, 1), actions)
        self.setLayout(row((about, 2), (self.tabs, 3), spacing=12))

    def show_place(self, comparison: Comparison, place: ComparisonKey) -> None:
        """Show the summary, confusions, speakers and wrong clips of one cell of the table."""
        split, name = place
        cell = comparison.cells.get(place)
        self.heading.setText(f"{method(name).title}: {comparison.title(split)}")
        self._about_method.setText(method(name).summary)
        text = "\n".join(_summary(comparison, place))
        # Other cells arrive while the user reads, and setting the same text again would scroll it back.
        if text != self.summary.toPlainText():
            self.summary.setPlainText(text)
        self.tabs.setVisible(bool(cell and cell.score))
        self.use_button.setVisible(comparison.has_model(place))
        self.sweep_button.setVisible(place in comparison.entries and bool(settings_of(name)))
        if cell is not self._cell and cell and cell.score and cell.scatter:
            self.confusion.set_score(cell.score)
            for number, each in enumerate(cell.score.classes):
                self.confusion.setRowHidden(number, each not in cell.score.recalls)
            self.speakers.set_items(cell.score.by_speaker)
            self.wrong.set_items(cell.wrong_clips)
            self.scatter.set_scatter(cell.scatter)
        self._cell = cell

    def _add_tab(self, title: str, *parts: LayoutItem) -> None:
        self.tabs.addTab(panel(row(*parts, margins=(0, 6, 0, 0))), title)


def _summary(comparison: Comparison, place: ComparisonKey) -> list[str]:
    """Return the lines that describe a place: its scores, test and notes, or why it has no score."""
    entry, cell = comparison.entries.get(place), comparison.cells.get(place)
    if entry is None:
        if cell:
            return [cell.reason]
        if place not in comparison.places:
            return [tr("The paper's protocol has no such cell.")]
        return [tr("Not run yet.") if place[0] else tr("A mean needs a score in every row above it.")]
    lines = [
        tr("UAR {}, where chance is {:.1f}.").format(entry.uar, entry.chance),
        tr("Accuracy {}.").format(entry.accuracy),
        entry.test,
    ]
    if theirs := published(comparison, *place):
        lines.append(tr("The paper's UAR is {:.1f}.").format(theirs.uar))
    if cell and (score := cell.score):
        sentence = (
            tr("{:,} clips; in brackets, 95% intervals that allow for other speakers.")
            if score.resampled == "speakers"
            else tr("{:,} clips; in brackets, 95% intervals that allow for other clips.")
        )
        lines.append(sentence.format(score.count))
    notes = [*comparison.plan.notes, *(cell.score.notes if cell and cell.score else ())]
    return [*filter(None, lines), *(f"\n{note}" for note in notes)]
