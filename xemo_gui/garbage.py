"""Keeping Python's garbage collection out of the user's way.

A full collection stops every thread while it visits every object: 0.2 s with 100 hours of predictions. So
what has outlived one is frozen, and the next visits only what is new. Frozen objects are still freed with
their last reference. Those in cycles wait for a sweep, which comes when the user turns to another program.
"""

import gc

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication

_FULL = 2


class GarbageCollector(QObject):
    def __init__(self, app: QGuiApplication) -> None:
        super().__init__(app)
        self._has_frozen = False
        _freeze_all()
        # These thresholds bring a full collection after some 30,000 new objects, and not Python's 90,000.
        gc.set_threshold(700, 10, 2)
        gc.callbacks.append(self._freeze_survivors)
        app.applicationStateChanged.connect(self._sweep)

    def _freeze_survivors(self, phase: str, info: dict[str, int]) -> None:
        """Freeze the objects that have just outlived a full collection."""
        if phase == "stop" and info["generation"] == _FULL:
            gc.freeze()
            self._has_frozen = True

    def _sweep(self, state: Qt.ApplicationState) -> None:
        """Collect the frozen objects too, if the user has turned to another program."""
        if self._has_frozen and state != Qt.ApplicationState.ApplicationActive:
            gc.unfreeze()
            gc.collect()
            _freeze_all()
            self._has_frozen = False


def _freeze_all() -> None:
    """Freeze every object, and make Python forget how many there were.

    Python waits with a full collection until the new objects are a quarter of those that the last one left,
    frozen or not. Collecting once more takes no time with everything frozen, and sets that count to zero.
    """
    gc.freeze()
    gc.collect()
