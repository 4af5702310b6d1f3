"""The analysis of a corpus that Start makes, and the way on to the page that shows it."""

from dataclasses import replace

from xemo.corpus.clips import Corpus
from xemo.model.model import STARTER, Model
from xemo.recipe import Recipe
from xemo_gui.widgets.page import Page
from xemo_gui.workspace.project import Project


def is_analysis_of(model: Model, corpus: Corpus) -> bool:
    """Tell whether `Project.adapting` made the model, so that nothing is lost by making it again."""
    card = model.card
    is_adapted = (card.sources, card.target, card.task) == ((STARTER,), corpus.name, Recipe().task)
    return is_adapted and card.method == Recipe().method and not card.taught_by_ear


def show_own_results(page: Page) -> None:
    """Turn to the findings for the target corpus, or to Recordings if there is nothing to compare."""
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
    """Have the Recordings page, which may not be built yet, list this corpus when it is next in view."""
    project.set_state(replace(project.state, newly_analysed=corpus.root))
