"""Menu entries that each read the folder again under one other setting."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QMenu

from xemo.corpus.settings import CorpusSettings
from xemo.language import tr
from xemo.questions import Question
from xemo_gui.widgets.basics import caption
from xemo_gui.widgets.manifest.reviser import Reviser

AUTOMATIC = tr("Let XEmo work it out")


@dataclass(frozen=True)
class Choices:
    """Adds entries that start from `settings`. An entry is ticked if it is what the settings say."""

    reviser: Reviser
    settings: CorpusSettings

    def add(self, menu: QMenu, title: str, is_ticked: bool | None = None, **changes: object) -> None:
        """Add an entry that reads the folder again with these settings changed."""
        settings = self.settings.changed(**changes)
        action = menu.addAction(caption(title), partial(self.reviser.read_with, settings))
        action.setCheckable(True)
        action.setChecked(settings == self.settings if is_ticked is None else is_ticked)

    def add_values(
        self, menu: QMenu, setting: str, values: Iterable[tuple[str, object]], **also: object
    ) -> None:
        """Add an entry for each title and value of one setting."""
        for title, value in values:
            self.add(menu, title, getattr(self.settings, setting) == value, **{setting: value}, **also)

    def add_answers(self, menu: QMenu, questions: Iterable[Question], topic: str, **also: object) -> None:
        """Add the answers to the question about one setting, whether or not it is still open."""
        answers = {
            answer.title: answer.value
            for question in questions
            for answer in question.answers
            if question.topic == answer.setting == topic
        }
        if answers:
            menu.addSeparator()
            self.add_values(menu, topic, answers.items(), **also)

    def add_parts(self, parent: QMenu, title: str, setting: str, parts: Sequence[tuple[str, str]]) -> None:
        """Add a submenu of the parts of the names. Several can be ticked, and then count together."""
        if not parts:
            return
        menu, ticked = parent.addMenu(title), (getattr(self.settings, setting) or "").split("+")
        for heading, examples in parts:
            after = [name for name, _ in parts if (name in ticked) != (name == heading)]
            self.add(menu, examples, heading in ticked, **{setting: "+".join(after) or None})
