"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from xemo.data.tasks import Task
from xemo.features.table import FEATURE_SETS
from xemo.model.file import load_model
from xemo.model.model import Model
from xemo.model.starter import load_starter
from xemo.recipe import Recipe, read_recipe

TaskOption = Annotated[Task | None, typer.Option("--task", help="What to tell apart.")]
FeaturesOption = Annotated[
    str | None,
    typer.Option("--features", help=f"One of {', '.join(FEATURE_SETS)}; by default the method's own."),
]
RecipeOption = Annotated[
    Path | None, typer.Option("--recipe", metavar="FILE.toml", help="Settings; other options override them.")
]
CsvOption = Annotated[Path | None, typer.Option("--csv", metavar="OUT", help="Write the table to this file.")]
ModelOption = Annotated[
    Path | None, typer.Option("--model", metavar="MODEL.xemo", help="By default, the starter model.")
]
NoAdaptOption = Annotated[bool, typer.Option("--no-adapt", help="Judge each clip alone.")]


def recipe_from(path: Path | None, **changes: object) -> Recipe:
    return (read_recipe(path) if path else Recipe()).changed(**changes)


def model_from(path: Path | None) -> Model:
    return load_model(path) if path else load_starter()
