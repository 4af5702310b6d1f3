"""The paths that large corpora take, reached here by lowering each limit."""

from threading import Event

import numpy as np
import pytest

from made_up import labelled
from xemo.adapt.sampling import Sample
from xemo.errors import Cancelled
from xemo.numeric.algebra import eigenpairs
from xemo.progress import SILENT, Progress
from xemo.recipe import Recipe
from xemo.train import fit

LIMITS = {
    "kcca-rbf": ["adapt.subspaces.MOST_ANCHORS", "adapt.kcca.MOST_ANCHORS"],
    "kpca-rbf": ["adapt.kpca.MOST_ANCHORS"],
    "tdr": ["adapt.tca.MOST_ANCHORS"],
    "shla": ["adapt.shla.MOST_ROWS"],
    "kmm": ["adapt.kmm.BATCH"],
    "sparse-transfer": ["adapt.sparse.MOST_ROWS"],
    "direct": ["classify.multiple_kernel.MOST_EXACT", "classify.multiple_kernel.LANDMARKS"],
    "direct-sc": ["classify.examples.MOST_TUNING_ROWS", "classify.simple_logistic.MOST_TUNING_ROWS"],
}


@pytest.mark.parametrize("method", LIMITS)
def test_past_its_limit_a_method_still_learns_and_says_what_it_did(method, monkeypatch):
    for limit in LIMITS[method]:
        monkeypatch.setattr(f"xemo.{limit}", 111)
    target, sizes = labelled(300, seed=1), {"sizes": (10,)}
    recipe = Recipe(method=method, kcca=sizes, kpca=sizes, shla=sizes)
    pipeline = fit(labelled(300), target.without_labels(), recipe).pipeline
    negative = pipeline.probabilities(target.rows, target.speaker_ids)["valence"][:, 0] > 0.5
    assert np.mean(negative == (target.valences == "negative")) > 0.85
    assert any(" 111 " in note for note in pipeline.notes)


@pytest.mark.parametrize(
    ("sizes", "taken"),
    [((30, 20), (30, 20)), ((500, 10), (90, 10)), ((10, 500), (10, 90)), ((500, 80), (50, 50))],
)
def test_a_sample_never_starves_the_smaller_side(sizes, taken):
    sample = Sample.of(np.ones((sizes[0], 1)), np.zeros((sizes[1], 1)), 100, 0)
    assert tuple(len(sample.rows[side]) for side in sample.sides) == taken
    assert sample.contrast @ sample.rows == pytest.approx(1)


def test_a_large_eigendecomposition_comes_largest_first():
    values, vectors = eigenpairs(np.diag(np.arange(600)), SILENT)
    assert values.tolist() == list(range(599, -1, -1))
    assert abs(vectors[599, 0]) == 1


def test_cancel_does_not_wait_for_a_large_eigendecomposition(monkeypatch):
    cancel, released, finished = Event(), Event(), Event()

    def endless(matrix):
        cancel.set()
        released.wait(10)
        finished.set()

    monkeypatch.setattr(np.linalg, "eigh", endless)
    with pytest.raises(Cancelled):
        eigenpairs(np.eye(600), Progress(cancel=cancel))
    assert not finished.is_set()
    released.set()
