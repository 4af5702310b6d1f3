"""Rebuild the starter model from a folder that holds `corpora` and `sounds`.

`corpora` has a folder for each of the six, and `sounds` has `read-speech`, `rooms` and `noises`. It writes
into resources/xemo_resources.

Another processor gives slightly other features, and so moves the probabilities by a few hundredths. Projects
and voices rest on the starter without holding it, so keep a released one for them among `EARLIER_STARTERS`.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from clips_in_setups import in_setups
from room_correction import InSetups, learn_correction
from sounds_in_halves import Sounds
from xemo.adapt.auto.stand_ins import save_stand_ins
from xemo.adapt.auto.statistics import Statistics, gather, ridge
from xemo.adapt.auto.statistics_file import save_statistics
from xemo.adapt.sources import measure_sources
from xemo.adapt.table import complete
from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.data.arrays import Matrix
from xemo.data.dataset import Labelled
from xemo.features.encoders import ENCODERS
from xemo.features.extract import cut_and_extract
from xemo.features.registry import CALM_PATH, feature_set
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
"""The name of each source's folder, and the name by which XEmo recognises that corpus from its files."""
SOURCES = tuple(LAYOUTS)
RECIPE = complete(Recipe())


def write_calm_rows(sounds: Sounds) -> None:
    """Write the mean feature row of the calm reading, for each encoder."""
    rows = {
        feature_set(name).version: cut_and_extract(EVERYTHING.of(sounds.read_speech), name).rows.mean(axis=0)
        for name in ENCODERS
    }
    np.savez(CALM_PATH, allow_pickle=False, **rows)


def measure(corpora: Sequence[Corpus], sounds: Sounds) -> Labelled:
    """Return the corpora's features, with degraded copies in both simulated and recorded rooms."""
    return measure_sources(corpora, RECIPE, more_copies=[sounds.degradation])[0]


def record_in_setups(corpus: Corpus, sounds: Sounds) -> InSetups:
    """Return the features of the corpus's clips in random setups, beside those of the clean clips."""
    return in_setups(corpus.name, cut_and_extract(EVERYTHING.of(corpus.clips), RECIPE.features), sounds)


def write_starter(
    source: Labelled, names: Sequence[str], folder: Path, setups: Sequence[InSetups] = ()
) -> None:
    """Write the starter's three files. Without `setups`, it gets no correction for rooms."""
    model = fit(source, None, RECIPE, source_names=names)
    windows = in_order_of_sound(source, RECIPE).by_window()
    statistics = gather(windows, RECIPE.task, SILENT)[0]
    front = (learn_correction(setups, _emotion_axes(statistics)),) if setups else ()
    public = tuple(LAYOUTS[name] for name in names if name in LAYOUTS)
    card = model.card.model_copy(update={"public_sources": public, "licence": STARTER_LICENCE})
    save_model(replace(model, card=card, pipeline=replace(model.pipeline, front=front)), folder / MODEL_FILE)
    save_statistics(statistics, folder / STATISTICS_FILE)
    save_stand_ins(windows, folder / CORPORA_FILE)


def _emotion_axes(statistics: Statistics) -> Matrix:
    """Return the map from features to the model's scores, each scaled by the emotions' spread along it."""
    scores = ridge(statistics.gram, statistics.products) @ statistics.scale.whitening.weights
    spreads = np.sqrt(statistics.classes.shares @ statistics.scale.centres**2)
    return np.asarray(scores * spreads / statistics.scaling.scale[:, None])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    material = parser.parse_args().material
    learned_half = Sounds(material / "sounds")
    write_calm_rows(learned_half)
    sources = [load_corpus(material / "corpora" / name) for name in SOURCES]
    recorded = [record_in_setups(each, learned_half) for each in sources]
    write_starter(measure(sources, learned_half), SOURCES, STARTER_FOLDER, recorded)
    print(STARTER_FOLDER)
