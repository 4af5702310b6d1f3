"""What the pages of the window remember between starts.

A project stores each field of `PageState` under its name, so a field is renamed only with a migration.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from xemo.compare.expected_score import ExpectedScore
from xemo.data.tasks import Task
from xemo.project.paths import PathChange
from xemo.segments.recording_keys import RecordingKey
from xemo.segments.voices import Voice
from xemo.study.design import StudyDesign


@dataclass(frozen=True)
class CorpusOptions:
    """How one corpus is analysed. The channel and the tiers hold on every page."""

    channel: int | None = None
    tier: str | None = None
    usual_voice: bool | None = None
    """Whether a study allows for each speaker's usual voice. None means yes, with no box to change it.

    Release 0.1.0 had this box on its tab "Valence by group". Where it was off there, the study keeps it.
    """
    sections_tier: str | None = None
    """The tier whose intervals are the corpus's sections."""


@dataclass(frozen=True)
class RecordingList:
    """The files and folders that the Recordings page lists, and what it shows of them."""

    paths: tuple[Path, ...] = ()
    channel: int | None = None
    """The channel of the files that belong to no corpus. A corpus has its own in `CorpusOptions`."""
    tier: str | None = None
    """The tier of the files that belong to no corpus."""
    task: Task | None = None
    measures: bool = False
    sections_tier: str | None = None
    """The tier that gives sections to the files that belong to no corpus."""

    def adding(self, paths: Iterable[Path]) -> "RecordingList":
        """Return a copy that also lists these paths, each only once."""
        return replace(self, paths=tuple(dict.fromkeys([*self.paths, *paths])))


@dataclass(frozen=True)
class StudyChoice:
    """The corpus that the Findings page is about, and the question that it last answered."""

    corpus: Path
    design: StudyDesign | None = None
    is_chosen: bool = False
    """Whether the user chose the design. One that XEmo only suggested is suggested anew each time."""
    is_checked: bool = False
    """Whether the check by ear had all the labels that a study needs, when they were last counted."""
    is_reported: bool = False
    """Whether a report has been saved since the question or `is_checked` last changed."""


@dataclass(frozen=True)
class LastComparison:
    """What is needed to run the last comparison of methods again. The cache holds its scores."""

    corpora: tuple[Path, ...]
    paper: str | None
    recipe: dict[str, Any]
    """The recipe's settings. They are checked only when it runs, so that the project opens regardless."""
    cells: int
    """How many cells of the comparison had been worked out."""


@dataclass(frozen=True)
class PageState:
    """The choices and results that the window's pages keep in a project."""

    open_page: str = ""
    corpus_options: Mapping[Path, CorpusOptions] = field(default_factory=dict)
    recordings: RecordingList = RecordingList()
    newly_analysed: Path | None = None
    """A corpus that the Recordings page adds to its list when it next comes into view."""
    study: StudyChoice | None = None
    comparison: LastComparison | None = None
    expected_score: ExpectedScore | None = None
    transcripts_declined: bool = False
    """Whether the user has said no to taking turns and names from transcripts."""
    not_interviewers: tuple[tuple[str, int], ...] = ()
    """The voices that the user has said are not the interviewer, each as a recording's key and a number."""

    def options_for(self, corpus: Path) -> CorpusOptions:
        return self.corpus_options.get(corpus, CorpusOptions())

    def with_options(self, corpus: Path, options: CorpusOptions) -> "PageState":
        return replace(self, corpus_options={**self.corpus_options, corpus: options})

    def design_for(self, corpus: Path) -> StudyDesign | None:
        """Return the design that the Findings page last showed, if that was for this corpus."""
        return self.study.design if self.study and self.study.corpus == corpus else None

    def is_not_interviewer(self, voice: Voice) -> bool:
        """Tell whether the user has said that this voice is not the interviewer's."""
        own = RecordingKey.parse(voice.key)
        return any(number == voice.number and own.matches(key) for key, number in self.not_interviewers)

    def with_paths(self, change: PathChange) -> "PageState":
        """Return a copy with `change` applied to every path that it holds."""
        study, comparison = self.study, self.comparison
        return replace(
            self,
            corpus_options={change(root): options for root, options in self.corpus_options.items()},
            recordings=replace(self.recordings, paths=tuple(map(change, self.recordings.paths))),
            newly_analysed=self.newly_analysed and change(self.newly_analysed),
            study=study and replace(study, corpus=change(study.corpus)),
            comparison=comparison and replace(comparison, corpora=tuple(map(change, comparison.corpora))),
        )
