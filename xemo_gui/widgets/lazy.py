"""Putting work off until it would be seen, so that the window opens and turns its pages at once."""

import pkgutil
from collections.abc import Callable
from functools import cached_property
from typing import Any

from PySide6.QtCore import QEvent, QObject, Signal, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import column
from xemo_gui.workspace.project import Project


class Lazy(QWidget):
    """Holds the place of a page, whose class is imported and built when it is first needed."""

    built = Signal(object)

    def __init__(self, class_name: str, project: Project) -> None:
        super().__init__()
        self._class_name, self._project = class_name, project
        self._layout = column()
        self.setLayout(self._layout)

    @cached_property
    def content(self) -> Any:
        """The page itself, which is imported and built at the first use."""
        widget = pkgutil.resolve_name(f"xemo_gui.pages.{self._class_name}")(self._project)
        self._layout.addWidget(widget)
        self.built.emit(widget)
        return widget

    def showEvent(self, event: QShowEvent) -> None:
        self.content.show()


class Refresher(QObject):
    """Calls `refresh` when its widget is first shown, and after each change: at once, or when next shown.

    A change cancels the runner's work, whose result would be out of date.
    """

    def __init__(
        self, widget: QWidget, changed: SignalInstance, runner: Runner, refresh: Callable[[], object]
    ) -> None:
        super().__init__(widget)
        self._widget, self._refresh, self._stale = widget, refresh, True
        widget.installEventFilter(self)
        changed.connect(runner.cancel)
        changed.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and self._stale:
            self._follow()
        return False

    def _follow(self) -> None:
        """Refresh now if the widget is in view, and otherwise when it is next shown."""
        self._stale = not self._widget.isVisible()
        if not self._stale:
            self._refresh()
