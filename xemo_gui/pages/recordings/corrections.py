"""The menu of corrections to the chosen utterance. Its entries also carry the keyboard shortcuts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from xemo.language import tr
from xemo.segments.voices import MOST_VOICES, OK
from xemo_gui.pages.recordings.editor import TurnEditor

STEP_SECONDS = 0.1


def key_action(parent: QWidget, text: str, action: Callable[[], object], *keys: str) -> QAction:
    """Make an action whose keys work only in the widgets that it is added to, and so not in a text field."""
    made = QAction(text, parent)
    made.setShortcuts([QKeySequence(each) for each in keys])
    made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    made.setShortcutVisibleInContextMenu(True)
    made.triggered.connect(lambda: action())
    return made


class CorrectionMenu(QMenu):
    def __init__(self, editor: TurnEditor, parent: QWidget) -> None:
        super().__init__(parent)
        self._editor = editor
        self._voices = [
            self._add("", partial(self._give_to, place), *([str(place + 1)] if place < 9 else []))
            for place in range(MOST_VOICES)
        ]
        self._add(tr("Give to a new voice"), editor.give_to_new_voice, "N")
        self._leave = self._add("", editor.leave_out_or_take_back, "X", "Del")
        self.addSeparator()
        self._add(tr("Split at the dashed line, or in the middle"), editor.split, "S")
        self._add(tr("Move the dashed line earlier"), partial(editor.move_cursor, -STEP_SECONDS), ",")
        self._add(tr("Move the dashed line later"), partial(editor.move_cursor, STEP_SECONDS), ".")
        self._add(tr("Merge with the next"), editor.merge, "M")
        self.addSeparator()
        for text, edge, seconds, keys in (
            (tr("Start earlier"), "start", -STEP_SECONDS, "Ctrl+Left"),
            (tr("Start later"), "start", STEP_SECONDS, "Ctrl+Right"),
            (tr("End earlier"), "end", -STEP_SECONDS, "Shift+Left"),
            (tr("End later"), "end", STEP_SECONDS, "Shift+Right"),
        ):
            self._add(text, partial(editor.nudge_edge, edge, seconds), keys)
        editor.changed.connect(self._update_entries)

    def _add(self, text: str, action: Callable[[], object], *keys: str) -> QAction:
        self.addAction(made := key_action(self, text, action, *keys))
        return made

    def _give_to(self, place: int) -> None:
        self._editor.give_to(list(self._editor.lanes)[place])

    def _update_entries(self) -> None:
        """Name and enable the entries for the chosen turn and the recording's voices."""
        turn, lanes = self._editor.turn, list(self._editor.lanes.values())
        for place, action in enumerate(self._voices):
            action.setVisible(place < len(lanes))
            if action.isVisible():
                action.setText(tr("Give to {}").format(lanes[place].name.replace("&", "&&")))
        self._leave.setText(tr("Take back") if turn and turn.status != OK else tr("Leave out"))
        for action in self.actions():
            action.setEnabled(turn is not None)
