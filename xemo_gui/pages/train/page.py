"""The Train page: one button that trains with good defaults, and the settings folded away below it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module

from PySide6.QtWidgets import QLineEdit, QScrollArea

from xemo.adapt.table import METHODS
from xemo.corpus.clips import Corpus
from xemo.corpus.load import changed_on_disk
from xemo.language import tr
from xemo.model.model import Model
from xemo.progress import Progress
from xemo.project.result import TrainingResult
from xemo.segments.selection import EVERYTHING
from xemo.train import Target, adds_to_starter, train
from xemo.train_checks import obstacle, suits_starter
from xemo_gui.pages.train.plan import PlanPicker
from xemo_gui.pages.train.settings import SettingsForm
from xemo_gui.widgets.basics import STRETCH, button, card, column, label, panel, relabel, row
from xemo_gui.widgets.empty_state import EmptyOr, EmptyState
from xemo_gui.widgets.encoder_help import offer_encoder_help
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.page import Page
from xemo_gui.workspace.project import Project

MOST_SKIPPED_NAMED = 3


class TrainPage(Page):
    """Trains a model as the project's plan says, and then opens its score on the Results page."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.plan = PlanPicker(project)
        self.settings = SettingsForm(project)
        self.job = JobBar()
        self.train_button = button(tr("Train"), "school-outline", self.train, primary=True)
        self.train_button.setMinimumSize(150, 40)
        self.settings_button = button(tr("Method and settings"), "chevron-right")
        self.settings_button.setCheckable(True)
        self._settings_card = card(self.settings)
        self._settings_card.hide()
        self._advice = label(kind="muted")

        empty = EmptyState(
            "school-outline",
            tr("Nothing to train on yet"),
            tr("First add the recordings that the model is for. They need no labels."),
            button(tr("Go to Corpora"), "arrow-left", lambda: self.go_to.emit("corpora"), primary=True),
        )
        start = row(self.train_button, (self._advice, 1), self.settings_button, spacing=14)
        form = QScrollArea(widgetResizable=True)
        form.setWidget(panel(column(self.plan, start, self.job, self._settings_card, STRETCH, spacing=12)))
        self._body = EmptyOr(empty, form)
        self.lay_out(tr("Train"), [], (self._body, 1))

        self.settings_button.toggled.connect(self._show_settings)
        self.job.runner.busy_changed.connect(self._refresh)
        project.plan_changed.connect(self._refresh)
        offer_encoder_help(self.job, self.train, self._train_on_opensmile)
        self._refresh()

    def train(self) -> None:
        """Check the corpora's folders for changes, and then train, unless something stands in the way."""
        project = self.project
        # A typed setting counts only once its field loses the focus, which a keyboard shortcut leaves there.
        if isinstance(typing := self.focusWidget(), QLineEdit):
            typing.clearFocus()
        if self.train_button.isEnabled():
            used = [*project.sources, *filter(None, [project.target])]
            self.job.runner.start(partial(_check_disk, used), self._train_after_changes)

    def _train_after_changes(self, changes: list[tuple[Corpus, Corpus]]) -> None:
        """Take in the changes that were found on disk, and start the training itself."""
        had_sources = bool(self.project.sources)
        self.project.follow_disk(changes)
        if had_sources and not self.project.sources:
            self.job.notice.say(
                tr("What you ticked has lost its labels. See why under Corpora."), problem=True
            )
        else:
            self.get_ready.emit("results")
            self.job.runner.start(_training(self.project), self._use_model)

    def _train_on_opensmile(self) -> None:
        self.project.set_recipe(self.project.recipe.changed(features="is10"))
        self.train()

    def _use_model(self, trained: tuple[Model, TrainingResult]) -> None:
        self.project.set_model(*trained)
        if self.isVisible():
            self.go_to.emit("results")

    def _show_settings(self, shown: bool) -> None:
        self._settings_card.setVisible(shown)
        relabel(
            self.settings_button, self.settings_button.text(), "chevron-down" if shown else "chevron-right"
        )
        self._refresh()

    def _refresh(self) -> None:
        """Say what training would do or what prevents it, and enable the controls that apply."""
        project, busy = self.project, self.job.runner.busy
        problem = obstacle(bool(project.sources), project.target is not None, project.recipe)
        # The settings describe the method too.
        plan = "" if self.settings_button.isChecked() else METHODS[project.recipe.method].described
        if not project.sources:
            plan = tr("The starter model will be adapted to your recordings.")
        elif adds_to_starter(project.recipe):
            plan = tr(
                "What you ticked will be added to the starter model, which is for non-commercial use only."
            )
        self._advice.setText(problem or plan)
        self.train_button.setEnabled(not problem and not busy)
        self.plan.setEnabled(not busy)
        self.settings.setEnabled(not busy)
        self._body.set_filled(bool(project.corpora) or busy)


def _check_disk(used: list[Corpus], progress: Progress) -> list[tuple[Corpus, Corpus]]:
    """Return the corpora that have changed on disk, each as its old and its new version."""
    # The Results page is built next, in the window's thread. Importing it here keeps that from stalling.
    import_module("xemo_gui.pages.results.page")
    return changed_on_disk(used, progress)


def _follows_comparison(project: Project) -> bool:
    """Tell whether the user has left the default method or settings after seeing scores on the target."""
    compared = project.state.comparison
    has_seen_scores = compared is not None and compared.cells > 0 and project.target_root in compared.corpora
    return has_seen_scores and not suits_starter(project.recipe)


def _training(project: Project) -> Callable[[Progress], tuple[Model, TrainingResult]]:
    """Return work for a runner that trains as the project now says, and scores the model on its target."""
    sources, corpus, recipe, labels = project.sources, project.target, project.recipe, project.labels
    selection = project.selection_of(corpus) if corpus else EVERYTHING
    scoring = project.scoring(corpus) if corpus else None
    is_picked = _follows_comparison(project)

    def work(progress: Progress) -> tuple[Model, TrainingResult]:
        target = Target.of(corpus, selection) if corpus else None
        trained, notes = train(sources, target, recipe, progress.part(0, 0.95), labels), []
        model = trained.model.marked_as_picked(corpus.name) if corpus and is_picked else trained.model
        result = scoring(progress.part(0.95, 1), model) if scoring else TrainingResult("", None)
        if trained.skipped:
            named = [f"{each.path.name} ({reason})" for each, reason in trained.skipped[:MOST_SKIPPED_NAMED]]
            note = tr("Files skipped: {}, such as {}. The Corpora page lists them all.")
            notes.append(note.format(len(trained.skipped), ", ".join(named)))
        return model, replace(result, notes=tuple(notes))

    return work
