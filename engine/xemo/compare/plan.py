"""What a comparison will run: which methods, on which sources and targets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from xemo.adapt.table import METHODS, complete, method
from xemo.corpus.clips import Corpus
from xemo.errors import XemoError
from xemo.language import tr
from xemo.recipe import Recipe
from xemo.report.text import printable

UNADAPTED = ("direct-sc", "direct", "direct-c")
"""The baseline methods, which do no adaptation, with the strongest first."""
MOST_CORPORA = 20


@dataclass(frozen=True)
class Split:
    """A row of the table: the corpora to train on, and the one to test on.

    Corpora are given by their position in the plan, since two may have the same name.
    """

    sources: tuple[int, ...]
    target: int

    @property
    def within(self) -> bool:
        """Whether the model learns from the target's other speakers."""
        return self.sources == (self.target,)


@dataclass(frozen=True)
class Trial:
    """A cell of the table, before it has run."""

    split: Split
    method: str
    rounds: int = 1
    """How often every target clip is classified, each time with another seed."""
    target_parts: int = 1
    """The number of parts that the target is cut into.

    If there are several, each is classified by a model that adapted to the other parts alone.
    """


@dataclass(frozen=True)
class Plan:
    """Everything that a comparison will run: its corpora, its recipe, and a trial for each cell."""

    corpora: tuple[Corpus, ...]
    recipe: Recipe
    trials: tuple[Trial, ...]
    references: dict[str, str]
    """For each method that is tested, the one that it is tested against."""
    notes: tuple[str, ...] = ()
    paper: str = ""
    """The name of the paper whose protocol this is, if any."""

    @property
    def splits(self) -> list[Split]:
        return list(dict.fromkeys(trial.split for trial in self.trials))

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(trial.method for trial in self.trials))

    def recipe_for(self, name: str) -> Recipe:
        """Return the plan's recipe for the method with this name, with that method's defaults filled in."""
        return complete(self.recipe.changed(method=name))


def plan_comparison(corpora: Sequence[Corpus], recipe: Recipe) -> Plan:
    """Plan what the recipe's `comparison` section describes. Raise `XemoError` if it cannot work."""
    settings = recipe.comparison
    corpora = checked_corpora(corpora, recipe)
    notes: tuple[str, ...] = ()
    if settings.shared_emotions:
        shared, note = shared_emotions(corpora)
        # The other clips stay, since a target's labels must not choose what is adapted to.
        corpora, notes = tuple(corpus.labelled_only(shared) for corpus in corpora), (note,)
    methods = list(dict.fromkeys(settings.methods or METHODS))
    references = references_for(methods, settings.against)
    methods = [*(name for name in dict.fromkeys(references.values()) if name not in methods), *methods]
    for name in methods:
        complete(recipe.changed(method=name))
    splits = (
        left_out_splits(len(corpora)) if settings.protocol == "leave-one-out" else pair_splits(len(corpora))
    )
    if settings.within or len(corpora) == 1:
        splits += within_splits(len(corpora))
    # Spelt out, so that the recipe repeats this run after a later version has gained a method.
    recipe = recipe.changed(comparison=settings.model_copy(update={"methods": tuple(methods)}))
    trials = tuple(Trial(split, name) for split in splits for name in methods)
    return Plan(corpora, recipe, trials, references, notes)


def plan_left_out(corpora: Sequence[Corpus], recipe: Recipe) -> Plan:
    """Plan to test on each corpus after training on the others. A lone corpus has its speakers left out."""
    checked = checked_corpora(corpora, recipe)
    splits = left_out_splits(len(checked)) or within_splits(1)
    return Plan(checked, recipe, tuple(Trial(split, recipe.method) for split in splits), {})


def pair_splits(count: int) -> list[Split]:
    """Return a split for every ordered pair of `count` corpora."""
    return [Split((source,), target) for source, target in permutations(range(count), 2)]


def left_out_splits(count: int) -> list[Split]:
    """Return a split for each of `count` corpora, with all the others as its sources."""
    others = (tuple(number for number in range(count) if number != target) for target in range(count))
    return [Split(sources, target) for target, sources in enumerate(others) if sources]


def within_splits(count: int) -> list[Split]:
    """Return a split for each of `count` corpora that trains and tests within it."""
    return [Split((number,), number) for number in range(count)]


def references_for(methods: Sequence[str], against: str | None = None) -> dict[str, str]:
    """Return, for each method that is to be tested, the method that it is tested against.

    That is `against`, if given. Otherwise it is the baseline of the method's own paper, unless `methods`
    includes only other baselines.
    """
    if against:
        return {name: against for name in methods if name != against}
    chosen = [name for name in UNADAPTED if name in methods] or list(UNADAPTED)
    return {
        name: next((other for other in chosen if method(other).paper == method(name).paper), chosen[0])
        for name in methods
        if name not in UNADAPTED
    }


def checked_corpora(corpora: Sequence[Corpus], recipe: Recipe) -> tuple[Corpus, ...]:
    """Return the corpora without repeats. Raise `XemoError` for none, too many, or one without labels."""
    if not corpora:
        raise XemoError(tr("Choose at least one labelled corpus."))
    if len(corpora) > MOST_CORPORA:
        raise XemoError(tr("A comparison takes up to {} corpora, not {}.").format(MOST_CORPORA, len(corpora)))
    for corpus in corpora:
        if not corpus.classes(recipe.task):
            raise XemoError(
                tr("“{}” has no {} labels, so nothing can be scored on it.").format(corpus.name, recipe.task)
            )
    return tuple({(corpus.root.resolve(), len(corpus.clips)): corpus for corpus in corpora}.values())


def shared_emotions(corpora: Sequence[Corpus], among: Sequence[str] = ()) -> tuple[set[str], str]:
    """Return the emotions that all the corpora have, out of `among` if given, and a note that names them."""
    emotions = [{clip.emotion for clip in corpus.clips} - {""} for corpus in corpora]
    shared = set(among or emotions[0]).intersection(*emotions)
    if len(shared) < 2:
        if among:
            raise XemoError(tr("These corpora share fewer than two of {}.").format(", ".join(among)))
        raise XemoError(tr("These corpora share fewer than two emotions."))
    note = tr("Only these emotions were learned and scored, which every corpus has: {}.")
    return shared, note.format(", ".join(sorted(shared)))


def distinct_names(corpora: Sequence[Corpus]) -> list[str]:
    """Return a printable name for each corpus.

    Namesakes gain their parent folder and, if need be, a number.
    """
    counts = Counter(corpus.name for corpus in corpora)
    names: list[str] = []
    for corpus in corpora:
        wanted = (
            corpus.name if counts[corpus.name] == 1 else f"{corpus.root.resolve().parent.name}/{corpus.name}"
        )
        name = wanted = printable(wanted)
        number = 1
        while name in names:
            number += 1
            name = f"{wanted} ({number})"
        names.append(name)
    return names
