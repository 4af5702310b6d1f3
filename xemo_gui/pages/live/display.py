"""Everything that the Live page shows of what it hears."""

from PySide6.QtWidgets import QWidget

from xemo.language import tr
from xemo.live.listen import Sound
from xemo.live.predictor import LivePrediction, LiveUtterance
from xemo.live.stream import InterimPrediction
from xemo_gui.pages.live.prediction_card import PredictionCard
from xemo_gui.pages.live.state import SHOWN_SECONDS, LiveHistory
from xemo_gui.pages.live.utterances import UtteranceList
from xemo_gui.widgets.basics import card, column, label, row
from xemo_gui.widgets.plane import Plane
from xemo_gui.widgets.timeline import Mark, Timeline
from xemo_gui.wording import SCALES_MEANING

# Drawing costs more than listening does, so the plot rests while nothing happens.
BUSY_REDRAW_SECONDS, IDLE_REDRAW_SECONDS = 0.12, 1.0


class LiveDisplay(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.history = LiveHistory()
        self.prediction, self.timeline = PredictionCard(), Timeline(zoomable=False)
        self.plane, self.utterances = Plane(), UtteranceList(self.history)
        self._offset = self._drawn_at = 0.0
        top = row(self.prediction, (card(self.timeline), 5), (card(self.plane), 3), spacing=12)
        self.setLayout(column((top, 6), label(SCALES_MEANING, "muted"), (self.utterances, 5), spacing=10))
        self.timeline.clicked.connect(self._choose_at)
        self._draw_sound()

    def begin(self) -> None:
        """The times of the events that follow count from now."""
        self._offset = self.history.sound.end

    def show_sound(self, sound: Sound) -> None:
        recent = self.history.sound
        recent.extend(sound.peaks, self._offset + sound.time)
        waited = recent.end - self._drawn_at
        if waited >= IDLE_REDRAW_SECONDS or (waited >= BUSY_REDRAW_SECONDS and recent.is_eventful(0.6)):
            self._draw_sound()

    def show_interim(self, interim: InterimPrediction) -> None:
        self.history.add_interim(self._offset + interim.time, interim.prediction)
        self._show_latest(interim.prediction)

    def show_utterance(self, speech: LiveUtterance, made_by: str) -> None:
        self.history.add_utterance(speech, self._offset, made_by)
        self._show_latest(speech.prediction)
        self.utterances.refresh()
        self.timeline.set_marks(
            [
                Mark(entry.start, entry.end, entry.prediction.valence_score or 0, entry.label)
                for entry in self.history.latest
            ]
        )
        self._draw_sound()

    def clear_latest(self) -> None:
        self.history.trail.clear()
        self.prediction.show_prediction(None)
        self.plane.set_trail(())

    def _show_latest(self, prediction: LivePrediction) -> None:
        self.prediction.show_prediction(prediction)
        self.timeline.set_trace(self.history.trace)
        lacking = "" if self.history.trail else tr("This model does not give both scores.")
        self.plane.set_trail(tuple(self.history.trail), lacking)

    def _draw_sound(self) -> None:
        recent = self.history.sound
        self._drawn_at = recent.end
        # The view turns a third of a page at a time: a still axis is easier to read, and cheaper to draw.
        turn = SHOWN_SECONDS / 3
        last = max(SHOWN_SECONDS, (recent.end // turn + 1) * turn)
        self.timeline.set_sound(recent.peaks, recent.start, (last - SHOWN_SECONDS, last))
        self.timeline.set_playhead(recent.end or None)

    def _choose_at(self, time: float) -> None:
        for entry in self.history.latest:
            if entry.start <= time <= entry.end:
                self.utterances.table.choose(entry)
