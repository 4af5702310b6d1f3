"""One recording as a waveform with its valence, to click and listen along."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from xemo.audio.decode import stream_audio
from xemo.audio.envelope import STEP_SECONDS, envelope_of
from xemo.audio.signal import NO_SAMPLES
from xemo.corpus.clips import Recording
from xemo.data.arrays import Samples
from xemo.language import tr
from xemo.results.predictions import Prediction
from xemo.results.summary import Summary
from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import card, column, label, row
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.player import PlayButton
from xemo_gui.widgets.timeline import Mark, Timeline


class FileView(QWidget):
    picked = Signal(Prediction)

    def __init__(self, notice: Notice) -> None:
        super().__init__()
        self._judged: list[Prediction] = []
        self._file: Summary | None = None
        self._chosen: Prediction | None = None
        self.loader = Runner(self)
        self.timeline, self._name = Timeline(zoomable=True), label(kind="heading", wrap=False)
        self._name.setMinimumWidth(1)
        self.play_button = PlayButton(self._chosen_recording, notice)
        advice = label(tr("Click to listen. Scroll to zoom, and drag to move."), "muted", wrap=False)
        self.setLayout(column(card(row(self.play_button, (self._name, 1), advice), (self.timeline, 1))))
        self.timeline.clicked.connect(self._listen_at)
        self.play_button.position_changed.connect(self._move_playhead)
        self.play_button.runner.busy_changed.connect(lambda: self.timeline.set_playhead(None))

    def show_prediction(self, chosen: Prediction, file: Summary) -> None:
        if chosen is not self._chosen:
            self.play_button.runner.cancel()
        self._chosen = chosen
        if file is not self._file:
            self._show_file(file)
        self.timeline.set_chosen(_span(chosen) if len(file.predictions) > 1 else None)

    def _show_file(self, file: Summary) -> None:
        self._file, self._judged = file, [each for each in file.predictions if each.label]
        recording, end = file.predictions[0].recording, max(each.end or 1 for each in file.predictions)
        self._name.setText(recording.path.name)
        self.timeline.set_marks(
            [Mark(*_span(each), each.valence_score or 0, each.valence) for each in self._judged]
        )
        self.timeline.set_sound(NO_SAMPLES, 0, (0, end))
        self.loader.start(
            partial(envelope_of, stream_audio(recording.path, recording.channel)), self._show_sound
        )

    def _show_sound(self, peaks: Samples) -> None:
        self.timeline.set_sound(peaks, 0, (0, max(len(peaks), 1) * STEP_SECONDS))

    def _chosen_recording(self) -> Recording | None:
        chosen = self._chosen
        return replace(chosen.recording, span=_span(chosen) if chosen.end else None) if chosen else None

    def _listen_at(self, time: float) -> None:
        if self._judged:
            self.picked.emit(
                min(self._judged, key=lambda each: max(_span(each)[0] - time, time - _span(each)[1]))
            )
            self.play_button.play()

    def _move_playhead(self, share: float) -> None:
        if self._chosen and self._chosen.end:
            start, end = _span(self._chosen)
            self.timeline.set_playhead(start + share * (end - start))


def _span(prediction: Prediction) -> tuple[float, float]:
    return prediction.start or 0, prediction.end or 0
