"""From a folder to its predictions, as `xemo study` does it, and on to the page that shows them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings, SheetColumns
from xemo.language import tr
from xemo.model.model import Model
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo_gui.widgets.page import Page
from xemo_gui.workspace.project import Project


def reading(project: Project, folder: Path, sheet: Path | None) -> Callable[[Progress], Corpus]:
    """A folder that the project has is read anew, in the way that the user chose for it."""
    known = project.corpora.get(folder)

    def work(progress: Progress) -> Corpus:
        progress = progress.part(0, 0.01, tr("Reading {}").format(folder.name))
        settings = known.settings if known else CorpusSettings()
        if sheet:
            settings = settings.with_sheet(sheet, folder).changed(sheet_columns=SheetColumns())
        return load_corpus(folder, settings, progress)

    return work


def is_analysis_of(model: Model, corpus: Corpus) -> bool:
    """Whether `Project.adapting` made it, so that nothing is lost by making it again."""
    card = model.card
    is_adapted = (card.sources, card.target, card.task) == (("starter",), corpus.name, Recipe().task)
    return is_adapted and not card.taught_by_ear


def show_own_results(page: Page) -> None:
    """Of the recordings that the model is for. With none, Recordings asks for some."""
    from xemo.study.suggestion import has_factors

    if (corpus := page.project.target) is None:
        page.go_to.emit("recordings")
        return
    offer_to_recordings(page.project, corpus)
    if has_factors(corpus):
        page.call_on.emit("study", lambda study: study.choose_corpus(corpus.root))
    else:
        page.go_to.emit("recordings")


def offer_to_recordings(project: Project, corpus: Corpus) -> None:
    """That page may not be built yet. It adds the corpus to its list when it is next in view."""
    project.set_state(replace(project.state, newly_analysed=corpus.root))
