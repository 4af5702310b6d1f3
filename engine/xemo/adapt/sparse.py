"""Sparse coding, and sparse transfer learning.

P. Song, W. Zheng, R. Liang: Speech emotion recognition based on sparse transfer learning method.
IEICE Transactions on Information and Systems, 2015.

Source and target share one dictionary (dictionary.py), and the classifier learns from the source's codes.
A later clip is coded as a target clip was, with the mean-gap term held where training left it.

Sparse coding has α = 0. Rows are scaled to length 1, as long as an atom, so that the paper's λ gives sparse
codes. The paper gives neither c nor the number of atoms, which is √n for n clips unless the recipe says. That
reads no label, and gives both methods one size. It was chosen between nEMO and 24 speakers of CREMA-D, by
mean UAR on five emotions over 24 trainings (both directions, IS09 and IS10, six samples of 300 to 1,500
clips):

    atoms               8    16    32    64   128    √n
    sparse coding    25.7  26.2  28.3  27.6  27.9  27.5
    sparse transfer  32.5  32.1  31.5  30.6  29.7  31.7    (Direct: 26.9)

Choosing by cross-validation on the source (27.7, 30.9), by reverse validation (27.5, 31.3) or by the rows'
participation ratio (27.1, 33.0) lies within a point of it over both methods, and costs more.
"""

from itertools import product

import numpy as np

from xemo.adapt.adapter import Adaptation
from xemo.adapt.dictionary import Problem, Solution, learn_dictionary
from xemo.adapt.reverse_validation import FOLDS, reverse_validation
from xemo.adapt.sampling import Sample
from xemo.classify.examples import Examples
from xemo.data.dataset import Labelled, Unlabelled
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.recipe import Recipe, SparseCodingSettings
from xemo.steps.base import run
from xemo.steps.linear import Standardise
from xemo.steps.nonlinear import UnitLength
from xemo.steps.sparse import SparseCode

MOST_ROWS = 4000
SEARCHED_SPARSITIES = (0.1, 0.03, 0.3)
SEARCHED_ALPHAS = (1e5, 1e3, 1e1)
"""The values of λ and α that a search tries. The paper's come first, and so win a tie."""


def coding(source: Labelled, target: Unlabelled, recipe: Recipe, progress: Progress) -> Adaptation:
    """Adapt by sparse coding, which ignores the gap between the corpora (α = 0)."""
    settings = recipe.sparse_coding
    return _fit(source, target, recipe, settings, [(settings.sparsity, 0)], progress)


def transfer(source: Labelled, target: Unlabelled, recipe: Recipe, progress: Progress) -> Adaptation:
    """Adapt by sparse transfer learning, searching for λ and α if the recipe asks for that."""
    settings = recipe.sparse_transfer
    grid = list(product(SEARCHED_SPARSITIES, SEARCHED_ALPHAS))
    candidates = grid if settings.search else [(settings.sparsity, settings.alpha)]
    return _fit(source, target, recipe, settings, candidates, progress)


def _fit(
    source: Labelled,
    target: Unlabelled,
    recipe: Recipe,
    settings: SparseCodingSettings,
    candidates: list[tuple[float, float]],
    progress: Progress,
) -> Adaptation:
    """Learn a dictionary for each (λ, α) in `candidates`, and keep the best by reverse validation."""
    sample = Sample.of(source.rows, target.rows, MOST_ROWS, recipe.seed)
    # Only on rows about as long as the atoms does the paper's λ give sparse codes.
    scaling = (Standardise.fit(sample.rows, progress), UnitLength())
    rows = run(scaling, sample.rows)
    size, notes = _dictionary_size(settings.atoms, *rows.shape)
    notes = (*sample.notes(tr("The dictionary came from {:,} landmarks among {:,} clips.")), *notes)

    def solve(number: int) -> Solution:
        problem = Problem(rows, sample.contrast, *candidates[number], settings.largest_square)
        return learn_dictionary(problem, size, recipe.seed, progress.item(number, len(candidates)))

    solutions = list(map(solve, range(len(candidates))))
    best = 0
    if len(candidates) > 1:
        best = int(np.argmax([_validation_uar(each, source, sample, recipe, progress) for each in solutions]))
        notes += (
            tr("A search over up to {} folds chose λ = {:g} and α = {:g}.").format(FOLDS, *candidates[best]),
        )
    solution, sparsity = solutions[best], candidates[best][0]
    if not solution.codes.any():
        raise XemoError(
            tr("With λ = {:g} every sparse code is zero. Choose a lower sparsity.").format(sparsity)
        )
    source_pull, target_pull = -np.outer(sample.contrast[[0, -1]], solution.force)
    return Adaptation((*scaling, SparseCode(solution.atoms, sparsity, target_pull, source_pull)), notes=notes)


def _dictionary_size(asked: int | None, clips: int, features: int) -> tuple[int, tuple[str, ...]]:
    """Return the number of atoms, and a note that explains it if it is not the number asked for."""
    # Atoms and clips per atom grow alike, so that an atom has to serve more than a handful of clips.
    wanted = asked or round(clips**0.5)
    # With more atoms than dimensions, the mean-gap term could make a new clip's code grow without bound.
    size = min(wanted, clips, features)
    if size == asked:
        return size, ()
    if size < wanted:
        note = tr("The dictionary has {} atoms, since there are no more clips or features than that.")
        return size, (note.format(size),)
    note = tr("The dictionary has {} atoms, chosen as the square root of its {:,} clips.")
    return size, (note.format(size, clips),)


def _validation_uar(
    solution: Solution, source: Labelled, sample: Sample, recipe: Recipe, progress: Progress
) -> float:
    """Score a solution's codes by reverse validation, which reads no target label."""
    source_codes, target_codes = (solution.codes[side] for side in sample.sides)
    _, labels = np.unique(source.labels(recipe.task)[sample.source_positions], return_inverse=True)
    examples = Examples.balanced(
        source_codes, labels, source.speaker_ids.speakers[sample.source_positions], None
    )
    return reverse_validation(examples, target_codes, recipe.seed, progress)
