"""Everything that a project holds, apart from its labels by ear, as one frozen value."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.corpus.manifest import Manifest
from xemo.corpus.settings import CorpusSettings
from xemo.model.model import Model
from xemo.progress import Progress
from xemo.project.old_reading import as_released
from xemo.project.paths import Move, PathChange
from xemo.project.result import TrainingResult
from xemo.project.state import PageState
from xemo.recipe import Recipe
from xemo.segments.sections import Sections
from xemo.segments.selection import Selection
from xemo.segments.voices import VoiceSettings

AWAITED = ".xemo-awaited"
"""An empty file of this name marks the folder of a corpus which was handed over without its recordings."""

CorpusRole = Literal["source", "target", ""]


@dataclass(frozen=True)
class SavedCorpus:
    """What a project stores about a corpus. It is kept whole for as long as the folder cannot be read."""

    root: Path
    settings: CorpusSettings
    clip_count: int
    role: CorpusRole
    manifest: Manifest | None = None
    """The table of who is who. Projects of earlier formats have none."""
    earlier_format: int | None = None
    """The format of the project that it was migrated from, until its folder has been read once."""
    problem: str = ""
    """The reason why the folder could not be read, if it could not."""

    def load(self, progress: Progress) -> Corpus:
        """Read the folder again, with the saved settings and manifest."""
        corpus = load_corpus(self.root, self.settings, progress, kept=self.manifest)
        return as_released(corpus, self.earlier_format, progress) if self.earlier_format else corpus

    @property
    def lost_table(self) -> str:
        """The setting, "table" or "sheet", whose file has gone although the folder is there, if any."""
        with suppress(OSError):
            for setting, path in self.settings.files.items() if self.root.is_dir() else ():
                if not (self.root / path).exists():
                    return setting
        return ""

    def with_paths(self, change: PathChange) -> "SavedCorpus":
        """Change the folder and the tables. A table that is given relative to the folder needs no change."""
        tables = {name: change(Path(path)).as_posix() for name, path in self.settings.files.items()}
        return replace(self, root=change(self.root), settings=self.settings.changed(**tables))

    def moved_to(self, root: Path, prefer_copies: bool = False) -> "SavedCorpus":
        """Return the corpus in another folder, with those of its tables that have moved along."""
        move = Move(self.root, root)
        return self.with_paths(lambda path: root if path == self.root else move.table(path, prefer_copies))


@dataclass(frozen=True)
class Contents:
    """A project's corpora, recipe, model, choices about voices and sections, and the state of its pages."""

    corpora: tuple[Corpus, ...] = ()
    missing: tuple[SavedCorpus, ...] = ()
    """The corpora whose folders have not been read."""
    sources: frozenset[Path] = frozenset()
    target: Path | None = None
    recipe: Recipe = field(default_factory=Recipe)
    model: Model | None = None
    result: TrainingResult | None = None
    state: PageState = field(default_factory=PageState)
    voices: VoiceSettings = field(default_factory=VoiceSettings)
    moves: tuple[Move, ...] = ()
    """The folders that moved while the project was open. Earlier models' results follow them."""
    sections: Sections = field(default_factory=Sections)
    """The sections marked by hand. The tier that gives sections is chosen for each corpus, in `state`."""

    @property
    def saved_corpora(self) -> tuple[SavedCorpus, ...]:
        """Every corpus in the form in which it is stored, whether it could be read or not."""
        read = (
            SavedCorpus(each.root, each.settings, len(each.clips), self.role_of(each.root), each.manifest)
            for each in self.corpora
        )
        return (*read, *self.missing)

    def role_of(self, root: Path) -> CorpusRole:
        return "target" if root == self.target else "source" if root in self.sources else ""

    def selection_of(self, corpus: Corpus) -> Selection:
        """Return the channel, tier, voices and sections that the user has chosen for a corpus."""
        options = self.state.options_for(corpus.root)
        sections = self.sections.on_tier(options.sections_tier)
        return Selection(options.channel, options.tier, self.voices, sections=sections)

    def study_selection_of(self, corpus: Corpus) -> Selection:
        """Return the selection for a study, which alone may do without each speaker's usual voice."""
        allowed = self.state.options_for(corpus.root).usual_voice is not False
        return replace(self.selection_of(corpus), adapt=allowed)

    def with_references(self, change: PathChange) -> "Contents":
        """Change every path that refers to a corpus or a recording. The corpora stay as they are."""
        return replace(
            self,
            result=self.result and self.result.with_paths(change),
            state=self.state.with_paths(change),
            voices=self.voices.changed(without=tuple(map(change, self.voices.without))),
        )

    def with_keys(self, new: Mapping[str, str]) -> "Contents":
        """Give some recordings new keys, wherever their corrections and the user's answers are kept."""
        voices = self.voices.changed(
            kept={new.get(key, key): each for key, each in self.voices.kept.items()},
            counts={new.get(key, key): each for key, each in self.voices.counts.items()},
        )
        declined = tuple((new.get(key, key), number) for key, number in self.state.not_interviewers)
        return replace(self, voices=voices, state=replace(self.state, not_interviewers=declined))

    def with_paths(self, change: PathChange) -> "Contents":
        """Change every path, as for another computer. All corpora are then still to be read."""
        unread = tuple(each.with_paths(change) for each in self.saved_corpora)
        return replace(
            self.with_references(change), corpora=(), missing=unread, sources=frozenset(), target=None
        )


def title_among(root: Path, roots: Collection[Path]) -> str:
    """Return a corpus's name, after as many of the folders above it as tell it from the other corpora."""
    levels = 1
    while any(other != root and other.parts[-levels:] == root.parts[-levels:] for other in roots):
        levels += 1
    return Path(*root.parts[-levels:]).as_posix()


def awaits_recordings(root: Path) -> bool:
    """Tell whether this folder was handed over without its recordings, and still waits for them."""
    return os.path.isfile(root / AWAITED)  # noqa: PTH113
