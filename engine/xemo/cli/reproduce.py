"""`xemo reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from xemo.cli.compare import FiguresOption, FoldersArgument, LatexOption, ReportOption, deliver
from xemo.cli.corpus import load_corpora
from xemo.cli.options import AnswerOption, CsvOption, recipe_from
from xemo.compare.papers import paper_named, plan_reproduction


def reproduce(
    paper: Annotated[str, typer.Argument(metavar="sagha2016|song2015", help="Whose protocol to run.")],
    folders: FoldersArgument,
    recipe: Annotated[
        Path | None,
        typer.Option(metavar="FILE.toml", help="Gives label tables and the seed; all else is the paper's."),
    ] = None,
    answer: AnswerOption = None,
    csv: CsvOption = None,
    report: ReportOption = None,
    latex: LatexOption = None,
    figures: FiguresOption = None,
) -> None:
    """Run a paper's own protocol on these corpora, and set its figures beside ours."""
    paper_named(paper)
    settings = recipe_from(recipe, answer)
    plan = plan_reproduction(paper, load_corpora(folders, settings), settings.seed)
    deliver(plan, csv, report, latex, figures)
