"""Each paper's own protocol, and the figures that it printed. Both are data, in papers.toml."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from statistics import fmean

from pydantic import BaseModel

from xemo.adapt.table import method
from xemo.compare.plan import (
    Plan,
    Trial,
    checked_corpora,
    pair_splits,
    references_for,
    shared_emotions,
    within_splits,
)
from xemo.corpus.clips import Corpus
from xemo.data.tasks import Task
from xemo.errors import XemoError, choose
from xemo.language import tr
from xemo.recipe import Recipe
from xemo.system.paths import shipped_table


@dataclass(frozen=True)
class Published:
    """The figures that a paper printed for one method on one pair of corpora."""

    uar: float
    accuracy: float | None
    recalls: dict[str, float]


class PaperCorpus(BaseModel):
    """What a paper says about one of its corpora."""

    clips: int | None = None
    emotions: list[str] = []
    """The corpus's emotions, given only where its file names cannot identify it."""


class Paper(BaseModel):
    """A paper's protocol, claims and printed figures, as papers.toml gives them."""

    title: str
    task: Task
    methods: list[str]
    rounds: dict[str, int]
    """How often each method is run with another seed, where that is more than once."""
    protocol: str
    caveat: str
    claims: list[tuple[str, str]]
    """The pairs of methods in which the paper says that the first beats the second."""
    corpora: dict[str, PaperCorpus]
    emotions: list[str] = []
    baseline: str = ""
    """The name of the method that is also run within each corpus, if any."""
    target_parts: int = 1
    uars: dict[str, dict[str, list[float]]] = {}
    recalls: dict[str, dict[str, dict[str, list[float]]]] = {}

    def name_for(self, corpus: Corpus) -> str:
        """Return the paper's name for this corpus, or "" if it is not one of the paper's."""
        origin, _ = Counter(clip.recording.origin for clip in corpus.clips).most_common(1)[0]
        for name, known in self.corpora.items():
            alike = (known.clips, known.emotions) == (len(corpus.clips), corpus.classes(Task.EMOTION))
            if name == origin or (known.emotions and alike):
                return name
        return ""

    def published(self, source: str, target: str, method: str) -> Published | None:
        """Return the paper's figures for a method from one corpus to another, or None if it has none."""
        if uars := self.uars.get(source, {}).get(target):
            return Published(uars[self.methods.index(method)], None, {})
        if figures := self.recalls.get(source, {}).get(target, {}).get(method):
            *recalls, average = figures
            return Published(fmean(recalls), average, dict(zip(self.emotions, recalls, strict=True)))
        return None

    def mean_uar(self, method: str) -> float:
        """Return a method's published UAR, averaged over all the paper's pairs of corpora."""
        pairs = permutations(self.corpora, 2)
        return fmean(each.uar for pair in pairs if (each := self.published(*pair, method)))


@cache
def papers() -> dict[str, Paper]:
    """Return the papers that XEmo can reproduce, by name."""
    table = shipped_table("papers")
    return {name: Paper(**entry) for name, entry in table.items()}


def by_paper(names: Iterable[str]) -> dict[str, list[str]]:
    """Group the names of methods under the titles of their papers. Those from no paper come first."""
    titles = {"": "XEmo"} | {key: paper.title for key, paper in papers().items()}
    groups: dict[str, list[str]] = {title: [] for title in titles.values()}
    for name in names:
        paper = method(name).paper
        groups.setdefault(titles.get(paper, paper), []).append(name)
    return {title: members for title, members in groups.items() if members}


def paper_named(name: str) -> Paper:
    return choose(papers(), name, tr("There is no paper called “{}”."))


def plan_reproduction(name: str, corpora: Sequence[Corpus], seed: int = 0) -> Plan:
    """Plan a paper's protocol on these corpora. Every setting but the seed is the paper's."""
    paper = paper_named(name)
    recipe = Recipe(task=paper.task, seed=seed)
    corpora = checked_corpora(corpora, recipe)
    if len(corpora) < 2:
        raise XemoError(
            tr("Reproducing a paper takes at least two corpora: one to learn from, and one to test on.")
        )
    notes = [paper.protocol]
    for corpus in corpora:
        known = paper.name_for(corpus)
        if known and (clips := paper.corpora[known].clips) not in (None, len(corpus.clips)):
            notes.append(
                tr("The paper's {} has {} clips, and this copy has {}.").format(
                    known, clips, len(corpus.clips)
                )
            )
    if paper.emotions:
        shared, note = shared_emotions(corpora, paper.emotions)
        # The paper's corpora are these clips, so its targets hold no others.
        corpora = tuple(corpus.only(shared) for corpus in corpora)
        notes += [tr("As in the paper, the targets hold no clips of other emotions."), note]
    trials = [
        Trial(split, each, paper.rounds.get(each, 1), paper.target_parts)
        for split in pair_splits(len(corpora))
        for each in paper.methods
    ]
    if paper.baseline:
        trials += [Trial(split, paper.baseline) for split in within_splits(len(corpora))]
    return Plan(corpora, recipe, tuple(trials), references_for(paper.methods), tuple(notes), name)
