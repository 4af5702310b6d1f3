"""The view that lists every recording, with all its columns."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from xemo.corpus.manifest import Heading, Origin, Role, Row
from xemo.corpus.overview import Mark
from xemo.language import tr
from xemo_gui.theme import look, marked
from xemo_gui.widgets.basics import button, label
from xemo_gui.widgets.manifest.contents import Line, TableContents, name_of
from xemo_gui.widgets.manifest.reviser import Reviser
from xemo_gui.widgets.manifest.table_tab import DOUBLE, EDITED, NO_ROW, TableTab
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.table_view import CellMark, Column

_LEFT_OUT = CellMark("minus-circle-outline")
_NOTES = {Mark.NO_ROW: tr("not in the sheet"), Mark.DOUBLE: tr("double")}
_MARKS = {Mark.NO_ROW: NO_ROW, Mark.DOUBLE: DOUBLE}
_LINES_MEASURED = 200


class RecordingsTab(TableTab):
    def __init__(self, reviser: Reviser, notice: Notice) -> None:
        hint = tr("To correct cells, select them and type. Point at a cell to see where it came from.")
        super().__init__(tr("Recordings"), attrgetter("key"), hint, reviser, notice)
        self.more_columns: Sequence[Column] = ()
        """The page's own columns, which come last."""
        self._only: Callable[[Line], bool] | None = None
        self.all_button = button(tr("Show all"), "filter-off-outline", self.show_only)
        self.all_button.hide()
        self.tools.addWidget(self.all_button)
        self._about_valence = label(tr("Valence: negative to positive"), "muted", wrap=False)
        self.hints.addWidget(self._about_valence)
        self.search.textChanged.connect(self._filter)
        self.table.triggered.connect(self._play_unless_typing)

    def selected(self) -> list[Row]:
        shown = self.table.shown
        return [shown[number].row for number in self.table.selected_rows]

    def show_contents(self, contents: TableContents, added: Sequence[Heading]) -> None:
        """Show the table. `added` names the columns that the user wants although they may be empty."""
        self.contents = contents
        self._about_valence.setVisible(Role.VALENCE in (*added, *contents.headings))
        sample = contents.lines[:: len(contents.lines) // _LINES_MEASURED + 1]
        width = self.width_for([tr("File"), *(name_of(line.row) for line in sample)], 340)
        files = Column(tr("File"), lambda line: name_of(line.row), width, colour=_greyed, tip=_about_file)
        speaker, *others = (
            self._column(heading, contents.title_of(heading), sample)
            for heading in dict.fromkeys([Role.SPEAKER, *added, *contents.headings])
        )
        width = self.width_for([*_NOTES.values(), *map(_note, sample)], 440)
        notes = [Column(tr("Note"), _note, width, mark=_mark_of)] if contents.has_notes else []
        self.table.show_items(contents.lines, [files, *notes, speaker, *others, *self.more_columns])

    def show_only(self, keep: Callable[[Line], bool] | None = None) -> None:
        """List only some recordings, until the user asks for all again."""
        self._only = keep
        self.all_button.setVisible(keep is not None)
        self.search.clear()
        self._filter()
        self.table.setCurrentIndex(self.table.model().index(0, 0))

    def _filter(self) -> None:
        wanted, only = self.search.text().strip().casefold(), self._only
        self.table.set_filter(lambda line: wanted in line.words and (only is None or only(line)))

    def _play_unless_typing(self) -> None:
        if not self.table.columns[self.table.currentIndex().column()].edit:
            self.play_button.play()

    def _column(self, heading: Heading, title: str, sample: list[Line]) -> Column:
        """Define how one column is shown and edited. Its width is made to fit the lines in `sample`."""
        is_valence = heading is Role.VALENCE

        def value(line: Line) -> str:
            return line.value(heading)

        def colour(line: Line) -> str | None:
            return look.colours.of_class(value(line)) if is_valence and line.clip else _greyed(line)

        def mark(line: Line) -> CellMark | None:
            cell = line.row.cells.get(heading)
            return EDITED if cell and cell.origin is Origin.HAND else None

        def tip(line: Line) -> str:
            cells = line.row.cells
            cell = cells.get(heading) or (cells.get(Role.LABEL) if is_valence else None)
            return tr("“{}”, from {}").format(cell.value, cell.origin_in_words) if cell else tr("No value")

        def edit(lines: list[Line], text: str) -> None:
            self.reviser.edit([line.row for line in lines], heading, text)

        return Column(
            title,
            (lambda line: marked(value(line))) if is_valence else value,
            self.width_for([title, *map(value, sample)]),
            colour=colour,
            tip=tip,
            mark=mark,
            value=value,
            edit=None if heading is Role.SHEET_ROW else edit,
        )


def _greyed(line: Line) -> str | None:
    return None if line.clip else look.colours.muted


def _about_file(line: Line) -> str:
    tracks = [tr("With a separate track for each voice:"), *line.row.tracks] if line.row.tracks else []
    return "\n".join([name_of(line.row), *tracks])


def _note(line: Line) -> str:
    return _NOTES.get(line.mark, "") if line.clip else tr("left out: {}").format(line.value(Role.LEFT_OUT))


def _mark_of(line: Line) -> CellMark | None:
    return _MARKS.get(line.mark) if line.clip else _LEFT_OUT
