"""`xemo corpus`, and how the other commands load their folders."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from xemo.cli.options import CsvOption, RecipeOption, recipe_from
from xemo.cli.terminal import as_file, tell, terminal_progress, write_table
from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.corpus.report import some_of
from xemo.corpus.tables.find import LISTING
from xemo.export.tables import corpus_table
from xemo.language import tr, trn
from xemo.recipe import Recipe
from xemo.segments.health import Examiner, diagnose
from xemo.segments.segment import OK
from xemo.system.outputs import check_outputs

_ANSWERS = {
    "table": tr("{}, and {}").format('table = "FILE"', 'columns = { emotion = "HEADING" }'),
    "layout": tr("{}, or {} for none").format('layout = "NAME"', 'layout = ""'),
    "labels": tr("{}, or {}").format('valences = { "LABEL" = "negative" }', 'labels = { "LABEL" = "anger" }'),
    "thresholds": "thresholds = { negative_below = NUMBER, positive_above = NUMBER }",
}


def corpus(
    folder: Annotated[Path, typer.Argument(help="A folder of recordings.")],
    labels: Annotated[Path | None, typer.Option(metavar="TABLE", help="A table of files and labels.")] = None,
    csv: CsvOption = None,
    recipe: RecipeOption = None,
    against: Annotated[
        list[Path] | None, typer.Option(metavar="FOLDER", help="Look for the same recordings here too.")
    ] = None,
) -> None:
    """List a folder's clips with their speakers and labels, and check their health."""
    settings = recipe_from(recipe).settings_for(folder)
    if labels:
        inside = not labels.exists() and (folder / labels).exists()
        settings = settings.with_table(folder / labels if inside else labels, folder)
    found = load_corpus(folder, settings)
    check_outputs({LISTING: as_file(csv)})
    others = [load_corpus(other) for other in against or ()]
    with terminal_progress() as progress:
        examine = Examiner().examine
        conditions = examine(found.recordings, progress)
        findings = diagnose(
            found, conditions, [(each, examine(each.recordings, progress)) for each in others]
        )
    statuses = [condition.status for condition in conditions]
    write_table(corpus_table(found, statuses), csv, LISTING)
    skipped = len(statuses) - statuses.count(OK)
    counts = (
        trn("{} clip", "{} clips", len(found.clips)).format(len(found.clips)),
        trn("{} speaker", "{} speakers", len(found.speakers)).format(len(found.speakers)),
        trn("{} skipped", "{} skipped", skipped).format(skipped),
    )
    tell(f"{found.layout}: {', '.join(counts)}.")
    for remark in _remarks(found):
        tell(remark)
    for finding in findings:
        files = [str(found.clips[place].recording.path.relative_to(folder)) for place in finding.positions]
        tell(tr("{} See {}.").format(finding.text, some_of(files)))


def load_corpora(folders: Sequence[Path], recipe: Recipe) -> list[Corpus]:
    """Each folder as the recipe says, with what the user should know about it on standard error."""
    corpora = [load_corpus(folder, recipe.settings_for(folder)) for folder in dict.fromkeys(folders)]
    for each in corpora:
        for remark in _remarks(each):
            tell(f"{each.name}: {remark}")
    return corpora


def _remarks(found: Corpus) -> list[str]:
    questions = [
        tr('{} To answer, put in a --recipe, under [corpora."{}"]: {}').format(
            question, found.name, _ANSWERS[setting]
        )
        for setting, question in found.report.questions.items()
    ]
    return [*found.notes, *questions]
