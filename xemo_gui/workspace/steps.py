"""The steps of a study: which of them are done, and what the user should do next."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from xemo.corpus.clips import Corpus
from xemo.labelling.batch import FOR_A_STUDY
from xemo.language import tr
from xemo.project.state import StudyChoice
from xemo.study.design import StudyDesign
from xemo_gui.workspace.project import Project


@dataclass(frozen=True)
class NextStep:
    """The thing to do next, and the way there."""

    step: str
    """The page in the sidebar that stands for the step."""
    text: str
    page: str
    """The page on which the work is done."""
    begin: Callable[[Any], object] = lambda page: None
    """Starts the work on that page, once it is in view."""


def done_steps(project: Project) -> set[str]:
    """Return the names of the study's pages whose step is done."""
    corpus = project.studied
    if not (corpus and corpus.manifest.confirmed and _has_begun(project, corpus)):
        return set()
    kept = _choice_for(project, corpus)
    steps = {"recordings": True, "check": kept.is_checked, "study": kept.is_reported}
    return {name for name, is_done in steps.items() if is_done}


def next_step(project: Project) -> NextStep | None:
    """Return the first step that is not done, or None once the study is finished."""
    corpus, done = project.studied, done_steps(project)
    if corpus is None or (corpus.root in project.source_roots and not _has_begun(project, corpus)):
        return NextStep("recordings", tr("Next: add a folder"), "start", lambda page: page.choose_folder())
    if not _has_begun(project, corpus):
        text = tr("Next: analyse") if corpus.manifest.confirmed else tr("Next: who is who")
        return NextStep("recordings", text, "start", lambda page: page.resume(corpus.root))
    if "recordings" not in done:
        return NextStep("recordings", tr("Next: who is who"), "study")
    if "check" not in done:
        return NextStep("check", tr("Next: check by ear"), "check", lambda page: page.check_for_study(corpus))
    if "study" not in done:
        return NextStep("study", tr("Next: save a report"), "study", lambda page: page.save_report())
    return None


def note_check(project: Project, corpus: Corpus, given: int, can_go_on: bool, is_uneven: bool) -> None:
    """Record whether a study has all the labels by ear that it needs.

    Only a page that holds the predictions knows which labels count, so the project keeps the outcome.
    `given` counts those labels, `can_go_on` says that clips are left to check, and `is_uneven` that speech
    has joined the study since the labels were drawn.
    """
    is_checked = not is_uneven and given >= (FOR_A_STUDY if can_go_on else 1)
    if corpus is project.studied and is_checked != (kept := _choice_for(project, corpus)).is_checked:
        # A report from before the check has other numbers than the study has now.
        _keep(project, replace(kept, is_checked=is_checked, is_reported=False))


def note_report(project: Project, corpus: Corpus) -> None:
    """Record that the report of this corpus's study has been saved."""
    if project.studied and project.studied.root == corpus.root:
        _keep(project, replace(_choice_for(project, corpus), is_reported=True))


def note_question(project: Project, corpus: Corpus, design: StudyDesign, is_chosen: bool) -> None:
    """Record the question that is asked of a corpus. A new question has no report yet."""
    kept = _choice_for(project, corpus)
    is_reported = kept.is_reported and design == kept.design
    _keep(project, replace(kept, design=design, is_chosen=is_chosen, is_reported=is_reported))


def _has_begun(project: Project, corpus: Corpus) -> bool:
    """Tell whether a corpus has been made the project's target, or has had its findings shown."""
    return corpus.root == project.target_root or project.state.design_for(corpus.root) is not None


def _choice_for(project: Project, corpus: Corpus) -> StudyChoice:
    """Return what the project keeps about this corpus's study, or a blank record."""
    kept = project.state.study
    return kept if kept and kept.corpus == corpus.root else StudyChoice(corpus.root)


def _keep(project: Project, choice: StudyChoice) -> None:
    project.set_state(replace(project.state, study=choice))
