"""A study's answer: the figure beside the findings in words, and the table of effects."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QTextBrowser

from xemo.language import some_of, tr
from xemo.study.analysis import Study
from xemo.study.inference import Inference
from xemo.study.sentences import written, written_p
from xemo_gui.pages.study.figure import StudyFigure
from xemo_gui.pages.study.interviewer import InterviewerOffer
from xemo_gui.pages.study.speech import SpeechPanel
from xemo_gui.widgets.basics import card, column, label, panel, row
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.table import Column, TableView
from xemo_gui.workspace.project import Project

_GAP = (0, 8, 0, 0)


class StudyView(QTabWidget):
    def __init__(self, project: Project, problems: Notice) -> None:
        super().__init__()
        self._study: Study | None = None
        self.figure, self.speech = StudyFigure(), SpeechPanel(problems)
        self.legend = label()
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        key = label(
            tr("Large: means, with 95% intervals. Small: participants. Click one to listen."),
            "muted",
        )
        self.uncorrected = label(
            tr("The figure is the model's alone, before the correction by ear."), "muted"
        )
        self.findings = QTextBrowser()
        self.findings.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.findings.setAccessibleName(tr("Findings"))
        self.findings.document().setDocumentMargin(0)
        self.table = TableView(tr("Effects"), sortable=False)
        picture = card(self.legend, (self.figure, 1), column(key, self.uncorrected, spacing=0))
        words = column((card(self.findings), 1), (self.speech, 1), spacing=10)
        about = label(
            tr(
                "Each participant counts once. The p values allow for the number of comparisons (Holm), "
                "and the intervals do not. The effect size is Hedges' g."
            ),
            "muted",
        )
        self.interviewer = InterviewerOffer(project, problems)
        self.setCornerWidget(panel(column(self.interviewer, margins=(0, 0, 0, 2))))
        self.tabBar().setObjectName("besideButtons")
        self.tabBar().setAccessibleName(tr("Views of the study"))
        self.addTab(panel(row((picture, 1), (words, 1), spacing=10, margins=_GAP)), tr("Findings"))
        self.addTab(panel(column((self.table, 1), about, margins=_GAP)), tr("Table of effects"))
        self.figure.picked.connect(lambda number: self._choose(number, play=True))
        self.figure.moved_to.connect(lambda number: self._choose(number, play=False))

    def show_study(self, study: Study) -> None:
        self._study = study
        self.speech.clear()
        self.figure.show_study(study)
        self.legend.setText(self.figure.legend)
        self.legend.setVisible(bool(self.legend.text()))
        self.uncorrected.setVisible(any(each.corrected for each in study.effects))
        found = [bool(each.best and each.best.is_found) for each in study.effects]
        parts = [_heading(study.measure.title), *map(_paragraph, study.findings, found)]
        if notes := _notes(study):
            parts += [_heading(tr("Notes")), *map(_paragraph, notes)]
        self.findings.setHtml("".join(parts))
        self.table.set_items(study.effects, _columns(study))

    def _choose(self, number: int, play: bool) -> None:
        assert self._study
        point = self._study.observations[number]
        self.figure.choose(number)
        self.figure.setAccessibleDescription(
            ", ".join([point.participant, *point.levels, written(point.value)])
        )
        self.speech.show_point(self._study, point, play)


def _notes(study: Study) -> list[str]:
    filtered = [
        f"{some_of(dropped)} ({name})"
        for name, kept in study.design.filters.items()
        if (dropped := [each or tr("empty") for each in study.data.column(name).values if each not in kept])
    ]
    return [
        *(tr("To answer on the Corpora page: {}").format(each) for each in study.data.corpus.questions),
        *([tr("Filtered out: {}.").format("; ".join(filtered))] if filtered else []),
        *study.notes,
    ]


def _heading(text: str) -> str:
    return f'<h3 style="margin: 2px 0 6px 0">{escape(text)}</h3>'


def _paragraph(text: str, bold: bool = False) -> str:
    return f'<p style="margin: 0 0 7px 0; font-weight: {600 if bold else 400}">{escape(text)}</p>'


def _columns(study: Study) -> list[Column]:
    is_corrected = any(each.corrected for each in study.effects)
    by_ear = [
        Column(tr("Corrected by ear (95%)"), lambda each: _estimate(each.corrected), 165),
        Column(tr("p"), lambda each: written_p(each.corrected and each.corrected.p), 66),
    ]
    alone = tr("Difference (95%)") if study.measure.is_voice_measure else tr("Model alone (95%)")
    return [
        Column(tr("Comparison"), lambda each: each.contrast.title),
        Column(tr("Participants"), lambda each: str(each.participants), 88),
        Column(alone, lambda each: _estimate(each.uncorrected), 165),
        Column(tr("p"), lambda each: written_p(each.uncorrected and each.uncorrected.p), 66),
        *(by_ear if is_corrected else []),
        Column(tr("Effect size (g)"), lambda each: written(each.best and each.best.effect_size), 105),
    ]


def _estimate(found: Inference | None) -> str:
    if found is None or found.low is None:
        return written(found.estimate if found else None)
    return tr("{} ({} to {})").format(*map(written, (found.estimate, found.low, found.high)))
