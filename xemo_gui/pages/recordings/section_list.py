"""The Sections tab: each section over all the recordings, and which recordings lack it."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.results.predictions import Prediction
from xemo.results.sections import SectionSummary
from xemo.segments.section_edits import checked_name, removed_everywhere, renamed_everywhere
from xemo.segments.sections import HAND_COLUMN
from xemo.segments.speaker_names import titles_of
from xemo_gui.pages.recordings.section_editor import ask_name
from xemo_gui.widgets.basics import STRETCH, button, choice, column, label, row
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.table_view import Column, TableView
from xemo_gui.wording import clock
from xemo_gui.workspace.project import Project

_MOST_IN_A_TOOLTIP = 100


class SectionListPanel(QWidget):
    chosen = Signal(Prediction)
    search_wanted = Signal()

    def __init__(self, project: Project, notice: Notice) -> None:
        super().__init__()
        self._project, self._notice = project, notice
        self._titles: dict[Path, str] = {}
        self.table = TableView(tr("Sections"), self._columns())
        self.search_button = button(tr("Mark by searching…"), "text-search", self.search_wanted.emit)
        self.rename_button = button(tr("Rename…"), "rename-box", self._rename)
        self.remove_button = button(tr("Remove everywhere"), "delete-outline", self._remove)
        self.tier = choice(tr("The tier that gives sections"), 26)
        self._why_none = label(
            tr(
                "A section is a named part of a recording, such as “question 3”, to filter and compare by. "
                "Search the transcripts for where it starts, drag above the waveform, or choose a tier."
            ),
            "muted",
        )
        tools = row(self.search_button, self.rename_button, self.remove_button, STRETCH, self.tier)
        self.setLayout(column(tools, self._why_none, (self.table, 1), spacing=6))
        self.table.chosen.connect(self._follow_choice)
        project.sections_changed.connect(self._offer)
        self._offer()

    def show_sections(self, summaries: Sequence[SectionSummary], paths: Sequence[Path]) -> None:
        """Show the summaries. `paths` are all the recordings that they are about."""
        was = self.table.current
        self._titles = dict(zip(paths, titles_of(paths), strict=True)) if summaries else {}
        self._why_none.setVisible(not summaries)
        same = (each for each in summaries if was and (each.column, each.name) == (was.column, was.name))
        self.table.replace_items(summaries, next(same, summaries[0] if summaries else None))
        self._offer()

    def _columns(self) -> list[Column]:
        """Return the columns of the table of sections."""

        def lacking(summary: SectionSummary, most: int) -> str:
            return some_of([self._titles.get(path, path.name) for path in summary.lacking], most)

        return [
            Column(tr("Section"), lambda each: each.name, 220),
            Column(tr("Column"), lambda each: each.column, 120),
            Column(
                tr("Recordings"),
                lambda each: tr("{:,} of {:,}").format(each.recordings, each.recordings + len(each.lacking)),
                110,
                key=lambda each: each.recordings,
            ),
            Column(tr("Speech"), lambda each: clock(each.seconds), 85, key=lambda each: each.seconds),
            Column(
                tr("No speech of the participant in it"),
                lambda each: lacking(each, 8),
                tip=lambda each: lacking(each, _MOST_IN_A_TOOLTIP),
            ),
        ]

    @property
    def _name_by_hand(self) -> str:
        """The chosen section's name if it was marked by hand, and otherwise an empty text."""
        summary: SectionSummary | None = self.table.current
        is_own = summary and summary.column == HAND_COLUMN and summary.name in self._project.sections.names
        return summary.name if summary and is_own else ""

    def _follow_choice(self, summary: SectionSummary | None) -> None:
        if summary:
            self.chosen.emit(summary.first)
        self._offer()

    def _offer(self) -> None:
        for each in (self.rename_button, self.remove_button):
            each.setEnabled(bool(self._name_by_hand))

    def _rename(self) -> None:
        """Ask for a new name for the chosen section, and apply it in all recordings."""
        old, sections = self._name_by_hand, self._project.sections
        if (typed := ask_name(self, tr("Rename the section in all recordings"), old)) is None:
            return
        try:
            name = checked_name(typed, (each for each in sections.names if each != old))
        except XemoError as error:
            self._notice.fail(error)
        else:
            self._project.change_sections(tr("the section's name"), renamed_everywhere(sections, old, name))

    def _remove(self) -> None:
        without = removed_everywhere(self._project.sections, self._name_by_hand)
        self._project.change_sections(tr("the removal of a section"), without)
