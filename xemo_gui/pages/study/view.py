"""A study's answer: the figure beside the headline, and the tables of effects and means."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QTabWidget, QTextBrowser

from xemo.language import tr, trn
from xemo.study.analysis import Study
from xemo.study.measures import AROUSAL, VALENCE
from xemo.study.numbers import written
from xemo_gui.pages.study.figure import StudyFigure
from xemo_gui.pages.study.interviewer import InterviewerOffer
from xemo_gui.pages.study.slope_figure import SlopeFigure
from xemo_gui.pages.study.speech import SpeechPanel
from xemo_gui.pages.study.tables import effect_columns, mean_columns
from xemo_gui.widgets.basics import card, column, label, panel, row, stacked
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.table_view import TableView
from xemo_gui.workspace.project import Project

_GAP = (0, 8, 0, 0)
_MEANINGS = {
    VALENCE: tr("Valence is how negative (−1) or positive (+1) speech sounds."),
    AROUSAL: tr("Arousal is how calm (−1) or excited (+1) speech sounds."),
}


class StudyView(QTabWidget):
    """Shows a study in three tabs, all with the corrected numbers or all with the model's own."""

    def __init__(self, project: Project, problems: Notice) -> None:
        super().__init__()
        self._study: Study | None = None
        self.figure, self.slope_figure, self.speech = StudyFigure(), SlopeFigure(), SpeechPanel(problems)
        self._figures = stacked(self.figure, self.slope_figure)
        self.legend, self.key = label(), label(kind="muted")
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        self.findings = QTextBrowser()
        self.findings.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.findings.setMinimumHeight(40)
        self.findings.setAccessibleName(tr("Findings"))
        self.findings.document().setDocumentMargin(0)
        self.table, self.means = (
            TableView(tr("Effects"), sortable=False),
            TableView(tr("Means"), sortable=False),
        )
        self._about_effects, self._about_means = label(kind="muted"), label(kind="muted")
        self.models_own = QCheckBox(tr("Show the model's own figures, before the correction by ear"))
        """The box that shows the model's own figures.

        The page puts it above the tabs, as it changes them all.
        """
        self.interviewer = InterviewerOffer(project, problems)

        self.setCornerWidget(panel(column(self.interviewer, margins=(0, 0, 0, 2))))
        self.tabBar().setObjectName("besideButtons")
        self.tabBar().setAccessibleName(tr("Views of the study"))
        picture = card(self.legend, (self._figures, 1), self.key)
        words = column((card(self.findings), 1), (self.speech, 1), spacing=10)
        self.addTab(panel(row((picture, 1), (words, 1), spacing=10, margins=_GAP)), tr("Summary"))
        self.addTab(panel(column((self.table, 1), self._about_effects, margins=_GAP)), tr("Table of effects"))
        self.addTab(panel(column((self.means, 1), self._about_means, margins=_GAP)), tr("Means"))

        self.models_own.toggled.connect(self._fill)
        for figure in (self.figure, self.slope_figure):
            figure.picked.connect(lambda number: self._choose(number, play=True))
            figure.moved_to.connect(lambda number: self._choose(number, play=False))

    @property
    def shown(self) -> Study:
        """The study whose numbers are in view, which lacks the correction if the user asked for that."""
        assert self._study
        return self._study.by_model if self.models_own.isChecked() else self._study

    @property
    def _has_sound(self) -> bool:
        """Whether the points can be heard. The simulated example comes without its recordings."""
        return not self.shown.data.simulation_note

    def show_study(self, study: Study) -> None:
        self._study = study
        self.models_own.setVisible(study.is_corrected)
        if self.models_own.isChecked():
            self.models_own.setChecked(False)
        else:
            self._fill()

    def _fill(self) -> None:
        """Fill the figure, its key, the findings and the tables from the study on show."""
        study = self.shown
        source = f"{study.analysis.source[:1].upper()}{study.analysis.source[1:]}. " * bool(
            study.analysis.source
        )
        self.speech.clear()
        if scatter := study.primary_scatter:
            self.slope_figure.show_scatter(scatter, study.measure.title)
            key = tr("The line is the slope, with its 95% interval.")
        else:
            self.figure.show_study(study)
            key = tr("Large: means, with 95% intervals. Small: participants.")
        if study.analysis.terms.is_adjusted and (study.factors or study.rows.covariates):
            key = tr("{} All are adjusted for the other columns.").format(key)
        if study.is_corrected:
            key = tr("{} Their spread is the model's, so go by the interval.").format(key)
        if self._has_sound:
            key = tr("{} Click a point to listen.").format(key)
        self._figures.setCurrentWidget(self.slope_figure if scatter else self.figure)
        self.legend.setText("" if scatter else self.figure.legend)
        self.legend.setVisible(bool(self.legend.text()))
        self.key.setText(source + key)
        self.findings.setHtml(_findings(study, is_for_reference=self.models_own.isChecked()))
        self.table.set_items([study.primary, *study.secondary], effect_columns(study))
        self.means.set_items(study.means, mean_columns(study))
        about = tr("The p of a secondary question allows for their number (Holm), and its interval does not.")
        self._about_effects.setText(source + about)
        self._about_means.setText(source + tr("Estimated means allow for missed visits and for covariates."))

    def _choose(self, number: int, play: bool) -> None:
        """Mark a point of the figure, and show the speech behind it."""
        study, scatter = self.shown, self.shown.primary_scatter
        point = study.observations[scatter.rows[number] if scatter else number]
        figure = self.slope_figure if scatter else self.figure
        figure.choose(number)
        figure.setAccessibleDescription(", ".join([point.participant, *point.levels, written(point.value)]))
        if self._has_sound:
            self.speech.show_point(study, point, play)


def _findings(study: Study, is_for_reference: bool) -> str:
    """Write the headline and the notes as HTML."""
    parts = [_heading(study.primary.contrast.question)]
    if is_for_reference:
        caution = tr("These numbers are from before the correction by ear, and are no findings.")
        parts.append(_paragraph(caution, bold=True))
    parts.append(_paragraph(study.headline, bold=not is_for_reference))
    if meaning := _MEANINGS.get(study.measure.key):
        parts.append(_paragraph(meaning))
    if count := len(study.secondary):
        clear = sum(bool(each.best and each.best.is_found) for each in study.secondary)
        text = trn(
            "The table of effects has {} secondary question, and gives a clear answer to {}.",
            "The table of effects has {} secondary questions, and gives a clear answer to {}.",
            count,
        )
        parts.append(_paragraph(text.format(count, clear)))
    questions = [tr("To answer on the Corpora page: {}").format(each) for each in study.data.corpus.questions]
    if notes := [*questions, *study.notes]:
        parts += [_heading(tr("Notes")), *map(_paragraph, notes)]
    return "".join(parts)


def _heading(text: str) -> str:
    return f'<h3 style="margin: 2px 0 6px 0">{escape(text)}</h3>'


def _paragraph(text: str, bold: bool = False) -> str:
    return f'<p style="margin: 0 0 7px 0; font-weight: {600 if bold else 400}">{escape(text)}</p>'
