"""All that a project holds but its labels, as one frozen value."""

import ntpath
import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath, PureWindowsPath
from typing import Any

from xemo.corpus.clips import Corpus
from xemo.corpus.settings import CorpusSettings
from xemo.model.model import Model
from xemo.project.result import TrainingResult
from xemo.recipe import Recipe
from xemo.segments.selection import Selection
from xemo.segments.voices import VoiceSettings

AWAITED = ".xemo-awaited"
"""An empty file in the folder of a corpus that was handed over without its recordings."""


@dataclass(frozen=True)
class Missing:
    """A corpus that could not be read where it was. It keeps its settings and its role."""

    root: Path
    settings: CorpusSettings
    clip_count: int
    role: str
    """"source", "target" or empty."""
    reason: str

    @property
    def lost_table(self) -> str:
        """The setting, "table" or "sheet", whose file has gone while the folder is there; or empty."""
        with suppress(OSError):
            for setting, path in self.settings.files.items() if self.root.is_dir() else ():
                if not (self.root / path).exists():
                    return setting
        return ""


@dataclass(frozen=True)
class Contents:
    corpora: tuple[Corpus, ...] = ()
    missing: tuple[Missing, ...] = ()
    sources: frozenset[Path] = frozenset()
    target: Path | None = None
    recipe: Recipe = field(default_factory=Recipe)
    model: Model | None = None
    result: TrainingResult | None = None
    pages: dict[str, Any] = field(default_factory=dict)
    """A JSON value for each page that has something to bring back."""
    voices: VoiceSettings = field(default_factory=VoiceSettings)

    def selection_of(self, corpus: Corpus) -> Selection:
        kept = (each for each in self.pages.get("selections") or () if each["folder"] == str(corpus.root))
        channel, tier = next(((each["channel"], each["tier"]) for each in kept), (None, None))
        return Selection(channel, tier, self.voices)


def long_title(root: Path) -> str:
    """What a corpus is called where another has the same name."""
    return f"{root.parent.name}/{root.name}"


def awaits_recordings(root: Path) -> bool:
    return os.path.isfile(root / AWAITED)  # noqa: PTH113


def moved(value: Any, old: Path, new: Path) -> Any:
    """A JSON value in which every path under `old` is under `new`."""
    if isinstance(value, dict):
        return {name: moved(each, old, new) for name, each in value.items()}
    if isinstance(value, list):
        return [moved(each, old, new) for each in value]
    # A project on a share is opened from Windows one day, and from a Mac the next.
    as_saved = PurePath if old.is_absolute() else PureWindowsPath
    if isinstance(value, str) and old != new and as_saved(value).is_relative_to(str(old)):
        return str(new.joinpath(*as_saved(value).relative_to(str(old)).parts))
    return value


def with_recordings_moved(voices: VoiceSettings, old: Path, new: Path) -> VoiceSettings:
    return voices.changed(without=tuple(Path(moved(str(path), old, new)) for path in voices.without))


def with_table_moved(settings: CorpusSettings, old: Path, new: Path, along: bool = False) -> CorpusSettings:
    """A table outside its corpus's folder is kept by its full path, and may have moved with the folder.

    Where the folder came `along` with the project, a copy that came too goes before the original.
    """
    paths = os.path if old.is_absolute() else ntpath
    for setting, path in settings.files.items():
        if old != new and ((along and paths.isabs(path)) or not os.path.isfile(new / path)):  # noqa: PTH113
            # No such way leads to another drive.
            with suppress(ValueError, OSError):
                table = new.joinpath(*paths.relpath(path, old).split(paths.sep)).resolve()
                if table.is_file():
                    settings = settings.with_file(setting, table, new)
    return settings
