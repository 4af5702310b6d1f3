"""The three choices that training needs: what to learn from, what for, and what to tell apart."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from xemo.language import tr
from xemo.train import adds_to_starter
from xemo.train_checks import suits_starter
from xemo_gui.widgets.basics import STRETCH, card, choice, fill, label, row
from xemo_gui.wording import TASK_CHOICES
from xemo_gui.workspace.project import Project


class PlanPicker(QWidget):
    """Three cards that edit the project's sources, target and task."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self._labelled: list[Path] = []
        self.sources = QListWidget()
        self.sources.setAccessibleName(tr("Corpora to learn from"))
        self.sources.setFixedHeight(112)
        self.sources_only = QCheckBox(tr("Only these, without the starter model"))
        self.target = choice(tr("Recordings to adapt to"))
        self.task = choice(tr("What to tell apart"))
        self._about_sources = label(kind="muted")
        adapt = tr(
            "The speech that the model is for. If it has labels, they are used only to score the model."
        )
        tell = tr("With two classes, scores and exports count calm speech as positive.")
        learn = label(tr("1. Learn from"), "heading"), self.sources, self.sources_only, self._about_sources
        self.setLayout(
            row(
                (card(*learn, STRETCH), 4),
                (card(label(tr("2. Adapt to"), "heading"), self.target, label(adapt, "muted"), STRETCH), 3),
                (card(label(tr("3. Tell apart"), "heading"), self.task, label(tell, "muted"), STRETCH), 3),
                spacing=12,
            )
        )
        self.sources.itemChanged.connect(self._tick)
        self.sources_only.clicked.connect(
            lambda ticked: project.set_recipe(project.recipe.changed(sources_only=ticked))
        )
        self.target.activated.connect(lambda: project.set_target(self.target.currentData()))
        self.task.activated.connect(
            lambda: project.set_recipe(project.recipe.changed(task=self.task.currentData()))
        )
        project.corpora_changed.connect(self._list_corpora)
        project.plan_changed.connect(self._show_plan)
        self._list_corpora()

    def _tick(self, item: QListWidgetItem) -> None:
        """Make a corpus a source, or no source, as its box now says."""
        root, ticked = self._labelled[self.sources.row(item)], item.checkState() == Qt.CheckState.Checked
        if ticked != (root in self._project.source_roots):
            self._project.set_source(root, ticked)

    def _list_corpora(self) -> None:
        """List the labelled corpora that can be ticked as sources."""
        project = self._project
        self._labelled = [corpus.root for corpus in project.labelled_corpora]
        self.sources.clear()
        self.sources.setVisible(bool(self._labelled))
        for corpus in project.labelled_corpora:
            self.sources.addItem(tr("{} ({:,} clips)").format(project.title_of(corpus), len(corpus.clips)))
        self._show_plan()

    def _show_plan(self) -> None:
        """Set the controls to the project's sources, target and task."""
        project = self._project
        for number, root in enumerate(self._labelled):
            state = Qt.CheckState.Checked if root in project.source_roots else Qt.CheckState.Unchecked
            self.sources.item(number).setCheckState(state)
        targets = [(project.title_of(each), root) for root, each in project.corpora.items()]
        fill(self.target, [(tr("Nothing in particular"), None), *targets], project.target_root)
        fill(self.task, TASK_CHOICES, project.recipe.task.value)
        can_add = suits_starter(project.recipe)
        # The box stays within reach while it is ticked, since it then stops a training without sources.
        self.sources_only.setVisible(bool(self._labelled) or project.recipe.sources_only)
        self.sources_only.setEnabled(can_add)
        self.sources_only.setChecked(not adds_to_starter(project.recipe))
        self._about_sources.setText(self._advice(can_add))

    def _advice(self, can_add: bool) -> str:
        """Say what the model will learn from. `can_add` is whether the recipe can build on the starter."""
        if not self._labelled:
            return tr(
                "The starter model, which has learned from six corpora. "
                "To add labelled corpora of your own to it, open them under Corpora."
            )
        if not can_add:
            return tr("With your method and settings, the model learns only from what you tick.")
        if self._project.recipe.sources_only:
            return tr(
                "A few corpora alone usually do much worse on other speech than with the starter model."
            )
        return tr("Labelled corpora, in any language. They add to the six that the starter model knows.")
