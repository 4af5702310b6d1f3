"""Learn the axes of timbre, from a folder that holds `corpora` and `sounds`. It needs no encoder."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from build_starter import SOURCES
from sounds_in_halves import Sounds
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.audio.trim import trim
from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.data.arrays import Matrix, chunks
from xemo.diarisation.timbre import TIMBRE_AXES, TIMBRE_PATH, long_term_spectrum

RIDGE = 0.01
STRENGTH_EXPONENT = 0.25
CLIPS_A_CORPUS, FEWEST_A_SPEAKER, MOST_A_SPEAKER = 700, 10, 40
PEOPLE_A_ROOM = 6
_LONGEST = 3 * RATE
_measured: dict[tuple[Path, Sounds], list[list[Matrix]]] = {}


def timbre_axes(corpora: Sequence[Corpus], sounds: Sounds) -> Matrix:
    """Return the axes along which people in one room differ most, against how one person's clips differ."""
    within, between = [], []
    for corpus in corpora:
        if (corpus.root, sounds) not in _measured:
            _measured[corpus.root, sounds] = list(_gatherings(corpus, sounds))
        for people in _measured[corpus.root, sounds]:
            means = np.array([each.mean(axis=0) for each in people])
            within += [each - mean for each, mean in zip(people, means, strict=True)]
            between.append(means - means.mean(axis=0))
    unwanted, wanted = (np.cov(np.vstack(each).T) for each in (within, between))
    whitening = np.linalg.inv(np.linalg.cholesky(unwanted + RIDGE * np.diag(np.diag(unwanted)))).T
    strengths, turned = np.linalg.eigh(whitening.T @ wanted @ whitening)
    strengths = np.maximum(strengths[-TIMBRE_AXES:], 0)
    axes = whitening @ turned[:, -TIMBRE_AXES:] * (strengths / (1 + strengths)) ** STRENGTH_EXPONENT
    return np.asarray(axes / np.trace(axes.T @ unwanted @ axes) ** 0.5, np.float32)


def _gatherings(corpus: Corpus, sounds: Sounds) -> Iterator[list[Matrix]]:
    """Yield each speaker's spectra, for groups that share a room, and last for all as they were recorded."""
    random, speakers, as_recorded = np.random.default_rng(0), sorted(corpus.speakers), []
    count = np.clip(CLIPS_A_CORPUS // len(speakers), FEWEST_A_SPEAKER, MOST_A_SPEAKER)
    for group in chunks(len(speakers), PEOPLE_A_ROOM):
        room, in_room = int(random.integers(len(sounds.rooms))), []
        for speaker in speakers[group]:
            paths = [each.path for each in corpus.recordings if each.speaker == speaker]
            clips = (trim(read_audio(paths[at])) for at in random.permutation(len(paths))[:count])
            pieces = [piece for each in clips for piece in np.array_split(each, 1 + len(each) // _LONGEST)]
            heard = (sounds.in_room(each, room, random.uniform(18, 35), random) for each in pieces)
            as_recorded.append(np.array(list(map(long_term_spectrum, pieces))))
            in_room.append(np.array([long_term_spectrum(each.astype(np.float32)) for each in heard]))
        yield in_room
    yield as_recorded


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    material = parser.parse_args().material
    sources = [load_corpus(material / "corpora" / name) for name in SOURCES]
    np.save(TIMBRE_PATH, timbre_axes(sources, Sounds(material / "sounds")))
    print(TIMBRE_PATH)
