"""Clicking the parts of a path that are the speaker, the emotion, or a column."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QPushButton, QRadioButton, QScrollArea, QWidget

from xemo.corpus.clips import Corpus
from xemo.corpus.sources.pattern_examples import cut_into_parts, pattern_for
from xemo.language import tr
from xemo_gui.pages.corpora.settings_dialog import CorpusSettingsDialog
from xemo_gui.widgets.basics import STRETCH, LayoutItem, button, column, label, panel, row

ROLES = {"speaker": tr("Speaker"), "emotion": tr("Emotion")}


class PartsDialog(CorpusSettingsDialog):
    def __init__(self, parent: QWidget, corpus: Corpus) -> None:
        super().__init__(parent, tr("Parts of the names"), corpus)
        count = len(corpus.clips)
        paths = (corpus.clips[place].recording.path for place in (0, count // 2, count - 1))
        self._examples = list(dict.fromkeys(path.relative_to(corpus.root).as_posix() for path in paths))
        self._roles: dict[int, str] = {}
        self.modes = {
            "speaker": QRadioButton(tr("Click the &speaker")),
            "emotion": QRadioButton(tr("Click the &emotion")),
            "column": QRadioButton(tr("Click a &column, called")),
        }
        self.heading = QLineEdit(placeholderText=tr("visit, task, room…"))
        self.heading.setAccessibleName(tr("The column's name"))
        self.heading.textEdited.connect(self._rename)
        self._unnamed = ""
        """The column that was clicked before it had a name."""
        self.modes["speaker"].setChecked(True)
        self.clear_button = button(tr("Start again"), "restore", self._clear)
        self.parts: list[list[QPushButton]] = []
        examples = panel(column(*map(self._example_row, self._examples)))
        area = QScrollArea(widgetResizable=True)
        area.setWidget(examples)
        self._mark()
        area.setFixedHeight(62 * len(self._examples) + 14)
        advice = tr("Here are a few of your files, cut into parts. Leave out what the names do not have.")
        if corpus.report.tables:
            advice += " " + tr("What the label table says counts over the names.")
        self.lay_out_with_preview(
            advice, row(*self.modes.values(), self.heading, STRETCH, self.clear_button, spacing=18), area
        )

    def _example_row(self, example: str) -> LayoutItem:
        widgets: list[QWidget] = []
        self.parts.append([])
        for place, part in enumerate(cut_into_parts(example)):
            made = QPushButton(autoDefault=False)
            made.setCheckable(True)
            made.setProperty("part", part.text)
            made.setMinimumWidth(80)
            made.clicked.connect(partial(self._pick, example, place))
            self.parts[-1].append(made)
            widgets += [label(part.before, "muted", wrap=False), made] if place else [made]
        return row(*widgets, STRETCH, spacing=4)

    def _pick(self, example: str, place: int, _: bool = False) -> None:
        role = next(role for role, mode in self.modes.items() if mode.isChecked())
        if role == "column":
            self._pick_column(pattern_for(example, {place: "part"}), place)
            return
        count = len(cut_into_parts(example))
        others = {at: other for at, other in self._roles.items() if other != role and at < count}
        self._roles = others if self._roles.get(place) == role else others | {place: role}
        if self._roles.get(place) == "speaker" and "emotion" not in self._roles.values():
            self.modes["emotion"].setChecked(True)
        self._mark()
        self.change(pattern=pattern_for(example, self._roles) if self._roles else None)

    def _pick_column(self, pattern: str, place: int) -> None:
        """A second click takes it back. Speakers and labels stay as they are."""
        columns = {name: each for name, each in self.settings.name_columns.items() if each != pattern}
        self._unnamed = ""
        if columns == self.settings.name_columns:
            typed = self.heading.text().strip()
            name = typed if typed and typed not in columns else tr("part {}").format(place + 1)
            columns[name] = pattern
            self._unnamed = "" if name == typed else name
        self.heading.clear()
        self.heading.setFocus()
        self.change(name_columns=columns)
        self._mark()

    def _rename(self, text: str) -> None:
        self.modes["column"].setChecked(True)
        columns, new = self.settings.name_columns, text.strip()
        if self._unnamed and new and new not in columns:
            renamed = {new if name == self._unnamed else name: each for name, each in columns.items()}
            self._unnamed = new
            self.change(name_columns=renamed)
            self._mark()

    def _clear(self) -> None:
        self._roles, self._unnamed = {}, ""
        self.modes["speaker"].setChecked(True)
        self.change(pattern=None, name_columns={})
        self._mark()

    def _mark(self) -> None:
        headings = {pattern: name for name, pattern in self.settings.name_columns.items()}
        for example, buttons in zip(self._examples, self.parts, strict=True):
            for place, each in enumerate(buttons):
                text, role = each.property("part"), ROLES.get(self._roles.get(place, ""), "")
                role = role or headings.get(pattern_for(example, {place: "part"}), "")
                each.setText(f"{text}\n{role or ' '}".replace("&", "&&"))
                each.setAccessibleName(f"{text} {role}".strip())
                each.setChecked(bool(role))
