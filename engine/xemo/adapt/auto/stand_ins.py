"""Statistics of each corpus from which `auto` learns what it would learn from the clips themselves.

Least squares splits a clip's row into what its speaker, class and intensity explain, and a remainder. The
first part is the clip's stand-in. The remainder is uncorrelated with every label, so `auto` meets it only in
sums of squares, and one scatter matrix for each corpus can take its place. Degraded copies are split alike.

The archive has, for each corpus, its clips' hashes and labels, an effect for each speaker and class, and the
two scatter matrices. It holds no clip's features, and any corpus can be left out of it.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from xemo.adapt.auto.statistics import copies_of
from xemo.data.arrays import Digests, Matrix, Names, Vector, from_npy, groups
from xemo.data.dataset import Labelled, Scatter, SpeakerIds, Unlabelled
from xemo.data.joining import joined
from xemo.progress import SILENT, Progress

_STEPS = 1024
"""Correlations are rounded to this many steps, which the ridge makes harmless, so that they compress."""


@dataclass(frozen=True)
class Roster:
    """The hash and the labels of each window of one corpus."""

    digests: Digests
    speakers: Names
    emotions: Names
    valences: Names
    intensities: Vector

    def design(self) -> Matrix:
        """Return the regressors: a column for each speaker, and for each class at each intensity."""
        classes = np.char.add(np.char.add(self.emotions, self.valences), self.intensities.astype(str))
        return np.hstack(
            [names[:, None] == np.unique(names) for names in (self.speakers, classes)], dtype=float
        )


def save_stand_ins(source: Labelled, path: Path) -> None:
    """Write the statistics of a source that has a row for each window."""
    arrays: dict[str, Any] = {}
    for number, (_, rows) in enumerate(groups(source.corpora)):
        corpus = source.take(rows)
        intensities = np.zeros(len(corpus)) if corpus.intensities is None else corpus.intensities
        ids = corpus.speaker_ids
        roster = Roster(ids.digests, ids.speakers, corpus.emotions, corpus.valences, intensities)
        copies, originals = copies_of(corpus)
        design = roster.design()
        own = vars(roster) | {
            "originals": originals,
            "calm": np.zeros(0) if corpus.calm is None else corpus.calm,
        }
        own |= _effects_and_scatter("rows", corpus.rows, design) | _effects_and_scatter(
            "copies", copies, design[originals]
        )
        arrays |= {f"{number}/{name}": array for name, array in own.items()}
    np.savez_compressed(path, **arrays)


def load_rosters(path: Path) -> list[Roster]:
    """Read which clips each corpus has, which is much quicker than reading its statistics."""
    with ZipFile(path) as archive:
        count = len({name.partition("/")[0] for name in archive.namelist()})
        return [
            Roster(*(_read_array(archive, number, each.name) for each in fields(Roster)))
            for number in range(count)
        ]


def load_stand_ins(path: Path, numbers: Collection[int], progress: Progress = SILENT) -> Labelled:
    """Read the corpora at these positions as one source, in which they keep their numbers."""
    corpora, rosters = [], load_rosters(path)
    with ZipFile(path) as archive:
        for number in sorted(numbers):
            progress.check()
            roster, read = rosters[number], partial(_read_array, archive, number)
            design, originals = roster.design().astype(np.float32), read("originals")
            speaker_ids = SpeakerIds(roster.speakers, roster.digests)
            corpora.append(
                Labelled(
                    design @ read("rows.effects"),
                    speaker_ids,
                    np.full(len(design), number),
                    roster.emotions,
                    roster.valences,
                    Unlabelled(design[originals] @ read("copies.effects"), speaker_ids.take(originals)),
                    calm=calm if (calm := read("calm")).size else None,
                    intensities=roster.intensities,
                    scatters={number: Scatter(_read_scatter("rows", read), _read_scatter("copies", read))},
                )
            )
    return joined(corpora)


def _effects_and_scatter(name: str, rows: Matrix, design: Matrix) -> dict[str, NDArray[Any]]:
    """Split the rows by least squares, and return the effects and the remainders' covariance for storing.

    The covariance is stored as standard deviations and the upper triangle of the rounded correlations.
    """
    effects = np.linalg.lstsq(design, rows.astype(np.float64), rcond=1e-8)[0]
    remainders = rows - design @ effects
    scatter = remainders.T @ remainders / max(len(rows), 1)
    spreads = np.sqrt(scatter.diagonal()) + 1e-12
    correlations = (scatter / np.outer(spreads, spreads))[np.triu_indices(len(scatter))]
    return {
        f"{name}.effects": effects.astype(np.float32),
        f"{name}.spreads": spreads.astype(np.float32),
        f"{name}.correlations": np.round(_STEPS * correlations).astype(np.int16),
    }


def _read_scatter(name: str, read: Callable[[str], NDArray[Any]]) -> Matrix:
    """Rebuild the remainders' covariance from the arrays that were stored under this name."""
    spreads = read(f"{name}.spreads")
    upper = np.zeros((len(spreads), len(spreads)), np.float32)
    upper[np.triu_indices(len(upper))] = read(f"{name}.correlations")
    return np.asarray((upper + np.triu(upper, 1).T) * np.outer(spreads, spreads / _STEPS))


def _read_array(archive: ZipFile, number: int, name: str) -> NDArray[Any]:
    """Read one array of the corpus with this number."""
    return from_npy(archive.read(f"{number}/{name}.npy"))
