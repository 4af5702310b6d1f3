"""The menu that marks and changes the sections of one recording. Its entries carry the shortcuts too."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from xemo.audio.decode import Span
from xemo.language import tr
from xemo.segments.sections import Section
from xemo_gui.pages.recordings.corrections import key_action
from xemo_gui.pages.recordings.section_editor import SectionEditor
from xemo_gui.widgets.basics import caption


class SectionMenu(QMenu):
    search_wanted = Signal()

    def __init__(self, editor: SectionEditor, utterance: Callable[[], Span], parent: QWidget) -> None:
        """Make the menu. `utterance` gives the start and end of the chosen utterance."""
        super().__init__(parent)
        self._editor, self._utterance = editor, utterance
        self._new = self._add(
            tr("Start a section at this utterance…"), lambda: editor.mark_from(utterance()[0]), "B"
        )
        self._add(tr("Mark a section by searching…"), self.search_wanted.emit)
        self.addSeparator()
        self._earlier = self._add("", self._start_here, "Shift+B")
        self._later = self._add("", self._end_here, "E")
        self._rename, self._remove = (
            self._add("", editor.rename, "R"),
            self._add("", editor.remove, "Shift+X"),
        )
        self.aboutToShow.connect(self.follow)
        editor.changed.connect(self.follow)
        self.follow()

    def follow(self) -> None:
        """Name the section that each entry is about, and hide the entries that have none."""
        self._new.setEnabled(bool(self._editor.key))
        for action, section, text in (
            (self._earlier, self._next_to_end(), tr("Let “{}” start at this utterance")),
            (self._later, self._last_to_start(), tr("Let “{}” end after this utterance")),
            (self._rename, self._editor.chosen, tr("Rename “{}” in this recording…")),
            (self._remove, self._editor.chosen, tr("Remove “{}” from this recording")),
        ):
            action.setVisible(section is not None)
            action.setText(text.format(caption(section.name if section else "", 40)))

    def _add(self, text: str, action: Callable[[], object], *keys: str) -> QAction:
        self.addAction(made := key_action(self, text, action, *keys))
        return made

    def _next_to_end(self) -> Section | None:
        """Return the section that the chosen utterance is in, or else the one after it."""
        middle = sum(self._utterance()) / 2
        return next((each for each in self._editor.marks if each.end > middle), None)

    def _last_to_start(self) -> Section | None:
        """Return the section that the chosen utterance is in, or else the one before it."""
        middle = sum(self._utterance()) / 2
        return next((each for each in reversed(self._editor.marks) if each.start <= middle), None)

    def _start_here(self) -> None:
        if section := self._next_to_end():
            self._editor.choose(section)
            self._editor.move(self._utterance()[0], section.end)

    def _end_here(self) -> None:
        if section := self._last_to_start():
            self._editor.choose(section)
            self._editor.move(section.start, self._utterance()[1])
