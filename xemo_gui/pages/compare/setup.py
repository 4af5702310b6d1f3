"""Choosing what to compare: the corpora, the methods and the protocol."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QListWidget, QListWidgetItem, QWidget

from xemo.adapt.table import METHODS
from xemo.classify.registry import CLASSIFIERS
from xemo.compare.papers import by_paper, papers, plan_reproduction
from xemo.compare.plan import Plan, plan_comparison
from xemo.features.registry import FEATURE_SETS
from xemo.language import tr
from xemo.recipe import ComparisonSettings
from xemo_gui.widgets.basics import STRETCH, button, card, choice, fill, label, row, tooltip
from xemo_gui.widgets.method_choice import fill_with_methods
from xemo_gui.wording import SETTINGS_MEANING, TASK_CHOICES
from xemo_gui.workspace.project import Project

_VALUE = Qt.ItemDataRole.UserRole
_PROTOCOLS = {
    "pairs": (
        tr("Each pair of corpora"),
        tr("Learns from one corpus and scores on another, both ways round."),
    ),
    "leave-one-out": (tr("Each corpus left out in turn"), tr("Learns from all the other corpora together.")),
}


class TickList(QListWidget):
    """A list of entries to tick, which may stand under headings."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def offer(self, entries: Sequence[tuple[str, str, str]]) -> None:
        """List (text, tip, value) entries, all ticked but those that the user has unticked before."""
        unticked = {item.data(_VALUE) for item in self._items()} - set(self.ticked)
        self.clear()
        for text, tip, value in entries:
            self.add_entry(text, tip, value, ticked=value not in unticked)

    def add_entry(self, text: str, tip: str, value: str, ticked: bool = True) -> None:
        item = QListWidgetItem(text, self)
        item.setData(_VALUE, value)
        item.setToolTip(tooltip(tip))
        item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def add_heading(self, text: str) -> None:
        item, font = QListWidgetItem(text, self), self.font()
        font.setBold(True)
        item.setFont(font)
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)

    @property
    def ticked(self) -> list[str]:
        return [item.data(_VALUE) for item in self._items() if item.checkState() == Qt.CheckState.Checked]

    def tick_only(self, values: Sequence[str]) -> None:
        for item in self._items():
            item.setCheckState(
                Qt.CheckState.Checked if item.data(_VALUE) in values else Qt.CheckState.Unchecked
            )

    def _items(self) -> list[QListWidgetItem]:
        """Return the entries, without the headings."""
        return [item for item in map(self.item, range(self.count())) if item.data(_VALUE) is not None]


