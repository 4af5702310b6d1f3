"""What a study takes from a project, so that the command line gives the window's numbers."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from xemo.corpus.clips import Corpus
from xemo.errors import XemoError
from xemo.labelling.labels import HumanLabel
from xemo.model.model import Model
from xemo.model.starter import load_starter
from xemo.project.contents import Contents, title_among
from xemo.project.database import Database
from xemo.project.label_log import read_labels
from xemo.project.store import Store
from xemo.segments.selection import Selection


@dataclass(frozen=True)
class StudyInputs:
    """Everything that a study needs besides its question, and the notes to show about it."""

    corpus: Corpus
    model: Model | None
    """The model to use. None stands for the starter, adapted to the corpus."""
    selection: Selection
    labels: Sequence[HumanLabel] = ()
    notes: Sequence[str] = ()
    """What the user should know of how the project was read."""


def read_study_inputs(path: Path, title: str = "") -> StudyInputs:
    """Read the inputs for the corpus with that title, or else for the target. The file is not changed."""
    with closing(Database.open(path)) as database:
        store = Store(database)
        contents, labels = store.read(), list(read_labels(database).values())
    if not (contents.corpora or contents.missing):
        raise XemoError(f"The project {path} has no recordings.")
    corpus = _corpus_titled(contents, title)
    notes = (*store.notes, *corpus.notes, *_about_the_table(corpus))
    selection = contents.study_selection_of(corpus)
    return StudyInputs(corpus, contents.model or load_starter(), selection, labels, notes)


def _about_the_table(corpus: Corpus) -> Iterator[str]:
    """Yield notes on the table of who is who: its open questions, and whether it is confirmed and current."""
    # A study stops at a question about who is who, and prints that one itself.
    yield from (each.text for each in corpus.report.questions if not each.is_about_people)
    if not corpus.manifest.confirmed:
        yield f"The table of who is who in “{corpus.name}” is only proposed. Confirm it on the Corpora page."
    if corpus.update:
        yield "The confirmed table is used. These changes await you on the Corpora page:"
        yield from (f"  {change}" for change in corpus.update.changes)


def _corpus_titled(contents: Contents, title: str) -> Corpus:
    """Return the project's corpus whose path ends in `title` or, without one, its target or only corpus."""
    corpora = {each.root: each for each in contents.corpora}
    missing = {each.root: each for each in contents.missing}
    roots = [*corpora, *missing]
    if parts := Path(title).parts:
        meant = [root for root in roots if root.parts[-len(parts) :] == parts]
    else:
        targets = [contents.target, *(root for root, each in missing.items() if each.role == "target")]
        meant = [root for root in roots if root in targets] or roots
    if len(meant) != 1:
        titles = ", ".join(title_among(root, roots) for root in roots)
        raise XemoError(f"Give --corpus one of these: {titles}.")
    if lost := missing.get(meant[0]):
        raise XemoError(f"Cannot read the project's corpus “{lost.root.name}”. {lost.problem}")
    return corpora[meant[0]]
