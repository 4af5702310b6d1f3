"""The list of finished utterances, which can be replayed, corrected and saved."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from xemo.audio.wav import wav_bytes
from xemo.data.arrays import Samples
from xemo.data.tasks import NEGATIVE, NEUTRAL, POSITIVE
from xemo.language import tr
from xemo.system.outputs import write_output
from xemo_gui.pages.live.history import LiveEntry, LiveHistory, history_table
from xemo_gui.theme import marked
from xemo_gui.widgets.basics import STRETCH, button, column, label, row, with_menu
from xemo_gui.widgets.file_dialogs import ask_save_path
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.player import PlayButton
from xemo_gui.widgets.spreadsheet import export_table
from xemo_gui.widgets.table_view import Column, TableView, class_column
from xemo_gui.wording import clock, confidence_in_words

_COLUMNS = [
    Column(tr("At"), lambda entry: clock(entry.start), 80),
    Column(tr("Length"), lambda entry: tr("{:.1f} s").format(entry.end - entry.start), 80),
    class_column(tr("Sounds"), lambda entry: entry.label, 170),
    Column(tr("Confidence"), lambda entry: confidence_in_words(entry.prediction.valences)),
]
_EMOTION = Column(tr("Likeliest emotion"), lambda entry: entry.prediction.emotion)
_CORRECTION = Column(tr("You said"), lambda entry: marked(entry.correction))


class UtteranceList(QWidget):
    """The table of utterances, newest first, below its buttons."""

    corrected = Signal(LiveEntry)

    def __init__(self, history: LiveHistory) -> None:
        super().__init__()
        self._history = history
        self._newest: LiveEntry | None = None
        self._expects_emotions = True
        self.job = JobBar()
        self.table = TableView(tr("Utterances"), [*_COLUMNS, _EMOTION, _CORRECTION], sortable=False)
        self.play_button = PlayButton(self._chosen_audio, self.job.notice)
        self._corrections = QMenu(self)
        self.correct_button = with_menu(button(tr("Correct"), "pencil-outline"), self._corrections)
        for valence in (POSITIVE, NEUTRAL, NEGATIVE):
            self._corrections.addAction(marked(valence), partial(self.correct, valence))
        self.save_button = button(tr("Save the audio…"), "content-save-outline", self._save_audio)
        self.export_button = button(tr("Export the list…"), "table-arrow-right", self._export)
        kept = label(tr("The last five minutes can be replayed, from memory."), "muted", wrap=False)
        tools = row(
            self.play_button, self.correct_button, self.save_button, self.export_button, STRETCH, kept
        )
        self.setLayout(column(tools, (self.table, 1), self.job, spacing=6))
        self.table.triggered.connect(self.play_button.play)
        self.table.chosen.connect(self._enable)
        self.refresh()

    def expect_emotions(self, expected: bool) -> None:
        """Say whether the model in use names emotions, which decides whether their column shows."""
        self._expects_emotions = expected
        self._hide_empty_columns()

    def refresh(self) -> None:
        """List the history's entries, and select the newest unless the user is busy with another."""
        follows = self.table.current is self._newest and not self._corrections.isVisible()
        self.table.set_items(self._history.entries)
        self._newest = self._history.entries[0] if self._history.entries else None
        if follows:
            self.table.selectRow(0)
        self._hide_empty_columns()
        self._enable()

    def correct(self, valence: str) -> None:
        """Record the valence that the speaker meant the chosen utterance to have."""
        self.table.current.correction = valence
        self.corrected.emit(self.table.current)
        self._hide_empty_columns()
        self.table.viewport().update()

    def _hide_empty_columns(self) -> None:
        entries = self._history.entries
        has_emotions = self._expects_emotions or any(each.prediction.emotion for each in entries)
        self.table.setColumnHidden(len(_COLUMNS), not has_emotions)
        self.table.setColumnHidden(len(_COLUMNS) + 1, not any(each.correction for each in entries))

    def _chosen_audio(self) -> Samples | None:
        entry: LiveEntry | None = self.table.current
        return entry.speech.utterance.samples if entry and entry.speech else None

    def _enable(self) -> None:
        """Enable the buttons that suit the chosen utterance."""
        self.play_button.setEnabled(self._chosen_audio() is not None)
        self.save_button.setEnabled(self._chosen_audio() is not None)
        self.correct_button.setEnabled(self.table.current is not None)
        self.export_button.setEnabled(self._newest is not None)

    def _save_audio(self) -> None:
        entry, samples = self.table.current, self._chosen_audio()
        suggestion = f"utterance-{entry.number}{'-' + entry.correction if entry.correction else ''}.wav"
        if samples is not None and (
            path := ask_save_path(self, tr("Save the audio"), suggestion, "WAV (*.wav)")
        ):
            self.job.save(path, lambda _: write_output(path, "audio", wav_bytes(samples)))

    def _export(self) -> None:
        """Save the list as a spreadsheet, with the oldest utterance first."""
        export_table(
            self.job, "utterances.csv", partial(history_table, list(reversed(self._history.entries)))
        )
