"""The sources' statistics as one NumPy archive, which is how the starter ships them."""

from pathlib import Path

import numpy as np

from xemo.adapt.auto.classes import Classes
from xemo.adapt.auto.scale import Scale
from xemo.adapt.auto.statistics import Statistics
from xemo.steps.linear import Affine, Standardise

_SCALE = ("centres", "speaker_variance", "corpus_variance", "sizes", "is_from_unseen_corpora")


def save_statistics(statistics: Statistics, path: Path) -> None:
    """Write the statistics to an archive. Of the symmetric `gram`, only the upper triangle is stored."""
    scale, gram = statistics.scale, statistics.gram
    arrays = vars(statistics.classes) | vars(statistics.scaling) | vars(scale.whitening)
    arrays |= {name: vars(scale)[name] for name in _SCALE}
    np.savez(path, gram=gram[np.triu_indices(len(gram))], products=statistics.products, **arrays)


def load_statistics(path: Path) -> Statistics:
    """Read statistics that `save_statistics` wrote."""
    with np.load(path) as kept:
        width = len(kept["products"])
        upper = np.zeros((width, width), np.float32)
        upper[np.triu_indices(width)] = kept["gram"]
        return Statistics(
            Classes(kept["emotions"], kept["valences"], kept["shares"]),
            Standardise(kept["mean"], kept["scale"]),
            upper + np.triu(upper, 1).T,
            kept["products"],
            Scale(Affine(kept["weights"], kept["bias"]), *(kept[name] for name in _SCALE)),
        )
