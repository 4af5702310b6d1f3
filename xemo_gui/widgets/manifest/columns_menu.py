"""The menu that says where each column comes from, and lets the user choose otherwise."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from xemo.corpus.clips import Corpus
from xemo.corpus.manifest import Role
from xemo.corpus.settings import SheetColumns
from xemo.corpus.sources.layouts import layouts
from xemo.corpus.sources.pattern_examples import cut_into_parts, pattern_for
from xemo.language import tr
from xemo.tables.cells import SUFFIXES
from xemo_gui.widgets.basics import caption
from xemo_gui.widgets.file_dialogs import ask_file
from xemo_gui.widgets.manifest.choices import AUTOMATIC, Choices
from xemo_gui.widgets.manifest.label_table_menu import LabelTableMenu
from xemo_gui.widgets.manifest.reviser import Reviser
from xemo_gui.widgets.notice import Notice

_PART = tr("A part of the names")
_NO_SPEAKER_CHOSEN = dict.fromkeys(("speaker_columns", "speaker_folders", "speaker_names"))


class ColumnsMenu(QMenu):
    """A menu of the columns' sources, which is filled from the corpus each time it opens."""

    column_added = Signal(object)
    """Carries the heading of an empty column that the user wants to type into."""

    def __init__(self, parent: QWidget, reviser: Reviser, notice: Notice) -> None:
        super().__init__(parent)
        self._owner, self._reviser = parent, reviser
        self._submenus: list[QMenu] = []
        self.label_table = LabelTableMenu(parent, reviser, notice)
        self.aboutToShow.connect(self._fill)

    def choose_sheet(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, ".txt"))
        kinds = f"{tr('Spreadsheets')} ({patterns});;{tr('All files')} (*)"
        if path := ask_file(self._owner, tr("Choose a participant sheet"), kinds):
            self._reviser.use_sheet(path)

    def _fill(self) -> None:
        """Build the menu anew from the corpus's settings."""
        self.clear()
        while self._submenus:
            self._submenus.pop().deleteLater()
        corpus = self._reviser.corpus
        assert corpus
        choices = Choices(self._reviser, corpus.settings)
        _offer_speakers(self._submenu(tr("The participant comes from")), choices, corpus)
        _offer_visits(self._submenu(tr("The visit comes from")), choices, corpus)
        _offer_emotions(self._submenu(tr("The emotion comes from")), choices, corpus)
        self._offer_new_columns(self._submenu(tr("Add a column")), choices, corpus)
        self.addSeparator()
        self._offer_sheets(self._submenu(tr("Participant sheet")), choices, corpus)
        self.addMenu(self.label_table)
        _offer_layouts(self._submenu(tr("Public corpus")), choices, corpus)
        if any(each.topic == "formats" for each in corpus.report.choices):
            copies = self._submenu(tr("Copies of a recording"))
            choices.add(copies, AUTOMATIC, formats=None)
            choices.add_answers(copies, corpus.report.choices, "formats")
        self.addAction(tr("Read the names by a pattern…"), partial(self._ask_pattern, choices))
        if pattern := corpus.settings.pattern:
            choices.add(self, tr("Stop using the pattern {}").format(pattern), pattern=None)

    def _submenu(self, title: str) -> QMenu:
        self._submenus.append(self.addMenu(title))
        return self._submenus[-1]

    def _offer_sheets(self, menu: QMenu, choices: Choices, corpus: Corpus) -> None:
        for path in corpus.report.sheet.paths if corpus.report.sheet else ():
            menu.addAction(caption(path.name)).setEnabled(False)
        menu.addAction(tr("Choose a sheet…"), self.choose_sheet)
        sheets = [(tr("Look for one in the folder"), None), (tr("Use no sheet"), "")]
        choices.add_values(menu, "sheet", sheets, sheet_columns=SheetColumns())
        choices.add_answers(menu, corpus.report.choices, "encoding")

    def _offer_new_columns(self, menu: QMenu, choices: Choices, corpus: Corpus) -> None:
        """Add the entries that make a column, and those that remove one made from the names."""
        menu.addAction(tr("An empty one, to type into…"), self._add_empty)
        menu.addAction(tr("Emotion"), partial(self.column_added.emit, Role.LABEL))
        menu.addAction(tr("Valence"), partial(self.column_added.emit, Role.VALENCE))
        parts, example = menu.addMenu(_PART), corpus.manifest.rows[0].file
        parts.addAction(caption(example)).setEnabled(False)
        for place, part in enumerate(cut_into_parts(example)):
            pattern = pattern_for(example, {place: "part"})
            parts.addAction(f"{caption(part.text)}…", partial(self._add_from_names, choices, pattern))
        made = corpus.settings.name_columns
        for heading in made:
            others = {name: pattern for name, pattern in made.items() if name != heading}
            choices.add(menu, tr("Remove “{}”").format(heading), name_columns=others)

    def _add_empty(self) -> None:
        if heading := self._ask_heading():
            self.column_added.emit(heading)

    def _add_from_names(self, choices: Choices, pattern: str) -> None:
        if heading := self._ask_heading():
            self._reviser.read_with(choices.settings.answered(f"name_columns.{heading}", pattern))

    def _ask_pattern(self, choices: Choices) -> None:
        """Ask for a pattern, which can pick what the parts of names cannot, such as one letter of a code."""
        asked = tr("For a name such as p07H12, where p07 is the speaker and H the emotion: {}")
        example, settings = "{speaker:3}{emotion:1}*", choices.settings
        text, is_given = QInputDialog.getText(
            self._owner, tr("Pattern of the names"), asked.format(example), text=settings.pattern or ""
        )
        if is_given:
            self._reviser.read_with(settings.changed(pattern=text.strip() or None))

    def _ask_heading(self) -> str:
        asked = tr("What is the column called? For example: group, visit or room.")
        text, is_given = QInputDialog.getText(self._owner, tr("Add a column"), asked)
        return text.strip() if is_given else ""


