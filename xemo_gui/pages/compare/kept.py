"""Remembering the last comparison. The project keeps only its plan, since the cache holds its cells."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from xemo.compare.comparison import Comparison
from xemo.compare.papers import plan_reproduction
from xemo.compare.plan import Plan, plan_comparison
from xemo.project.state import LastComparison
from xemo.recipe import parse_recipe
from xemo_gui.workspace.project import Project


def keep_comparison(project: Project, comparison: Comparison) -> None:
    """Record in the project how to run this comparison again, and how many of its cells are done."""
    plan = comparison.plan
    kept = LastComparison(
        corpora=tuple(corpus.root for corpus in plan.corpora),
        paper=plan.paper,
        recipe=plan.recipe.model_dump(mode="json", exclude_defaults=True),
        cells=len(comparison.cells),
    )
    project.set_state(replace(project.state, comparison=kept))


def kept_comparison(project: Project) -> tuple[Callable[[], Plan], int] | None:
    """Return the last comparison's planner and how many cells were done, if its corpora are all there."""
    kept = project.state.comparison
    if not kept or any(root not in project.corpora for root in kept.corpora):
        return None
    corpora = [project.corpora[root] for root in kept.corpora]
    if kept.paper:
        return partial(plan_reproduction, kept.paper, corpora, kept.recipe.get("seed", 0)), kept.cells
    return lambda: plan_comparison(corpora, parse_recipe(kept.recipe)), kept.cells
