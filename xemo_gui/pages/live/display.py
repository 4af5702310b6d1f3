"""Everything that the Live page shows of what it hears."""

from PySide6.QtWidgets import QWidget

from xemo.data.tasks import Task
from xemo.live.listen import Sound
from xemo.live.predictor import LivePrediction, LiveUtterance
from xemo.live.stream import InterimPrediction
from xemo.model.model import Model
from xemo.results.arousal import gives_arousal
from xemo.results.shown import drawn_valence
from xemo.results.valence import gives_valence
from xemo_gui.pages.live.history import SHOWN_SECONDS, LiveEntry, LiveHistory
from xemo_gui.pages.live.prediction_card import PredictionCard
from xemo_gui.pages.live.utterances import UtteranceList
from xemo_gui.widgets.basics import card, column, label, row
from xemo_gui.widgets.plane import Plane
from xemo_gui.widgets.timeline import Mark, Timeline
from xemo_gui.wording import scales_meaning

# Drawing costs more than listening does, so the plot is redrawn less often during silence.
BUSY_REDRAW_SECONDS, IDLE_REDRAW_SECONDS = 0.12, 1.0


class LiveDisplay(QWidget):
    """Shows the latest prediction, the plots and the utterances, as far as the model can fill them."""

    def __init__(self) -> None:
        super().__init__()
        self.history = LiveHistory()
        self.prediction, self.timeline = PredictionCard(), Timeline(zoomable=False)
        self.plane, self.utterances = Plane(), UtteranceList(self.history)
        self._offset = self._drawn_at = 0.0
        self._plane_card, self._scales = card(self.plane), label(kind="muted")
        top = row(self.prediction, (card(self.timeline), 5), (self._plane_card, 3), spacing=12)
        self.setLayout(column((top, 6), self._scales, (self.utterances, 5), spacing=10))
        self.timeline.clicked.connect(self._choose_at)
        self._draw_sound()

    def begin(self) -> None:
        """Start a new spell of listening, whose events are timed from the end of the sound so far."""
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
        self.timeline.set_marks(list(map(_mark, self.history.latest)))
        self._draw_sound()

    def set_model(self, model: Model) -> None:
        """Clear the latest prediction, and hide the panels and columns that this model cannot fill."""
        self._plane_card.setVisible(gives_valence(model) and gives_arousal(model))
        self._scales.setText(scales_meaning(model))
        self.utterances.expect_emotions(Task.EMOTION in model.pipeline.heads)
        self.history.trail.clear()
        self.prediction.show_prediction(None)
        self.plane.set_trail(())

    def _show_latest(self, prediction: LivePrediction) -> None:
        self.prediction.show_prediction(prediction)
        self.timeline.set_trace(self.history.trace)
        self.plane.set_trail(tuple(self.history.trail))

    def _draw_sound(self) -> None:
        """Draw the latest sound on the timeline, and move the playhead to its end."""
        recent = self.history.sound
        self._drawn_at = recent.end
        # The view jumps by a third of its width, since a still axis is easier to read and cheaper to draw.
        turn = SHOWN_SECONDS / 3
        last = max(SHOWN_SECONDS, (recent.end // turn + 1) * turn)
        self.timeline.set_sound(recent.peaks, recent.start, (last - SHOWN_SECONDS, last))
        self.timeline.set_playhead(recent.end or None)

    def _choose_at(self, time: float) -> None:
        for entry in self.history.latest:
            if entry.start <= time <= entry.end:
                self.utterances.table.choose(entry)


def _mark(entry: LiveEntry) -> Mark:
    """Return an utterance's bar for the timeline."""
    score = entry.prediction.valence_score or 0
    return Mark(entry.start, entry.end, score, drawn_valence(entry.label, score))
