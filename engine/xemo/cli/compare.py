"""`xemo compare` and `xemo reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from xemo.adapt.table import METHODS
from xemo.cli.corpus import load_corpora
from xemo.cli.options import (
    AnswerOption,
    CsvOption,
    FeaturesOption,
    RecipeOption,
    TaskOption,
    recipe_from,
)
from xemo.cli.terminal import as_file, show, tell, terminal_progress, write_table
from xemo.compare.comparison import Comparison
from xemo.compare.papers import paper_named, plan_reproduction
from xemo.compare.plan import Plan, plan_comparison
from xemo.compare.publish import sheets
from xemo.compare.publish.report import save_latex, save_report
from xemo.compare.publish.reproduction import reproduction_sheets
from xemo.compare.publish.tables import csv_table
from xemo.compare.runner import fill_table
from xemo.errors import XemoError
from xemo.system.outputs import check_outputs

FoldersArgument = Annotated[list[Path], typer.Argument(metavar="FOLDER...", help="Labelled corpora.")]
ReportOption = Annotated[Path | None, typer.Option("--report", metavar="OUT.html", help="Write a report.")]
LatexOption = Annotated[Path | None, typer.Option("--latex", metavar="OUT.tex", help="Write a LaTeX table.")]
FiguresOption = Annotated[
    Path | None, typer.Option("--figures", metavar="FOLDER", help="Write figures there, as SVG and PNG.")
]


def compare(
    folders: FoldersArgument,
    task: TaskOption = None,
    method: Annotated[
        list[str] | None, typer.Option(help=f"Repeat for more; by default all of {', '.join(METHODS)}.")
    ] = None,
    features: FeaturesOption = None,
    leave_one_out: Annotated[
        bool, typer.Option("--leave-one-out", help="Train on all the other corpora, in place of each pair.")
    ] = False,
    within: Annotated[
        bool, typer.Option("--within", help="Also test within each corpus, on speakers left out.")
    ] = False,
    shared_emotions: Annotated[
        bool,
        typer.Option("--shared-emotions", help="Learn and score only the emotions that all corpora have."),
    ] = False,
    against: Annotated[
        str | None, typer.Option(metavar="METHOD", help="Test against this, in place of no adaptation.")
    ] = None,
    recipe: RecipeOption = None,
    answer: AnswerOption = None,
    csv: CsvOption = None,
    report: ReportOption = None,
    latex: LatexOption = None,
    figures: FiguresOption = None,
) -> None:
    """Score methods from each corpus to each other one. Run it again to resume after an interruption."""
    settings = recipe_from(recipe, answer)
    if method:
        # In `--method a b`, the parser takes b for a folder.
        strays = [folder for folder in folders if str(folder) in METHODS and not folder.is_dir()]
        method, folders = [*method, *map(str, strays)], [each for each in folders if each not in strays]
    methods = method or settings.comparison.methods
    if not methods and "method" in settings.model_fields_set:
        methods = [settings.method]
    given = {
        "methods": methods,
        "protocol": leave_one_out and "leave-one-out",
        "within": within,
        "shared_emotions": shared_emotions,
        "against": against,
    }
    comparison = dict(settings.comparison) | {name: value for name, value in given.items() if value}
    settings = settings.changed(task=task, features=features, comparison=comparison)
    _run_and_write(plan_comparison(load_corpora(folders, settings), settings), csv, report, latex, figures)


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
    _run_and_write(plan, csv, report, latex, figures)


def _run_and_write(
    plan: Plan, csv: Path | None, html: Path | None, latex: Path | None, figures: Path | None
) -> None:
    """Run the plan and write what was asked for."""
    piped = csv is not None and as_file(csv) is None
    check_outputs({"comparison": as_file(csv), "report": html, "latex": latex})
    if figures:
        from xemo.compare.publish.figures import check_figures, save_figures

        figures.mkdir(parents=True, exist_ok=True)
        check_figures(figures)
    with terminal_progress() as progress:
        for comparison in fill_table(plan, progress.part(0, 0.95)):
            _announce_latest_cell(comparison)
        if not comparison.entries:
            raise XemoError(f"Nothing could be scored. {comparison.failures[0].reason}")
        if html:
            save_report(comparison, html, progress.part(0.95, 0.97))
        if figures:
            save_figures(comparison, figures, progress.part(0.97, 1))
    if latex:
        save_latex(comparison, latex)
    if csv:
        write_table(csv_table(comparison), csv, "comparison")
    if not piped:
        tables = [sheets.scores_sheet(comparison), *reproduction_sheets(comparison)]
        parts = [*(sheet.as_text() for sheet in tables), "\n".join(sheets.remarks(comparison))]
        show("\n\n".join(filter(None, [*parts, sheets.conclusion(comparison)])))


def _announce_latest_cell(comparison: Comparison) -> None:
    """Print the score of the cell that has just finished on standard error."""
    (row, name), cell = next(reversed(comparison.cells.items()))
    if cell.score:
        done = f"{len(comparison.cells)}/{len(comparison.plan.trials)}"
        tell(f"{done} {comparison.title(row)}, {name}: UAR {cell.score.uar.value:.1f}")
