"""The last comparison, kept in the project as what to run again: the cache holds its cells."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from xemo.compare.comparison import Comparison
from xemo.compare.papers import plan_reproduction
from xemo.compare.plan import Plan, plan_comparison
from xemo.recipe import parse_recipe
from xemo_gui.workspace.project import Project


def keep_comparison(project: Project, comparison: Comparison) -> None:
    plan = comparison.plan
    kept = {
        "corpora": [str(corpus.root) for corpus in plan.corpora],
        "paper": plan.paper,
        "recipe": plan.recipe.model_dump(mode="json", exclude_defaults=True),
        "cells": len(comparison.cells),
    }
    project.keep("comparison", kept)


def kept_comparison(project: Project) -> tuple[Callable[[], Plan], int] | None:
    """Its planner and how many cells were done, if the project still has all its corpora."""
    kept = project.kept("comparison")
    if not kept or any(Path(root) not in project.corpora for root in kept["corpora"]):
        return None
    corpora = [project.corpora[Path(root)] for root in kept["corpora"]]
    recipe, cells = kept["recipe"], kept["cells"]
    if kept["paper"]:
        return partial(plan_reproduction, kept["paper"], corpora, recipe.get("seed", 0)), cells
    return lambda: plan_comparison(corpora, parse_recipe(recipe)), cells
