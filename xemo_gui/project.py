"""The user's work, apart from any widget. Pages change it through its methods and follow its signals."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from xemo.corpus.clips import Corpus
from xemo.evaluate.metrics import Score
from xemo.model.model import Model
from xemo.recipe import Recipe
from xemo.tasks import Task


@dataclass(frozen=True)
class Result:
    """How the model did on one corpus. There is no score where the corpus has no labels."""

    corpus: str
    score: Score | None
    notes: tuple[str, ...] = ()


class Project(QObject):
    corpora_changed = Signal()
    plan_changed = Signal()
    """The sources, the target or the recipe."""
    model_changed = Signal()
    result_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.corpora: dict[Path, Corpus] = {}
        self.source_roots: set[Path] = set()
        self.target_root: Path | None = None
        self.recipe = Recipe()
        self.model: Model | None = None
        self.result: Result | None = None

    @property
    def sources(self) -> list[Corpus]:
        return [corpus for root, corpus in self.corpora.items() if root in self.source_roots]

    @property
    def target(self) -> Corpus | None:
        return self.corpora[self.target_root] if self.target_root else None

    def title_of(self, corpus: Corpus) -> str:
        """Its name, with the folder above where another corpus has the same one."""
        namesakes = sum(other.name == corpus.name for other in self.corpora.values())
        return f"{corpus.root.parent.name}/{corpus.name}" if namesakes > 1 else corpus.name

    def put_corpus(self, corpus: Corpus) -> None:
        """Add a corpus, in the role that it most likely has, or replace the one from the same folder."""
        was_labelled = corpus.root in self.corpora and is_labelled(self.corpora[corpus.root])
        is_new = corpus.root not in self.corpora
        self.corpora[corpus.root] = corpus
        if is_new or was_labelled != is_labelled(corpus):
            self._give_role(corpus)
        self.corpora_changed.emit()
        self.plan_changed.emit()

    def remove_corpus(self, root: Path) -> None:
        del self.corpora[root]
        self.source_roots.discard(root)
        if self.target_root == root:
            self.target_root = None
        self.corpora_changed.emit()
        self.plan_changed.emit()

    def set_source(self, root: Path, chosen: bool) -> None:
        self.source_roots = self.source_roots | {root} if chosen else self.source_roots - {root}
        if chosen and self.target_root == root:
            self.target_root = None
        self.plan_changed.emit()

    def set_target(self, root: Path | None) -> None:
        self.target_root = root
        self.source_roots -= {root}
        self.plan_changed.emit()

    def set_recipe(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.plan_changed.emit()

    def set_model(self, model: Model | None, result: Result | None = None) -> None:
        self.model, self.result = model, result
        self.model_changed.emit()
        self.result_changed.emit()

    def set_result(self, result: Result) -> None:
        self.result = result
        self.result_changed.emit()

    def _give_role(self, corpus: Corpus) -> None:
        target = self.target
        if not is_labelled(corpus):
            self.source_roots.discard(corpus.root)
            if target is None or is_labelled(target):
                self.source_roots |= {target.root} if target else set()
                self.target_root = corpus.root
        elif self.source_roots and (target is None or target is corpus):
            self.target_root = corpus.root
        else:
            self.source_roots.add(corpus.root)
            self.target_root = None if target is corpus else self.target_root


def is_labelled(corpus: Corpus) -> bool:
    return any(clip.label(Task.VALENCE) or clip.emotion for clip in corpus.clips)
