"""Saving a project's every change, away from the window's thread."""

from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QObject, QTimer, Signal

from xemo.errors import XemoError
from xemo.project.contents import Contents
from xemo.project.store import Store
from xemo_gui.workspace.project import Project

RETRY_SECONDS = 10.0


class Autosave(QObject):
    tried = Signal(str)
    """Follows each attempt to save. It carries the reason for a failure, or an empty text."""

    def __init__(self, project: Project, store: Store) -> None:
        super().__init__()
        self.store = store
        self._project = project
        self._writer = ThreadPoolExecutor(1, "xemo-save")
        # One change sends several signals, and a timer makes one save of them.
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._save)
        self.tried.connect(self._retry)
        for signal in (
            project.corpora_changed,
            project.plan_changed,
            project.result_changed,
            project.state_changed,
            project.voices_changed,
            project.sections_changed,
        ):
            signal.connect(self._save_soon)
        project.save_wanted.connect(self.flush)

    def flush(self) -> str:
        """Save now and wait for it. Return the reason if that fails, or else an empty text."""
        self._timer.stop()
        problem = self._writer.submit(self._write, self._project.contents).result()
        self._retry(problem)
        return problem

    def close(self) -> None:
        self._timer.blockSignals(True)
        self._writer.shutdown()
        self.store.database.close()

    def _save_soon(self) -> None:
        self._timer.start(0)

    def _retry(self, problem: str) -> None:
        if problem and not self._timer.isActive():
            self._timer.start(round(RETRY_SECONDS * 1000))

    def _save(self) -> None:
        saving = self._writer.submit(self._write, self._project.contents)
        saving.add_done_callback(lambda done: self.tried.emit(done.result()))

    def _write(self, contents: Contents) -> str:
        """Save the contents, and return the reason if that fails, or else an empty text."""
        try:
            self.store.save(contents)
        except XemoError as error:
            return str(error)
        return ""
