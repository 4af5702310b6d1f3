import zipfile

import numpy as np

from xemo.corpus.load import load_corpus
from xemo.model.predict import predict
from xemo.model.starter import STARTER_PATH, load_starter
from xemo.tasks import Task


def test_it_gives_valence_unless_asked_for_more():
    model = load_starter()
    assert model.classes() == ("negative", "positive")
    assert model.classes(Task.VALENCE3) == ("negative", "neutral", "positive")
    assert {"anger", "happiness", "neutral", "sadness"} < set(model.classes(Task.EMOTION))


def test_it_holds_nothing_of_any_clip_or_of_opensmile():
    model = load_starter()
    assert (model.card.features, len(model.taught)) == ("whisper", 0)
    with zipfile.ZipFile(STARTER_PATH) as archive:
        sizes = [np.load(archive.open(name)).size for name in archive.namelist() if name.endswith(".npy")]
    assert sum(sizes) < 10 * model.card.width


def test_it_hears_valence_in_a_corpus_that_it_never_met(corpora, encoder):
    clips = load_corpus(corpora / "tess").clips[::5]
    found = predict(load_starter(), [clip.recording for clip in clips])
    assert np.mean([each.label == clips[each.position].label(Task.VALENCE) for each in found]) > 0.75
