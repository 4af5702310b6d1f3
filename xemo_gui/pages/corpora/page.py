"""The Corpora page: add folders, and see what was made of them."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QListWidget

from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.corpus.status import check_recordings
from xemo.errors import XemoError, explain
from xemo.language import tr
from xemo.progress import Progress
from xemo_gui.pages.corpora.details import CorpusDetails
from xemo_gui.project import Project, is_labelled
from xemo_gui.widgets.basics import button, column, panel, row, tooltip
from xemo_gui.widgets.empty_state import EmptyOr, EmptyState
from xemo_gui.widgets.file_dialogs import ask_folder
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.page import Page


class CorporaPage(Page):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._waiting: list[Path] = []
        self._statuses: dict[Path, tuple[Corpus, list[str]]] = {}
        self.loading, self.checking = JobBar(), JobBar()
        self.details = CorpusDetails()
        self.corpus_list = QListWidget()
        self.corpus_list.setAccessibleName(tr("Corpora"))
        self.corpus_list.setFixedWidth(210)
        self.remove_button = button(tr("Remove"), "minus", self._remove)
        self.remove_button.setToolTip(tr("Takes it off this list. Its files stay as they are."))
        self._add = button(tr("Add a folder…"), "folder-plus-outline", self.choose_folder)
        self._next = button(tr("Next: Train"), "arrow-right", lambda: self.go_to.emit("train"), primary=True)

        welcome = EmptyState(
            "folder-music-outline",
            tr("Hear how speech sounds, in any language"),
            tr(
                "Try the microphone now, or train a model for your own recordings. To train, drop two folders "
                "here: a corpus labelled with emotions, in any language, and your recordings, which need no labels."
            ),
            button(tr("Try the microphone"), "microphone-outline", lambda: self.go_to.emit("live")),
            button(tr("Train on my data…"), "folder-plus-outline", self.choose_folder, primary=True),
        )
        content = panel(row(column((self.corpus_list, 1), self.remove_button), (self.details, 1), spacing=12))
        self._body = EmptyOr(welcome, content)
        self.lay_out(tr("Corpora"), [self._add, self._next], self.loading, (self._body, 1), self.checking)

        project.corpora_changed.connect(self._list_corpora)
        self.corpus_list.currentRowChanged.connect(self._show_current)
        self.loading.cancel_button.clicked.connect(self._waiting.clear)
        self._list_corpora()

    @property
    def current(self) -> Corpus | None:
        corpora = list(self.project.corpora.values())
        number = self.corpus_list.currentRow()
        return corpora[number] if 0 <= number < len(corpora) else None

    def choose_folder(self) -> None:
        if folder := ask_folder(self, tr("Choose a folder of recordings")):
            self.add_folders([folder])

    def take_drop(self, paths: list[Path]) -> bool:
        folders = [path for path in paths if path.is_dir()]
        if folders:
            self.add_folders(folders)
        return bool(folders)

    def add_folders(self, folders: list[Path]) -> None:
        self._waiting.extend(folder.resolve() for folder in folders)
        self.loading.runner.start(partial(_load_all, list(self._waiting)), self._add_loaded)

    def _add_loaded(self, loaded: tuple[list[Corpus], list[str]]) -> None:
        corpora, problems = loaded
        self._waiting.clear()
        for corpus in corpora:
            self.project.put_corpus(corpus)
        if corpora:
            self.corpus_list.setCurrentRow(list(self.project.corpora).index(corpora[-1].root))
        self.loading.notice.say("\n".join(problems), problem=True)

    def _remove(self) -> None:
        if corpus := self.current:
            self._statuses.pop(corpus.root, None)
            self.project.remove_corpus(corpus.root)

    def _list_corpora(self) -> None:
        chosen, corpora = self.corpus_list.currentRow(), self.project.corpora.values()
        self.corpus_list.clear()
        for number, corpus in enumerate(corpora):
            kind = tr("labelled") if is_labelled(corpus) else tr("no labels")
            count = tr("{:,} clips").format(len(corpus.clips))
            self.corpus_list.addItem(f"{self.project.title_of(corpus)}\n{count}, {kind}")
            self.corpus_list.item(number).setToolTip(tooltip(str(corpus.root)))
        self.corpus_list.setCurrentRow(min(max(chosen, 0), len(corpora) - 1))
        self._body.set_filled(bool(corpora))
        self._add.setVisible(bool(corpora))
        self._next.setVisible(bool(corpora))

    def _show_current(self) -> None:
        self.checking.runner.cancel()
        if (corpus := self.current) is None:
            return
        checked, statuses = self._statuses.get(corpus.root, (None, []))
        self.details.show_corpus(corpus, statuses if checked is corpus else None)
        if checked is not corpus:
            self.checking.runner.start(
                partial(check_recordings, corpus.recordings), partial(self._checked, corpus)
            )

    def _checked(self, corpus: Corpus, statuses: list[str]) -> None:
        self._statuses[corpus.root] = (corpus, statuses)
        chosen = self.details.clips.currentIndex().row()
        self._show_current()
        self.details.clips.selectRow(chosen)


def _load_all(folders: list[Path], progress: Progress) -> tuple[list[Corpus], list[str]]:
    corpora, problems = [], []
    for number, folder in enumerate(folders):
        try:
            reading = progress.item(number, len(folders), tr("Reading {}").format(folder.name))
            corpora.append(load_corpus(folder, progress=reading))
        except (XemoError, OSError) as error:
            problems.append(explain(error))
    return corpora, problems
