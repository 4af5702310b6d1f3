"""What any page that records needs: the notice, the choice of device, and a level meter."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from xemo.audio.levels import CLIPPING, loudness
from xemo.audio.microphone import input_devices
from xemo.audio.signal import peak
from xemo.data.arrays import Samples
from xemo.language import tr
from xemo.live.notice import microphone_notice
from xemo_gui.preferences import recall, remember
from xemo_gui.runner import Runner
from xemo_gui.theme import look
from xemo_gui.widgets.basics import STRETCH, button, fill, label, row
from xemo_gui.widgets.dialog import Dialog


class MicrophoneNotice(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Before XEmo listens"))
        self.setMinimumWidth(520)
        agree = button(tr("Use the microphone"), "microphone-outline", self.accept, primary=True)
        agree.setDefault(True)
        buttons = row(STRETCH, button(tr("Not now"), "close", self.reject), agree)
        self.lay_out(*map(label, microphone_notice()), buttons, spacing=14)


def agreed_to_listen(parent: QWidget) -> bool:
    """Ask whether the microphone may be used, unless the user has agreed before, and return the answer."""
    if not recall("microphone-notice") and MicrophoneNotice(parent).exec():
        remember("microphone-notice", "read")
    return bool(recall("microphone-notice"))


class MicrophoneChoice(QComboBox):
    """A list of microphones that remembers the choice, and is refreshed whenever it is shown or opened."""

    device_changed = Signal()

    def __init__(self) -> None:
        super().__init__(minimumContentsLength=18)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setAccessibleName(tr("Microphone"))
        self.runner = Runner(self)
        self._list(None)
        self.activated.connect(self._choose)

    @property
    def device(self) -> str:
        """The name of the chosen microphone, or an empty text for the system's default."""
        return str(self.currentData())

    def showEvent(self, event: QShowEvent) -> None:
        self.runner.start(input_devices, self._list)

    def showPopup(self) -> None:
        self.runner.start(input_devices, self._list)
        super().showPopup()

    def _choose(self) -> None:
        """Remember the chosen microphone and signal it, if it has changed."""
        if self.device != recall("microphone"):
            remember("microphone", self.device)
            self.device_changed.emit()

    def _list(self, names: list[str] | None) -> None:
        """List these microphones, and the remembered one even if it is not connected."""
        chosen = recall("microphone")
        entries: list[tuple[str, object]] = [(tr("Default microphone"), "")]
        entries += [(name, name) for name in names or ()]
        if chosen and chosen not in (names or ()):
            entries.append((chosen if names is None else tr("{} (not connected)").format(chosen), chosen))
        if entries != [(self.itemText(at), self.itemData(at)) for at in range(self.count())]:
            fill(self, entries, chosen)


class LevelMeter(QWidget):
    _SEGMENTS = 24

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Input level"))
        self.setToolTip(tr("Input level"))
        self.setFixedSize(6 * self._SEGMENTS, 16)
        self.lit = 0
        self._clipping = False

    def show_sound(self, samples: Samples) -> None:
        level = peak(samples)
        # The level sinks slowly after a peak, so that the eye can follow it.
        lit = max(round(loudness(level) * self._SEGMENTS), self.lit - 2)
        if lit != self.lit:
            self.lit, self._clipping = lit, level >= CLIPPING
            self.update()

    def clear(self) -> None:
        self.lit = 0
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = look.colours
        lit = QColor(colours.negative if self._clipping else colours.accent)
        with QPainter(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            for number in range(self._SEGMENTS):
                painter.fillRect(
                    QRectF(6 * number, 0, 4, 16), lit if number < self.lit else QColor(colours.border)
                )
