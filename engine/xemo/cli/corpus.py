"""`xemo corpus`, and how the other commands load their folders."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from xemo.cli.options import AnswerOption, CsvOption, RecipeOption, SheetOption, folder_settings, recipe_from
from xemo.cli.terminal import as_file, tell, terminal_progress, write_table
from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.corpus.sources.label_tables.exports import LISTING
from xemo.export.tables import corpus_table
from xemo.language import some_of, tr, trn
from xemo.questions import Answer, Question
from xemo.recipe import Recipe
from xemo.segments.health import Examiner, diagnose
from xemo.segments.segment import OK
from xemo.system.outputs import check_outputs

_FREE_ANSWERS = {
    "table": (
        Answer(tr("Choose a table"), "table", "FILE"),
        Answer(tr("Choose its column"), "columns.emotion", "HEADING"),
    ),
    "labels": (
        Answer(tr("Its valence"), "valences.LABEL", "negative"),
        Answer(tr("Its emotion"), "labels.LABEL", "anger"),
    ),
    "pattern": (Answer(tr("Say where it is, for example"), "pattern", "{speaker}_*"),),
    "thresholds": (Answer(tr("Negative below LOW, positive above HIGH"), "thresholds", "LOW:HIGH"),),
}
"""Example answers, by topic, for questions whose answers are too many to list."""


def corpus(
    folder: Annotated[Path, typer.Argument(help="A folder of recordings.")],
    labels: Annotated[Path | None, typer.Option(metavar="TABLE", help="A table of files and labels.")] = None,
    sheet: SheetOption = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="That of tables which are not Unicode, such as cp1250.")
    ] = None,
    answer: AnswerOption = None,
    csv: CsvOption = None,
    origins: Annotated[bool, typer.Option("--origins", help="Add where each value came from.")] = False,
    recipe: RecipeOption = None,
    against: Annotated[
        list[Path] | None, typer.Option(metavar="FOLDER", help="Look for the same recordings here too.")
    ] = None,
) -> None:
    """List a folder's clips with their speakers and labels, and check their health."""
    settings = folder_settings(recipe_from(recipe, answer), folder, table=labels, sheet=sheet)
    if encoding:
        settings = settings.answered("encoding", encoding)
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
    write_table(corpus_table(found, statuses, origins), csv, LISTING)
    skipped = len(statuses) - statuses.count(OK)
    counts = (
        trn("{} clip", "{} clips", len(found.clips)).format(len(found.clips)),
        trn("{} speaker", "{} speakers", len(found.speakers)).format(len(found.speakers)),
        trn("{} skipped", "{} skipped", skipped).format(skipped),
    )
    tell(f"{found.layout}: {', '.join(counts)}.")
    tell_remarks(found, named=False)
    for finding in findings:
        files = [str(found.clips[place].recording.path.relative_to(folder)) for place in finding.positions]
        tell(tr("{} See {}.").format(finding.text, some_of(files)))


def load_corpora(folders: Sequence[Path], recipe: Recipe) -> list[Corpus]:
    """Load each folder as the recipe says, and print its notes and questions on standard error."""
    corpora = [load_corpus(folder, recipe.settings_for(folder)) for folder in dict.fromkeys(folders)]
    for each in corpora:
        tell_remarks(each)
    return corpora


def tell_remarks(found: Corpus, named: bool = True) -> None:
    """Print a corpus's notes and questions on standard error. With `named`, its name comes before each."""
    prefix = f"{found.name}:" if named else ""
    for remark in (*found.notes, *(with_options(question, prefix) for question in found.report.questions)):
        tell(f"{prefix} {remark}" if named else remark)


def with_options(question: Question, prefix: str = "") -> str:
    """Return the question, and a line for each option that answers it."""
    is_a_join = any(each.setting == "columns.file" for each in question.answers)
    return question.with_options(prefix, () if is_a_join else _FREE_ANSWERS.get(question.topic, ()))
