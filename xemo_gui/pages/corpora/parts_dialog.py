"""Clicking the parts of a path that are the speaker and the emotion."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QRadioButton, QScrollArea, QWidget

from xemo.corpus.clips import Corpus
from xemo.corpus.patterns import cut_into_parts, pattern_for
from xemo.language import tr
from xemo_gui.pages.corpora.settings_dialog import CorpusSettingsDialog
from xemo_gui.widgets.basics import STRETCH, LayoutItem, button, column, label, panel, row

ROLES = {"speaker": tr("Speaker"), "emotion": tr("Emotion")}


class PartsDialog(CorpusSettingsDialog):
    def __init__(self, parent: QWidget, corpus: Corpus) -> None:
        super().__init__(parent, tr("Speaker and emotion in the names"), corpus)
        count = len(corpus.clips)
        paths = (corpus.clips[place].recording.path for place in (0, count // 2, count - 1))
        self._examples = list(dict.fromkeys(path.relative_to(corpus.root).as_posix() for path in paths))
        self._roles: dict[int, str] = {}
        self.modes = {
            "speaker": QRadioButton(tr("Click the &speaker")),
            "emotion": QRadioButton(tr("Click the &emotion")),
        }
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
            advice, row(*self.modes.values(), STRETCH, self.clear_button, spacing=18), area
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
        count = len(cut_into_parts(example))
        others = {at: other for at, other in self._roles.items() if other != role and at < count}
        self._roles = others if self._roles.get(place) == role else others | {place: role}
        if self._roles.get(place) == "speaker" and "emotion" not in self._roles.values():
            self.modes["emotion"].setChecked(True)
        self._mark()
        self.change(pattern=pattern_for(example, self._roles) if self._roles else None)

    def _clear(self) -> None:
        self._roles = {}
        self.modes["speaker"].setChecked(True)
        self._mark()
        self.change(pattern=None)

    def _mark(self) -> None:
        for buttons in self.parts:
            for place, each in enumerate(buttons):
                text, role = each.property("part"), ROLES.get(self._roles.get(place, ""), "")
                each.setText(f"{text.replace('&', '&&')}\n{role or ' '}")
                each.setAccessibleName(f"{text} {role}".strip())
                each.setChecked(bool(role))
