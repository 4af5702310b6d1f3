"""What the recipe scores on the labelled corpora, each left out in turn."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from xemo.compare.expected import expected_score, question_of
from xemo.compare.expected_score import ExpectedScore
from xemo.compare.folds import speaker_notes
from xemo.evaluate.metrics import Estimate
from xemo.language import tr
from xemo.train import adds_to_starter
from xemo_gui.pages.check.figure import Figure
from xemo_gui.widgets.basics import STRETCH, button, card, column, label, row, tooltip
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.workspace.project import Project

MOST_NAMED = 4


class Expectation(QWidget):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self._working_on, self._outranked = "", False
        self.figure, self.text, self.job = Figure(), label(), JobBar()
        # Escape must stop the labelling beside this card, and not this job.
        self.job.cancel_button.setShortcut("")
        self.run_button = button(tr("Work it out"), "play", self._run)
        heading = label(tr("A hint from other speech"), "heading")
        self.setLayout(
            column(card(heading, self.figure, self.text, self.job, STRETCH, row(self.run_button, STRETCH)))
        )
        self.job.runner.busy_changed.connect(self._show)
        project.plan_changed.connect(self._follow_plan)

    def give_way(self, outranked: bool) -> None:
        """Show the figure in words alone while it is `outranked` by a score by ear."""
        if outranked != self._outranked:
            self._outranked = outranked
            self._show()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_plan()

    def _follow_plan(self) -> None:
        """Work the score out anew if the sources or the recipe have changed."""
        if self._working_on != self._question():
            self.job.runner.cancel()
            self.job.notice.clear()
            if self.isVisible() and self._project.sources and not self._expected():
                self._run()
        self._show()

    def _run(self) -> None:
        """Start to work out the score on the labelled corpora."""
        project = self._project
        self._working_on = self._question()
        self.job.runner.start(partial(expected_score, project.sources, project.recipe), self._land)

    def _land(self, found: ExpectedScore) -> None:
        self._project.set_state(replace(self._project.state, expected_score=found))
        self._show()

    def _question(self) -> str:
        """Return a key for the sources and recipe, which tells whether a kept score still applies."""
        return question_of(self._project.sources, self._project.recipe)

    def _expected(self) -> ExpectedScore | None:
        """Return the project's kept score, unless it is for other sources or another recipe."""
        kept = self._project.state.expected_score
        return kept if kept and kept.question == self._question() else None

    def _show(self) -> None:
        """Show the method's score on the labelled corpora, or offer to work it out."""
        expected, sources = self._expected(), self._project.sources
        self.run_button.setVisible(bool(sources) and not expected and not self.job.runner.busy)
        uar = Estimate(*expected.uar) if expected and not self._outranked else None
        self.figure.show_uar(uar, expected.chance if expected else 0)
        each = []
        if not expected:
            text = tr("How the method does on your labelled corpora, on speech that it did not learn from.")
        elif expected.optimistic:
            text = tr(
                "Optimistic, and not a score on your recordings: {:.0f}% on “{}”, with speakers left out in "
                "turn. Add a second labelled corpus for a fairer figure."
            ).format(expected.uar[0], sources[0].name)
            text = " ".join([text, *speaker_notes(sources[0])])
        else:
            each = [f"{name} {uar:.0f}%" for name, uar in expected.corpora]
            text = tr(
                "Not a score on your recordings: {:.0f}% on labelled corpora, each left out in turn ({})."
            ).format(expected.uar[0], ", ".join(each[:MOST_NAMED] + ["…"] * (len(each) > MOST_NAMED)))
        if expected and adds_to_starter(self._project.recipe):
            text = " ".join([text, tr("This figure leaves out the starter model, on which yours builds.")])
        self.text.setText(f"{tr('Go by your ear.')} {text}" if self._outranked and expected else text)
        self.text.setToolTip(tooltip(", ".join(each)) if each else "")
