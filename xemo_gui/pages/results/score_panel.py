"""The body of the Results page: the score of the model in use, by ear and on a labelled corpus."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from xemo.adapt.table import METHODS
from xemo.corpus.ratings import read_ratings
from xemo.evaluate.concordance import RatingScore
from xemo.language import tr
from xemo.project.result import TrainingResult
from xemo_gui.pages.results.concordance_card import ConcordanceCard
from xemo_gui.pages.results.ear_card import EarCard
from xemo_gui.widgets.basics import STRETCH, button, choice, column, fill, label, panel, row
from xemo_gui.widgets.empty_state import EmptyOr, EmptyState
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.lazy import Refresher
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.score_view import ScoreView
from xemo_gui.wording import selected
from xemo_gui.workspace.project import Project, is_labelled


class ScorePanel(QWidget):
    """Shows the model's score with its notes, and scores the model again on any labelled corpus."""

    check_wanted = Signal()
    go_to = Signal(str)

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self._is_current = True
        """Whether the project's score is known to be up to date."""
        self.heading, self.about_model = label(kind="heading"), label(kind="muted")
        self.by_ear = EarCard(project, self)
        self.view, self.notes, self.job = ScoreView(), Notice(), JobBar()
        self.corpus = choice(tr("Labelled corpus to score on"))
        self.score_button = button(tr("Score on"), "target", self.score)
        unscored = EmptyState(
            "help-circle-outline",
            tr("The model is ready, but has no score"),
            tr(
                "To find out how often it is right, listen to a few of your clips and say how they sound. "
                "You can use the model without that."
            ),
            button(tr("Check it by ear"), "ear-hearing", self.check_wanted.emit, primary=True),
        )
        self.concordances = ConcordanceCard()
        # The room goes to the class scores, where there are any.
        scores = panel(column(self.concordances, (self.view, 1000), STRETCH, spacing=8))
        self._body = EmptyOr(unscored, scores)
        top = row((column(self.heading, self.about_model, spacing=0), 1), self.score_button, self.corpus)
        empty = EmptyState(
            "chart-box-outline",
            tr("No model of your own yet"),
            tr("Train one to see how well it does, or open one that you saved before."),
            button(tr("Go to Train"), "school-outline", lambda: self.go_to.emit("train"), primary=True),
            button(tr("Check the starter model by ear"), "ear-hearing", self.check_wanted.emit),
        )
        self._model = EmptyOr(empty, panel(column(top, (self._body, 1), self.notes, spacing=6)))
        self.setLayout(column(self.by_ear, self.by_ear.job, self.job, (self._model, 1), spacing=4))
        self.by_ear.more_button.clicked.connect(self.check_wanted)
        self.by_ear.changed.connect(self._show_result)
        self.by_ear.job.runner.busy_changed.connect(self._show_result)
        Refresher(self, project.predictions_changed, self.job.runner, self._score_again)
        self.job.runner.busy_changed.connect(self._show_result)
        project.result_changed.connect(self._show_result)
        project.corpora_changed.connect(self._list_corpora)
        self._list_corpora()
        self._show_result()

    def score(self) -> None:
        if corpus := self._project.corpora.get(self.corpus.currentData()):
            self.job.runner.start(self._project.scoring(corpus), self._take_score)

    def _score_again(self) -> None:
        """Work the kept score out again, since the labels or the chosen tier may have changed."""
        kept, corpus = self._project.result, self._project.scored_corpus
        self._is_current = corpus is None
        if kept and corpus:
            scoring = self._project.scoring(corpus)
            self.job.runner.start(scoring, lambda found: self._keep_result(replace(found, notes=kept.notes)))
        self._show_result()

    def _keep_result(self, result: TrainingResult) -> None:
        self._is_current = True
        self._project.set_result(result)

    def _take_score(self, result: TrainingResult) -> None:
        if result.score or result.rated.concordances:
            self._keep_result(result)
        else:
            problem = tr("“{}” gives no score: the model has other classes, or learned from that corpus.")
            self.job.notice.say(" ".join([problem.format(result.corpus), *result.rated.notes]), problem=True)

    def _list_corpora(self) -> None:
        """Offer the corpora that have labels or ratings to score the model on."""
        project = self._project
        labelled = [
            (project.title_of(each), each.root)
            for each in project.corpora.values()
            if is_labelled(each) or read_ratings(each).notes
        ]
        fill(self.corpus, labelled, project.target_root)
        self.corpus.setVisible(bool(labelled))
        self.score_button.setVisible(bool(labelled))

    def _show_result(self) -> None:
        """Show the model with its score and notes. Without labels, the score is that of the check by ear."""
        project, corpus = self._project, self._project.scored_corpus
        result, by_ear = project.result or TrainingResult("", None), self.by_ear.check
        is_checked = by_ear is not None or self.by_ear.job.runner.busy
        self._model.set_filled(project.model is not None or is_checked)
        if not (project.model or is_checked):
            return
        model = project.model_in_use
        # A kept score is greyed while it is worked out again, and goes if that fails or is cancelled.
        shown = self._is_current or self.job.runner.busy
        score, rated = (result.score, result.rated) if shown else (None, RatingScore())
        has_score = bool(score or rated.concordances)
        self.view.setEnabled(self._is_current)
        self.concordances.setEnabled(self._is_current)
        title = selected(result.corpus, project.selection_of(corpus)) if corpus else result.corpus
        scored = tr("{}, scored on {}").format(project.model_title, title)
        if corpus and corpus.name == model.card.picked_by_score_on:
            scored = tr("{} (optimistic)").format(scored)
        self.heading.setText(scored if has_score and self._is_current else project.model_title)
        method = known.described if (known := METHODS.get(model.card.method)) else ""
        self.about_model.setText(f"{method} {model.card.licence}".strip())
        self._body.set_filled(has_score or is_checked)
        self.view.headline.setVisible(score is not None)
        if by_ear and not has_score:
            score = by_ear.score
            self.view.setEnabled(True)
        self.view.setHidden(score is None)
        self.concordances.set_concordances(rated.concordances)
        if score:
            self.view.set_score(score)
        notes = [*(score.notes if score else ()), *rated.notes, *result.notes, *model.pipeline.notes]
        self.notes.say(" ".join(dict.fromkeys(notes)))
