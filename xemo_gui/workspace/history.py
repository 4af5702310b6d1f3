"""Undo and redo. Qt's QUndoStack is no use here, since it cannot handle a step that fails on a full disk."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal


@dataclass(frozen=True)
class Edit:
    title: str
    """The edit's name, as it follows the word "Undo" in the menu."""
    undo: Callable[[], object]
    redo: Callable[[], object]
    of_voices: bool = False
    table_of: Path | None = None
    """The folder of the corpus whose table was changed, if one was."""


class History(QObject):
    """The edits that can be undone and redone. One whose undoing or redoing fails stays where it was."""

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
        """Drop the edits of voices, so that Undo cannot bring back voices that were deleted."""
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
