"""Where a clip is heard and labelled with one key. The prediction and the file's name stay hidden."""

from collections.abc import Callable, Sequence
from functools import partial
from string import ascii_uppercase

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QGridLayout, QProgressBar, QPushButton, QWidget

from xemo.audio.signal import NO_SAMPLES
from xemo.corpus.clips import Recording
from xemo.language import tr
from xemo_gui.theme import marked
from xemo_gui.widgets.axes import TitledAxes
from xemo_gui.widgets.basics import button, card, column, label, row
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.player import PlayButton
from xemo_gui.widgets.waveform import Waveform

WRONG_SPEAKER_KEY = "X"
KEYS = "123456789" + ascii_uppercase.replace(WRONG_SPEAKER_KEY, "")
CHOICES_IN_A_ROW = 5


class LabellingPanel(QWidget):
    labelled = Signal(str, str)
    """The arguments are an emotion and a valence. Both are empty for "cannot tell"."""
    wrong_speaker = Signal()
    went_back = Signal()
    stopped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.recording: Recording | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("Label the clip that you hear"))
        self.heading, self._advice, self.notice = label(kind="heading"), label(kind="muted"), Notice()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(tr("Clips labelled"))
        self.play_button = PlayButton(lambda: self.recording, self.notice)
        self.back_button = button(tr("Undo"), "undo", self.went_back.emit)
        self.wrong_button = button(
            f"{WRONG_SPEAKER_KEY}   {tr('Wrong speaker')}", "account-off-outline", self.wrong_speaker.emit
        )
        self.wrong_button.setToolTip(tr("Leaves this utterance out, on every page and in every export."))
        self.waveform = Waveform()
        self.play_button.loaded.connect(self.waveform.set_peaks)
        self.play_button.position_changed.connect(self.waveform.set_played)
        self.choices: list[QPushButton] = []
        self._grid = QGridLayout()
        keys = label(
            tr("Space plays it again · Backspace undoes · Esc leaves. Each label is saved at once."), "muted"
        )
        tools = row(
            self.play_button,
            self.back_button,
            (keys, 1),
            self.wrong_button,
            button(tr("Go on later"), "pause", self.stopped.emit),
        )
        top = row(self.heading, (self._advice, 1), spacing=14)
        self.heading.setWordWrap(False)
        sound = TitledAxes(self.waveform, tr("Time"), tr("Sound"))
        self.setLayout(column(card(top, self._bar, (sound, 1), self._grid, self.notice, tools)))
        self._key("Space", self.play_button.play)
        self._key("Backspace", self.back_button.click)
        self._key(WRONG_SPEAKER_KEY, self.wrong_button.click)
        self._key("Esc", self.stopped.emit)
        for number, key in enumerate("0" + KEYS):
            self._key(key, partial(self._press, number - 1))

    def begin(self, advice: str, choices: Sequence[tuple[str, str]]) -> None:
        """Set up a button and a key for each (emotion, valence) answer, and for "cannot tell"."""
        for old in self.choices:
            self._grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        keyed = [(key, marked(pair[0] or pair[1]), pair) for key, pair in zip(KEYS, choices, strict=False)]
        self.choices = []
        for number, (key, text, pair) in enumerate([*keyed, ("0", tr("cannot tell"), ("", ""))]):
            made = QPushButton(f"{key}   {text}".replace("&", "&&"), autoDefault=True)
            made.setMinimumHeight(44 if len(choices) < CHOICES_IN_A_ROW else 36)
            made.setAccessibleName(tr("{}, key {}").format(pair[0] or pair[1] or text, key))
            made.clicked.connect(lambda _=False, pair=pair: self.labelled.emit(*pair))
            self._grid.addWidget(made, *divmod(number, CHOICES_IN_A_ROW))
            self.setTabOrder(self.choices[-1] if self.choices else self, made)
            self.choices.append(made)
        self._advice.setText(advice)
        self.recording = None

    def ask(self, recording: Recording, heading: str, done: int, goal: int) -> None:
        """Play a clip, and show how far the batch has come."""
        self.heading.setText(heading)
        self._bar.setMaximum(goal)
        self._bar.setValue(done)
        if recording is not self.recording:
            self.recording = recording
            self.notice.clear()
            self.waveform.set_peaks(NO_SAMPLES)
            self.play_button.play()

    def offer_wrong_speaker(self, offered: bool) -> None:
        self.wrong_button.setEnabled(offered)
        self.wrong_button.setVisible(offered)

    def _press(self, number: int) -> None:
        """Press the answer with this index. An index of -1 is "cannot tell"."""
        if -1 <= number < len(self.choices) - 1:
            self.choices[number].click()

    def _key(self, key: str, action: Callable[[], object]) -> None:
        """Bind a key to an action."""
        # A key that is held down must not label clips that nobody has heard.
        shortcut = QShortcut(QKeySequence(key), self, autoRepeat=False)
        shortcut.activated.connect(action)
