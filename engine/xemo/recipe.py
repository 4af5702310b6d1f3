"""Every setting of a training run. The form, the command line, the model file and the report share it."""

import tomllib
from pathlib import Path
from typing import Any, Literal

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from xemo.errors import XemoError
from xemo.tasks import Task

Normalisation = Literal["source", "corpus", "speaker"]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class KccaSettings(Settings):
    kappa: float = Field(10.0, gt=0, title="Regularisation (κ)")
    sizes: tuple[PositiveInt, ...] = Field((30, 40, 50), min_length=1, title="Canonical variates (N)")
    variance: float = Field(0.99, gt=0, le=1, title="Variance that each view keeps")


class Recipe(Settings):
    """A setting left as None takes the method's own default."""

    task: Task = Task.VALENCE
    method: str = "kcca-rbf"
    features: str | None = None
    classifier: str | None = None
    normalisation: Normalisation | None = None
    seed: int = Field(0, ge=0, lt=2**31)
    kcca: KccaSettings = KccaSettings()

    def changed(self, **changes: Any) -> "Recipe":
        """A checked copy with other settings; None leaves a setting as it is."""
        given = {name: value for name, value in changes.items() if value is not None}
        return parse_recipe({**dict(self), **given})

    def to_toml(self) -> str:
        return tomli_w.dumps(self.model_dump(mode="json", exclude_none=True))


def parse_recipe(settings: dict[str, Any]) -> Recipe:
    try:
        return Recipe.model_validate(settings)
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden":
            raise XemoError(f"A recipe has no setting called “{name}”.") from None
        raise XemoError(f"The setting “{name}” cannot be {first['input']!r}. {first['msg']}.") from None


def read_recipe(path: Path) -> Recipe:
    try:
        return parse_recipe(tomllib.loads(path.read_text("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise XemoError(f"{path} is not a TOML recipe in UTF-8: {error}") from None
