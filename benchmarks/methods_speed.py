"""The methods' speed and memory, as ratios within one run.

    python benchmarks/methods_speed.py [kcca] [sparse] [scale] [--method M ...]

Everything runs on one thread and is timed in CPU seconds, so other work on the machine matters little.
"""

import argparse
import resource
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from multiprocessing import get_context

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import DictionaryLearning
from threadpoolctl import threadpool_limits

from common import CORPORA, Targets
from xemo.adapt import kcca
from xemo.adapt.dictionary import Problem, learn_dictionary
from xemo.adapt.prepare import prepare
from xemo.adapt.sampling import Sample
from xemo.adapt.sources import measure_sources
from xemo.adapt.table import METHODS
from xemo.corpus.load import load_corpus
from xemo.data.arrays import Matrix, Vector, chunks
from xemo.data.dataset import Labelled, SpeakerIds
from xemo.data.tasks import Task
from xemo.errors import XemoError
from xemo.model.file import to_bytes
from xemo.progress import SILENT, Progress
from xemo.recipe import KccaSettings, Recipe
from xemo.steps.linear import Standardise
from xemo.steps.nonlinear import UnitLength
from xemo.train import fit
from xemo.train_checks import MOST_ROWS

clock = time.process_time


def features(corpus: str, name: str) -> Labelled:
    return measure_sources([load_corpus(CORPORA / corpus)], Recipe(features=name, task=Task.EMOTION))[0]


def kcca_against_dense(targets: Targets) -> None:
    """Compare KCCA's time and correlations with those of a dense eigendecomposition."""
    target = features("nemo", "is09").without_labels()
    prepared = prepare(features("emodb", "is09"), target, "speaker", True, SILENT)
    assert prepared.target
    source_rows = prepared.source.rows
    corpora = source_rows, prepared.target.rows[: 2000 - len(source_rows)]
    settings = KccaSettings()
    solvers = {
        "linear": lambda: kcca.linear_variates(*corpora, settings, SILENT),
        "RBF": lambda: kcca.rbf_variates(*corpora, settings, 0, SILENT),
    }
    for name, solve in solvers.items():
        start = clock()
        _, ours = solve()
        middle = clock()
        dense = dense_correlations(corpora, settings, rbf=name == "RBF")[: len(ours)]
        end = clock()
        print(
            f"KCCA {name}, {sum(map(len, corpora))} clips: {middle - start:.2f} s, dense {end - middle:.1f} s"
        )
        targets.at_least(f"KCCA {name}, speed-up", (end - middle) / (middle - start), 10, "×")
        targets.at_most(f"KCCA {name}, largest error in 50 correlations", np.abs(ours - dense).max(), 1e-3)


def dense_correlations(corpora: tuple[Matrix, Matrix], settings: KccaSettings, rbf: bool) -> Vector:
    """Return the canonical correlations by solving the paper's equation 5 just as it is printed."""
    bases = [np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)[1:] for rows in corpora]
    size = max(np.searchsorted(np.cumsum(s**2) / (s**2).sum(), settings.variance) + 1 for s, _ in bases)
    smoothers = []
    for _, axes in bases:
        view = np.concatenate(corpora, dtype=np.float64) @ axes[:size].T
        if rbf:
            kernel = np.exp(-squareform(pdist(view, "sqeuclidean")) / 2 / np.median(pdist(view[::2]) ** 2))
        else:
            kernel = view @ view.T
        kernel -= kernel.mean(axis=0)
        kernel -= kernel.mean(axis=1, keepdims=True)
        smoothers.append((kernel, kernel + settings.kappa * np.eye(len(kernel))))
    (x, regular_x), (y, regular_y) = smoothers
    squares, _ = np.linalg.eig(np.linalg.solve(regular_x, y @ np.linalg.solve(regular_y, x)))
    return np.sqrt(np.sort(np.abs(squares))[::-1])


def sparse_against_scikit_learn(targets: Targets) -> None:
    """Compare the time that XEmo and scikit-learn take to learn an equally good dictionary."""
    sample = Sample.of(features("emodb", "is10").rows, features("ravdess", "is10").rows, 1000, 0)
    rows = UnitLength().apply(Standardise.fit(sample.rows).apply(sample.rows))
    spent, objectives = {}, {}
    for alpha in (0, 1e5):
        start = clock()
        solution = learn_dictionary(Problem(rows, sample.contrast, 0.1, alpha, 1), 128, 0, SILENT)
        spent[alpha], objectives[alpha] = clock() - start, solution.objectives[-1]
        print(
            f"Sparse, {rows.shape}, α = {alpha:g}: objective {objectives[alpha]:.2f} in {spent[alpha]:.1f} s"
        )

    # Its objective is half of ours, so its alpha is λ / 2. "cd" is far quicker here than its default.
    theirs = DictionaryLearning(128, alpha=0.05, max_iter=5, tol=0, fit_algorithm="cd", random_state=0)
    short_of_it, start = 0.0, clock()
    while short_of_it < 30 * spent[0]:
        codes = theirs.fit_transform(rows)
        reached = ((rows - codes @ theirs.components_) ** 2).sum() + 0.1 * np.abs(codes).sum()
        if reached <= objectives[0]:
            break
        short_of_it = clock() - start
        theirs.set_params(code_init=codes, dict_init=theirs.components_)
    print(f"DictionaryLearning: still short of it after {short_of_it:.1f} s; stopped at {reached:.2f}")
    for alpha, seconds in spent.items():
        targets.at_least(f"Sparse transfer at α = {alpha:g}, speed-up", short_of_it / seconds, 5, "×")