def _offer_speakers(menu: QMenu, choices: Choices, corpus: Corpus) -> None:
    """Add the entries that choose where the participant comes from."""
    report = corpus.report
    unchosen = dict(corpus.settings.sheet_columns) | {"participant": None}
    choices.add(menu, AUTOMATIC, **_NO_SPEAKER_CHOSEN, split_by=None, sheet_columns=unchosen)
    choices.add_parts(menu, _PART, "speaker_columns", report.name_parts)
    _offer_sheet_columns(menu, choices, corpus, "participant")
    choices.add_parts(menu, tr("People who share a code differ in"), "split_by", report.name_parts)
    choices.add_answers(menu, report.choices, "speaker_folders", speaker_columns=None)
    choices.add_answers(menu, report.choices, "speaker_names", speaker_columns=None)


def _offer_visits(menu: QMenu, choices: Choices, corpus: Corpus) -> None:
    unchosen = dict(corpus.settings.sheet_columns) | {"visit": None}
    choices.add(menu, AUTOMATIC, visit_column=None, sheet_columns=unchosen)
    choices.add_parts(menu, _PART, "visit_column", corpus.report.name_parts)
    _offer_sheet_columns(menu, choices, corpus, "visit")
    choices.add(menu, tr("There are no visits"), visit_column="", sheet_columns=unchosen | {"visit": ""})


def _offer_emotions(menu: QMenu, choices: Choices, corpus: Corpus) -> None:
    """Add the entries that choose where the emotion comes from."""
    report = corpus.report
    choices.add(menu, AUTOMATIC, emotion_column=None, emotion_folders=None, tier=None, labels_from=None)
    choices.add_parts(menu, _PART, "emotion_column", report.name_parts)
    if report.tiers:
        tiers = [*((name, name) for name in report.tiers), (tr("None"), "")]
        choices.add_values(menu.addMenu(tr("A tier of the annotations")), "tier", tiers)
    choices.add_answers(menu, report.choices, "emotion_folders", emotion_column=None)
    choices.add_answers(menu, report.choices, "labels_from")


def _offer_sheet_columns(parent: QMenu, choices: Choices, corpus: Corpus, role: str) -> None:
    """Offer the sheet's columns as the participant or the visit. The one in use is ticked."""
    if sheet := corpus.report.sheet:
        menu = parent.addMenu(tr("A column of the sheet"))
        for heading in (*sheet.headings, *([""] if role == "visit" else [])):
            chosen = dict(corpus.settings.sheet_columns) | {role: heading}
            choices.add(menu, heading or tr("None"), heading == getattr(sheet, role), sheet_columns=chosen)


def _offer_layouts(menu: QMenu, choices: Choices, corpus: Corpus) -> None:
    lookalikes = corpus.report.lookalikes
    names = sorted((each.name for each in layouts()), key=lambda name: (name not in lookalikes, name.lower()))
    values = [(AUTOMATIC, None), (tr("None: these are my own"), ""), *((name, name) for name in names)]
    choices.add_values(menu, "layout", values, pattern=None)
