"""What the recipe scores on the labelled corpora, each left out in turn."""

import hashlib
from dataclasses import astuple
from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from xemo import __version__
from xemo.adapt.table import method
from xemo.corpus.clips import Corpus
from xemo.errors import XemoError
from xemo.evaluate.metrics import Estimate
from xemo.evaluate.run import left_out
from xemo.language import tr
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo_gui.pages.trust.figure import Figure
from xemo_gui.widgets.basics import STRETCH, button, card, column, label, row, tooltip
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.workspace.project import Project

MOST_NAMED = 4


class Expectation(QWidget):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self._working_on = ""
        self.figure, self.text, self.job = Figure(), label(), JobBar()
        # Escape belongs to the listening that goes on beside this.
        self.job.cancel_button.setShortcut("")
        self.run_button = button(tr("Work it out"), "play", self._run)
        heading = label(tr("On other speech"), "heading")
        self.setLayout(
            column(card(heading, self.figure, self.text, self.job, STRETCH, row(self.run_button, STRETCH)))
        )
        self.job.runner.busy_changed.connect(self._show)
        project.plan_changed.connect(self._follow_plan)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_plan()

    def _follow_plan(self) -> None:
        if self._working_on != self._question():
            self.job.runner.cancel()
            self.job.notice.clear()
            if self.isVisible() and self._project.sources and not self._answer():
                self._run()
        self._show()

    def _run(self) -> None:
        project = self._project
        self._working_on = question = self._question()

        def land(answer: dict[str, Any]) -> None:
            project.keep("left out", answer | {"question": question})
            self._show()

        self.job.runner.start(partial(_left_out, project.sources, project.recipe), land)

    def _question(self) -> str:
        """It changes with anything that the figure depends on, but not when a corpus moves."""
        project = self._project
        sources = [(each.name, len(each.clips), each.settings.model_dump_json()) for each in project.sources]
        return hashlib.sha256(
            ascii((__version__, project.recipe.model_dump_json(), sources)).encode()
        ).hexdigest()

    def _answer(self) -> dict[str, Any] | None:
        kept = self._project.kept("left out")
        return kept if kept and kept["question"] == self._question() else None

    def _show(self) -> None:
        answer, sources = self._answer(), self._project.sources
        self.run_button.setVisible(bool(sources) and not answer and not self.job.runner.busy)
        self.figure.show_uar(Estimate(*answer["uar"]) if answer else None, answer["chance"] if answer else 0)
        title, each = method(self._project.recipe.method).title, []
        if not sources:
            text = tr("Choose labelled corpora under Train to see how the method does on them.")
        elif not answer:
            text = tr("How the method does on your labelled corpora, on speech that it did not learn from.")
        elif answer["optimistic"]:
            text = tr(
                "Optimistic, and not a score on your recordings: {} on “{}”, with speakers left out in turn. "
                "Add a second labelled corpus for a fairer figure."
            ).format(title, sources[0].name)
        else:
            each = [f"{name} {uar:.0f}%" for name, uar in answer["corpora"]]
            text = tr(
                "Not a score on your recordings: {} on each labelled corpus, left out in turn ({})."
            ).format(title, ", ".join(each[:MOST_NAMED] + ["…"] * (len(each) > MOST_NAMED)))
        self.text.setText(text)
        self.text.setToolTip(tooltip(", ".join(each)) if each else "")


def _left_out(sources: list[Corpus], recipe: Recipe, progress: Progress) -> dict[str, Any]:
    table = left_out(sources, recipe, progress)
    if (overall := table.overall(recipe.method)) is None:
        raise XemoError(table.failures[0].reason)
    return {
        "uar": astuple(overall.uar),
        "chance": overall.chance,
        "optimistic": not table.crossings,
        "corpora": [
            (table.names[split.target], table.entries[split, recipe.method].uar.value)
            for split in table.crossings
        ],
    }
