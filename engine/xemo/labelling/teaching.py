"""Learning from a few labels on the target, after any method, and choosing the clips to ask about.

Forty more rows would be lost among thousands of source clips. So the labels fit a logistic regression of
their own, which starts from the model's probabilities and may move them along the target's main axes.
"""

import hashlib
from dataclasses import replace

import numpy as np

from xemo.data.arrays import Indices, Matrix, Vector, groups, log_softmax
from xemo.data.dataset import Unlabelled
from xemo.data.tasks import Task
from xemo.model.file import from_bytes, to_bytes
from xemo.model.model import Model
from xemo.numeric.minimise import minimise
from xemo.progress import SILENT
from xemo.steps.correction import LEAST_SHARE, Correction

AXES = 40
SPEAKER_AXES = 20
MOST_ROWS = 3000
AXES_SPREAD, PROBABILITY_SPREAD, BIAS_SPREAD = 2.0, 1.4, 0.4
"""The standard deviations of the prior on the weights of the axes, the probabilities and the bias."""
LARGEST_LOG_SPREAD = 1.0
"""The model's log-probabilities are scaled down to at most this standard deviation.

Otherwise a few labels could not put a confident mistake right.
"""


def untaught(model: Model) -> Model:
    """Return the model as it was before it was taught."""
    if (correction := model.pipeline.correction) is None:
        return model
    card = model.card.model_copy(update={"taught_by_ear": 0})
    digests = np.setdiff1d(model.training_digests, correction.digests)
    return Model(card, replace(model.pipeline, correction=None), digests, model.fingerprints)


def labels_key(labels: dict[int, str]) -> str:
    """Return a short hash that identifies a set of labels, which map clips' digests to classes."""
    return hashlib.sha256(ascii(sorted(labels.items())).encode()).hexdigest()[:16]


class Teacher:
    """Teaches one model about one target. Teaching always starts from the untaught model."""

    def __init__(self, model: Model, target: Unlabelled) -> None:
        self._model = model = untaught(model)
        self._digests = target.speaker_ids.digests
        self._sample = np.argsort(self._digests, kind="stable")[:MOST_ROWS]
        probabilities = model.pipeline.probabilities(target.rows, target.speaker_ids, target.windows)
        logs = np.log(np.maximum(probabilities[model.card.task], LEAST_SHARE))
        logs -= logs.mean(axis=1, keepdims=True)
        trust = LARGEST_LOG_SPREAD / max(LARGEST_LOG_SPREAD, float(logs.std()))
        mean, axes = _main_axes(target.take(self._sample))
        none = np.zeros(0, np.uint64)
        self._blank = Correction(
            model.card.task.value, "", none, mean, axes, trust, np.zeros((0, 0)), _class_links(model)
        )
        evidence = self._blank.evidence(target.rows, probabilities)
        classes = evidence.shape[1] - axes.shape[1] - 1
        self._spreads = np.repeat([AXES_SPREAD, PROBABILITY_SPREAD, BIAS_SPREAD], [axes.shape[1], classes, 1])
        self._evidence, self._opinion = evidence * self._spreads, trust * logs

    def teach(self, labels: dict[int, str], fingerprints: dict[int, bytes]) -> Model:
        """Return the model with a correction fitted to `labels`, which map some target rows to classes.

        The model comes back as it would be read from its file.
        """
        model = self._model
        if not labels:
            return model
        rows, weights = list(labels), self._fit(labels)
        digests = np.setdiff1d(self._digests[rows], model.training_digests)
        key = labels_key({int(self._digests[row]): label for row, label in labels.items()})
        correction = replace(self._blank, key=key, digests=digests, weights=weights * self._spreads[:, None])
        card = model.card.model_copy(update={"taught_by_ear": len(rows)})
        pipeline, known = (
            replace(model.pipeline, correction=correction),
            {**fingerprints, **model.fingerprints},
        )
        return from_bytes(to_bytes(Model(card, pipeline, np.union1d(model.training_digests, digests), known)))

    def choose(self, candidates: list[int], labels: dict[int, str]) -> int:
        """Return the candidate row whose label would most reduce the uncertainty about all the others."""
        evidence, rows = self._evidence, candidates[:MOST_ROWS]
        shares = np.exp(log_softmax((self._opinion + evidence @ self._fit(labels)) / 1.5))
        doubt = np.maximum((shares * (1 - shares)).sum(axis=1), LEAST_SHARE)

        def information(of: Indices | list[int]) -> Matrix:
            """Return the Fisher information that labels for these rows give about the weights."""
            return np.asarray((evidence[of].T * doubt[of]) @ evidence[of])

        moves = evidence[rows] @ np.linalg.inv(np.eye(evidence.shape[1]) + information(list(labels)))
        gains = (moves @ information(self._sample) * moves).sum(axis=1)
        return rows[int(np.argmax(gains / ((moves * evidence[rows]).sum(axis=1) + 1 / doubt[rows])))]

    def _fit(self, labels: dict[int, str]) -> Matrix:
        """Fit the correction's weights by class-balanced logistic regression with a normal prior."""
        rows, classes = sorted(labels, key=self._digests.__getitem__), self._model.classes()
        numbers = [classes.index(labels[row]) for row in rows]
        evidence, opinion, truth = self._evidence[rows], self._opinion[rows], np.eye(len(classes))[numbers]
        # Classes count about equally, since the measure is UAR.
        counts = truth.sum(axis=0) + 3
        counted = (counts.mean() / counts[numbers])[:, None]

        def loss(weights: Matrix) -> tuple[float, Matrix]:
            logs = log_softmax(opinion + evidence @ weights)
            slope = weights + evidence.T @ (counted * (np.exp(logs) - truth))
            return float((weights**2).sum() / 2 - (counted * truth * logs).sum()), slope

        return minimise(loss, np.zeros((evidence.shape[1], len(classes))), 100, 1e-7, SILENT)


