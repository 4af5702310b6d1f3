"""The classifiers that a recipe can name."""

from collections.abc import Callable
from dataclasses import dataclass

from xemo.choices import choose
from xemo.classify import simple_logistic
from xemo.classify.examples import Examples
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.steps.base import Step


@dataclass(frozen=True)
class Classifier:
    title: str
    fit: Callable[[Examples, Recipe, Progress], Step]
    """Its step gives a score for each class: the log-probability, up to a constant."""


CLASSIFIERS = {
    "simple-logistic": Classifier("Simple Logistic", simple_logistic.fit),
}


def classifier(name: str | None) -> Classifier:
    return choose(CLASSIFIERS, name, "classifier")
