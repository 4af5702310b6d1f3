"""One speaker's prompts: record, listen, retake, go on."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from xemo.audio.levels import LevelWatch
from xemo.audio.microphone import record_for
from xemo.audio.signal import NO_SAMPLES
from xemo.audio.utterances import LONGEST_WHOLE_SECONDS
from xemo.corpus.clips import Recording
from xemo.corpus.studio import Prompt, bring_back_take, save_take
from xemo.data.arrays import Samples
from xemo.language import tr
from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import STRETCH, button, card, column, label, relabel, row
from xemo_gui.widgets.microphone import LevelMeter, MicrophoneChoice
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.player import PlayButton

MANNERS = {
    "neutral": tr("Say this calmly, with no particular feeling"),
    "happiness": tr("Say this as if you were delighted"),
    "anger": tr("Say this as if you were angry"),
    "sadness": tr("Say this as if you were sad"),
    "fear": tr("Say this as if you were afraid"),
    "disgust": tr("Say this as if you were disgusted"),
    "surprise": tr("Say this as if you were pleasantly surprised"),
}


class Takes(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.kept_any = False
        self._speaker, self._place = "", 0
        self._prompts: list[Prompt] = []
        self._blocks: list[Samples] = []
        self._watch = LevelWatch()
        self.listener, self.notice = Runner(self), Notice()
        self.microphone, self._meter = MicrophoneChoice(), LevelMeter()
        self.count, self.manner = label(kind="muted"), label(kind="heading")
        self.sentence, self.status = label(kind="title"), label()
        for each in (self.manner, self.sentence, self.status):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.back_button = button(tr("Back"), "chevron-left", partial(self._move, -1))
        self.record_button = button(tr("Record"), "record", self._record_or_stop, primary=True)
        self.play_button = PlayButton(lambda: Recording(self._prompt.path), self.notice)
        self.earlier_button = button(tr("Earlier take"), "undo", self._bring_back)
        self.next_button = button(tr("Next"), "chevron-right", partial(self._move, 1))
        self.setLayout(
            column(
                row((self.count, 1), self._meter, self.microphone),
                (card(STRETCH, self.manner, self.sentence, STRETCH, self.status), 1),
                self.notice,
                row(
                    STRETCH,
                    self.back_button,
                    self.record_button,
                    self.play_button,
                    self.earlier_button,
                    self.next_button,
                    STRETCH,
                ),
            )
        )
        self.listener.failed.connect(self.notice.fail)
        self.listener.busy_changed.connect(self._show_prompt)

    def begin(self, speaker: str, prompts: list[Prompt]) -> None:
        """Start on a speaker's prompts. One who was recorded before goes on where they stopped."""
        self._speaker, self._prompts = speaker, prompts
        self._place = next((place for place, each in enumerate(prompts) if not each.path.exists()), 0)
        self._move(0)

    @property
    def _prompt(self) -> Prompt:
        return self._prompts[self._place]

    def _move(self, step: int) -> None:
        """Go forwards or backwards by this many prompts."""
        self.play_button.runner.cancel()
        self.notice.clear()
        self._place += step
        self._show_prompt(False)
        self.record_button.setFocus()

    def _record_or_stop(self) -> None:
        if self.listener.busy:
            self.listener.wind_up()
            return
        self.play_button.runner.cancel()
        self.notice.clear()
        self._blocks, self._watch = [], LevelWatch()
        take = partial(record_for, LONGEST_WHOLE_SECONDS, self.microphone.device)
        self.listener.stream(take, self._hear, self._save)

    def _hear(self, block: Samples) -> None:
        """Keep a block of sound from the microphone, and show its level."""
        self._blocks.append(block)
        self._meter.show_sound(block)
        self._watch.hear(block)
        self.status.setText(tr("● Recording. Speak now, then press Stop."))

    def _save(self) -> None:
        prompt, blocks = self._prompt, self._blocks
        self.listener.start(lambda _: save_take(prompt, np.concatenate([NO_SAMPLES, *blocks])), self._saved)

    def _bring_back(self) -> None:
        """Restore the take that the last one replaced."""
        self.play_button.runner.cancel()
        prompt = self._prompt
        self.listener.start(lambda _: bring_back_take(prompt), self._brought_back)

    def _brought_back(self, _: None) -> None:
        self.kept_any = True
        self.notice.say(tr("The take before that one is back. Press again for the others."))

    def _saved(self, _: None) -> None:
        """Follow a saved take with any hint on its level, or with the news that it was the last."""
        self.kept_any = True
        finished = all(each.path.exists() for each in self._prompts)
        self.notice.say(self._watch.hint or (tr("That is all for this speaker.") if finished else ""))
        self.next_button.setFocus()

    def _show_prompt(self, busy: bool) -> None:
        """Show the sentence and the emotion to record, and enable the buttons that apply."""
        taken = self._prompt.path.exists()
        self.count.setText(tr("{} · {} of {}").format(self._speaker, self._place + 1, len(self._prompts)))
        self.manner.setText(MANNERS[self._prompt.emotion])
        self.sentence.setText(self._prompt.sentence)
        idle = tr("✓ Saved. Listen to it, take it again, or go on.") if taken else tr("Press Record.")
        self.status.setText(tr("One moment…") if busy else idle)
        start = tr("Retake") if taken else tr("Record")
        relabel(self.record_button, *((tr("Stop"), "stop") if busy else (start, "record")))
        self._meter.clear()
        self.microphone.setEnabled(not busy)
        self.play_button.setEnabled(taken and not busy)
        self.earlier_button.setEnabled(not busy and bool(self._prompt.earlier_takes))
        self.back_button.setEnabled(not busy and self._place > 0)
        self.next_button.setEnabled(not busy and self._place < len(self._prompts) - 1)
