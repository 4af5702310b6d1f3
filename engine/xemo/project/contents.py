"""All that a project holds but its labels, as one frozen value."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from xemo.corpus.clips import Corpus
from xemo.corpus.settings import CorpusSettings
from xemo.model.model import Model
from xemo.project.result import TrainingResult
from xemo.recipe import Recipe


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
    def lacks_only_its_table(self) -> bool:
        try:
            return (
                bool(self.settings.table)
                and self.root.is_dir()
                and not (self.root / str(self.settings.table)).exists()
            )
        except OSError:
            return False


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


def moved(value: Any, old: Path, new: Path) -> Any:
    """A JSON value in which every path under `old` is under `new`."""
    if isinstance(value, dict):
        return {name: moved(each, old, new) for name, each in value.items()}
    if isinstance(value, list):
        return [moved(each, old, new) for each in value]
    if isinstance(value, str) and Path(value).is_relative_to(old):
        return str(new / Path(value).relative_to(old))
    return value
