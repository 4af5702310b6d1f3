"""The classes that `auto` learns: the finest that the sources allow, whatever the task."""

from dataclasses import dataclass

import numpy as np

from xemo.adapt.auto.settings import SETTINGS
from xemo.data.arrays import Mask, Matrix, Names, Vector, groups
from xemo.data.dataset import Labelled
from xemo.data.tasks import NEGATIVE, NEUTRAL, POSITIVE, Task
from xemo.steps.linear import MergeClasses
from xemo.steps.pipeline import Head

FEWEST_EMOTION_ROWS = 5
"""An emotion with fewer rows counts only as its valence, unless emotions are the task."""


@dataclass(frozen=True)
class Classes:
    """The classes of the regression. Each is an emotion with its valence, or a valence alone."""

    emotions: Names
    """The emotion of each class. It is empty for a class that is only a valence."""
    valences: Names
    shares: Vector
    """The usual share of each class.

    It follows from how many corpora have the class, so that no source's own balance of clips matters.
    """

    def __len__(self) -> int:
        return len(self.emotions)

    def heads(self, asked: Task) -> dict[Task, Head]:
        """Return a head for each task in which these classes give at least two different labels."""
        heads = {}
        for task in Task:
            labels = np.array(list(map(task.label, self.emotions.tolist(), self.valences.tolist())))
            if task is Task.EMOTION and len(set(labels.tolist()) - {""}) > 1:
                # A class that is only a valence keeps that name, or its speech would get an emotion of the
                # other valence.
                labels = np.where(labels == "", self.valences, labels)
            names = np.unique(labels[labels != ""])
            # With no neutral class, three-way valence would only repeat two-way valence.
            if len(names) > 1 and (task is asked or task is not Task.VALENCE3 or NEUTRAL in names):
                # The classes were learned as equally likely. Averaging each label's classes, where summing
                # would not, makes the task's labels equally likely too.
                members = (labels[:, None] == names) * self.shares[:, None]
                weights = members / members.sum(axis=0)
                if task is not asked:
                    weights[:, names == NEUTRAL] *= SETTINGS.calm_odds
                heads[task] = Head(tuple(names.tolist()), (MergeClasses(weights),))
        return heads

    @property
    def calm(self) -> int | None:
        """The index of the class of calm speech, if there is one.

        Sources with two valences and no emotions count calm speech as positive.
        """
        bare_positive = (self.emotions == "") & (self.valences == POSITIVE)
        candidates = self.emotions == NEUTRAL, self.valences == NEUTRAL, bare_positive
        return next((int(each.argmax()) for each in candidates if each.any()), None)

    def mixes(self) -> tuple[Matrix, Vector]:
        """Return the mixes of classes that a speaker may show, one to a row, and the prior of each.

        They are the usual mix, mixes that lean to one valence, and a mix for each single class.
        """
        negative, usual = self.valences == NEGATIVE, self.shares
        sides = np.where(negative, usual @ negative, usual @ ~negative)
        leaning = [usual / sides * np.where(negative, each, 1 - each) for each in SETTINGS.negative_shares]
        families = [[usual], leaning, list(np.eye(len(self)))]
        sizes = list(map(len, families))
        priors = np.repeat(np.divide(SETTINGS.mix_priors, sizes), sizes)
        mixes = np.concatenate(families)
        mixes /= mixes.sum(axis=1, keepdims=True)
        return (1 - SETTINGS.even_share) * mixes + SETTINGS.even_share / len(self), priors


def find_classes(source: Labelled, task: Task) -> tuple[Classes, Mask]:
    """Return the source's classes, and a mask of the classes that fit each row.

    A row that has only a valence fits every emotion of that valence.
    """
    emotions, valences = source.emotions.copy(), source.valences
    for _, members in groups(emotions):
        if len(members) < FEWEST_EMOTION_ROWS and task is not Task.EMOTION:
            emotions[members] = ""
    pairs = set(zip(emotions.tolist(), valences.tolist(), strict=True))
    covered = {valence for emotion, valence in pairs if emotion}
    kept = sorted((emotion, valence) for emotion, valence in pairs if emotion or valence not in covered)
    own_emotions, own_valences = (np.array(column, str) for column in zip(*kept, strict=True))

    fitting = valences[:, None] == own_valences
    for _, members in groups(source.corpora):
        if NEUTRAL not in valences[members]:
            # A corpus with two valences may have counted calm speech as positive.
            fitting[members] |= (valences[members, None] == POSITIVE) & (own_valences == NEUTRAL)
    exact = (emotions[:, None] == own_emotions) & (valences[:, None] == own_valences)
    fitting = np.where(exact.any(axis=1, keepdims=True), exact, fitting)
    corpora = np.sum([fitting[members].any(axis=0) for _, members in groups(source.corpora)], axis=0)
    classes = Classes(own_emotions, own_valences, corpora / corpora.sum())
    return classes, fitting
