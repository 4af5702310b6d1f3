"""The Live page: listen continuously, or record a take."""

from collections.abc import Callable, Iterator
from functools import partial

from xemo.audio.signal import UnusableAudio
from xemo.errors import XemoError
from xemo.language import tr
from xemo.live.listen import Event, MicrophoneLost, MicrophoneOpen, Sound, listen, record_take
from xemo.live.predictor import Example, LivePredictor, LiveUtterance
from xemo.live.stream import InterimPrediction, NoClass
from xemo.live.voices import starter_for
from xemo.progress import Progress
from xemo_gui.pages.live.display import LiveDisplay
from xemo_gui.pages.live.guide import GuideDialog
from xemo_gui.pages.live.history import LiveEntry
from xemo_gui.pages.live.voice_choice import TunedVoicePicker
from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import button, label, relabel, row
from xemo_gui.widgets.encoder_help import offer_encoder_help
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.microphone import LevelMeter, MicrophoneChoice, agreed_to_listen
from xemo_gui.widgets.page import Page
from xemo_gui.workspace.project import Project


class LivePage(Page):
    """Opens and closes the microphone, and passes what the model hears to the display."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._predictor: LivePredictor | None = None
        self._taking = False
        self._hint = self._why_stopped = ""
        self.preparing, self.listener = JobBar(), Runner(self)
        self.notice = self.preparing.notice
        self.display, self.meter, self.status = LiveDisplay(), LevelMeter(), label(kind="muted")
        self.microphone, self.voices = MicrophoneChoice(), TunedVoicePicker(self.notice)
        self.listen_button = button(tr("Listen"), "microphone-outline", self.toggle_listening, primary=True)
        self.listen_button.setMinimumSize(130, 38)
        self.take_button = button(
            tr("Record a take"),
            "record-circle-outline",
            partial(self.toggle_listening, True),
            shortcut="Ctrl+R",
        )
        self.take_button.setMinimumSize(150, 38)
        self.tune_button = button(
            tr("Tune to a voice…"), "account-voice", lambda: self._with_predictor(self._guide)
        )
        controls = row(self.listen_button, self.take_button, self.meter, (self.status, 1), spacing=12)
        choices = [self.microphone, self.voices, self.tune_button]
        self.lay_out(tr("Live"), choices, controls, self.preparing, (self.display, 1))

        offer_encoder_help(self.preparing, self.toggle_listening)
        self.listener.busy_changed.connect(self._show_state)
        self.preparing.runner.busy_changed.connect(self._show_state)
        self.listener.failed.connect(self._show_failure)
        self.microphone.device_changed.connect(self._change_microphone)
        self.voices.changed.connect(self._change_voice)
        self.display.utterances.corrected.connect(self._learn_correction)
        self.display.utterances.play_button.runner.busy_changed.connect(self._mute)
        project.model_changed.connect(self._change_model)
        self.display.set_model(project.model_in_use)
        self._show_state()

    def toggle_listening(self, taking: bool = False) -> None:
        """Close the microphone if it is open, or else start listening. With `taking`, record a take."""
        if self.listener.busy:
            self.listener.wind_up()
        else:
            self._with_predictor(partial(self._open_microphone, taking))

    def _with_predictor(self, proceed: Callable[[LivePredictor], None]) -> None:
        """Call `proceed` with the predictor, once the user agrees to listening and the model is loaded."""
        if not agreed_to_listen(self):
            return
        self.notice.clear()
        if self._predictor:
            proceed(self._predictor)
            return
        model, voice = self.project.model, self.voices.voice

        def prepare(progress: Progress) -> LivePredictor:
            return LivePredictor(
                model or starter_for(voice), progress=progress.part(0, 1, tr("Getting ready"))
            )

        def ready(predictor: LivePredictor) -> None:
            self._predictor = predictor
            self._start_with_voice()
            proceed(predictor)

        self.preparing.runner.start(prepare, ready)

    def _open_microphone(self, taking: bool, predictor: LivePredictor) -> None:
        self._taking, self._hint, device = taking, "", self.microphone.device
        events: Callable[..., Iterator[Event]] = record_take if taking else listen
        self.display.begin()
        show = partial(self._show_event, predictor)
        self.listener.stream(lambda progress: events(predictor, device, progress=progress), show)

    def _show_event(self, predictor: LivePredictor, event: Event) -> None:
        """Pass an event from the microphone on to the status line, the meter or the display."""
        match event:
            case MicrophoneOpen():
                self.status.setText(
                    tr("Recording. Press Stop when done.") if self._taking else tr("Listening.")
                )
            case MicrophoneLost():
                self.status.setText(tr("Waiting for the microphone to come back…"))
                self._show_hint(event.message)
                self.meter.clear()
            case Sound():
                self.meter.show_sound(event.peaks)
                self.display.show_sound(event)
                self._show_hint(event.hint)
            case InterimPrediction():
                self.display.show_interim(event)
            case NoClass():
                self.display.prediction.show_no_class(event.reason)
            case LiveUtterance():
                self.display.show_utterance(event, predictor.model.card.signature)

    def _show_hint(self, hint: str) -> None:
        if hint != self._hint:
            self._hint = hint
            self.notice.say(hint, problem=True)

    def _show_failure(self, error: XemoError | OSError) -> None:
        if isinstance(error, UnusableAudio):
            error = XemoError(tr("The take could not be analysed ({}). Try again.").format(error))
        self.notice.fail(error)

    def _show_state(self) -> None:
        """Update the buttons and the status line to match whether the microphone is open."""
        is_open, preparing = self.listener.busy, self.preparing.runner.busy
        for control, taking, idle in (
            (self.listen_button, False, (tr("Listen"), "microphone-outline")),
            (self.take_button, True, (tr("Record a take"), "record-circle-outline")),
        ):
            running = is_open and taking == self._taking
            relabel(control, *((tr("Stop"), "stop") if running else idle))
            control.setEnabled(running or not is_open)
        tunable = self.project.model is None or self.project.model.learns_voices
        self.voices.setVisible(tunable)
        self.tune_button.setEnabled(tunable and not is_open and not preparing)
        self.tune_button.setVisible(tunable)
        self.status.setText(tr("Opening the microphone…") if is_open else tr("The microphone is off."))
        self.microphone_open.emit(is_open)
        if not is_open:
            self.meter.clear()
            self._show_hint("")
            if self._why_stopped:
                self.notice.say(self._why_stopped)
                self._why_stopped = ""

    def _guide(self, predictor: LivePredictor) -> None:
        """Open the dialog that tunes to a voice, and choose that voice once it is kept."""
        dialog = GuideDialog(self, predictor, self.microphone.device, set(self.voices.voices))
        dialog.accepted.connect(lambda: self.voices.choose(dialog.name.text().strip()))
        dialog.open()

    def _change_voice(self) -> None:
        """Follow the choice of a tuned voice, which may need the earlier starter that it was tuned with."""
        predictor = self._predictor
        if (
            predictor
            and not self.project.model
            and starter_for(self.voices.voice).card != predictor.model.card
        ):
            self._change_model()
        self._start_with_voice()

    def _start_with_voice(self) -> None:
        """Make the predictor forget what it has heard, and start from the chosen voice's examples."""
        if (predictor := self._predictor) and predictor.model.learns_voices:
            try:
                predictor.start_afresh(
                    self.voices.voice.examples_for(predictor.model.card) if self.voices.voice else ()
                )
            except XemoError as error:
                predictor.start_afresh()
                self.notice.fail(error)

    def _learn_correction(self, entry: LiveEntry) -> None:
        """Give the predictor an utterance that the user has corrected, as an example."""
        predictor = self._predictor
        if predictor and entry.speech and len(entry.speech.row) == predictor.model.card.width:
            predictor.add_example(Example(entry.speech.row, entry.correction))

    def _mute(self, playing: bool) -> None:
        """Ignore the microphone during a replay, which it would otherwise hear as a new utterance."""
        if self._predictor:
            self._predictor.muted = playing

    def _change_microphone(self) -> None:
        self._start_with_voice()
        if self._predictor and self.listener.busy and not self._taking:
            self._open_microphone(False, self._predictor)

    def _change_model(self) -> None:
        """Switch to the project's new model. This stops listening, but not a take that is being recorded."""
        self.preparing.runner.cancel()
        self._predictor = None
        if not self.listener.busy:
            self._show_state()
        elif not self._taking:
            self.listener.wind_up()
            self._why_stopped = tr("The model has changed, so listening stopped. Press Listen to go on.")
        self.display.set_model(self.project.model_in_use)
