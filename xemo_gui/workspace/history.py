"""Undo and redo. QUndoStack cannot hear that a step failed, as one does on a full disk."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal


@dataclass(frozen=True)
class Edit:
    title: str
    """It follows the word "Undo"."""
    undo: Callable[[], object]
    redo: Callable[[], object]
    of_voices: bool = False
    table_of: Path | None = None
    """The folder of the corpus whose table was changed, if one was."""


class History(QObject):
    """An edit that raises an error stays where it was."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.done: list[Edit] = []
        self.undone: list[Edit] = []

    def add(self, edit: Edit) -> None:
        self.done.append(edit)
        self.undone.clear()
        self.changed.emit()

    def forget_voices(self) -> None:
        self.done = [each for each in self.done if not each.of_voices]
        self.undone = [each for each in self.undone if not each.of_voices]
        self.changed.emit()

    def undo(self) -> None:
        if self.done:
            self.done[-1].undo()
            self.undone.append(self.done.pop())
            self.changed.emit()

    def redo(self) -> None:
        if self.undone:
            self.undone[-1].redo()
            self.done.append(self.undone.pop())
            self.changed.emit()
