"""Marking, moving, renaming and removing the sections of the recording on show."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QInputDialog, QLineEdit, QWidget

from xemo.errors import XemoError
from xemo.language import tr
from xemo.segments import section_edits as edits
from xemo.segments.section_lookup import keys_of
from xemo.segments.sections import Marks, Section
from xemo_gui.runner import Runner
from xemo_gui.workspace.project import Project


def ask_name(parent: QWidget, title: str, suggested: str) -> str | None:
    """Ask for a section's name, and return it as typed, or None after Cancel."""
    name, given = QInputDialog.getText(parent, title, tr("Name:"), QLineEdit.EchoMode.Normal, suggested)
    return name if given else None


class SectionEditor(QObject):
    changed = Signal()
    refused = Signal(Exception)

    def __init__(self, project: Project, parent: QWidget) -> None:
        super().__init__(parent)
        self._project, self._widget = project, parent
        self._keys: Mapping[Path, str] = {}
        self._on_tiers: Mapping[Path, Marks] = {}
        self._path: Path | None = None
        self.runner = Runner(self)
        self.key = ""
        """The recording's key. It is empty until it is known, and nothing can be marked until then."""
        self.chosen: Section | None = None
        self.seconds = math.inf
        """The recording's length."""
        project.sections_changed.connect(lambda: self.choose(self.chosen))

    @property
    def marks(self) -> Marks:
        return self._project.sections.marks.get(self.key, ())

    @property
    def on_tier(self) -> Marks:
        """The sections that a tier gives. They are changed in Praat or ELAN, and not here."""
        return self._on_tiers.get(self._path, ()) if self._path else ()

    def set_found(self, keys: Mapping[Path, str], on_tiers: Mapping[Path, Marks]) -> None:
        """Store each recording's key and the sections read from its tier, and refresh the one on show."""
        self._keys, self._on_tiers = keys, on_tiers
        if self._path:
            self.show_recording(self._path)

    def show_recording(self, path: Path) -> None:
        """Turn to a recording's sections, working out its key in the background if it is not known."""
        if path != self._path:
            self._path, self.key, self.chosen = path, "", None
        self.runner.cancel()
        if path in self._keys:
            self._take_key(self._keys)
        else:
            self.runner.start(partial(keys_of, [path], self._project.sections.marks), self._take_key)
            self.changed.emit()

    def choose(self, section: Section | None) -> None:
        self.chosen = section if section in self.marks else None
        self.changed.emit()

    def choose_at(self, time: float) -> None:
        self.choose(next((each for each in self.marks if each.start <= time < each.end), None))

    def mark(self, start: float, end: float) -> None:
        """Ask for a name, and mark that stretch. The name on offer is the first that the recording lacks."""
        known, own = self._project.sections.names, {each.name for each in self.marks}
        suggested = next((name for name in known if name not in own), "")
        if self.key and (name := ask_name(self._widget, tr("Mark a section"), suggested)) is not None:
            span = max(start, 0), min(end, self.seconds)
            self._edit(
                tr("the new section"),
                lambda: edits.added(self.marks, Section(*span, edits.checked_name(name, known))),
            )

    def mark_from(self, start: float) -> None:
        """Mark a section that lasts until the next one, or until the recording ends."""
        self.mark(start, edits.next_start(self.marks, start, self.seconds))

    def move(self, start: float, end: float) -> None:
        """Give the chosen section this start and end."""
        if section := self.chosen:
            move = partial(edits.with_span, self.marks, section, start, end, self.seconds)
            self._edit(tr("the moved section"), move)

    def rename(self) -> None:
        """Ask for a new name for the chosen section, and apply it in this recording."""
        section = self.chosen
        if section and (name := ask_name(self._widget, tr("Rename the section"), section.name)) is not None:
            known = self._project.sections.names
            self._edit(
                tr("the section's name"),
                lambda: edits.renamed(self.marks, section, edits.checked_name(name, known)),
            )

    def remove(self) -> None:
        if section := self.chosen:
            self._edit(tr("the removal of a section"), partial(edits.removed, self.marks, section))

    def _take_key(self, keys: Mapping[Path, str]) -> None:
        """Remember the key, made from the recording's content, under which its sections are stored."""
        self.key = keys.get(self._path, "") if self._path else ""
        self.choose(self.chosen)

    def _edit(self, title: str, edit: Callable[[], edits.EditedMarks]) -> None:
        """Apply an edit to the sections as a step that Undo can take back, or signal why it is refused."""
        try:
            marks, self.chosen = edit()
        except XemoError as error:
            self.refused.emit(error)
            return
        self._project.change_sections(title, self._project.sections.with_marks({self.key: marks}))