def _main_axes(target: Unlabelled) -> tuple[Vector, Matrix]:
    """Return the target's mean, and the principal axes along which the clips of one speaker differ.

    The directions in which speakers differ are removed first, so the axes can be used without knowing who
    speaks.
    """
    from sklearn.utils.extmath import randomized_svd

    mean = target.rows.mean(axis=0, dtype=np.float64)
    scale = target.rows.std(axis=0, dtype=np.float64)
    scale[scale < 1e-9] = 1
    rows = (target.rows - mean) / scale
    speaker_means = [
        rows[members].mean(axis=0) for _, members in groups(target.speaker_ids.speakers) if len(members) >= 5
    ]
    blind = np.zeros((0, len(mean)))
    if len(speaker_means) > 1:
        most = min(len(speaker_means) - 1, SPEAKER_AXES, len(mean) // 4)
        blind = np.linalg.svd(speaker_means, full_matrices=False)[2][:most]
    rows -= rows @ blind.T @ blind
    _, lengths, axes = randomized_svd(rows, min(AXES, *rows.shape), n_iter=3, random_state=0)
    typical_length = max(float(np.linalg.norm(lengths)) / len(rows) ** 0.5, 1e-9)
    return mean, axes.T / scale[:, None] / typical_length


def _class_links(model: Model) -> Matrix:
    """Return a matrix that says which classes of every head agree with each of the model's own classes."""
    own_task = model.card.task

    def agree(own: str, task: Task, name: str) -> bool:
        """Tell whether the model's class `own` and the class `name` of `task` can describe one clip."""
        if task in own_task.coarser:
            return task.label(own, model.valence_of(own)) == name
        return own_task.label(name, model.valence_of(name)) == own

    heads = model.pipeline.heads.items()
    return np.array(
        [
            [agree(own, task, name) for task, head in heads for name in head.classes]
            for own in model.classes()
        ],
        float,
    )
