"""Checks that a plan for training can work, each with a message that tells the user what is wrong."""

from collections.abc import Sequence
from itertools import zip_longest

from xemo.adapt.table import complete, method
from xemo.corpus.clips import Corpus, Recording
from xemo.corpus.ratings import CorpusRatings
from xemo.errors import XemoError
from xemo.language import tr
from xemo.recipe import Recipe

MOST_ROWS = 200_000
"""Training takes at most this many clips, of the sources and the target together."""
_STARTER_SETTINGS = ("method", "features", "classifier", "normalisation")


def suits_starter(recipe: Recipe) -> bool:
    """Tell whether the starter's statistics are enough for the recipe, which otherwise needs real clips."""
    return not _settings_unlike_starter(recipe)


def _settings_unlike_starter(recipe: Recipe) -> list[tuple[str, str]]:
    """Return the name and value of each setting that differs from the starter's."""
    given, usual = dict(complete(recipe)), dict(complete(Recipe()))
    return [(name, given[name]) for name in _STARTER_SETTINGS if given[name] != usual[name]]


def obstacle(has_sources: bool, has_target: bool, recipe: Recipe) -> str:
    """Return the reason why training cannot start, or an empty string if it can."""
    chosen = method(recipe.method)
    if not has_sources and not has_target:
        return tr("Choose recordings to adapt the starter model to, or a labelled corpus to learn from.")
    if not has_sources and (unlike := _settings_unlike_starter(recipe)):
        return tr(
            "The starter model cannot be adapted with {} “{}”. "
            "Go back to the default, or choose a labelled corpus to learn from."
        ).format(*unlike[0])
    if not has_sources and recipe.sources_only:
        return tr("To learn from your own sources only, choose a labelled corpus to learn from.")
    if chosen.needs_target and not has_target:
        return tr("The method {} needs recordings to adapt to. Choose some, or another method.").format(
            recipe.method
        )
    return ""


def check_plan(
    sources: Sequence[Corpus],
    ratings: Sequence[CorpusRatings],
    target: Sequence[Recording] | None,
    recipe: Recipe,
) -> None:
    """Raise `XemoError` if the plan cannot work, before any time goes into features."""
    check_roles(bool(sources), target is not None, recipe)
    classes = sorted({name for corpus in sources for name in corpus.classes(recipe.task)})
    for corpus, own in zip_longest(sources, ratings):
        if corpus.classes(recipe.task) or (own and own.columns and classes):
            continue
        if own and own.columns:
            problem = tr(
                "“{}” has ratings but no {} labels, and a model needs classes too. "
                "Add a column of labels to its table, or a labelled corpus to learn from."
            )
            raise XemoError(problem.format(corpus.name, recipe.task))
        problem = tr("“{}” has no {} labels, so nothing can be learned from it.").format(
            corpus.name, recipe.task
        )
        raise XemoError(" ".join([problem, *(own.notes if own else ())]))
    if sources:
        check_classes(classes, recipe)
    check_size(sum(len(corpus.clips) for corpus in sources) + len(target or ()))


def check_classes(classes: list[str], recipe: Recipe) -> None:
    """Raise `XemoError` unless the sources have at least two classes."""
    if not classes:
        raise XemoError(tr("The labelled corpora have no usable clip with a {} label.").format(recipe.task))
    if len(classes) == 1:
        raise XemoError(
            tr(
                "The labelled corpora have only one class, “{}”. A model needs at least two to tell apart."
            ).format(classes[0])
        )


def check_roles(has_sources: bool, has_target: bool, recipe: Recipe) -> None:
    """Raise `XemoError` if the recipe lacks the sources or the target that it needs."""
    if problem := obstacle(has_sources, has_target, recipe):
        raise XemoError(problem)


def check_size(rows: int) -> None:
    """Raise `XemoError` if there are too many clips to train on."""
    if rows > MOST_ROWS:
        raise XemoError(
            tr("Training takes up to {:,} clips, and these corpora have {:,}.").format(MOST_ROWS, rows)
        )
