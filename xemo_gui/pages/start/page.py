"""The Start page, which analyses a folder, shows the example, and lists recent projects."""

from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.corpus.manifest import Origin
from xemo.language import tr
from xemo.model.model import Model
from xemo.progress import Progress
from xemo_gui.pages.start.analysis import offer_to_recordings, show_own_results
from xemo_gui.pages.start.recent_list import RecentList
from xemo_gui.widgets.basics import STRETCH, button, card, column, label, panel, row, stacked
from xemo_gui.widgets.empty_state import EmptyState
from xemo_gui.widgets.encoder_help import offer_encoder_help
from xemo_gui.widgets.file_dialogs import ask_folder
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.page import Page, is_sheet
from xemo_gui.workspace.project import Project

if TYPE_CHECKING:
    from xemo.study.data import StudyData
    from xemo_gui.pages.start.example import ExampleView
    from xemo_gui.widgets.manifest.review import Review


class StartPage(Page):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._folder = Path()
        self._sheet: Path | None = None
        """A sheet that was dropped, and waits for its folder to be read."""
        self._is_new = False
        """Whether the folder came into the project by the last drop."""
        self.job, self.example_job = JobBar(), JobBar()
        self.example: ExampleView | None = None
        self.recent = RecentList(project.database.path)
        self.example_button = button(tr("See an example"), "lightbulb-outline", self.show_example)
        self.example_button.setToolTip(tr("A finished, simulated study. It needs none of your files."))
        self.choose_button = button(tr("Choose a folder…"), "folder-open-outline", self.choose_folder, True)
        self.results_button = button(tr("See my results"), "arrow-right", lambda: show_own_results(self))
        self.live_button = button(tr("Go to Live"), "microphone-outline", lambda: self.go_to.emit("live"))
        self.compare_button = button(tr("Go to Compare"), "scale-balance", lambda: self.go_to.emit("compare"))
        invitation = EmptyState(
            "tray-arrow-down",
            tr("Analyse my recordings"),
            tr(
                "Drop a folder of interviews or clips here, with your spreadsheet of participants if you "
                "have one. You check who is who. Then XEmo finds how each person sounds, compares your "
                "groups and visits, and writes the report. The recordings need no labels."
            ),
            self.choose_button,
            self.example_button,
            self.results_button,
        )
        for each in (self.choose_button, self.example_button, self.results_button):
            each.setMinimumSize(170, 40)
        private = label(tr("No audio leaves this computer, and your files stay as they are."), "muted")
        private.setAlignment(Qt.AlignmentFlag.AlignCenter)
        main = QFrame()
        main.setObjectName("dropZone")
        main.setLayout(
            column(
                (invitation, 1),
                column(self.job, self.example_job, spacing=0),
                private,
                spacing=14,
                margins=(40, 12, 40, 16),
            )
        )
        voice = tr("Speak into the microphone, and see at once how you sound.")
        methods = tr("For research: score ways of adapting a model, on labelled corpora.")
        others = row(
            (self.recent, 1),
            (_job_card(tr("Try my voice"), voice, self.live_button), 1),
            (_job_card(tr("Compare methods"), methods, self.compare_button), 1),
            spacing=10,
        )
        title = label(tr("Hear how speech sounds, in any language"), "title", wrap=False)
        self._welcome = panel(column(title, (main, 1), others, spacing=10))
        self._body = stacked(self._welcome)
        self.setLayout(column(self._body, margins=(20, 14, 20, 14)))

        self.recent.chosen.connect(self.project_wanted)
        offer_encoder_help(self.job, self._adapt)
        self.job.cancel_button.clicked.connect(self._forget_sheet)
        self.job.runner.failed.connect(self._forget_sheet)
        project.corpora_changed.connect(self._leave_removed)
        self.job.runner.busy_changed.connect(self._offer)
        project.plan_changed.connect(self._offer)
        self._offer()

    @cached_property
    def review(self) -> "Review":
        """The table of who is who. It is built when first needed, so that the window opens at once."""
        from xemo_gui.widgets.manifest.review import Review

        self._body.addWidget(review := Review(self.project, tr("Confirm and analyse"), self._go_back))
        review.editor.confirmed.connect(self._adapt)
        return review

    def choose_folder(self) -> None:
        if folder := ask_folder(self, tr("Choose a folder of recordings")):
            self.open_folder(folder)

    def resume(self, folder: Path) -> None:
        """Show who is who in a folder that has not been analysed, unless that work is under way."""
        if self.job.runner.busy:
            self._body.setCurrentWidget(self._welcome)
        else:
            self.open_folder(folder)

    def show_example(self) -> None:
        if self.example:
            self._body.setCurrentWidget(self.example)
        else:
            self.example_job.runner.start(_read_example, self._build_example)

    def take_drop(self, paths: list[Path]) -> bool:
        """Take one folder, a sheet, or both. Several folders go to Corpora, and loose files to Recordings."""
        folders, sheets = list(filter(Path.is_dir, paths)), list(filter(is_sheet, paths))
        if len(folders) > 1 or len(folders) + len(sheets) < len(paths):
            return False
        if not self._is_reviewing:
            # The messages about a drop stand on the first view, which the example would cover.
            self._body.setCurrentWidget(self._welcome)
        if sheets[1:]:
            self.job.notice.say(tr("Drop one participant sheet at a time."), problem=True)
        elif folders or self.job.runner.busy or self._is_reviewing:
            self.open_folder(folders[0] if folders else self._folder, *sheets)
        elif self.project.corpora:
            return False
        else:
            self._sheet = sheets[0]
            self.job.notice.say(tr("Now drop the folder that {} is about.").format(sheets[0].name))
        return True

    def open_folder(self, folder: Path, sheet: Path | None = None) -> None:
        """Show who is who in a folder. The analysis starts when the user confirms that."""
        folder = folder.resolve()
        self.example_job.runner.cancel()
        self.job.runner.cancel()
        if folder != self._folder:
            self._go_back()
            self._is_new = False
        self._folder, self._sheet = folder, sheet or self._sheet
        if known := self.project.corpora.get(folder):
            has_sheet = self._sheet is not None
            self._show_table()
            if not has_sheet:
                self.review.editor.reviser.read_with(known.settings)
        else:
            message = tr("Reading {}").format(folder.name)
            self.job.runner.start(
                lambda progress: load_corpus(folder, progress=progress.part(0, 1, message)), self._add
            )

    @property
    def _is_reviewing(self) -> bool:
        return self._body.currentWidget() not in (self._welcome, self.example)

    def _build_example(self, data: "StudyData") -> None:
        from xemo_gui.pages.start.example import ExampleView

        self.example = ExampleView(self.project, data, lambda: self._body.setCurrentWidget(self._welcome))
        self._body.addWidget(self.example)
        self.show_example()

    def _add(self, corpus: Corpus) -> None:
        """Add the corpus to the project, so that its edits are saved. It has no role until it is analysed."""
        self._is_new = True
        self.project.put_corpus(corpus, "")
        self._show_table()

    def _show_table(self) -> None:
        """Show who is who in the folder, joined to any sheet that was dropped for it."""
        self.review.editor.show_corpus(self._folder)
        self._body.setCurrentWidget(self.review)
        if self._sheet:
            self.review.editor.reviser.use_sheet(self._sheet)
        self._forget_sheet()

    def _forget_sheet(self) -> None:
        self._sheet = None

    def _go_back(self) -> None:
        """Leave the table. A folder that was only looked at leaves the project too, which Undo takes back."""
        corpus = self.project.corpora.get(self._folder)
        if corpus and self._is_reviewing and self._is_new and not self._has_work_in(corpus):
            self.project.remove_corpus(corpus.root)
        self._body.setCurrentWidget(self._welcome)

    def _has_work_in(self, corpus: Corpus) -> bool:
        """Tell whether the user has confirmed or edited a corpus's table, or given the corpus a role."""
        cells = (cell for each in corpus.manifest.rows for cell in each.cells.values())
        has_role = bool(self.project.contents.role_of(corpus.root))
        return corpus.manifest.confirmed or has_role or any(cell.origin is Origin.HAND for cell in cells)

    def _leave_removed(self) -> None:
        """Leave the table if its corpus has been removed from the project."""
        if self._is_reviewing and self._folder not in self.project.corpora:
            self._body.setCurrentWidget(self._welcome)

    def _adapt(self) -> None:
        """Start to adapt the starter model to the folder whose table was confirmed."""
        if corpus := self.project.corpora.get(self._folder):
            self._body.setCurrentWidget(self._welcome)
            self.job.runner.start(self.project.adapting(corpus), partial(self._land, corpus))

    def _land(self, analysed: Corpus, model: Model) -> None:
        """Use the adapted model, or show the table again if another page has changed it meanwhile."""
        if (corpus := self.project.corpora.get(analysed.root)) is None:
            return
        if corpus.recordings != analysed.recordings:
            self._show_table()
            return
        offer_to_recordings(self.project, corpus)
        self.project.take_analysis(corpus, model)
        if self.isVisible():
            show_own_results(self)

    def _offer(self) -> None:
        """Enable and show the buttons that can be used now."""
        busy = self.job.runner.busy
        self.choose_button.setEnabled(not busy)
        self.results_button.setVisible(self.project.target is not None and not busy)


def _read_example(progress: Progress) -> "StudyData":
    """Read the example, and import its view too, which would stall the window's thread."""
    from xemo.study.example import load_example

    progress.update(0, tr("Opening the example"))
    import_module("xemo_gui.pages.start.example")
    return load_example()


def _job_card(title: str, text: str, action: QPushButton) -> QFrame:
    return card(label(title, "heading"), label(text, "muted"), STRETCH, row(action, STRETCH))
