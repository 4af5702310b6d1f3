"""Making, opening and saving projects, with progress and messages above whichever page is in view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, Qt, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QPushButton, QWidget

from xemo.audio.decode import SUFFIXES
from xemo.corpus.load import changed_on_disk
from xemo.errors import XemoError, explain
from xemo.language import tr
from xemo.model.file import SUFFIX as MODEL_SUFFIX
from xemo.progress import Progress
from xemo.project.contents import Contents
from xemo.project.database import SUFFIX, Database
from xemo.project.hand_over import SUFFIX as HAND_OVER_SUFFIX
from xemo.project.model_list import KeptModel
from xemo.project.store import Store
from xemo.recipe import Recipe
from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import button, column
from xemo_gui.widgets.dialog import agrees_to_lose
from xemo_gui.widgets.file_dialogs import ask_file, ask_folder, ask_save_path
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.notice import Notice
from xemo_gui.wording import model_in_words
from xemo_gui.workspace import recent
from xemo_gui.workspace.autosave import Autosave
from xemo_gui.workspace.claim import OpenElsewhere, claim, drop_claim
from xemo_gui.workspace.missing import MissingCorpora
from xemo_gui.workspace.project import Project
from xemo_gui.workspace.settings import SettingsDialog

Entries = list[tuple[str, Callable[[], object]]]
PROJECT_FILES = tr("XEmo projects") + f" (*{SUFFIX})"
_OPENED_FILES = tr("XEmo projects") + f" (*{SUFFIX} *{HAND_OVER_SUFFIX})"


@dataclass(frozen=True)
class _Opened:
    store: Store
    contents: Contents
    claim: QLockFile


class ProjectController(QWidget):
    leaving = Signal()
    """It is sent just before the project's last save, so that the window can still add to it."""
    closing = Signal()
    opened = Signal()
    paths_waiting = Signal(list)
    """Carries the paths that XEmo was started with, to be opened as if they had been dropped."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project
        self._autosave: Autosave | None = None
        self._then_open: list[Path] = []
        self._otherwise: Callable[[], None] | None = None
        self._opening = False
        self._claim: QLockFile | None = None
        self._refusal: XemoError | OSError | None = None
        self.job, self.missing = JobBar(), MissingCorpora()
        self.unsaved, self.notice, self.saved = Notice(vital=True), Notice(), Notice()
        # Margins would take room from the pages even while there is nothing to say.
        self.setLayout(column(self.job, self.unsaved, self.notice, self.saved, self.missing, spacing=0))
        self.job.setContentsMargins(20, 10, 20, 4)
        self.job.hide()
        self.job.runner.busy_changed.connect(self.job.setVisible)
        self.job.runner.busy_changed.connect(self._forget_opening)
        self.job.runner.failed.connect(self._fail)
        self.job.cancel_button.clicked.connect(self._ensure_project)
        self.rereader = Runner(self)
        self.rereader.failed.connect(lambda error: self._say(explain(error), problem=True))

    def start(self, paths: list[Path]) -> None:
        """Open the project among `paths`, or else the last one. Then open the other paths as if dropped."""
        droppable = {MODEL_SUFFIX, HAND_OVER_SUFFIX, *SUFFIXES}
        dropped = [path for path in paths if path.is_dir() or path.suffix.lower() in droppable]
        self._then_open += dropped
        # macOS calls again for each file that is double-clicked, and must disturb nothing that is under way.
        named = [
            path for path in paths if path not in dropped and path.resolve() != self.project.database.path
        ]
        if named:
            self.open(named[0], self._open_last)
        elif not self._opening:
            self._open_last()

    def open(self, path: Path, otherwise: Callable[[], None] | None = None) -> None:
        """Open a project or a hand-over. If that fails while no project is open, call `otherwise`."""
        self._otherwise = otherwise
        if path.suffix.lower() == HAND_OVER_SUFFIX:
            # The question waits, since the window may not show yet, or a drop may hold up the file manager.
            QTimer.singleShot(0, self, partial(self._unpack, path))
        else:
            is_open_here = path.resolve() == self.project.database.path
            self._open(partial(_read, path, self._claim if is_open_here else None))

    def new(self, path: Path) -> None:
        """Make an empty project in this file, and open it."""
        if self._may_leave():
            self.attempt(lambda: self._take(_created(path)))

    def reread(self, state: Qt.ApplicationState) -> None:
        """Look for changed tables and new recordings when the user comes back from another program."""
        if state is Qt.ApplicationState.ApplicationActive and self.project.corpora:
            corpora = list(self.project.corpora.values())
            self.rereader.start(partial(changed_on_disk, corpora), self.project.follow_disk)

    def choose_project(self) -> None:
        if path := ask_file(self, tr("Open a project"), _OPENED_FILES):
            self.open(path)

    def choose_new(self) -> None:
        if path := ask_save_path(self, tr("Name the new project"), tr("Project") + SUFFIX, PROJECT_FILES):
            self.new(path)

    def save_copy(self) -> None:
        """Ask for a file name, and save a copy of the project there in the background."""
        database = self.project.database
        suggestion = tr("Copy of {}").format(database.path.name if database.path else f"XEmo{SUFFIX}")
        if path := ask_save_path(self, tr("Save a copy of the project"), suggestion, PROJECT_FILES):
            store, contents = (
                self._autosave.store if self._autosave else Store(database),
                self.project.contents,
            )
            if self._autosave:
                self._autosave.flush()
            saved = tr("Saved as {}").format(path)
            self.job.runner.start(
                lambda _: store.save_copy(path, contents), lambda _: self.saved.confirm(saved)
            )

    def hand_over(self) -> None:
        from xemo_gui.workspace.hand_over import HandOverDialog  # This import is slow.

        HandOverDialog(self.window(), self.project).open()

    def show_settings(self) -> None:
        SettingsDialog(self.window(), self.project.database.path).open()

    def recent_projects(self) -> Entries:
        """Return the menu entries that open the other known projects."""
        others = recent.other_projects(self.project.database.path)
        return [(f"{path.stem}  ({path.parent})", partial(self.open, path)) for path in others]

    def earlier_models(self) -> Entries:
        """Return the menu entries that bring back the models which the project has kept."""
        if self._autosave is None:
            return []
        store, project = self._autosave.store, self.project

        def use(digest: str) -> None:
            self.job.runner.start(lambda _: store.read_model(digest), lambda kept: project.set_model(*kept))

        return [(_title_of(kept), partial(use, kept.hash)) for kept in store.models()]

    def attempt(self, change: Callable[[], object]) -> None:
        """Make a change, and show the reason if it is refused or the disk fails."""
        try:
            change()
        except (XemoError, OSError) as error:
            self._fail(error)

    def let_go(self) -> bool:
        """Save and close the project, unless that fails and the user would rather stay."""
        if not self._may_leave():
            return False
        self._close()
        return True

    def _open(self, read: Callable[[Progress], _Opened]) -> None:
        """Run `read` in the background and switch to its project, if the open one may be closed."""
        if self._may_leave():
            self.job.runner.start(read, lambda found: self.attempt(lambda: self._take(found)))
            self._opening = True

    def _unpack(self, path: Path) -> None:
        """Ask where to unpack a hand-over, and then open the project in it."""
        if folder := ask_folder(self, tr("Choose where to unpack “{}”").format(path.stem)):
            self._open(partial(_read_handed_over, path, folder))

    def _open_last(self) -> None:
        """Open the last project, or make a first one, unless one is open already."""
        if self._autosave:
            self._open_waiting_paths()
        elif projects := recent.other_projects(None):
            self.open(projects[0])
        else:
            self._ensure_project()

    def _forget_opening(self) -> None:
        self._opening = False

    def _open_waiting_paths(self) -> None:
        paths, self._then_open = self._then_open, []
        if paths:
            self.paths_waiting.emit(paths)

    def _may_leave(self) -> bool:
        """Save the project, and tell whether it may be closed. If saving fails, the user decides."""
        if self._autosave is None:
            return True
        self.leaving.emit()
        problem = self._autosave.flush()
        lost = tr("The labels that you gave by ear are safe, but your last other changes are not saved.")
        return not problem or agrees_to_lose(self, problem, lost, QMessageBox.StandardButton.Discard)

    def _close(self, keeping: QLockFile | None = None) -> None:
        """Stop saving the open project, and release its lock unless that is the one in `keeping`."""
        if self._autosave:
            self.closing.emit()
            self._autosave.close()
            self._autosave = None
        if self._claim and self._claim is not keeping:
            self._claim.unlock()
        self._claim = keeping

    def _take(self, opened: _Opened) -> None:
        """Make a project that has been read the open one, and start saving its changes."""
        store = opened.store
        assert store.database.path
        project = Project(store.database, opened.contents)
        self._close(keeping=opened.claim)
        self._autosave = Autosave(project, store)
        self._autosave.tried.connect(self._show_unsaved)
        self._show_unsaved("")
        refusal, self._refusal = self._refusal, None
        self._report(refusal, store.notes)
        self.missing.follow(project)
        self.project = project
        self.opened.emit()
        if isinstance(refusal, OpenElsewhere):
            # The next start should open the user's work, and not the project that stood in for it.
            project.corpora_changed.connect(partial(recent.note_project, store.database.path))
        else:
            recent.note_project(store.database.path)
        self._open_waiting_paths()

    def _ensure_project(self) -> None:
        """Make a project if none is open, or else warn that the user's work is not being saved."""
        if self._autosave is None:
            try:
                self._take(_created(recent.unused_path()))
            except (XemoError, OSError) as error:
                advice = tr("Nothing is being saved. Choose File, then New project, to save somewhere else.")
                self.unsaved.say(f"{error} {advice}", problem=True)

    def _fail(self, error: XemoError | OSError) -> None:
        """Report an error, and fall back on another project if none is open."""
        otherwise, self._otherwise = self._otherwise, None
        self._report(error)
        if self._autosave is None:
            self._refusal = error
            (otherwise or self._ensure_project)()
        else:
            self._open_waiting_paths()

    def _report(self, error: XemoError | OSError | None, notes: Sequence[str] = ()) -> None:
        """Show an error, with any notes on how the project was read."""
        buttons = []
        if isinstance(error, OpenElsewhere):
            insist = partial(self._open_anyway, error.project)
            buttons.append(button(tr("Open it anyway"), "lock-open-outline", insist))
        self._say(" ".join([explain(error), *notes] if error else notes), *buttons, problem=True)

    def _open_anyway(self, path: Path) -> None:
        drop_claim(path)
        self.open(path)

    def _say(self, text: str, *buttons: QPushButton, problem: bool = False) -> None:
        self.notice.say(text, *buttons, button(tr("Close"), "close", self.notice.clear), problem=problem)

    def _show_unsaved(self, problem: str) -> None:
        self.unsaved.say(problem and f"{problem} {tr('XEmo keeps trying.')}", problem=True)


def _title_of(kept: KeptModel) -> str:
    name = kept.summary.method
    method = "" if name == Recipe().method else tr(", by the method “{}”").format(name)
    return f"{kept.made.astimezone():%Y-%m-%d %H:%M}  {model_in_words(kept.summary)}{method}"


def _created(path: Path) -> _Opened:
    """Make a new project's file, and lock it."""
    return _Opened(Store(Database.create(path)), Contents(), claim(path))


def _read(path: Path, own_claim: QLockFile | None, progress: Progress) -> _Opened:
    """Lock and read a project. `own_claim` is the lock where this window holds it already."""
    progress.update(0, tr("Opening {}").format(path.stem))
    store = Store(Database.open(path))
    try:
        lock = own_claim or claim(path)
        return _Opened(store, store.read(progress), lock)
    except Exception:
        store.database.close()
        raise


def _read_handed_over(path: Path, folder: Path, progress: Progress) -> _Opened:
    """Unpack a hand-over and read its project, noting how it differs from the sender's."""
    from xemo.project.hand_over.receive import differences, unpack

    project = unpack(path, folder, progress.part(0, 0.9))
    opened = _read(project, None, progress.part(0.9, 1))
    opened.store.notes += differences(project.parent, opened.contents.corpora)
    return opened
