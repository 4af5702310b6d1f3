"""The classifiers that a recipe can name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from xemo.classify import linear, multiple_kernel, simple_logistic
from xemo.classify.examples import Examples, tuning_notes
from xemo.errors import choose
from xemo.language import tr
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.steps.base import Step


@dataclass(frozen=True)
class Classifier:
    """A kind of classifier: its title for the user, and the function that trains it."""

    title: str
    fit: Callable[[Examples, Recipe, Progress], Step]
    """Trains a step that gives each class a score, which is its log-probability up to a constant."""
    notes: Callable[[int], tuple[str, ...]] = tuning_notes
    """Returns what a report should say about a fit to this many clips."""


CLASSIFIERS = {
    "simple-logistic": Classifier("Simple Logistic", simple_logistic.fit),
    "logistic": Classifier("Logistic regression", partial(linear.fit, linear.solve_logistic)),
    "svm": Classifier("Linear SVM", partial(linear.fit, linear.solve_svm)),
    "mkl-svm": Classifier("Multiple-kernel SVM", multiple_kernel.fit, multiple_kernel.notes),
}


def classifier(name: str | None) -> Classifier:
    """Return the classifier with this name, or raise `XemoError` with the names to choose from."""
    return choose(CLASSIFIERS, name, tr("There is no classifier called “{}”."))
