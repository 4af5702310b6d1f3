"""Tuning to a voice: the user says a few sentences in given moods, which are kept under a name."""

from PySide6.QtWidgets import QLineEdit, QProgressBar, QWidget

from xemo.language import tr
from xemo.live.listen import Event, MicrophoneLost, MicrophoneOpen, Sound, listen
from xemo.live.predictor import Example, LivePredictor, LiveUtterance
from xemo.live.stream import NoClass
from xemo.live.voices import SentenceFinder, TunedVoice, save_voice
from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import STRETCH, button, card, label, row
from xemo_gui.widgets.dialog import Dialog
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.microphone import LevelMeter
from xemo_gui.wording import no_class_note

MANNERS = {
    "neutral": tr("Say this calmly, in your everyday voice"),
    "happiness": tr("Say this as if you were glad"),
    "anger": tr("Say this as if you were cross"),
    "sadness": tr("Say this as if you were sad"),
}
SENTENCES = [
    tr("The train leaves at a quarter past seven."),
    tr("They have moved the meeting to Thursday."),
    tr("So this is what was in the box."),
]
PROMPTS = [(emotion, sentence) for sentence in SENTENCES for emotion in MANNERS]


class GuideDialog(Dialog):
    """Prompts for each sentence in turn, takes what is said as an example, and saves the tuned voice."""

    def __init__(self, parent: QWidget, predictor: LivePredictor, device: str, taken_names: set[str]) -> None:
        super().__init__(parent, tr("Tune to a voice"))
        self._predictor, self._taken_names = predictor, taken_names
        self.examples: list[Example] = []
        self._finder, self._no_class = SentenceFinder(), ""
        self.listener, self.job = Runner(self), JobBar()
        self.setMinimumWidth(620)
        self.manner, self._sentence = label(tr("Opening the microphone…"), "heading"), label(kind="title")
        self._count, self._meter = label(kind="muted", wrap=False), LevelMeter()
        self._bar = QProgressBar(textVisible=False, maximum=len(PROMPTS))
        self._bar.setAccessibleName(tr("Sentences said"))
        self.name = QLineEdit(placeholderText=tr("Whose voice is it?"), maxLength=60)
        self.name.setAccessibleName(tr("Name of the voice"))
        self.back_button = button(tr("Say the last one again"), "undo", self._go_back)
        self.save_button = button(tr("Keep this voice"), "check", self._save, primary=True)
        self.save_button.setDefault(True)
        advice = tr(
            "Use your own language and words if you like. Pause after each sentence. No audio is kept."
        )
        self.lay_out(
            label(advice, "muted"),
            card(self.manner, self._sentence, row(self._meter, (self._bar, 1), self._count, spacing=14)),
            self.job,
            self.name,
            row(self.back_button, STRETCH, button(tr("Cancel"), "close", self.reject), self.save_button),
            spacing=12,
            titled=False,
        )
        self.name.textChanged.connect(self._enable)
        self.listener.failed.connect(self.job.notice.fail)
        self.listener.stream(
            lambda progress: listen(predictor, device, interims=False, progress=progress), self._show_event
        )
        self._enable()

    def _show_event(self, event: Event) -> None:
        """Act on an event from the microphone. An utterance that answers the prompt becomes an example."""
        match event:
            case MicrophoneOpen():
                self._prompt()
            case MicrophoneLost():
                self.job.notice.say(event.message, problem=True)
            case Sound():
                self._meter.show_sound(event.peaks)
                notice = event.hint or self._no_class
                if notice != self.job.notice.text() and len(self.examples) < len(PROMPTS):
                    self.job.notice.say(notice, problem=True)
            case NoClass():
                self._no_class = no_class_note(event.reason)
            case LiveUtterance() if len(self.examples) < len(PROMPTS) and self._finder.takes(event.utterance):
                self.examples.append(Example(event.row, PROMPTS[len(self.examples)][0]))
                self._prompt()

    def _go_back(self) -> None:
        self.examples.pop()
        self._prompt()

    def _prompt(self) -> None:
        """Show the next sentence to say, or ask for the voice's name once all are said."""
        said, self._no_class = len(self.examples), ""
        if said < len(PROMPTS):
            emotion, sentence = PROMPTS[said]
            self.manner.setText(MANNERS[emotion])
            self._sentence.setText(sentence)
        else:
            self.manner.setText(tr("That is all, thank you"))
            self._sentence.setText(tr("Give the voice a name, and keep it."))
            self.job.notice.clear()
            self.name.setFocus()
        self._count.setText(tr("{} of {}").format(said, len(PROMPTS)))
        self._bar.setValue(said)
        self._enable()

    def _enable(self) -> None:
        """Enable the buttons that can be used now, and say whether saving would replace a voice."""
        name = self.name.text().strip()
        self.back_button.setEnabled(bool(self.examples))
        self.save_button.setEnabled(len(self.examples) == len(PROMPTS) and bool(name))
        self.save_button.setText(
            tr("Replace that voice") if name in self._taken_names else tr("Keep this voice")
        )

    def _save(self) -> None:
        voice = TunedVoice.of(self.name.text().strip(), self._predictor.model.card, self.examples)
        self.job.runner.start(lambda _: save_voice(voice), lambda _: self.accept())
