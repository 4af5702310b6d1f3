"""The Corpora page: add folders, and see what was made of them."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QWidget

from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.label_tables.exports import LISTING
from xemo.corpus.suggest.table_kinds import is_participant_sheet
from xemo.errors import XemoError, explain
from xemo.export.tables import corpus_table
from xemo.language import tr, trn
from xemo.progress import Progress
from xemo.tables.cells import SUFFIXES as TABLE_SUFFIXES
from xemo_gui.pages.corpora.audio_check import AudioChecker
from xemo_gui.pages.corpora.details import CorpusDetails
from xemo_gui.pages.corpora.labels_dialog import LabelsDialog
from xemo_gui.pages.corpora.public_dialog import PublicDialog
from xemo_gui.pages.corpora.record_dialog import RecordDialog
from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import button, column, label, panel, row, tooltip
from xemo_gui.widgets.empty_state import EmptyOr, EmptyState
from xemo_gui.widgets.file_dialogs import ask_folder
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.microphone import agreed_to_listen
from xemo_gui.widgets.page import Page
from xemo_gui.widgets.spreadsheet import export_table
from xemo_gui.workspace.project import Project, is_labelled


class CorporaPage(Page):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._waiting: list[Path] = []
        self._checker = AudioChecker()
        self.loading, self.checking = JobBar(), JobBar()
        self._dropped = Runner(self)
        self._dropped.failed.connect(self.loading.notice.fail)
        self.details = CorpusDetails(project)
        self.corpus_list = QListWidget()
        self.corpus_list.setAccessibleName(tr("Corpora"))
        self.corpus_list.setFixedWidth(210)
        self.remove_button = button(tr("Remove"), "minus", self._remove)
        self.remove_button.setToolTip(tr("Takes it off this list. Its files stay as they are."))
        self._add = button(tr("Add a folder…"), "folder-plus-outline", self.choose_folder)
        self.public_button = button(tr("Get public corpora…"), "download", self._get_public)
        self.record_button = button(tr("Record a corpus…"), "microphone-plus", self._record)
        self._next = button(tr("Next: Train"), "arrow-right", lambda: self.go_to.emit("train"), primary=True)

        welcome = EmptyState(
            "folder-music-outline",
            tr("Hear how speech sounds, in any language"),
            tr(
                "Try the microphone now, or train a model for your own recordings. To train, drop a "
                "folder of your recordings here. They need no labels."
            ),
            button(tr("Try the microphone"), "microphone-outline", lambda: self.go_to.emit("live")),
            button(tr("Train on my data…"), "folder-plus-outline", self.choose_folder, primary=True),
        )
        meaning = label(tr("A corpus is a folder of recordings."), "muted")
        meaning.setFixedWidth(self.corpus_list.width())
        listed = column((self.corpus_list, 1), meaning, self.remove_button)
        content = panel(row(listed, (self.details, 1), spacing=12))
        self._body = EmptyOr(welcome, content)
        buttons: list[QWidget] = [self._add, self.public_button, self.record_button, self._next]
        self.lay_out(tr("Corpora"), buttons, self.loading, (self._body, 1), self.checking)

        project.corpora_changed.connect(self._list_corpora)
        self.corpus_list.currentRowChanged.connect(self._show_current)
        self.details.labels_button.clicked.connect(self._ask_meanings)
        self.details.editor.prompt.meanings_asked.connect(self._ask_meanings)
        self.details.export_button.clicked.connect(self._export)
        self.loading.cancel_button.clicked.connect(self._waiting.clear)
        self._list_corpora()

    @property
    def current(self) -> Corpus | None:
        """The corpus that is chosen in the list, if any."""
        corpora = list(self.project.corpora.values())
        number = self.corpus_list.currentRow()
        return corpora[number] if 0 <= number < len(corpora) else None

    def choose_folder(self) -> None:
        if folder := ask_folder(self, tr("Choose a folder of recordings")):
            self.add_folders([folder])

    def take_drop(self, paths: list[Path]) -> bool:
        """Add dropped folders as corpora, or a table to the chosen corpus. Tell whether any was taken."""
        folders = [path for path in paths if path.is_dir()]
        if folders:
            self.add_folders(folders)
        elif self.current and len(paths) == 1 and paths[0].suffix.lower() in TABLE_SUFFIXES:
            telling = partial(is_participant_sheet, paths[0], self.current.root)
            self._dropped.start(telling, partial(self._use_file, paths[0]))
            return True
        return bool(folders)

    def _use_file(self, path: Path, is_sheet: bool) -> None:
        """Join a dropped file to the corpus, as a participant sheet or as a label table."""
        reviser = self.details.editor.reviser
        if is_sheet:
            reviser.use_sheet(path)
        else:
            reviser.use_table(path)

    def add_folders(self, folders: list[Path], settings: CorpusSettings | None = None) -> None:
        self._waiting.extend(folder.resolve() for folder in folders)
        chosen = {folder.resolve(): settings for folder in folders if settings}
        work = partial(_load_all, list(self._waiting), chosen, dict(self.project.corpora))
        self.loading.runner.start(work, self._add_loaded)

    def showEvent(self, event: QShowEvent) -> None:
        self._check()

    def hideEvent(self, event: QHideEvent) -> None:
        """Stop checking the audio, since other pages need the cores. What is checked so far is kept."""
        self.checking.runner.cancel()

    def _ask_meanings(self) -> None:
        """Open the dialog in which the user says what each label means."""
        if corpus := self.current:
            dialog = LabelsDialog(self, corpus)
            dialog.applied.connect(self.details.editor.reviser.read_with)
            dialog.open()

    def _get_public(self) -> None:
        dialog = PublicDialog(self)
        dialog.fetched.connect(lambda folder: self.add_folders([folder]))
        dialog.open()

    def _record(self) -> None:
        """Open the dialog that records a corpus, if the user agrees to the use of the microphone."""
        if agreed_to_listen(self):
            dialog = RecordDialog(self)
            # The subfolders of a recorded corpus are known to be speakers, even where there is only one.
            dialog.recorded.connect(
                lambda root: self.add_folders([root], CorpusSettings(speaker_folders="1"))
            )
            dialog.takes.listener.busy_changed.connect(self.microphone_open)
            dialog.open()

    def _export(self) -> None:
        """Save a table of the corpus's clips, with the health of each."""
        corpus, audio_check = self.details.corpus, self.details.audio_check
        if corpus and audio_check:
            export_table(
                self.loading,
                f"{corpus.name} clips.csv",
                partial(corpus_table, corpus, audio_check.statuses),
                LISTING,
            )

    def _add_loaded(self, loaded: tuple[list[Corpus], list[str]]) -> None:
        """Add the corpora that were read to the project, and say why any others could not be read."""
        corpora, problems = loaded
        self._waiting.clear()
        for corpus in corpora:
            self.project.put_corpus(corpus)
        if corpora:
            self.corpus_list.setCurrentRow(list(self.project.corpora).index(corpora[-1].root))
        self.loading.notice.say("\n".join(problems), problem=True)

    def _remove(self) -> None:
        if corpus := self.current:
            self.project.remove_corpus(corpus.root)

    def _list_corpora(self) -> None:
        """Fill the list with the project's corpora, keeping the chosen row."""
        chosen, corpora = self.corpus_list.currentRow(), self.project.corpora.values()
        self.corpus_list.clear()
        for number, corpus in enumerate(corpora):
            kind = tr("labelled") if is_labelled(corpus) else tr("no labels")
            count = trn("{:,} clip", "{:,} clips", len(corpus.clips)).format(len(corpus.clips))
            self.corpus_list.addItem(f"{self.project.title_of(corpus)}\n{count}, {kind}")
            self.corpus_list.item(number).setToolTip(tooltip(str(corpus.root)))
        self.corpus_list.setCurrentRow(min(max(chosen, 0), len(corpora) - 1))
        self._body.set_filled(bool(corpora))
        self._add.setVisible(bool(corpora))
        self._next.setVisible(bool(corpora))

    def _show_current(self) -> None:
        if (corpus := self.current) and corpus is not self.details.corpus:
            self._dropped.cancel()
            self.details.show_corpus(corpus)
        self._check()

    def _check(self) -> None:
        """Start to check the audio of the corpus in view, and then of the others."""
        self.checking.runner.cancel()
        if (corpus := self.current) and self.isVisible():
            work = partial(self._checker.check, corpus, list(self.project.corpora.values()))
            self.checking.runner.stream(work, self.details.show_audio_check)


def _load_all(
    folders: list[Path], chosen: dict[Path, CorpusSettings], known: dict[Path, Corpus], progress: Progress
) -> tuple[list[Corpus], list[str]]:
    """Read the folders. One that the project knows keeps its settings, its edits and its confirmation."""
    corpora, problems = [], []
    for number, folder in enumerate(folders):
        try:
            reading = progress.item(number, len(folders), tr("Reading {}").format(folder.name))
            if old := known.get(folder):
                corpora.append(load_corpus(folder, old.settings, reading, kept=old.manifest))
            else:
                corpora.append(load_corpus(folder, chosen.get(folder), reading))
        except (XemoError, OSError) as error:
            problems.append(explain(error))
    return corpora, problems