@dataclass
class Watch(threading.Event):
    """Stands in for Cancel, and notes the most CPU time that passed between two looks at it."""

    longest: float = 0
    last: float = field(default_factory=clock)

    def is_set(self) -> bool:
        now = clock()
        self.longest, self.last = max(self.longest, now - self.last), now
        return False


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float
    cancel_seconds: float
    stall_seconds: float
    model_megabytes: float


def grown(corpus: Labelled, count: int, seed: int) -> Labelled:
    """Return `count` rows that each blend two real clips of one emotion, with 100 rows to a speaker."""
    random = np.random.default_rng(seed)
    corpus = corpus.take(np.argsort(corpus.emotions))
    first = random.integers(len(corpus), size=count)
    second = random.integers(
        *(np.searchsorted(corpus.emotions, corpus.emotions[first], side) for side in ("left", "right"))
    )
    more = corpus.take(first)
    for chunk in chunks(count):
        rows = more.rows[chunk]
        rows += random.uniform(0, 0.5, (len(rows), 1)) * (corpus.rows[second[chunk]] - rows)
        rows += 0.1 * corpus.rows.std(axis=0) * random.standard_normal(rows.shape, np.float32)
    speakers = np.char.add(f"{seed}/", (np.arange(count) // 100).astype(str))
    return replace(
        more, speaker_ids=SpeakerIds(speakers, random.integers(2**63, size=count, dtype=np.uint64))
    )


def train_once(method: str, real: list[Labelled], count: int) -> Run:
    """Train on `count` rows in a worker thread, as the window does, and measure time, memory and stalls."""
    import sklearn.svm  # noqa: F401  Loading a library is no part of the growth.

    source, target = (grown(corpus, count // 2, seed) for seed, corpus in enumerate(real))
    watch, stall, start = Watch(), 0.0, clock()
    with threadpool_limits(1), ThreadPoolExecutor(1) as pool:
        work = pool.submit(
            fit, source, target.without_labels(), Recipe(method=method), Progress(cancel=watch)
        )
        while not work.done():
            before = clock()
            time.sleep(0.01)
            stall = max(stall, clock() - before - 0.01)
    seconds = clock() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(seconds, peak / 1e9, watch.longest, stall, len(to_bytes(work.result())) / 1e6)


def growth(targets: Targets, methods: list[str], feature_set: str | None) -> None:
    """Measure how each method's cost grows from 5,000 to 50,000 rows, and that too many are refused."""
    for method in methods:
        real = [features(corpus, feature_set or METHODS[method].features) for corpus in ("emodb", "ravdess")]
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            small, large = (fresh.submit(train_once, method, real, rows).result() for rows in (5000, 50_000))
        print(
            f"{method}, {real[0].rows.shape[1]} features: {small.seconds:.1f} s for 5,000 rows, "
            f"{large.seconds:.1f} s for 50,000; model {large.model_megabytes:.1f} MB"
        )
        targets.at_most(f"{method}, time for ten times the rows", large.seconds / small.seconds, 15, "×")
        targets.at_most(f"{method}, peak memory", large.gigabytes, 4, " GB")
        targets.at_most(
            f"{method}, wait for Cancel", max(small.cancel_seconds, large.cancel_seconds), 1, " s"
        )
        targets.at_most(
            f"{method}, GIL stall", 1000 * max(small.stall_seconds, large.stall_seconds), 100, " ms"
        )

    too_many, start = features("emodb", "is09").take(np.zeros(MOST_ROWS + 1, np.intp)), clock()
    try:
        fit(too_many, None, Recipe(method="direct-c"))
    except XemoError as error:
        targets.at_most(f"Refusal (“{error}”)", clock() - start, 1, " s")
    else:
        raise SystemExit("Training took more rows than its stated limit.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="kcca, sparse or scale; all of them by default")
    parser.add_argument("--method", action="append", choices=METHODS)
    parser.add_argument("--features", help="for scale, in place of each method's own")
    options, targets = parser.parse_args(), Targets()
    parts = {
        "kcca": lambda: kcca_against_dense(targets),
        "sparse": lambda: sparse_against_scikit_learn(targets),
        "scale": lambda: growth(targets, options.method or list(METHODS), options.features),
    }
    with threadpool_limits(1):
        for part in options.parts or parts:
            parts[part]()
    targets.finish()


if __name__ == "__main__":
    main()
