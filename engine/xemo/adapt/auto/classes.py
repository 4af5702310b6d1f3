"""The classes that `auto` learns: the finest that the sources allow, whatever the task."""

from dataclasses import dataclass

import numpy as np

from xemo.arrays import Matrix, Names, Vector, groups
from xemo.dataset import Labelled
from xemo.steps.linear import MergeClasses
from xemo.steps.pipeline import Head
from xemo.tasks import NEGATIVE, NEUTRAL, POSITIVE, Task

FEWEST_EMOTION_ROWS = 5
"""A rarer emotion counts only as its valence, unless emotions are the task."""
CALM_ODDS = 1.8
"""Most everyday speech is calm. The task that a model is trained and scored for stays balanced."""
_LOPSIDED_SHARES = (0.03, 0.12, 0.25, 0.5, 0.75, 0.88, 0.97)
_RANDOM_MIXES = 60


@dataclass(frozen=True)
class Classes:
    emotions: Names
    """Empty for a class that is only a valence."""
    valences: Names

    def __len__(self) -> int:
        return len(self.emotions)

    def heads(self, asked: Task) -> dict[Task, Head]:
        """A head for each task in which these classes make a difference."""
        heads = {}
        for task in Task:
            labels = np.array(list(map(task.label, self.emotions.tolist(), self.valences.tolist())))
            names = np.unique(labels[labels != ""])
            # With no neutral class, three-way valence would only repeat two-way valence.
            if len(names) > 1 and (task is asked or task is not Task.VALENCE3 or NEUTRAL in names):
                # The classes were learned as equally likely; the mean makes the task's classes so too.
                members = labels[:, None] == names
                weights = members / members.sum(axis=0)
                if task is not asked:
                    weights[:, names == NEUTRAL] *= CALM_ODDS
                heads[task] = Head(tuple(names.tolist()), (MergeClasses(weights),))
        return heads

    def mixes(self) -> tuple[Matrix, Vector]:
        """Mixes that a speaker may show, with their priors: even, leaning to a valence, single, and any."""
        count, negative = len(self), self.valences == NEGATIVE

        def leaning(amounts: Matrix, shares: Vector) -> Matrix:
            sides = np.where(negative, (amounts @ negative)[:, None], (amounts @ ~negative)[:, None])
            mixes = amounts / sides * np.where(negative, shares[:, None], 1 - shares[:, None])
            return np.asarray(mixes / mixes.sum(axis=1, keepdims=True))

        random = np.random.default_rng(0)
        drawn = random.dirichlet(np.full(count, 0.5), _RANDOM_MIXES)
        families = [
            (np.full((1, count), 1 / count), 0.25),
            (leaning(np.ones((len(_LOPSIDED_SHARES), count)), np.array(_LOPSIDED_SHARES)), 0.25),
            (np.eye(count), 0.2),
            (leaning(drawn, random.beta(0.8, 0.8, _RANDOM_MIXES)), 0.3),
        ]
        priors = np.concatenate([np.full(len(mixes), prior / len(mixes)) for mixes, prior in families])
        return 0.98 * np.concatenate([mixes for mixes, _ in families]) + 0.02 / count, priors


def find_classes(source: Labelled, task: Task) -> tuple[Classes, Matrix]:
    """The classes, and each row's share in each. A row with only a valence is spread over its emotions."""
    emotions, valences = source.emotions.copy(), source.valences
    for _, members in groups(emotions):
        if len(members) < FEWEST_EMOTION_ROWS and task is not Task.EMOTION:
            emotions[members] = ""
    pairs = set(zip(emotions.tolist(), valences.tolist(), strict=True))
    covered = {valence for emotion, valence in pairs if emotion}
    kept = sorted((emotion, valence) for emotion, valence in pairs if emotion or valence not in covered)
    classes = Classes(*(np.array(column, str) for column in zip(*kept, strict=True)))

    fitting = valences[:, None] == classes.valences
    for _, members in groups(source.corpora):
        if NEUTRAL not in valences[members]:
            # A corpus with two valences may have counted calm speech as positive.
            fitting[members] |= (valences[members, None] == POSITIVE) & (classes.valences == NEUTRAL)
    exact = (emotions[:, None] == classes.emotions) & (valences[:, None] == classes.valences)
    fitting = np.where(exact.any(axis=1, keepdims=True), exact, fitting)
    return classes, fitting / fitting.sum(axis=1, keepdims=True)
