"""The methods that a recipe can name."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from xemo import language
from xemo.adapt import kcca, kmm, kpca, shla, sparse, tca
from xemo.adapt.adapter import Adapter, PaperMethod
from xemo.adapt.auto import learn as auto
from xemo.adapt.auto.settings import SETTINGS
from xemo.audio.augment import SIMULATED, Degradation
from xemo.classify.registry import classifier
from xemo.data.dataset import Labelled, Unlabelled
from xemo.data.tasks import Task
from xemo.errors import choose
from xemo.features.table import feature_set
from xemo.progress import Progress
from xemo.recipe import Normalisation, Recipe
from xemo.steps.pipeline import Pipeline


@dataclass(frozen=True)
class Method:
    title: str
    english_summary: str
    learn: Callable[[Labelled, Unlabelled | None, Recipe, Progress], Pipeline]
    features: str
    classifier: str | None
    normalisation: Normalisation | None
    needs_target: bool
    paper: str = ""
    settings: str = ""
    """The section of the recipe that holds its own settings."""
    copies: tuple[Degradation, ...] = ()
    """The degraded copies of the source's clips that it learns from too."""
    fixed_settings: dict[str, Any] = field(default_factory=dict)
    learns_valences: bool = False
    """Whether a clip with only a valence is of use to it in any task."""
    learns_dimensions: bool = False
    """Whether it learns arousal, and any ratings, as numbers."""

    def learns_from(self, task: Task, emotion: str, valence: str) -> bool:
        return bool(task.label(emotion, valence) or (self.learns_valences and valence))

    @property
    def summary(self) -> str:
        return language.tr(self.english_summary)

    @property
    def described(self) -> str:
        return language.tr("Method: {}. {}").format(self.title, self.summary)


def tr(text: str) -> str:
    """Only marks a summary for the catalogue, since the report needs the English."""
    return text


def _first_paper(
    title: str, summary: str, adapter: Adapter | None, settings: str = "", by: Normalisation = "speaker"
) -> Method:
    learn = PaperMethod(adapter, prune=True)
    return Method(title, summary, learn, "is09", "simple-logistic", by, bool(adapter), "sagha2016", settings)


def _second_paper(title: str, summary: str, adapter: Adapter | None, settings: str = "") -> Method:
    learn = PaperMethod(adapter, prune=False)
    return Method(title, summary, learn, "is10", "mkl-svm", "source", bool(adapter), "song2015", settings)


METHODS = {
    "auto": Method(
        "Auto",
        tr("Adapts to each speaker and to the new speech, whatever mix of emotions they have."),
        auto.learn,
        "w2v-bert",
        None,
        None,
        needs_target=False,
        copies=(SIMULATED,),
        fixed_settings=asdict(SETTINGS),
        learns_valences=True,
        learns_dimensions=True,
    ),
    "direct-c": _first_paper(
        "Direct C", tr("Puts each corpus on the same scale, and adapts no further."), None, by="corpus"
    ),
    "direct-sc": _first_paper(
        "Direct SC",
        tr("Puts each speaker, then each corpus, on the same scale, and adapts no further."),
        None,
    ),
    "kcca-linear": _first_paper(
        "KCCA, linear", tr("Keeps what the main axes of both corpora share."), kcca.linear, "kcca"
    ),
    "kcca-rbf": _first_paper(
        "KCCA, RBF",
        tr("Keeps what the main axes of both corpora share, in curves."),
        kcca.rbf,
        "kcca",
    ),
    "kpca-linear": _first_paper(
        "KPCA, linear", tr("Fuses the main axes of each corpus and of both."), kpca.linear, "kpca"
    ),
    "kpca-rbf": _first_paper(
        "KPCA, RBF",
        tr("Fuses the main axes of each corpus and of both, in curves."),
        kpca.rbf,
        "kpca",
    ),
    "shla": _first_paper(
        "SHLA", tr("Learns one short code from which both corpora can be rebuilt."), shla.fit, "shla"
    ),
    "kmm": _first_paper(
        "KMM", tr("Gives more weight to training clips that resemble the new speech."), kmm.fit, "kmm"
    ),
    "direct": _second_paper("Direct", tr("Uses what it learned as it is, with no adaptation."), None),
    "sparse-coding": _second_paper(
        "Sparse coding",
        tr("Describes each clip by a few patterns of both corpora."),
        sparse.coding,
        "sparse_coding",
    ),
    "tdr": _second_paper(
        "TDR (TCA)", tr("Keeps the main directions in which the corpora's means agree."), tca.fit, "tdr"
    ),
    "sparse-transfer": _second_paper(
        "Sparse transfer",
        tr("Describes each clip by a few patterns that both corpora use equally."),
        sparse.transfer,
        "sparse_transfer",
    ),
}


def method(name: str) -> Method:
    return choose(METHODS, name, language.tr("There is no method called “{}”."))


def complete(recipe: Recipe) -> Recipe:
    """The recipe with the method's defaults filled in, and every name checked."""
    chosen = method(recipe.method)
    recipe = recipe.changed(
        features=recipe.features or chosen.features,
        classifier=recipe.classifier or chosen.classifier,
        normalisation=recipe.normalisation or chosen.normalisation,
    )
    feature_set(recipe.features)
    if recipe.classifier:
        classifier(recipe.classifier)
    return recipe
