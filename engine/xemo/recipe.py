"""Every setting of a training run. The form, the command line, the model file and the report share it."""

import tomllib
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from xemo.corpus.settings import CorpusSettings
from xemo.data.tasks import Task
from xemo.errors import XemoError
from xemo.language import tr

Normalisation = Literal["source", "corpus", "speaker"]
Size = Annotated[int, Field(ge=1, le=512)]
Sizes = Annotated[tuple[Size, ...], Field(min_length=1, max_length=10)]


class Settings(BaseModel):
    """The base of all groups of settings, which are immutable and refuse unknown names."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class KccaSettings(Settings):
    """The settings of kernel canonical correlation analysis (`xemo.adapt.kcca`)."""

    kappa: float = Field(10.0, gt=0, title=tr("Regularisation (κ)"))
    sizes: Sizes = Field((30, 40, 50), title=tr("Canonical variates (N)"))
    variance: float = Field(0.99, gt=0, le=1, title=tr("Variance that each view keeps"))


class KpcaSettings(Settings):
    """The settings of kernel principal component analysis (`xemo.adapt.kpca`)."""

    sizes: Sizes = Field((30, 40, 50), title=tr("Components of each subspace"))


class ShlaSettings(Settings):
    """The settings of the shared-hidden-layer autoencoder (`xemo.adapt.shla`)."""

    sizes: Sizes = Field((30, 40, 50), title=tr("Hidden units (H)"))
    decay: float = Field(0.1, ge=1e-4, le=10, title=tr("Weight decay"))


class KmmSettings(Settings):
    """The settings of kernel mean matching (`xemo.adapt.kmm`)."""

    largest_weight: float = Field(10.0, gt=1, le=1000, title=tr("Largest weight of a clip (B)"))
    ridge: float = Field(1.0, ge=0, le=1e6, title=tr("Pull towards equal weights (ρ)"))


class TdrSettings(Settings):
    """The settings of transfer component analysis, which stands in for TDR (`xemo.adapt.tca`)."""

    size: Size = Field(50, title=tr("Transfer components"))
    mu: float = Field(1.0, ge=1e-6, le=1e6, title=tr("Regularisation (μ)"))


class SparseCodingSettings(Settings):
    atoms: Size | None = Field(
        None,
        title=tr("Atoms in the dictionary"),
        description=tr("Leave it empty for the square root of the number of clips."),
    )
    sparsity: float = Field(0.1, ge=1e-3, le=100, title=tr("Sparsity (λ)"))
    largest_square: float = Field(1.0, ge=0.01, le=100, title=tr("Largest squared length of an atom (c)"))


class SparseTransferSettings(SparseCodingSettings):
    alpha: float = Field(1e5, ge=0, le=1e8, title=tr("Weight of the gap between the corpora (α)"))
    search: bool = Field(False, title=tr("Search for λ and α (several times slower)"))


class ComparisonSettings(Settings):
    methods: tuple[str, ...] = Field((), title="Methods; none stands for all")
    protocol: Literal["pairs", "leave-one-out"] = "pairs"
    within: bool = Field(False, title="Also test within each corpus")
    shared_emotions: bool = Field(False, title="Only emotions that every corpus has")
    against: str | None = Field(None, title="The method that the others are tested against")


class Recipe(Settings):
    """All the settings of a training or a comparison. One that is left as None takes the method's default."""

    task: Task = Task.VALENCE
    method: str = "auto"
    features: str | None = None
    classifier: str | None = None
    normalisation: Normalisation | None = None
    sources_only: bool = False
    """Whether `auto` learns from the given corpora alone. By default it adds them to the starter's."""
    seed: int = Field(0, ge=0, lt=2**31)
    kcca: KccaSettings = KccaSettings()
    kpca: KpcaSettings = KpcaSettings()
    shla: ShlaSettings = ShlaSettings()
    kmm: KmmSettings = KmmSettings()
    tdr: TdrSettings = TdrSettings()
    sparse_coding: SparseCodingSettings = SparseCodingSettings()
    sparse_transfer: SparseTransferSettings = SparseTransferSettings()
    comparison: ComparisonSettings = ComparisonSettings()
    corpora: dict[str, CorpusSettings] = Field({}, title="How folders are read, by name, path or *")

    def changed(self, **changes: Any) -> "Recipe":
        """Return a validated copy with these settings changed. A value of None leaves a setting as it is."""
        given = {name: value for name, value in changes.items() if value is not None}
        return parse_recipe({**dict(self), **given})

    def settings_for(self, folder: Path) -> CorpusSettings:
        """Return the settings for reading a folder.

        Those given for its path override those for its name, which override those for `*`.
        """
        full = folder.resolve()
        keys = ["*", full.name, folder.name, *(key for key in self.corpora if Path(key).resolve() == full)]
        found = [self.corpora[key] for key in keys if key in self.corpora]
        return reduce(lambda general, particular: particular.over(general), found, CorpusSettings())


def parse_recipe(settings: dict[str, Any]) -> Recipe:
    """Make a recipe from a dictionary, or raise `XemoError` about the first setting that is wrong."""
    try:
        return Recipe.model_validate(settings)
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden":
            raise XemoError(tr("A recipe has no setting called “{}”.").format(name)) from None
        raise XemoError(
            tr("The setting “{}” cannot be {!r}. {}.").format(name, first["input"], first["msg"])
        ) from None


def read_recipe(path: Path) -> Recipe:
    """Read a recipe from a TOML file. The tables that it names are looked for beside that file first."""
    try:
        recipe = parse_recipe(tomllib.loads(path.read_text("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise XemoError(tr("{} is not a TOML recipe in UTF-8: {}").format(path, error)) from None
    return recipe.changed(corpora={key: each.beside(path) for key, each in recipe.corpora.items()})
