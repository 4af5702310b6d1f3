"""The score to expect of a recipe on a target that has no labels."""

import hashlib
from collections.abc import Sequence
from dataclasses import astuple

from xemo import __version__
from xemo.compare.expected_score import ExpectedScore
from xemo.compare.plan import plan_left_out
from xemo.compare.runner import run_plan
from xemo.corpus.clips import Corpus
from xemo.errors import XemoError
from xemo.progress import SILENT, Progress
from xemo.recipe import Recipe


def expected_score(sources: Sequence[Corpus], recipe: Recipe, progress: Progress = SILENT) -> ExpectedScore:
    """Estimate how the recipe will score on new speech, by leaving out each labelled corpus in turn."""
    table = run_plan(plan_left_out(sources, recipe), progress)
    if (overall := table.overall(recipe.method)) is None:
        raise XemoError(table.failures[0].reason)
    each = [(table.names[row.target], table.entries[row, recipe.method].uar.value) for row in table.crossings]
    return ExpectedScore(
        question=question_of(sources, recipe),
        uar=astuple(overall.uar),
        chance=overall.chance,
        optimistic=not each,
        corpora=each,
    )


def question_of(sources: Sequence[Corpus], recipe: Recipe) -> str:
    """Return a hash of everything that the expected score depends on, to tell when it is out of date.

    Moving a corpus to another folder does not change it.
    """
    corpora = [(each.name, each.stamp) for each in sources]
    return hashlib.sha256(ascii((__version__, recipe.model_dump_json(), corpora)).encode()).hexdigest()
