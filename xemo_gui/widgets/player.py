"""The button that plays the chosen clip, and stops it."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QPushButton

from xemo.audio.decode import read_audio
from xemo.audio.envelope import envelope_of
from xemo.audio.mixing import mixed
from xemo.audio.playback import play
from xemo.audio.signal import NO_SAMPLES, UnusableAudio
from xemo.corpus.clips import Recording
from xemo.data.arrays import Samples
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import relabel
from xemo_gui.widgets.notice import Notice

Playable = Recording | Samples
LONGEST_SECONDS = 600


class PlayButton(QPushButton):
    position_changed = Signal(float)
    """Carries the share of the clip that has been played."""
    loaded = Signal(object)
    """Carries the clip's envelope, for drawing, when playing starts."""

    def __init__(self, chosen: Callable[[], Playable | None], notice: Notice) -> None:
        super().__init__(autoDefault=True)
        self.runner = Runner(self)
        self._chosen = chosen
        self.runner.failed.connect(notice.fail)
        self.runner.busy_changed.connect(self._show_state)
        self.runner.progressed.connect(lambda share, _: self.position_changed.emit(share))
        self.clicked.connect(lambda: self.runner.cancel() if self.runner.busy else self.play())
        self._show_state(False)

    def play(self) -> None:
        clip = self._chosen()
        if clip is not None:
            self.runner.stream(partial(_playing, clip), self.loaded.emit)

    def hideEvent(self, event: QHideEvent) -> None:
        self.runner.cancel()

    def _show_state(self, playing: bool) -> None:
        relabel(self, *((tr("Stop"), "stop") if playing else (tr("Play"), "play")))


def _playing(clip: Playable, progress: Progress) -> Iterator[Samples]:
    """Yield a clip's envelope for drawing, and then play the clip."""
    samples = _samples_of(clip, progress)
    yield envelope_of([samples])
    play(samples, progress)


def _samples_of(clip: Playable, progress: Progress) -> Samples:
    """Return the samples to play, reading them from the file if the clip is a recording."""
    if not isinstance(clip, Recording):
        return clip
    progress.check()
    try:
        span = clip.span or (0, LONGEST_SECONDS)
        tracks = [[read_audio(path, span, clip.channel)] for path in clip.sound_files]
        return np.concatenate([NO_SAMPLES, *mixed(tracks)])
    except UnusableAudio as reason:
        raise XemoError(tr("{} cannot be played ({}).").format(clip.path.name, reason)) from reason
