"""The view of participants by visits, in which gaps and doubles stand out."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Signal

from xemo.corpus.manifest import Heading, Role, Row
from xemo.corpus.overview import Mark, Overview
from xemo.language import some_of, tr, trn
from xemo_gui.widgets.manifest.contents import TableContents, name_of
from xemo_gui.widgets.manifest.reviser import Reviser
from xemo_gui.widgets.manifest.table_tab import DOUBLE, EDITED, NO_ROW, TableTab
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.table_view import CellMark, Column

_MARKS = {
    Mark.NONE: CellMark("check"),
    Mark.GAP: CellMark("minus", is_warning=True),
    Mark.DOUBLE: DOUBLE,
    Mark.NO_ROW: NO_ROW,
}
_MEANINGS = {
    Mark.GAP: tr("There is no recording of this visit."),
    Mark.DOUBLE: tr("All of these count. If one is a copy or someone else's, double-click to correct it."),
    Mark.NO_ROW: tr("The participant sheet has no row for this. Match it with a row, or leave it out."),
}
_MOST_NAMED = 8
_PARTICIPANTS_MEASURED = 200


class ParticipantsTab(TableTab):
    """A table with a row for each participant, whose name is followed by a column for each visit."""

    rows_opened = Signal(object)
    """Carries the rows of a visit that the user wants listed."""

    def __init__(self, reviser: Reviser, notice: Notice) -> None:
        hint = tr("Double-click a visit to list its recordings, or any other cell to correct it.")
        super().__init__(tr("Participants by visits"), str, hint, reviser, notice)
        self.search.textChanged.connect(self.table.set_search)
        self.table.triggered.connect(self._open_visit)

    def selected(self) -> list[Row]:
        """Return the recordings of the selected visits. Any other cell selects all of its participant's."""
        if not (contents := self.contents):
            return []
        places: dict[tuple[str, str], None] = {}
        for block in self.table.selected_blocks:
            visits = contents.visits[block.left() - 1 : block.right()] if block.left() else []
            names = self.table.shown[block.top() : block.bottom() + 1]
            places |= {(name, visit): None for name in names for visit in visits or contents.visits}
        return [row for place in places for row in contents.overview.rows.get(place, ())]

    def show_contents(self, contents: TableContents) -> None:
        """Show a row for each participant, with a column for each visit and for each fact about them."""
        self.contents, overview = contents, contents.overview
        sample = contents.participants[:_PARTICIPANTS_MEASURED]
        names = {name: [name] for name in contents.participants}
        columns = [
            self._about(overview, Role.SPEAKER, contents.title_of(Role.SPEAKER), names, sample),
            *(self._visit(overview, visit, sample) for visit in contents.visits),
            *(self._about(overview, name, name, values, sample) for name, values in overview.about.items()),
        ]
        self.table.show_items(contents.participants, columns)

    def _visit(self, overview: Overview, visit: str, sample: list[str]) -> Column:
        """Make the column for one visit. The participants in `sample` decide its width."""

        def mark(name: str) -> CellMark | None:
            found = overview.mark(name, visit)
            return _MARKS[found] if found is Mark.GAP or (name, visit) in overview.rows else None

        def tip(name: str) -> str:
            rows = overview.rows.get((name, visit), [])
            more = ["…"] if rows[_MOST_NAMED:] else []
            meaning = _MEANINGS.get(overview.mark(name, visit), "")
            return "\n".join([meaning, *map(name_of, rows[:_MOST_NAMED]), *more]).strip()

        title = visit or (tr("No visit") if overview.visits[1:] else tr("Recordings"))
        text = partial(_visit_in_words, overview, visit)
        return Column(title, text, self.width_for([title, *map(text, sample)], 330), tip=tip, mark=mark)

    def _about(
        self,
        overview: Overview,
        heading: Heading,
        title: str,
        values: dict[str, list[str]],
        sample: list[str],
    ) -> Column:
        """Return a column that describes the participant. Typing into it changes all their recordings."""

        def value(name: str) -> str:
            return " / ".join(values[name][:_MOST_NAMED])

        def text(name: str) -> str:
            return value(name) or (tr("(unknown)") if heading is Role.SPEAKER else "")

        def tip(name: str) -> str:
            cells = (row.cells.get(heading) for row in _rows_of(overview, [name]))
            places = list(dict.fromkeys(cell.origin_in_words for cell in cells if cell))
            return tr("“{}”, from {}").format(value(name), some_of(places)) if places else text(name)

        def edit(names: list[str], typed: str) -> None:
            if rows := _rows_of(overview, names):
                self.reviser.edit(rows, heading, typed)

        return Column(
            title,
            text,
            self.width_for([title, *map(text, sample)]),
            tip=tip,
            mark=lambda name: EDITED if (name, heading) in overview.edited else None,
            value=value,
            edit=edit,
        )

    def _open_visit(self) -> None:
        if not self.table.columns[self.table.currentIndex().column()].edit and (rows := self.selected()):
            self.rows_opened.emit(rows)


def _rows_of(overview: Overview, names: Iterable[str]) -> list[Row]:
    return [
        row for name in names for visit in overview.visits for row in overview.rows.get((name, visit), ())
    ]


def _visit_in_words(overview: Overview, visit: str, name: str) -> str:
    """Return the text of a participant's cell for one visit: the file or their number, with any mark."""
    rows, mark = overview.rows.get((name, visit), []), overview.mark(name, visit)
    if not rows:
        return tr("missing") if mark is Mark.GAP else ""
    count = overview.file_counts[name, visit]
    text = trn("{:,} recording", "{:,} recordings", count).format(count)
    if count == 1:
        text = rows[0].file.rpartition("/")[2]
    forms = {Mark.DOUBLE: tr("double: {}"), Mark.NO_ROW: tr("not in the sheet: {}")}
    return forms.get(mark, "{}").format(text)
