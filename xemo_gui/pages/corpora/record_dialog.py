"""Recording a corpus: who says what, then the takes, then the next speaker."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QStackedWidget, QWidget

from xemo.corpus.studio import plan_prompts
from xemo.errors import XemoError
from xemo.language import tr
from xemo_gui.pages.corpora.takes import MANNERS, Takes
from xemo_gui.preferences import recall, remember
from xemo_gui.widgets.basics import STRETCH, button, column, label, panel, row
from xemo_gui.widgets.dialog import Dialog
from xemo_gui.widgets.file_dialogs import ask_folder
from xemo_gui.widgets.notice import Notice

USUAL_EMOTIONS = ("neutral", "happiness", "anger", "sadness")
SENTENCES = (
    tr("The train leaves at seven tomorrow."),
    tr("They have put the boxes in the kitchen."),
    tr("I heard about it this morning."),
    tr("She is coming back next week."),
    tr("So that is what was in the letter."),
)


class RecordDialog(Dialog):
    recorded = Signal(Path)
    """Carries the corpus's folder when the dialog closes, if any take was kept."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Record a corpus"))
        self._root: Path | None = None
        self.notice, self.takes = Notice(), Takes()
        self._folder = label(tr("No folder yet. Choose an empty one, or one that you recorded into before."))
        self.folder_button = button(tr("Choose a folder…"), "folder-outline", self._choose_folder)
        self.speaker = QLineEdit(placeholderText=tr("A name, or a code such as P01"))
        self.speaker.setAccessibleName(tr("Speaker"))
        self.emotions = {name: QCheckBox(name) for name in MANNERS}
        for name in USUAL_EMOTIONS:
            self.emotions[name].setChecked(True)
        self.sentences = QPlainTextEdit(recall("sentences") or "\n".join(SENTENCES), tabChangesFocus=True)
        self.sentences.setAccessibleName(tr("Sentences"))
        self.start_button = button(tr("Start"), "arrow-right", self._start, primary=True)
        self.next_speaker_button = button(tr("Next speaker"), "account-arrow-right-outline", self._show_form)
        self.done_button = button(tr("Done"), "check", self.accept)
        form = column(
            row((self._folder, 1), self.folder_button),
            label(tr("Speaker"), "heading"),
            self.speaker,
            label(tr("Emotions"), "heading"),
            row(*self.emotions.values(), STRETCH, spacing=14),
            label(tr("Sentences"), "heading"),
            label(tr("One to a line, in your own language. Each is said in every emotion."), "muted"),
            (self.sentences, 1),
            self.notice,
        )
        self._steps = QStackedWidget()
        self._steps.addWidget(panel(form))
        self._steps.addWidget(self.takes)
        self.lay_out(
            (self._steps, 1), row(self.next_speaker_button, STRETCH, self.done_button, self.start_button)
        )
        self.resize(760, 540)
        self.takes.listener.busy_changed.connect(self.next_speaker_button.setDisabled)
        self.takes.listener.busy_changed.connect(self.done_button.setDisabled)
        self.finished.connect(self._announce_takes)
        self._show_form()

    def _choose_folder(self) -> None:
        if folder := ask_folder(self, tr("Choose a folder for the recordings")):
            self._announce_takes()
            self._root = folder
            self._folder.setText(tr("The recordings go in {}").format(folder))
            self.speaker.setFocus()

    def _start(self) -> None:
        """Begin the speaker's takes, or say what the form still lacks."""
        if self._root is None:
            self.notice.say(tr("Choose a folder for the recordings first."), problem=True)
            return
        emotions = [name for name, box in self.emotions.items() if box.isChecked()]
        sentences = self.sentences.toPlainText()
        last_used = recall("sentences").splitlines() or SENTENCES
        try:
            prompts = plan_prompts(
                self._root, self.speaker.text(), emotions, sentences.splitlines(), last_used
            )
        except XemoError as error:
            self.notice.fail(error)
            return
        remember("sentences", sentences)
        self._show_step(taking=True)
        self.takes.begin(self.speaker.text().strip(), prompts)

    def _show_form(self) -> None:
        self._show_step(taking=False)
        self.speaker.clear()
        (self.speaker if self._root else self.folder_button).setFocus()

    def _show_step(self, taking: bool) -> None:
        """Show the takes if `taking`, and otherwise the form."""
        self.notice.clear()
        self._steps.setCurrentIndex(int(taking))
        self.next_speaker_button.setVisible(taking)
        self.start_button.setVisible(not taking)
        self.start_button.setDefault(not taking)

    def _announce_takes(self) -> None:
        """Give the recorded folder to the project, if it has new takes."""
        if self._root and self.takes.kept_any:
            self.takes.kept_any = False
            self.recorded.emit(self._root)
