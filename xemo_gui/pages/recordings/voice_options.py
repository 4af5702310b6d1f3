"""How voices are found: their number, transcripts, samples to leave out, and deleting them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from xemo.diarisation.diarise import read_sample
from xemo.diarisation.pieces import CACHE_FOLDER
from xemo.language import tr
from xemo.progress import Progress
from xemo.project.cache import clear_cache
from xemo.project.voice_groups import VoiceGroup, found_again
from xemo.project.voices import erase_voices
from xemo.segments.voices import MOST_VOICES
from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import STRETCH, button, choice, fill, label, panel, row, tooltip, with_menu
from xemo_gui.widgets.dialog import agrees_to_lose
from xemo_gui.widgets.file_dialogs import ask_file
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.workspace.project import Project

_AS_CORRECTED = -1


class VoiceOptions(QWidget):
    def __init__(self, project: Project, job: JobBar) -> None:
        super().__init__()
        self._project, self._job = project, job
        self.groups: Sequence[VoiceGroup] = ()
        self._key = ""
        self.eraser = Runner(self)
        self.count = choice(tr("Number of voices in each recording"), 13)
        self.own_count = choice(tr("Number of voices in this recording"), 13)
        self.recording = panel(row(label(tr("in this one:"), wrap=False), self.own_count))
        self.menu = QMenu(self)
        more = with_menu(button(tr("More"), "dots-horizontal"), self.menu)
        each = label(tr("Voices in each recording:"), wrap=False)
        self.setLayout(row(each, self.count, self.recording, STRETCH, more))
        self.count.activated.connect(self._choose_count)
        self.own_count.activated.connect(self._choose_own_count)
        self.eraser.failed.connect(job.notice.fail)
        self.menu.aboutToShow.connect(self._fill_menu)
        project.voices_changed.connect(self._show_counts)
        self._show_counts()

    def show_recording(self, key: str, path: Path) -> None:
        self._key = key
        self.own_count.setToolTip(
            tooltip(tr("Finds the voices of {} again, without corrections.").format(path.name))
        )
        self._show_counts()

    def _show_counts(self) -> None:
        """Show the number of voices that is set for all recordings, and for this one."""
        settings = self._project.voices
        numbers = [(str(number), number) for number in range(1, MOST_VOICES + 1)]
        fill(self.count, [(tr("As many as found"), None), *numbers], settings.count)
        corrected = [(tr("As corrected"), _AS_CORRECTED)] if self._key in settings.kept else []
        own = _AS_CORRECTED if corrected else settings.counts.get(self._key)
        fill(self.own_count, [*corrected, (tr("As in each"), None), *numbers], own)
        self.recording.setVisible(bool(self._key))

    def _choose_count(self) -> None:
        self._change(tr("the number of voices"), count=self.count.currentData())

    def _choose_own_count(self) -> None:
        if (number := self.own_count.currentData()) != _AS_CORRECTED:
            voices = found_again(self._project.voices, self.groups, self._key, number)
            self._project.change_voices(tr("the number of voices"), voices)

    def _fill_menu(self) -> None:
        """Fill the menu with the entries for samples, transcripts and deleting the voices."""
        settings = self._project.voices
        self.menu.clear()
        self.menu.addAction(tr("Leave out the voice in a sample…"), self._choose_sample)
        for path in settings.without:
            others = tuple(each for each in settings.without if each != path)
            self.menu.addAction(
                tr("Stop using the sample {}").format(path.name.replace("&", "&&")),
                partial(self._change, tr("the removal of a sample"), without=others),
            )
        transcripts = self.menu.addAction(
            tr("Use the turns and names of transcripts"),
            partial(self._change, tr("the use of transcripts"), transcripts=not settings.transcripts),
        )
        transcripts.setCheckable(True)
        transcripts.setChecked(settings.transcripts)
        if settings.earlier_search:
            self.menu.addAction(tr("Find the voices with the newer search…"), self._use_newer_search)
        self.menu.addSeparator()
        self.menu.addAction(tr("Delete the voices…"), self._delete)

    def _choose_sample(self) -> None:
        title = tr("Choose about 15 s of the voice to leave out")
        if path := ask_file(self, title, f"{tr('All')} (*)"):
            self._job.runner.start(partial(read_sample, path), lambda _: self._add_sample(path.resolve()))

    def _add_sample(self, path: Path) -> None:
        self._change(tr("the sample"), without=tuple(dict.fromkeys([*self._project.voices.without, path])))

    def _use_newer_search(self) -> None:
        lost = tr(
            "It tells voices apart better, but cuts some speech differently. The numbers can change, and a "
            "label by ear stops counting if its utterance is cut anew. "
            "Your corrections stay, and you can undo this."
        )
        if agrees_to_lose(self, tr("Use the newer search?"), lost, QMessageBox.StandardButton.Yes):
            self._change(tr("the newer search for voices"), earlier_search=False)

    def _change(self, title: str, **changes: object) -> None:
        self._project.change_voices(title, self._project.voices.changed(**changes))

    def _delete(self) -> None:
        """Delete the project's voices and all cached voiceprints for good, if the user agrees."""

        def erase(progress: Progress) -> None:
            clear_cache(progress, [CACHE_FOLDER])
            erase_voices(self._project.database)

        lost = tr(
            "Their names, what you left out and your corrections go from this project, and all voices from "
            "the cache. Each recording then counts as one voice. This cannot be undone."
        )
        if agrees_to_lose(self, tr("Delete the voices?"), lost, QMessageBox.StandardButton.Yes):
            self._project.forget_voices()
            self.eraser.start(erase)
