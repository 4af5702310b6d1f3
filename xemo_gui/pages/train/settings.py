"""The method and its settings, as a form built from the recipe."""

import re
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from xemo.adapt.prepare import ASSUMPTIONS
from xemo.adapt.table import METHODS, complete
from xemo.classify.registry import CLASSIFIERS
from xemo.errors import XemoError
from xemo.features.registry import FEATURE_SETS
from xemo.language import tr
from xemo.recipe import Recipe, parse_recipe
from xemo_gui.widgets.basics import STRETCH, button, choice, column, fill, label, row
from xemo_gui.widgets.method_choice import fill_with_methods
from xemo_gui.widgets.notice import Notice
from xemo_gui.wording import SETTINGS_MEANING
from xemo_gui.workspace.project import Project

NORMALISATIONS = {
    "source": tr("Scale by the labelled corpora"),
    "corpus": tr("Each corpus"),
    "speaker": tr("Each speaker, then each corpus"),
}


class SettingsForm(QWidget):
    """A form that edits the project's recipe: the general settings, and beside them the method's own."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self._section = ""
        self.fields: dict[str, QCheckBox | QLineEdit] = {}
        self.notice = Notice()
        self._summary = label(kind="muted")
        self._general, self._own = QFormLayout(), QFormLayout()
        for form in (self._general, self._own):
            form.setSpacing(6)
        self.choices: dict[str, QComboBox] = {}
        titles = {
            "method": tr("Method"),
            "features": tr("Features"),
            "classifier": tr("Classifier"),
            "normalisation": tr("Normalise"),
        }
        for name, title in titles.items():
            box = self.choices[name] = choice(title, 24)
            box.activated.connect(lambda _, name=name, box=box: self._change(**{name: box.currentData()}))
            self._general.addRow(title, box)
        self._seed = QLineEdit()
        self._seed.setToolTip(
            tr("The same seed gives the same model. Adapting the starter model does not use it.")
        )
        self._seed.editingFinished.connect(lambda: self._change(seed=self._seed.text()))
        self._general.addRow(tr("Random seed"), self._seed)
        reset = button(tr("Back to the defaults"), "restore", self._reset)
        own = column(self._summary, self._own, STRETCH, row(STRETCH, reset))
        normalising = tr("Normalising evens out the differences between voices and rooms.")
        terms = label(f"{SETTINGS_MEANING} {normalising}", "muted")
        self.setLayout(column(row((self._general, 1), (own, 1), spacing=28), terms, self.notice))
        project.plan_changed.connect(self._show_recipe)
        self._show_recipe()

    def _reset(self) -> None:
        self._project.set_recipe(Recipe(task=self._project.recipe.task))

    def _change(self, **changes: Any) -> None:
        """Put these settings into the recipe, or else say what is wrong and show the old ones again."""
        try:
            self._project.set_recipe(parse_recipe({**dict(self._project.recipe), **changes}))
        except XemoError as error:
            self._show_recipe()
            self.notice.fail(error)

    def _change_own(self) -> None:
        """Put what the method's own fields hold into the recipe."""
        settings = getattr(self._project.recipe, self._section)
        typed: dict[str, Any] = dict(settings)
        for name, field in self.fields.items():
            if isinstance(field, QCheckBox):
                typed[name] = field.isChecked()
            elif isinstance(typed[name], tuple):
                typed[name] = re.findall(r"[^\s,;]+", field.text())
            else:
                typed[name] = field.text().strip() or None
        self._change(**{self._section: typed})

    def _show_recipe(self) -> None:
        """Set every control to the value in the project's recipe."""
        recipe = self._project.recipe
        method = METHODS[recipe.method]
        fill_with_methods(self.choices["method"], recipe.method)
        options = {
            "features": {name: each.title for name, each in FEATURE_SETS.items()},
            "classifier": {name: each.title for name, each in CLASSIFIERS.items()},
            "normalisation": NORMALISATIONS,
        }
        for name, titles in options.items():
            usual = titles.get(getattr(method, name))
            default = tr("{} (default)").format(usual) if usual else tr("The method's own")
            entries = [(title, value) for value, title in titles.items()]
            fill(self.choices[name], [(default, None), *entries], getattr(recipe, name))
        self._seed.setText(str(recipe.seed))
        self._summary.setText(method.summary)
        normalisation = complete(recipe).normalisation
        self.notice.say(ASSUMPTIONS[normalisation] if normalisation else "")
        self._show_own_settings(recipe, method.settings)

    def _show_own_settings(self, recipe: Recipe, section: str) -> None:
        """Show the values of the method's own settings, which are in this section of the recipe."""
        if section != self._section:
            self._build_own_fields(recipe, section)
        for name, field in self.fields.items():
            value = getattr(getattr(recipe, section), name)
            if isinstance(field, QCheckBox):
                field.setChecked(value)
            else:
                values = value if isinstance(value, tuple) else () if value is None else (value,)
                field.setText(", ".join(map(str, values)))

    def _build_own_fields(self, recipe: Recipe, section: str) -> None:
        """Make a field for each of the method's own settings, in place of the last method's."""
        self._section, self.fields = section, {}
        while self._own.rowCount():
            self._own.removeRow(0)
        settings = type(getattr(recipe, section)).model_fields if section else {}
        for name, described in settings.items():
            field = self.fields[name] = QCheckBox() if described.annotation is bool else QLineEdit()
            (field.clicked if isinstance(field, QCheckBox) else field.editingFinished).connect(
                self._change_own
            )
            if isinstance(field, QLineEdit) and described.default is None:
                field.setPlaceholderText(tr("Automatic"))
            field.setToolTip(described.description or "")
            field.setAccessibleName(described.title or name)
            self._own.addRow(described.title or name, field)
