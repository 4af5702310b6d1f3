"""The menu that chooses a label table, and says which of its columns is which."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from xemo.corpus.settings import Columns
from xemo.corpus.sources.label_tables.chosen import preview_table
from xemo.corpus.sources.label_tables.label_table import LabelTable
from xemo.corpus.sources.label_tables.times import UNITS
from xemo.language import tr
from xemo.questions import Question
from xemo.tables.cells import SUFFIXES
from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import caption
from xemo_gui.widgets.file_dialogs import ask_file
from xemo_gui.widgets.manifest.choices import Choices
from xemo_gui.widgets.manifest.reviser import Reviser
from xemo_gui.widgets.notice import Notice

_ROLES = {
    "file": tr("File name"),
    "speaker": tr("Speaker"),
    "emotion": tr("Emotion"),
    "valence": tr("Valence, in words or as a rating"),
    "start": tr("Start, for part of a file"),
    "end": tr("End"),
    "duration": tr("Duration, in place of the end"),
    "channel": tr("Channel"),
}


class LabelTableMenu(QMenu):
    """A menu of a label table's columns.

    It is offered for a table that was refused too, since choosing the columns can make that readable.
    """

    def __init__(self, parent: QWidget, reviser: Reviser, notice: Notice) -> None:
        super().__init__(tr("Label table"), parent)
        self._owner, self._reviser = parent, reviser
        self.reader = Runner(self)
        self.reader.failed.connect(notice.fail)
        self.aboutToShow.connect(self._fill)

    @property
    def has_refused_table(self) -> bool:
        """Whether the user chose a label table that could not be used."""
        refused, corpus = self._reviser.refused, self._reviser.corpus
        if not (refused and corpus and refused.table):
            return False
        return (refused.table, refused.columns) != (corpus.settings.table, corpus.settings.columns)

    def _choose(self) -> None:
        """Ask for a file, and use it as the label table."""
        patterns = " ".join([*(f"*{suffix}" for suffix in (*SUFFIXES, ".txt", ".scp")), "db.yaml"])
        kinds = f"{tr('Tables')} ({patterns});;{tr('All files')} (*)"
        if path := ask_file(self._owner, tr("Choose a label table"), kinds):
            self._reviser.use_table(path)

    def _fill(self) -> None:
        """Build the menu anew, and start to read the label table so that its columns can be offered."""
        self.reader.cancel()
        self.clear()
        for submenu in self.findChildren(QMenu):
            submenu.deleteLater()
        corpus = self._reviser.corpus
        assert corpus
        settings = (self.has_refused_table and self._reviser.refused) or corpus.settings
        choices = Choices(self._reviser, settings)
        self.addAction(tr("Choose a table…"), self._choose)
        for unused in corpus.report.unused_tables[:10]:
            self.addAction(
                tr("Use {}").format(caption(unused.name)), partial(self._reviser.use_table, unused)
            )
        tables = [(tr("Look for one in the folder"), None), (tr("Use no table"), "")]
        choices.add_values(self, "table", tables, columns=Columns())
        path = corpus.root / settings.table if settings.table else next(iter(corpus.report.tables), None)
        if path:
            self._read(path, corpus.root, choices)

    def _read(self, path: Path, root: Path, choices: Choices) -> None:
        """Read a table in the background, and then list its columns in the menu."""
        self.addSeparator()
        self.addAction(tr("The columns of {}:").format(caption(path.name))).setEnabled(False)
        work = partial(preview_table, path, root, choices.settings)
        self.reader.start(work, partial(self._offer_columns, choices))

    def _offer_columns(self, choices: Choices, found: tuple[LabelTable, Question | None]) -> None:
        """Add the submenus that choose each role's column, the unit of the times and the encoding."""
        table, encoding = found
        grid, titles = table.grid, {"": tr("None")}
        for place, heading in enumerate(grid.headings):
            example = next((cells[place] for _, cells in grid.rows[:20] if cells[place]), "")
            titles[heading] = f"{heading[:40]}  ({example[:24]}, …)" if example else heading
        given = dict(choices.settings.columns)
        now = {
            role: grid.headings[table.roles[role]] if role in table.roles else given[role] for role in _ROLES
        }
        for role, name in _ROLES.items():
            menu = self.addMenu(name)
            for heading, title in titles.items():
                # A column has one role, so it gives up any other.
                others = {each: "" for each, own in now.items() if heading and own == heading}
                choices.add(
                    menu, title, heading == (now[role] or ""), columns=given | others | {role: heading}
                )
        units = [(tr("As the headings say"), None), *((title, unit) for unit, title in UNITS.items())]
        choices.add_values(self.addMenu(tr("Unit of the times")), "times", units)
        if encoding:
            choices.add_answers(self.addMenu(tr("Encoding")), [encoding], "encoding")