class Setup(QWidget):
    """The form in which the user says what to compare."""

    changed = Signal()

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self.corpora, self.methods = TickList(tr("Corpora to compare on")), TickList(tr("Methods to compare"))
        for paper, names in by_paper(METHODS).items():
            self.methods.add_heading(paper)
            for name in names:
                each = METHODS[name]
                self.methods.add_entry(f"{each.title}: {each.summary}", each.summary, name)
        self.methods.setWordWrap(True)
        self._own_methods: list[str] | None = None
        """The methods that the user had ticked, while a paper's stand in their place."""
        self._ticks = (
            button(tr("All"), "check-all", lambda: self.methods.tick_only(list(METHODS))),
            button(tr("None"), "checkbox-blank-outline", lambda: self.methods.tick_only([])),
        )
        self._about = label(kind="muted")
        self.setLayout(
            row(
                (card(label(tr("1. Labelled corpora"), "heading", wrap=False), self.corpora), 2),
                (card(row((label(tr("2. Methods"), "heading"), 1), *self._ticks), self.methods), 6),
                (card(label(tr("3. How to test"), "heading"), self._form(), STRETCH), 4),
                spacing=12,
            )
        )
        self.protocol.currentIndexChanged.connect(self._follow_protocol)
        for ticks in (self.corpora, self.methods):
            ticks.itemChanged.connect(self.changed)
        project.corpora_changed.connect(self._list_corpora)
        self._list_corpora()
        self._follow_protocol()

    @property
    def paper(self) -> str:
        """The name of the paper to reproduce, or "" if the user has chosen another protocol."""
        return str(self.protocol.currentData()) if self.protocol.currentData() in papers() else ""

    @property
    def obstacle(self) -> str:
        """What the user must do before the comparison can run, or "" if it is ready."""
        if self.paper and len(self.corpora.ticked) < 2:
            return tr("Tick at least two corpora: one to learn from, and one to test on.")
        if not self.corpora.ticked:
            return tr("Tick at least one corpus.")
        return "" if self.methods.ticked else tr("Tick at least one method.")

    def planner(self) -> Callable[[], Plan]:
        """Return a function that plans what the form says. It reads every label, so call it in a worker."""
        corpora = [each for root, each in self._project.corpora.items() if str(root) in self.corpora.ticked]
        recipe = self._project.recipe
        if self.paper:
            return partial(plan_reproduction, self.paper, corpora, recipe.seed)
        comparison = ComparisonSettings(
            methods=tuple(self.methods.ticked),
            protocol=self.protocol.currentData(),
            within=self.within.isChecked(),
            shared_emotions=self.shared_emotions.isChecked(),
            against=self.against.currentData(),
        )
        # Train's features, classifier and normalisation suit only its one method, so they do not carry over.
        chosen = {"features": self.features.currentData(), "classifier": self.classifier.currentData()}
        recipe = recipe.model_copy(update={"normalisation": None, **chosen})
        return partial(
            plan_comparison, corpora, recipe.changed(task=self.task.currentData(), comparison=comparison)
        )

    def _form(self) -> QFormLayout:
        """Build the form for the protocol, the task, the features and the other options."""
        self.protocol, self.task = choice(tr("Protocol")), choice(tr("Task"))
        self.features, self.classifier = choice(tr("Features")), choice(tr("Classifier"))
        self.against = choice(tr("The method that the others are tested against"))
        self.within = QCheckBox(tr("Also test within each corpus, on other speakers"))
        self.shared_emotions = QCheckBox(tr("Score only emotions that every corpus has"))
        protocols = [(title, name) for name, (title, _) in _PROTOCOLS.items()]
        reproductions = [(tr("Reproduce {}").format(paper.title), name) for name, paper in papers().items()]
        fill(self.protocol, [*protocols, *reproductions], None)
        fill(self.task, TASK_CHOICES, self._project.recipe.task)
        own = tr("Each method's own")
        for box, table in ((self.features, FEATURE_SETS), (self.classifier, CLASSIFIERS)):
            fill(box, [(own, None), *((each.title, name) for name, each in table.items())], None)
        fill_with_methods(self.against, None, first=tr("No adaptation"))
        self._options = form = QFormLayout()
        form.addRow(self.protocol)
        form.addRow(self._about)
        form.addRow(tr("Tell apart"), self.task)
        form.addRow(tr("Features"), self.features)
        form.addRow(tr("Classifier"), self.classifier)
        form.addRow(tr("Test against"), self.against)
        form.addRow(self.within)
        form.addRow(self.shared_emotions)
        form.addRow(label(SETTINGS_MEANING, "muted"))
        return form

    def _list_corpora(self) -> None:
        project = self._project
        self.corpora.offer(
            [(project.title_of(each), str(each.root), str(each.root)) for each in project.labelled_corpora]
        )
        self.changed.emit()

    def _follow_protocol(self) -> None:
        """Describe the chosen protocol. A paper's protocol also locks everything but the corpora."""
        paper = papers().get(self.paper)
        self._about.setText(paper.protocol if paper else _PROTOCOLS[self.protocol.currentData()][1])
        for number in range(2, self._options.rowCount()):
            self._options.setRowVisible(number, paper is None)
        for widget in (self.methods, *self._ticks):
            widget.setEnabled(paper is None)
        if paper:
            self._own_methods = self.methods.ticked if self._own_methods is None else self._own_methods
            self.methods.tick_only(paper.methods)
        elif self._own_methods is not None:
            self.methods.tick_only(self._own_methods)
            self._own_methods = None
        self.changed.emit()
