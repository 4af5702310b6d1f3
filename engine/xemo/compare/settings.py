"""The settings of a method that a sweep can vary, and reading the values that a user types for one."""

import re
from dataclasses import dataclass
from typing import Any

from xemo.adapt.table import method
from xemo.errors import XemoError
from xemo.language import tr
from xemo.recipe import Recipe
from xemo.text.numbers import parse_number

_USUAL_VALUES: dict[str, tuple[float, ...]] = {
    "sizes": (10, 20, 30, 40, 50, 70),
    "size": (10, 20, 50, 100, 200),
    "atoms": (8, 16, 32, 64, 128),
    "kappa": (0.1, 1, 10, 100, 1000),
    "variance": (0.8, 0.9, 0.95, 0.99),
    "decay": (0.001, 0.01, 0.1, 1),
    "largest_weight": (2, 5, 10, 100, 1000),
    "ridge": (0.01, 0.1, 1, 10, 100),
    "mu": (0.01, 0.1, 1, 10, 100),
    "sparsity": (0.01, 0.03, 0.1, 0.3),
    "largest_square": (0.1, 0.3, 1, 3, 10),
    "alpha": (10, 1e3, 1e4, 1e5, 1e6),
}
"""The values that are offered for each setting. They lie around its default."""
_COUNTS = {"sizes", "size", "atoms"}
_WITH_DECIMAL_COMMA = re.compile(r"\d+,\d+")


@dataclass(frozen=True)
class MethodSetting:
    """One numeric setting of a method, such as KCCA's κ."""

    section: str
    """The name of the recipe's section that holds it."""
    name: str
    title: str

    @property
    def usual_values(self) -> tuple[float, ...]:
        return _USUAL_VALUES[self.name]

    def applied_to(self, recipe: Recipe, value: float) -> Recipe:
        """Return the recipe with this setting at `value`. Raise `XemoError` if that is out of range."""
        settings: dict[str, Any] = dict(getattr(recipe, self.section))
        # Where a method fuses several sizes, the sweep tries each size alone.
        settings[self.name] = (value,) if isinstance(settings[self.name], tuple) else value
        if "search" in settings and self.name in ("sparsity", "alpha"):
            # The method's own search would overrule the value.
            settings["search"] = False
        return recipe.changed(**{self.section: settings})

    def read_values(self, text: str) -> list[float]:
        """Read a list of numbers such as "0.1, 1, 10" or "0,1; 1; 10". Raise `XemoError` for other text."""
        words: list[str] = []
        for piece in re.findall(r"[^\s;]+", text):
            is_decimal = self.name not in _COUNTS and _WITH_DECIMAL_COMMA.fullmatch(piece.strip(","))
            words += [piece.strip(",")] if is_decimal else filter(None, piece.split(","))
        values = []
        for word in words:
            if (value := parse_number(word)) is None:
                raise XemoError(tr("“{}” is not a number.").format(word))
            values.append(value)
        return values


def settings_of(name: str) -> list[MethodSetting]:
    """Return the settings that can be swept for the method with this name. Some methods have none."""
    section = method(name).settings
    fields = type(getattr(Recipe(), section)).model_fields if section else {}
    return [
        MethodSetting(section, each, field.title or each)
        for each, field in fields.items()
        if each in _USUAL_VALUES
    ]


def written_value(value: float) -> str:
    """Format a setting's value as a user would type it, as in "0.03" or "100000"."""
    return f"{value:.10g}"
