"""The first page: analyse my recordings, try my voice, or compare methods."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from xemo.corpus.clips import Corpus
from xemo.language import tr
from xemo.model.model import Model
from xemo_gui.pages.start.analysis import offer_to_recordings, reading, show_own_results
from xemo_gui.widgets.basics import STRETCH, button, card, column, label, row
from xemo_gui.widgets.empty_state import EmptyState
from xemo_gui.widgets.encoder_help import offer_encoder_help
from xemo_gui.widgets.file_dialogs import ask_folder
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.page import Page, is_sheet
from xemo_gui.workspace.project import Project


class StartPage(Page):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._folder = Path()
        self._sheet: Path | None = None
        self._early_sheet: Path | None = None
        """One that was dropped before its folder."""
        self.job = JobBar()
        self.choose_button = button(tr("Choose a folder…"), "folder-open-outline", self.choose_folder, True)
        self.results_button = button(tr("See my results"), "arrow-right", lambda: show_own_results(self))
        self.live_button = button(tr("Go to Live"), "microphone-outline", lambda: self.go_to.emit("live"))
        self.compare_button = button(tr("Go to Compare methods"), "scale-balance", self._compare)
        invitation = EmptyState(
            "tray-arrow-down",
            tr("Analyse my recordings"),
            tr(
                "Drop a folder of interviews or clips here, with your spreadsheet of participants if you "
                "have one. XEmo finds who speaks when and how it sounds, compares your groups and visits, "
                "and writes the report. The recordings need no labels."
            ),
            self.choose_button,
            self.results_button,
        )
        for each in (self.choose_button, self.results_button):
            each.setMinimumSize(170, 40)
        private = label(tr("No audio leaves this computer, and your files stay as they are."), "muted")
        private.setAlignment(Qt.AlignmentFlag.AlignCenter)
        main = QFrame()
        main.setObjectName("dropZone")
        main.setLayout(column((invitation, 1), self.job, private, spacing=14, margins=(40, 12, 40, 16)))
        voice = tr("Speak into the microphone, and see at once how you sound.")
        methods = tr("For research: score ways of adapting a model, on labelled corpora.")
        others = row(
            (_job_card(tr("Try my voice"), voice, self.live_button), 1),
            (_job_card(tr("Compare methods"), methods, self.compare_button), 1),
            spacing=10,
        )
        self.lay_out(tr("Hear how speech sounds, in any language"), [], (main, 1), others)

        offer_encoder_help(self.job, lambda: self.analyse(self._folder, self._sheet))
        self.job.runner.busy_changed.connect(self._offer)
        project.plan_changed.connect(self._offer)
        self._offer()

    def choose_folder(self) -> None:
        if folder := ask_folder(self, tr("Choose a folder of recordings")):
            self.analyse(folder)

    def take_drop(self, paths: list[Path]) -> bool:
        """Several folders are corpora, and loose files are for Recordings."""
        folders, sheets = list(filter(Path.is_dir, paths)), list(filter(is_sheet, paths))
        if len(folders) > 1 or len(folders) + len(sheets) < len(paths):
            return False
        if sheets[1:]:
            self.job.notice.say(tr("Drop one participant sheet at a time."), problem=True)
        elif folders or self.job.runner.busy:
            self.analyse(folders[0] if folders else self._folder, *sheets)
        elif self.project.corpora:
            return False
        else:
            self._early_sheet = sheets[0]
            self.job.notice.say(tr("Now drop the folder that {} is about.").format(sheets[0].name))
        return True

    def analyse(self, folder: Path, sheet: Path | None = None) -> None:
        """Until it is done, the project stays as it is."""
        self._folder, self._sheet, self._early_sheet = folder.resolve(), sheet or self._early_sheet, None
        self.job.runner.start(reading(self.project, self._folder, self._sheet), self._adapt)

    def _adapt(self, corpus: Corpus) -> None:
        self.job.runner.start(self.project.adapting(corpus), partial(self._land, corpus))

    def _land(self, corpus: Corpus, model: Model) -> None:
        offer_to_recordings(self.project, corpus)
        self.project.take_analysis(corpus, model)
        if self.isVisible():
            show_own_results(self)

    def _compare(self) -> None:
        self.call_on.emit("results", lambda results: results.show_tab("compare"))

    def _offer(self) -> None:
        busy = self.job.runner.busy
        self.choose_button.setEnabled(not busy)
        self.results_button.setVisible(self.project.target is not None and not busy)


def _job_card(title: str, text: str, action: QPushButton) -> QFrame:
    return card(label(title, "heading"), label(text, "muted"), STRETCH, row(action, STRETCH))
