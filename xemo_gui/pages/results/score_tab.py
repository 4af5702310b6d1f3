"""How the current model does on a labelled corpus."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from xemo.corpus.clips import Corpus
from xemo.evaluate.scoring import score
from xemo.language import tr
from xemo.project.result import TrainingResult
from xemo_gui.widgets.basics import button, choice, column, fill, label, row
from xemo_gui.widgets.empty_state import EmptyOr, EmptyState
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.lazy import Refresher
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.score_view import ScoreView
from xemo_gui.workspace.project import Project, is_labelled


class ScoreTab(QWidget):
    check_wanted = Signal()

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self.heading = label(kind="heading")
        self.view, self.notes, self.job = ScoreView(), Notice(), JobBar()
        self.corpus = choice(tr("Labelled corpus to score on"))
        self.score_button = button(tr("Score on"), "target", self.score)
        unscored = EmptyState(
            "help-circle-outline",
            tr("The model is ready, but has no score"),
            tr(
                "A score needs labelled clips that the model did not learn from. "
                "You can use the model without one, on the Recordings and Live pages."
            ),
            button(tr("Check it by ear"), "ear-hearing", self.check_wanted.emit, primary=True),
        )
        self._body = EmptyOr(unscored, self.view)
        top = row((self.heading, 1), self.score_button, self.corpus)
        self.setLayout(column(top, self.job, (self._body, 1), self.notes, spacing=6))
        project.predictions_changed.connect(self.job.runner.cancel)
        Refresher(self, project.predictions_changed, self._score_again)
        project.result_changed.connect(self._show_result)
        project.corpora_changed.connect(self._list_corpora)
        self._list_corpora()
        self._show_result()

    def score(self) -> None:
        if corpus := self._project.corpora.get(self.corpus.currentData()):
            self._score_on(corpus, self._land)

    def _score_again(self) -> None:
        """The score that was kept may be from before a change to the labels or the tier."""
        project, kept = self._project, self._project.result
        corpora = filter(None, [project.target, *project.corpora.values()])
        corpus = next((each for each in corpora if kept and each.name == kept.corpus), None)
        if kept and corpus and is_labelled(corpus):
            self._score_on(corpus, lambda found: project.set_result(replace(kept, score=found.score)))
        elif kept and corpus:
            project.set_result(replace(kept, score=None))

    def _score_on(self, corpus: Corpus, land: Callable[[TrainingResult], object]) -> None:
        predicting = self._project.predicting(corpus)
        self.job.runner.start(lambda progress: TrainingResult(corpus.name, score(predicting(progress))), land)

    def _land(self, result: TrainingResult) -> None:
        if result.score:
            self._project.set_result(result)
        else:
            problem = tr("“{}” gives no score: the model has other classes, or learned from that corpus.")
            self.job.notice.say(problem.format(result.corpus), problem=True)

    def _list_corpora(self) -> None:
        project = self._project
        labelled = [
            (project.title_of(each), root) for root, each in project.corpora.items() if is_labelled(each)
        ]
        fill(self.corpus, [*labelled], project.target_root)
        self.corpus.setVisible(bool(labelled))
        self.score_button.setVisible(bool(labelled))

    def _show_result(self) -> None:
        model, result = self._project.model, self._project.result or TrainingResult("", None)
        if model is None:
            return
        scored = tr("{}, scored on {}").format(model.card.title, result.corpus)
        self.heading.setText(scored if result.score else model.card.title)
        self._body.set_filled(result.score is not None)
        if result.score:
            self.view.set_score(result.score)
        score_notes = result.score.notes if result.score else ()
        self.notes.say(" ".join([*score_notes, *result.notes, *model.pipeline.notes]))
