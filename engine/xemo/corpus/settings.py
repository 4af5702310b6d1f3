"""The user's choices of how a folder is read. XEmo proposes whatever they leave open."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from xemo.errors import XemoError
from xemo.language import tr

Valence = Literal["negative", "neutral", "positive", ""]


class _Value(BaseModel):
    """The base of the settings' types, which are immutable and refuse unknown names."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class Columns(_Value):
    """The heading of the table's column for each role."""

    file: str | None = None
    """The column of file names, or headings in braces that make up a name: `dia{Dialogue}_utt{Utterance}`."""
    speaker: str | None = None
    emotion: str | None = None
    valence: str | None = None
    """The column of valences, which may hold words or ratings."""
    start: str | None = None
    end: str | None = None
    duration: str | None = None
    channel: str | None = None


class SheetColumns(_Value):
    """The headings of the participant sheet's columns that are matched with the names."""

    participant: str | None = None
    visit: str | None = None


class Thresholds(_Value):
    """The ratings that part negative from positive. One that is beyond neither is neutral."""

    negative_below: float
    positive_above: float

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.negative_below > self.positive_above:
            raise ValueError("negative_below must not be above positive_above")
        return self


class CorpusSettings(_Value):
    """The user's choices of how to read one folder.

    None leaves a setting to be worked out, and an empty string says that there is none.
    """

    layout: str | None = None
    """The public corpus whose file names these are."""
    pattern: str | None = None
    """Which parts of a path say what, such as `{speaker}/*_{emotion}`. It takes the place of a layout."""
    name_columns: dict[str, str] = {}
    """Further columns, each with a pattern such as `*_{part}` that picks its part of the path."""
    emotion_folders: str | None = Field(None, pattern=r"^[0-9]{0,3}$")
    """The level of the folders that are emotions; 0 is the corpus's own."""
    speaker_folders: str | None = Field(None, pattern=r"^([1-9][0-9]?(\+[1-9][0-9]?)*)?$")
    """The level of the folders that are speakers, not counting emotions. `1+2` joins two levels."""
    speaker_names: Literal["alone", "grouped", ""] | None = None
    """Whether the `P01` of `P01_before` is a speaker: alone, or together with the group that it is in."""
    speaker_columns: str | None = None
    """The parts of the names that together are the speaker, such as `site+code`."""
    split_by: str | None = None
    """The parts of the names that tell apart people who share a code, as `mother` and `child` do."""
    visit_column: str | None = None
    """The part of the names that is the visit."""
    emotion_column: str | None = None
    """The part of the names that is the emotion."""
    formats: Literal["one", "all"] | None = None
    """Which files count of a recording that is there in several formats."""
    table: str | None = None
    """The label table's path, from the corpus folder or absolute."""
    columns: Columns = Columns()
    sheet: str | None = None
    """The participant sheet's path, from the corpus folder or absolute."""
    sheet_columns: SheetColumns = SheetColumns()
    encoding: str | None = None
    """The encoding of tables that are not Unicode."""
    times: Literal["s", "ms", "min", "samples", ""] | None = None
    """The unit of a table's times. An empty string says that they are not times within the files."""
    labels_from: Literal["table", "names"] | None = None
    """Whose labels count where a table that XEmo found contradicts the names."""
    tier: str | None = None
    """The tier with the labels, in TextGrid or ELAN files beside the recordings."""
    labels: dict[str, str] = {}
    """The emotion or valence that a label stands for; an empty string leaves its clips unlabelled."""
    valences: dict[str, Valence] = {}
    """Each emotion's valence, where it is not the usual one."""
    thresholds: Thresholds | None = None

    @field_validator("encoding")
    @classmethod
    def _check_encoding(cls, name: str | None) -> str | None:
        try:
            "".encode(name or "utf-8")
        except LookupError:
            raise ValueError("no such encoding; try one such as cp1250, cp1251 or gbk") from None
        return name or None

    def answered(self, setting: str, value: str) -> "CorpusSettings":
        """Return these settings with one given as text. A dot leads to a part, as in `columns.speaker`."""
        name, dot, part = setting.partition(".")
        if name not in CorpusSettings.model_fields:
            known = ", ".join(CorpusSettings.model_fields)
            raise XemoError(tr("There is no setting “{}”. The settings are {}.").format(name, known))
        given: object = value
        if name == "thresholds":
            low, _, high = value.partition(":")
            given = {"negative_below": low, "positive_above": high or low}
        elif dot and name in ("columns", "name_columns", "sheet_columns", "labels", "valences"):
            given = dict(getattr(self, name)) | {part: value}
        try:
            return self.changed(**{name: given})
        except ValidationError as error:
            problem = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise XemoError(tr("“{}” cannot be “{}”: {}.").format(setting, value, problem)) from error

    def changed(self, **changes: Any) -> "CorpusSettings":
        """Return a validated copy with these settings changed."""
        return CorpusSettings.model_validate({**dict(self), **changes})

    @property
    def files(self) -> dict[str, str]:
        """The paths of the table and the sheet, where they were chosen, by the setting's name."""
        return {name: path for name, path in (("table", self.table), ("sheet", self.sheet)) if path}

    def with_file(self, setting: str, path: Path, folder: Path) -> "CorpusSettings":
        """Choose a file. One inside the folder is kept by its path from there, so both can move together."""
        path, folder = path.parent.resolve() / path.name, folder.resolve()
        kept = path.relative_to(folder) if path.is_relative_to(folder) else path
        return self.changed(**{setting: kept.as_posix()})

    def with_table(self, table: Path, folder: Path) -> "CorpusSettings":
        return self.with_file("table", table, folder)

    def with_sheet(self, sheet: Path, folder: Path) -> "CorpusSettings":
        return self.with_file("sheet", sheet, folder)

    def beside(self, recipe: Path) -> "CorpusSettings":
        """Resolve the paths that start from the recipe's own folder, as a recipe's paths may."""
        paths = {name: recipe.resolve().parent / path for name, path in self.files.items()}
        return self.changed(**{name: path.as_posix() for name, path in paths.items() if path.is_file()})

    def over(self, general: "CorpusSettings") -> "CorpusSettings":
        """Return these settings, with `general` filling in what they leave open."""
        given = {name: getattr(self, name) for name in self.model_dump(exclude_defaults=True)}
        mappings = {"labels": general.labels | self.labels, "valences": general.valences | self.valences}
        return general.changed(**given | mappings)
