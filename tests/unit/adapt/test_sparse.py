import numpy as np
import pytest
from sklearn.decomposition import sparse_encode

from made_up import labelled
from xemo.adapt.dictionary import Problem, improve_atoms, learn_dictionary
from xemo.adapt.reverse_validation import reverse_validation
from xemo.adapt.sampling import Sample
from xemo.classify.examples import Examples
from xemo.errors import XemoError
from xemo.progress import SILENT
from xemo.recipe import Recipe
from xemo.steps.base import run
from xemo.steps.nonlinear import UnitLength
from xemo.steps.sparse import SparseCode
from xemo.train import fit

SPARSITY = 0.1


@pytest.fixture(params=[0, 1e2, 1e5], ids="α={:g}".format)
def solved(request, two_corpora):
    source, target = two_corpora(90, width=40)
    sample = Sample.of(source, target[:60], 1000, 0)
    problem = Problem(UnitLength().apply(sample.rows), sample.contrast, SPARSITY, request.param, 0.8)
    return problem, learn_dictionary(problem, 16, 0, SILENT)


def mmd_matrix():
    """Equation 5."""
    return np.block([[np.full((90, 90), 1 / 90**2), np.full((90, 60), -1 / 5400)],
                     [np.full((60, 90), -1 / 5400), np.full((60, 60), 1 / 60**2)]])  # fmt: skip


def test_the_objective_is_equation_6_and_never_rises(solved):
    problem, solution = solved
    codes = solution.codes
    misfit = ((problem.rows - codes @ solution.atoms) ** 2).sum()
    equation_6 = (
        misfit + SPARSITY * np.abs(codes).sum() + problem.alpha * np.trace(codes.T @ mmd_matrix() @ codes)
    )
    assert solution.objectives[-1] == pytest.approx(equation_6)
    assert len(solution.objectives) > 5
    assert np.diff(solution.objectives).max() < 1e-6 * equation_6
    assert (solution.atoms**2).sum(axis=1).max() <= 0.8 + 1e-6


def test_the_codes_meet_the_optimality_conditions(solved):
    problem, solution = solved
    codes, atoms = solution.codes, solution.atoms
    gradient = 2 * (codes @ atoms - problem.rows) @ atoms.T + 2 * problem.alpha * mmd_matrix() @ codes
    used = codes != 0
    assert 0.1 < used.mean() < 0.9
    np.testing.assert_allclose(gradient[used], -SPARSITY * np.sign(codes[used]), atol=1e-5)
    assert np.abs(gradient[~used]).max() <= SPARSITY + 1e-5


def test_a_training_clip_coded_as_a_new_one_gets_its_code_again(solved):
    problem, solution = solved
    step = SparseCode(solution.atoms, SPARSITY, solution.force / 60, -solution.force / 90)
    np.testing.assert_allclose(step.apply(problem.rows[90:]), solution.codes[90:], atol=1e-5)
    np.testing.assert_allclose(step.for_source().apply(problem.rows[:90]), solution.codes[:90], atol=1e-5)


def test_the_atoms_meet_the_optimality_conditions():
    random = np.random.default_rng(0)
    codes, rows = random.normal(size=(50, 6)) * [0.1, 0.1, 0.1, 5, 5, 5], random.normal(size=(50, 12))
    atoms = np.zeros((6, 12))
    for _ in range(50):
        atoms = improve_atoms(atoms, codes.T @ codes, codes.T @ rows, 2)
    descent = codes.T @ (rows - codes @ atoms)
    multipliers = (descent * atoms).sum(axis=1) / 2
    np.testing.assert_allclose(descent, multipliers[:, None] * atoms, atol=1e-8)
    np.testing.assert_allclose((atoms[:3] ** 2).sum(axis=1), 2)
    assert multipliers[:3].min() > 0
    np.testing.assert_allclose(multipliers[3:], 0, atol=1e-8)


def test_with_no_pull_the_code_is_the_lasso():
    random = np.random.default_rng(0)
    atoms, rows = (UnitLength().apply(random.normal(size=(count, 30))) for count in (20, 300))
    expected = sparse_encode(rows, atoms, algorithm="lasso_lars", alpha=SPARSITY / 2)
    np.testing.assert_allclose(
        SparseCode(atoms, SPARSITY, *np.zeros((2, 20))).apply(rows), expected, atol=1e-4
    )


def test_alpha_lowers_the_mmd_of_unseen_clips():
    source, target = labelled(800), labelled(800, seed=1)
    seen, unseen = np.arange(400), np.arange(400, 800)

    def mmd(alpha):
        recipe = Recipe(method="sparse-transfer", classifier="svm", sparse_transfer={"alpha": alpha})
        front = fit(source.take(seen), target.take(seen).without_labels(), recipe).pipeline.front
        codes = (
            run([step.for_source() for step in front], source.rows[unseen]),
            run(front, target.rows[unseen]),
        )
        # Against the codes' spread, so that merely shrinking them gains nothing.
        return ((codes[0].mean(axis=0) - codes[1].mean(axis=0)) ** 2).sum() / codes[0].var(axis=0).sum()

    assert mmd(1e5) < 0.1 * mmd(0)


def test_sparse_coding_is_sparse_transfer_with_no_alpha():
    source, target = labelled(), labelled(seed=1).without_labels()
    recipes = Recipe(method="sparse-coding"), Recipe(method="sparse-transfer", sparse_transfer={"alpha": 0})
    np.testing.assert_array_equal(
        *(fit(source, target, each).pipeline.embed(target.rows) for each in recipes)
    )


def test_a_sparsity_that_leaves_nothing_is_refused():
    recipe = Recipe(method="sparse-coding", sparse_coding={"sparsity": 5})
    with pytest.raises(XemoError, match="Choose a lower sparsity"):
        fit(labelled(), labelled(seed=1).without_labels(), recipe)


def test_the_search_passes_over_a_useless_setting_and_reports_its_choice(monkeypatch):
    monkeypatch.setattr("xemo.adapt.sparse.SEARCHED_SPARSITIES", (5, 0.2))
    recipe = Recipe(method="sparse-transfer", sparse_transfer={"search": True})
    pipeline = fit(labelled(), labelled(seed=1).without_labels(), recipe).pipeline
    assert pipeline.front[-1].sparsity == 0.2
    assert any(
        note.startswith("A search over up to 10 folds chose λ = 0.2 and α = ") for note in pipeline.notes
    )


def test_reverse_validation_prefers_a_target_that_lies_on_the_source():
    source = labelled()
    examples = Examples.balanced(source.rows, np.arange(120) % 4, source.voices.speakers, None)
    aligned = labelled(seed=1).rows
    astray = aligned + 5 * source.rows[::4].mean(axis=0)
    assert reverse_validation(examples, aligned, 0, SILENT) > 0.9
    assert reverse_validation(examples, astray, 0, SILENT) < 0.5
