"""Rebuild the starter model from a folder that holds `corpora` and `sounds`.

`corpora` has a folder for each of the six, and `sounds` has `read-speech`, `rooms` and `noises`. It writes
into resources/xemo_resources.

Another processor gives slightly other features, and so moves the probabilities by a few hundredths. Projects
and voices rest on the starter without holding it, so keep a released one for them, as with release 0.1.0's.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from sounds_in_halves import Sounds
from xemo.adapt.auto.stand_ins import save_stand_ins
from xemo.adapt.auto.statistics import gather
from xemo.adapt.auto.statistics_file import save_statistics
from xemo.adapt.sources import measure_sources
from xemo.adapt.table import complete
from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.data.dataset import Labelled
from xemo.features.encoders import ENCODERS
from xemo.features.extract import cut_and_extract
from xemo.features.table import CALM_PATH, feature_set
from xemo.model.file import save_model
from xemo.model.licence import STARTER_LICENCE
from xemo.model.starter import CORPORA_FILE, MODEL_FILE, STARTER_FOLDER, STATISTICS_FILE
from xemo.progress import SILENT
from xemo.recipe import Recipe
from xemo.segments.selection import EVERYTHING
from xemo.train import fit, in_order_of_sound

LAYOUTS = {
    "banglaser": "BanglaSER",
    "cremad": "CREMA-D",
    "emodb": "EmoDB",
    "indowave": "IndoWaveSentiment",
    "nemo": "nEMO",
    "ravdess": "RAVDESS",
}
"""What XEmo calls each source, which it knows by its files' names."""
SOURCES = tuple(LAYOUTS)
RECIPE = complete(Recipe())


def write_calm_rows(sounds: Sounds) -> None:
    rows = {
        feature_set(name).version: cut_and_extract(EVERYTHING.of(sounds.read_speech), name).rows.mean(axis=0)
        for name in ENCODERS
    }
    np.savez(CALM_PATH, allow_pickle=False, **rows)


def measure(corpora: Sequence[Corpus], sounds: Sounds) -> Labelled:
    return measure_sources(corpora, RECIPE, more_copies=[sounds.degradation])[0]


def write_starter(source: Labelled, names: Sequence[str], folder: Path) -> None:
    model = fit(source, None, RECIPE, source_names=names)
    public = tuple(LAYOUTS[name] for name in names if name in LAYOUTS)
    card = model.card.model_copy(update={"public_sources": public, "licence": STARTER_LICENCE})
    save_model(replace(model, card=card), folder / MODEL_FILE)
    windows = in_order_of_sound(source, RECIPE).by_window()
    save_statistics(gather(windows, RECIPE.task, SILENT)[0], folder / STATISTICS_FILE)
    save_stand_ins(windows, folder / CORPORA_FILE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    material = parser.parse_args().material
    learned_half = Sounds(material / "sounds")
    write_calm_rows(learned_half)
    labelled = measure([load_corpus(material / "corpora" / name) for name in SOURCES], learned_half)
    write_starter(labelled, SOURCES, STARTER_FOLDER)
    print(STARTER_FOLDER)
