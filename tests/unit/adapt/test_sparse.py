from pathlib import Path

import numpy as np
import pytest
from sklearn.decomposition import sparse_encode

from made_up import labelled
from xemo.adapt.dictionary import Problem, improve_atoms, learn_dictionary
from xemo.adapt.reverse_validation import reverse_validation
from xemo.adapt.sampling import Sample
from xemo.classify.examples import Examples
from xemo.errors import XemoError
from xemo.model.file import load_model
from xemo.progress import SILENT
from xemo.recipe import Recipe, parse_recipe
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


def dictionary_of(method, source_count, target_count, width=24, **settings):
    """Its number of atoms, and what the notes say of that."""
    recipe = Recipe(method=method, classifier="svm", **{method.replace("-", "_"): settings})
    target = labelled(target_count, width, seed=1).without_labels()
    pipeline = fit(labelled(source_count, width), target, recipe).pipeline
    return len(pipeline.front[-1].atoms), [note for note in pipeline.notes if "atoms" in note]


@pytest.mark.parametrize("method", ["sparse-coding", "sparse-transfer"])
@pytest.mark.parametrize(("source", "target", "atoms"), [(8, 5, 4), (60, 40, 10), (60, 50, 10), (60, 51, 11)])
def test_by_default_the_atoms_are_the_square_root_of_all_the_clips(method, source, target, atoms):
    note = f"The dictionary has {atoms} atoms, chosen as the square root of its {source + target} clips."
    assert dictionary_of(method, source, target) == (atoms, [note])


def test_only_clips_that_the_dictionary_learns_from_count_towards_its_size(monkeypatch):
    monkeypatch.setattr("xemo.adapt.sparse.MOST_ROWS", 81)
    note = "The dictionary has 9 atoms, chosen as the square root of its 81 clips."
    assert dictionary_of("sparse-transfer", 120, 120) == (9, [note])


@pytest.mark.parametrize("method", ["sparse-coding", "sparse-transfer"])
@pytest.mark.parametrize("atoms", [3, 10, 24])
def test_a_given_number_of_atoms_is_used_with_no_note(method, atoms):
    assert dictionary_of(method, 60, 40, atoms=atoms) == (atoms, [])


@pytest.mark.parametrize(
    ("clips", "width", "asked", "atoms"), [(60, 8, None, 8), (60, 24, 128, 24), (8, 24, 128, 16)]
)
def test_there_are_never_more_atoms_than_features_or_clips(clips, width, asked, atoms):
    note = f"The dictionary has {atoms} atoms, since there are no more clips or features than that."
    assert dictionary_of("sparse-transfer", clips, clips, width, atoms=asked) == (atoms, [note])


@pytest.mark.parametrize("atoms", [0, 513, "many"])
def test_an_impossible_number_of_atoms_is_refused_by_name(atoms):
    with pytest.raises(XemoError, match=r"“sparse_transfer\.atoms” cannot be"):
        parse_recipe({"sparse_transfer": {"atoms": atoms}})


def test_the_recipe_in_a_stored_model_still_trains_that_model():
    stored = load_model(Path(__file__).parents[2] / "golden" / "model-1" / "sparse-transfer.xemo")
    recipe = parse_recipe(stored.card.recipe)
    assert recipe.sparse_transfer.atoms == 128
    target = labelled(48, 8, 3, seed=1).without_labels()
    again = fit(labelled(48, 8, 3), target, recipe)
    np.testing.assert_allclose(
        *(model.pipeline.probabilities(target.rows, None)["emotion"] for model in (again, stored)), atol=0.02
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
    examples = Examples.balanced(source.rows, np.arange(120) % 4, source.speaker_ids.speakers, None)
    aligned = labelled(seed=1).rows
    astray = aligned + 5 * source.rows[::4].mean(axis=0)
    assert reverse_validation(examples, aligned, 0, SILENT) > 0.9
    assert reverse_validation(examples, astray, 0, SILENT) < 0.5
