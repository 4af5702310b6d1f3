"""Running long work in a worker thread. The result of cancelled work is never delivered."""

import sys
import threading
import time
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from xemo.errors import Cancelled, XemoError
from xemo.progress import Progress

Returned = TypeVar("Returned")
_REPORT_SECONDS = 0.05


class Runner(QObject):
    """Runs one job at a time; starting another cancels the one before. Signals come in the main thread."""

    progressed = Signal(float, str)
    failed = Signal(Exception)
    """Carries a XemoError or an OSError. Any other error is a bug, and goes to `sys.excepthook`."""
    busy_changed = Signal(bool)
    _posted = Signal(object, object)

    _threads: ClassVar[dict[threading.Thread, threading.Event]] = {}

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._job: threading.Event | None = None
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(
        self, work: Callable[[Progress], Returned], done: Callable[[Returned], object] | None = None
    ) -> None:
        """Run `work` in the background, and give its result to `done` in the main thread."""
        self._launch(lambda progress, _: work(progress), done)

    def stream(
        self,
        work: Callable[[Progress], Any],
        each: Callable[[Any], object],
        done: Callable[[], object] | None = None,
    ) -> None:
        """Run work that yields items, and give each item to `each` as it comes."""

        def run(progress: Progress, post: Callable[[Callable[[], object]], None]) -> None:
            for item in work(progress):
                post(partial(each, item))

        self._launch(run, lambda _: done() if done else None)

    def cancel(self) -> None:
        """Stop the job, and discard any results that it has yet to deliver."""
        if self._job:
            self._job.set()
            self._end()

    def wind_up(self) -> None:
        """Ask the job to stop, but still deliver the results that it gives until then."""
        if self._job:
            self._job.set()

    @classmethod
    def stop_all(cls) -> None:
        """Cancel every job in the application, and wait for its thread."""
        for cancel in cls._threads.values():
            cancel.set()
        while cls._threads:
            cls._threads.popitem()[0].join()

    def _launch(self, work: Callable[[Progress, Any], Any], done: Callable[[Any], object] | None) -> None:
        """Start a thread for the work, which gets a `Progress` and a way to post calls to the main thread."""
        self.wind_up()
        job = self._job = threading.Event()
        last_report, last_message = 0.0, ""

        def post(call: Callable[[], object]) -> None:
            try:
                self._posted.emit(job, call)
            except RuntimeError:
                # The dialog that wanted the work is gone.
                job.set()

        def report(fraction: float, message: str) -> None:
            nonlocal last_report, last_message
            if message != last_message or time.monotonic() - last_report > _REPORT_SECONDS:
                last_report, last_message = time.monotonic(), message
                post(lambda: self.progressed.emit(fraction, message))

        def run() -> None:
            try:
                result = work(Progress(report, job), post)
            except Exception as error:
                # The traceback would keep the work's generators alive, and with them their threads.
                traceback.clear_frames(error.__traceback__)
                post(partial(self._fail, error))
            else:
                post(partial(self._land, done, result))

        for finished in [thread for thread in self._threads if not thread.is_alive()]:
            del self._threads[finished]
        thread = threading.Thread(target=run, name="xemo-job")
        self._threads[thread] = job
        thread.start()
        self.busy_changed.emit(True)

    def _deliver(self, job: threading.Event, call: Callable[[], object]) -> None:
        """Make a call that a job has posted, unless that job has been cancelled or replaced."""
        if job is self._job:
            call()

    def _end(self) -> None:
        self._job = None
        self.busy_changed.emit(False)

    def _land(self, done: Callable[[Any], object] | None, result: Any) -> None:
        """End the job, and hand its result to `done`."""
        self._end()
        if done:
            done(result)

    def _fail(self, error: Exception) -> None:
        """End the job, and report its error unless it was merely cancelled."""
        self._end()
        if isinstance(error, XemoError | OSError):
            self.failed.emit(error)
        elif not isinstance(error, Cancelled):
            sys.excepthook(type(error), error, error.__traceback__)
