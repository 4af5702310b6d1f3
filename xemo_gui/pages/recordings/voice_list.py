"""The Voices tab: who is in the recordings, their names, and who is left out."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QInputDialog, QLineEdit, QWidget

from xemo.language import tr
from xemo.project import voice_groups
from xemo.project.voice_groups import VoiceGroup
from xemo.results.predictions import Prediction
from xemo.segments.voices import Voice
from xemo_gui.pages.recordings.columns import VOICE_COLUMNS
from xemo_gui.pages.recordings.voice_options import VoiceOptions
from xemo_gui.widgets.basics import STRETCH, button, column, label, relabel, row
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.player import PlayButton
from xemo_gui.widgets.table_view import TableView
from xemo_gui.workspace.project import Project


class VoiceListPanel(QWidget):
    chosen = Signal(Prediction)

    def __init__(self, project: Project, job: JobBar) -> None:
        super().__init__()
        self._project = project
        self._key, self._is_current = "", False
        self.table, self.options = TableView(tr("Voices"), VOICE_COLUMNS), VoiceOptions(project, job)
        self.play_button = PlayButton(lambda: self.group.sample.recording if self.group else None, job.notice)
        self.name_button = button(tr("Name…"), "rename-box", self._name, shortcut="F2")
        self.everywhere_button = button("", "account-off-outline", self._choose_everywhere)
        self.here_button = button("", "account-minus-outline", self._choose_here)
        tools = row(self.play_button, self.name_button, self.everywhere_button, self.here_button, STRETCH)
        self._why_none = label(
            tr(
                "No voices. They are looked for in recordings of 10 s or more that no tier or table has cut, "
                "unless their number is set to 1. Up to 30 s of one voice stays a single row."
            ),
            "muted",
        )
        self.setLayout(column(tools, self._why_none, (self.table, 1), self.options, spacing=6))
        self.table.chosen.connect(self._follow_choice)
        self.table.triggered.connect(self.play_button.play)
        project.voices_changed.connect(self._await_rows)
        self._update_buttons()

    @property
    def group(self) -> VoiceGroup | None:
        group: VoiceGroup | None = self.table.current
        return group

    def show_groups(self, groups: Sequence[VoiceGroup]) -> None:
        was = {(each.key, each.number) for each in self.group.samples} if self.group else set()
        self._is_current, self.options.groups = True, groups
        self._why_none.setVisible(not groups)
        same = (each for each in groups if any((own.key, own.number) in was for own in each.samples))
        self.table.replace_items(groups, next(same, groups[0] if groups else None))
        self._update_buttons()

    def show_recording(self, key: str, path: Path) -> None:
        self._key = key
        self.options.show_recording(key, path)
        self._update_buttons()

    def _await_rows(self) -> None:
        """Disable the buttons until new rows come, since acting on old ones could redo what was undone."""
        self._is_current = False
        if self.isAncestorOf(self.window().focusWidget()):
            self.table.setFocus()
        self._update_buttons()

    @property
    def _voice_here(self) -> Voice | None:
        """The chosen voice in the recording on show, or None if it does not speak there."""
        return self.group.voice_in(self._key) if self.group else None

    def _follow_choice(self) -> None:
        self.play_button.runner.cancel()
        if group := self.group:
            self.chosen.emit(group.samples[self._voice_here or group.voice])
        self._update_buttons()

    def _update_buttons(self) -> None:
        """Enable and label the buttons for the chosen voice."""
        group = self.group
        self.play_button.setEnabled(group is not None)
        for each in (self.name_button, self.everywhere_button):
            each.setEnabled(self._is_current and group is not None)
        self.here_button.setEnabled(self._is_current and self._voice_here is not None)
        self.options.recording.setEnabled(self._is_current)
        if group and group.voice.left_out:
            relabel(self.everywhere_button, tr("Take back everywhere"), "account-check-outline")
            relabel(self.here_button, tr("Take back in this recording"), "account-plus-outline")
        else:
            everywhere = tr("This is the interviewer: leave out everywhere")
            relabel(self.everywhere_button, everywhere, "account-off-outline")
            relabel(self.here_button, tr("Leave out in this recording"), "account-minus-outline")

    def _name(self) -> None:
        """Ask for a name for the chosen voice, and store it."""
        if group := self.group:
            name, given = QInputDialog.getText(
                self, tr("Name the voice"), tr("Name:"), QLineEdit.EchoMode.Normal, group.voice.speaker
            )
            if given and name != group.voice.speaker:
                self._project.change_voices(
                    tr("the name"), voice_groups.named(self._project.voices, group, name)
                )

    def _choose_everywhere(self) -> None:
        if group := self.group:
            change = voice_groups.taken_back if group.voice.left_out else voice_groups.left_out_everywhere
            self._project.change_voices(_undo_title(group), change(self._project.voices, group))

    def _choose_here(self) -> None:
        if (group := self.group) and (voice := self._voice_here):
            chosen = voice_groups.chosen_here(self._project.voices, group, voice, not voice.left_out)
            self._project.change_voices(_undo_title(group), chosen)


def _undo_title(group: VoiceGroup) -> str:
    """Return the words that follow "Undo" after this voice is left out or taken back."""
    return tr("taking back a voice") if group.voice.left_out else tr("leaving out a voice")
