"""The speech behind one point: its course over a recording, and each utterance to hear."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from xemo.language import tr, trn
from xemo.results.predictions import Prediction
from xemo.study.analysis import Observation, Study
from xemo.study.course import Course
from xemo.study.numbers import written
from xemo_gui.pages.study.plot import PointPlot
from xemo_gui.runner import Runner
from xemo_gui.theme import look
from xemo_gui.widgets.basics import button, card, choice, column, fill, label, row
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.player import PlayButton
from xemo_gui.widgets.timeline import ClockAxis
from xemo_gui.wording import clock, speaker_in_words


class CoursePlot(PointPlot):
    def __init__(self) -> None:
        name = tr("The course over the recording. Left and Right play the utterances in turn.")
        super().__init__(name, ClockAxis("bottom"))
        self.course: Course | None = None
        self._title = ""
        look.changed.connect(self._draw)

    def show_course(self, course: Course, title: str) -> None:
        self.course, self._title, self.chosen = course, title, None
        self.places = list(zip(course.times.tolist(), course.values.tolist(), strict=True))
        self._draw()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and self.places:
            step = 1 if event.key() == Qt.Key.Key_Right else -1
            self.picked.emit(((self.chosen or 0) + step) % len(self.places))
        else:
            super().keyPressEvent(event)

    def _draw(self) -> None:
        """Draw a dot for each utterance of the recording, and their running mean."""
        if course := self.course:
            self.begin(tr("Time in the recording, with a running mean"), self._title)
            line = pg.mkPen(look.colours.accent, width=2)
            self.view.addItem(pg.PlotCurveItem(course.times, course.running_mean, pen=line, antialias=True))
            dots = pg.ScatterPlotItem(
                pos=self.places, size=7, brush=look.colours.muted, pen=None, antialias=True
            )
            self.view.addItem(dots)
            self.view.setXRange(0, 1.02 * (course.rows[-1].end or 1), padding=0.01)
            self.view.enableAutoRange(axis="y")
            self.choose(self.chosen)


class SpeechPanel(QWidget):
    def __init__(self, problems: Notice) -> None:
        super().__init__()
        self.utterance: Prediction | None = None
        self._typical: Sequence[Prediction] = ()
        self._courses: Sequence[Course] = ()
        self._title = ""
        self.runner, self.plot = Runner(self), CoursePlot()
        self.heading, self._about, self._words = label(kind="heading"), label(kind="muted"), label()
        self.recording = choice(tr("Recording"))
        self.play_button = PlayButton(lambda: self.utterance.recording if self.utterance else None, problems)
        self.next_button = button(tr("Next"), "skip-next", self._play_next)
        self.next_button.setToolTip(tr("The utterances that are most like the point come first."))
        top = row((column(self.heading, self._about, spacing=0), 1), self.play_button, self.next_button)
        self.setLayout(column(card(top, self.recording, (self.plot, 1), self._words)))
        self.plot.setMinimumHeight(120)
        self.hide()
        self.plot.picked.connect(self._play_picked)
        self.recording.activated.connect(lambda at: self._show(self._courses[at].rows[0]))

    def show_point(self, study: Study, point: Observation, play: bool) -> None:
        """Show the utterances behind a point of the figure, and with `play` play the most typical one."""

        def land(found: tuple[list[Prediction], list[Course]]) -> None:
            self._typical, self._courses = found
            # The title leaves out its unit, since the plot is not tall enough for it.
            self._title = study.measure.share_of or study.measure.title.partition(" (")[0]
            self.heading.setText(", ".join([speaker_in_words(point.participant), *point.levels]))
            count = trn("{:,} utterance", "{:,} utterances", len(point.members)).format(len(point.members))
            speech = tr("{} of speech").format(clock(point.seconds, tenths=False))
            value = " ".join(filter(None, [written(point.model_value), study.by_model.analysis.source]))
            self._about.setText(f"{value} · {count} · {speech}")
            fill(self.recording, [(each.path.name, None) for each in self._courses], None)
            self.recording.setVisible(len(self._courses) > 1)
            self.show()
            self.setMinimumHeight(self.minimumSizeHint().height())
            self._show(self._typical[0])
            if play:
                self.play_button.play()

        self.runner.start(lambda _: (study.speech_behind(point), study.courses(point)), land)

    def clear(self) -> None:
        self.runner.cancel()
        self.utterance = None
        self.hide()

    def _show(self, utterance: Prediction) -> None:
        """Show an utterance's words, and mark it in the course of its recording."""
        self.play_button.runner.cancel()
        self.utterance = utterance
        words = self.fontMetrics().elidedText(utterance.text, Qt.TextElideMode.ElideRight, 700)
        self._words.setText(words)
        self._words.setVisible(bool(words))
        # An utterance that could not be measured, such as a whisper's pitch, is in no course.
        for at, course in enumerate(self._courses):
            if utterance in course.rows:
                if course is not self.plot.course:
                    self.plot.show_course(course, self._title)
                self.recording.setCurrentIndex(at)
                self.plot.choose(course.rows.index(utterance))
                return
        self.plot.choose(None)

    def _play_picked(self, number: int) -> None:
        assert self.plot.course
        self._show(self.plot.course.rows[number])
        self.play_button.play()

    def _play_next(self) -> None:
        self._show(self._typical[(self._typical.index(self.utterance) + 1) % len(self._typical)])
        self.play_button.play()
