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
from xemo.features.registry import feature_set
from xemo.progress import Progress
from xemo.recipe import Normalisation, Recipe
from xemo.steps.pipeline import Pipeline


@dataclass(frozen=True)
class Method:
    """A way to train a model: its description, its training function, and its default settings."""

    title: str
    english_summary: str
    learn: Callable[[Labelled, Unlabelled | None, Recipe, Progress], Pipeline]
    features: str
    classifier: str | None
    normalisation: Normalisation | None
    needs_target: bool
    """Whether it cannot be trained without recordings to adapt to."""
    paper: str = ""
    """The key in papers.toml of the paper that it comes from, if any."""
    settings: str = ""
    """The name of the recipe's section that holds the method's own settings."""
    copies: tuple[Degradation, ...] = ()
    """The degradations with which copies of the source's clips are made, for it to learn from too."""
    fixed_settings: dict[str, Any] = field(default_factory=dict)
    """The settings that no recipe can change, which the model's card records."""
    learns_valences: bool = False
    """Whether it can learn from a clip that has only a valence, whatever the task."""
    learns_dimensions: bool = False
    """Whether it learns arousal, and any ratings, as numbers."""

    def learns_from(self, task: Task, emotion: str, valence: str) -> bool:
        """Tell whether a clip with this emotion and valence is of use to the method in this task."""
        return bool(task.label(emotion, valence) or (self.learns_valences and valence))

    @property
    def summary(self) -> str:
        """The one-line summary, in the user's language."""
        return language.tr(self.english_summary)

    @property
    def described(self) -> str:
        """The title and the summary as a line of text for the user."""
        return language.tr("Method: {}. {}").format(self.title, self.summary)


def tr(text: str) -> str:
    """Mark a summary for the translation catalogue, but leave it in English, which the report needs."""
    return text


def _sagha_method(
    title: str, summary: str, adapter: Adapter | None, settings: str = "", by: Normalisation = "speaker"
) -> Method:
    """Describe a method with the features, classifier and preparation of Sagha et al. (2016)."""
    learn = PaperMethod(adapter, prune=True)
    return Method(title, summary, learn, "is09", "simple-logistic", by, bool(adapter), "sagha2016", settings)


def _song_method(title: str, summary: str, adapter: Adapter | None, settings: str = "") -> Method:
    """Describe a method with the features, classifier and preparation of Song et al. (2015)."""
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
    "direct-c": _sagha_method(
        "Direct C", tr("Puts each corpus on the same scale, and adapts no further."), None, by="corpus"
    ),
    "direct-sc": _sagha_method(
        "Direct SC",
        tr("Puts each speaker, then each corpus, on the same scale, and adapts no further."),
        None,
    ),
    "kcca-linear": _sagha_method(
        "KCCA, linear", tr("Keeps what the main axes of both corpora share."), kcca.linear, "kcca"
    ),
    "kcca-rbf": _sagha_method(
        "KCCA, RBF",
        tr("Keeps what the main axes of both corpora share, with an RBF kernel."),
        kcca.rbf,
        "kcca",
    ),
    "kpca-linear": _sagha_method(
        "KPCA, linear", tr("Fuses the main axes of each corpus and of both."), kpca.linear, "kpca"
    ),
    "kpca-rbf": _sagha_method(
        "KPCA, RBF",
        tr("Fuses the main axes of each corpus and of both, with an RBF kernel."),
        kpca.rbf,
        "kpca",
    ),
    "shla": _sagha_method(
        "SHLA", tr("Learns one short code from which both corpora can be rebuilt."), shla.fit, "shla"
    ),
    "kmm": _sagha_method(
        "KMM", tr("Gives more weight to training clips that resemble the new speech."), kmm.fit, "kmm"
    ),
    "direct": _song_method("Direct", tr("Uses what it learned as it is, with no adaptation."), None),
    "sparse-coding": _song_method(
        "Sparse coding",
        tr("Describes each clip by a few patterns of both corpora."),
        sparse.coding,
        "sparse_coding",
    ),
    "tdr": _song_method(
        "TDR (TCA)", tr("Keeps the main directions in which the corpora's means agree."), tca.fit, "tdr"
    ),
    "sparse-transfer": _song_method(
        "Sparse transfer",
        tr("Describes each clip by a few patterns that both corpora use equally."),
        sparse.transfer,
        "sparse_transfer",
    ),
}


def method(name: str) -> Method:
    """Return the method with this name, or raise `XemoError` with the names to choose from."""
    return choose(METHODS, name, language.tr("There is no method called “{}”."))


def complete(recipe: Recipe) -> Recipe:
    """Return the recipe with its method's defaults filled in. Raise `XemoError` if it has an unknown name."""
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
