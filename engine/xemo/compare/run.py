"""Comparing methods from a script."""

from collections.abc import Sequence

from xemo.compare.comparison import Comparison
from xemo.compare.plan import plan_comparison, plan_left_out
from xemo.compare.runner import run_plan
from xemo.corpus.clips import Corpus
from xemo.progress import SILENT, Progress
from xemo.recipe import Recipe


def compare_methods(
    corpora: Sequence[Corpus],
    methods: Sequence[str],
    recipe: Recipe | None = None,
    progress: Progress = SILENT,
) -> Comparison:
    """Train and score some methods on every ordered pair of corpora, each beside its unadapted baseline.

    Args:
        corpora: Labelled corpora. With one, its speakers are left out in turn.
        methods: The names of the methods, such as "auto" or "kcca-rbf".
        recipe: The task, the protocol and other settings.
        progress: Receives reports of progress, and can cancel the work.

    Returns:
        A table of (pairs, methods). `overall(method)` is the mean UAR, with its interval and paired test.

    Example:
        corpora = [xemo.load_corpus("emodb"), xemo.load_corpus("nemo")]
        print(xemo.compare_methods(corpora, ["kcca-rbf"]).overall("kcca-rbf").uar)
    """
    recipe = recipe or Recipe()
    return compare(
        corpora, recipe.changed(comparison=dict(recipe.comparison) | {"methods": methods}), progress
    )


def compare(
    corpora: Sequence[Corpus], recipe: Recipe | None = None, progress: Progress = SILENT
) -> Comparison:
    """Run the comparison that the recipe's `comparison` section describes."""
    return run_plan(plan_comparison(corpora, recipe or Recipe()), progress)


def left_out(corpora: Sequence[Corpus], recipe: Recipe, progress: Progress = SILENT) -> Comparison:
    """Score the recipe's method on each corpus in turn, after training it on the others.

    The result's `overall(recipe.method)` says what to expect on a target that has no labels.
    """
    return run_plan(plan_left_out(corpora, recipe), progress)
