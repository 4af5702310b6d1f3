"""Learn the axes on which voices are told apart, from a folder that holds `corpora` and `sounds`."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from build_starter import SOURCES, measure
from sounds_in_halves import Sounds
from xemo.adapt.auto.statistics import copies_of
from xemo.audio.decode import read_audio
from xemo.corpus.load import load_corpus
from xemo.data.arrays import Matrix, Names, groups
from xemo.data.dataset import Labelled
from xemo.diarisation.embeddings import FEATURES, MANNER_AXES, SPACE_PATH
from xemo.features import w2v_bert
from xemo.system import cache
from xemo.system.parallel import map_on_cores

VOICE_AXES = 128
RIDGE = 0.5
WORDS_WEIGHT = 2
"""The weight of how sounds differ within a sentence, where how one person's clips differ weighs 1."""
MOODS_WEIGHT = PEOPLE_WEIGHT = 3
"""The weights of moods, which the manners' axes should follow most, and of people, which they should not.

Here too, how one person's clips differ weighs 1.
"""
STRENGTH_EXPONENT = 0.4
_FRAMES_A_SOUND = 4


def spread_of_sounds(sounds: Sounds) -> Matrix:
    """Return the covariance of speech sounds within a window, which shows what words do to its features.

    The corpora have few sentences, so it is learned from the frames of read speech.
    """
    entry = cache.entry_for(
        "features", "sounds", FEATURES.version, len(sounds.read_speech), sounds.kept_aside
    )
    if (kept := cache.read_entry(entry)) is None:
        encoder = w2v_bert.load()

        def blocks(window: np.ndarray) -> Matrix:
            """Return a window's centred frames, averaged in blocks about as long as a speech sound."""
            frames, weights = encoder.frames(window)
            frames = (frames - np.average(frames, axis=0, weights=weights)) * (weights / weights.mean())[
                :, None
            ]
            whole = len(frames) // _FRAMES_A_SOUND * _FRAMES_A_SOUND
            return frames[:whole].reshape(-1, _FRAMES_A_SOUND, frames.shape[1]).mean(axis=1)

        windows = (each for clip in sounds.read_speech for each in FEATURES.windows(read_audio(clip.path)))
        cache.write_entry(entry, kept := _covariance(np.vstack(list(map_on_cores(blocks, windows)))))
    return kept


def write_space(source: Labelled, sounds: Matrix, path: Path) -> None:
    """Find the axes that tell voices apart and those that follow the manner of speaking, and save both.

    `sounds` is the covariance that `spread_of_sounds` returns.
    """
    source = source.by_window()
    # People differ in other ways in a room than in a studio, so both count the same.
    copies, originals = copies_of(source)
    within, between, by_emotion = np.mean(
        [_spreads(source), _spreads(replace(source.take(originals), rows=copies))], axis=0
    )

    def axes(wanted: Matrix, unwanted: Matrix, count: int) -> Matrix:
        """Return the `count` discriminant axes with the most `wanted` variance against the `unwanted`."""
        ridged = unwanted + RIDGE * np.diag(np.diag(within))
        whitening = np.linalg.inv(np.linalg.cholesky(ridged)).T
        strengths, turned = np.linalg.eigh(whitening.T @ wanted @ whitening)
        strengths = np.maximum(strengths[-count:], 0)
        found = whitening @ turned[:, -count:] * (strengths / (1 + strengths)) ** STRENGTH_EXPONENT
        return (found / np.trace(found.T @ within @ found) ** 0.5).astype(np.float32)

    words = WORDS_WEIGHT * sounds * np.trace(within) / np.trace(sounds)
    np.savez(
        path,
        manners=axes(within + MOODS_WEIGHT * by_emotion, PEOPLE_WEIGHT * between, MANNER_AXES),
        voices=axes(between, within + words, VOICE_AXES),
    )


def _spreads(source: Labelled) -> tuple[Matrix, Matrix, Matrix]:
    """Return the covariances of one person's clips, of one corpus's people, and of one person's emotions."""
    rows, speakers = source.rows, source.speaker_ids.speakers
    means = _group_means(rows, speakers)
    own, firsts = rows - means, np.unique(speakers, return_index=True)[1]
    people = (means - _group_means(rows, source.corpora))[firsts]
    moods = _group_means(own, np.char.add(speakers, source.emotions))
    return _covariance(own), _covariance(people), _covariance(moods)


def _group_means(rows: Matrix, keys: Names) -> Matrix:
    """Return for each row the mean of all the rows with the same key."""
    means = np.empty_like(rows)
    for _, members in groups(keys):
        means[members] = rows[members].mean(axis=0)
    return means


def _covariance(rows: Matrix) -> Matrix:
    """Return the covariance of rows that are centred already."""
    return (rows.T @ rows).astype(float) / len(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    material = parser.parse_args().material
    learned_half = Sounds(material / "sounds")
    labelled = measure([load_corpus(material / "corpora" / name) for name in SOURCES], learned_half)
    write_space(labelled, spread_of_sounds(learned_half), SPACE_PATH)
    print(SPACE_PATH)
