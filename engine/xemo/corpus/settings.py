"""How a folder is read. The folder and this one value are enough to get the same corpus again."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

Valence = Literal["negative", "neutral", "positive", ""]


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Columns(_Value):
    """The heading of the table's column for each role."""

    file: str | None = None
    speaker: str | None = None
    emotion: str | None = None
    valence: str | None = None
    """Words or ratings."""
    start: str | None = None
    end: str | None = None


class Thresholds(_Value):
    """A rating that is neither below the one nor above the other is neutral."""

    negative_below: float
    positive_above: float

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.negative_below > self.positive_above:
            raise ValueError("negative_below must not be above positive_above")
        return self


class CorpusSettings(_Value):
    """None leaves a setting to be worked out, and an empty string says that there is none."""

    layout: str | None = None
    """The public corpus whose file names these are."""
    pattern: str | None = None
    """Which parts of a path say what, such as `{speaker}/*_{emotion}`. It takes the place of a layout."""
    table: str | None = None
    """The label table's path, from the corpus folder or absolute."""
    columns: Columns = Columns()
    tier: str | None = None
    """The tier with the labels, in TextGrid or ELAN files beside the recordings."""
    labels: dict[str, str] = {}
    """The emotion or valence that a label stands for; an empty string leaves its clips unlabelled."""
    valences: dict[str, Valence] = {}
    """Each emotion's valence, where it is not the usual one."""
    thresholds: Thresholds | None = None

    def changed(self, **changes: Any) -> "CorpusSettings":
        return CorpusSettings.model_validate({**dict(self), **changes})

    def with_table(self, table: Path, folder: Path) -> "CorpusSettings":
        """A table inside the folder is kept by its path from there, so that the two can move together."""
        table, folder = table.parent.resolve() / table.name, folder.resolve()
        kept = table.relative_to(folder) if table.is_relative_to(folder) else table
        return self.changed(table=kept.as_posix())

    def beside(self, recipe: Path) -> "CorpusSettings":
        """A table's path in a recipe may also start from the recipe's own folder."""
        table = recipe.resolve().parent / (self.table or "")
        return self.changed(table=table.as_posix()) if table.is_file() else self

    def over(self, general: "CorpusSettings") -> "CorpusSettings":
        """These settings, with `general` filling in what they leave open."""
        given = {name: getattr(self, name) for name in self.model_dump(exclude_defaults=True)}
        mappings = {"labels": general.labels | self.labels, "valences": general.valences | self.valences}
        return general.changed(**given | mappings)
