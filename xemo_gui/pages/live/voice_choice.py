"""Choosing among the voices that the user has tuned to."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from xemo.language import tr
from xemo.live.voices import TunedVoice, delete_voice, saved_voices
from xemo_gui.preferences import recall, remember
from xemo_gui.widgets.basics import button, choice, fill, row, tooltip
from xemo_gui.widgets.notice import Notice


class TunedVoicePicker(QWidget):
    """A drop-down list of the tuned voices, with a button that deletes the chosen one."""

    changed = Signal()

    def __init__(self, notice: Notice) -> None:
        super().__init__()
        self._notice = notice
        self.voices: dict[str, TunedVoice] = {}
        self.box = choice(tr("Who is speaking"), 12)
        self.delete_button = button("", "delete-outline", self._delete)
        self.delete_button.setAccessibleName(tr("Delete this voice"))
        self.delete_button.setToolTip(tr("Delete this voice"))
        self.setLayout(row(self.box, self.delete_button, spacing=4))
        self.box.activated.connect(lambda: self.choose(self.box.currentData()))
        self._list()

    @property
    def voice(self) -> TunedVoice | None:
        return self.voices.get(self.box.currentData())

    def choose(self, name: str) -> None:
        """Choose the tuned voice with this name, and remember it. An empty name chooses none."""
        remember("voice", name)
        self._list()
        self.changed.emit()

    def _list(self) -> None:
        """List the saved voices, and name a file that cannot be read."""
        self.voices, unreadable = saved_voices()
        fill(self.box, [(tr("Any voice"), ""), *((name, name) for name in self.voices)], recall("voice"))
        self.delete_button.setVisible(self.voice is not None)
        if unreadable:
            problem = tr("The voice in {} is damaged, or from a newer version of XEmo.")
            self._notice.say(problem.format(unreadable[0]), problem=True)

    def _delete(self) -> None:
        """Delete the chosen voice, if the user agrees."""
        name = self.box.currentData()
        question = tooltip(tr("Delete the voice “{}”? It cannot be brought back.").format(name))
        if QMessageBox.question(self, tr("Delete this voice"), question) == QMessageBox.StandardButton.Yes:
            delete_voice(name)
            self.choose("")
