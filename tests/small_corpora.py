"""Three small corpora of real speech, cut from EmoDB by speaker, for comparisons that run in moments."""

import numpy as np

from made_up import folder_of
from xemo.corpus.load import load_corpus
from xemo.recipe import ComparisonSettings, Recipe

EMOTIONS = {"W": "anger", "F": "happiness", "T": "sadness", "N": "neutral", "E": "disgust", "A": "fear"}
SPEAKERS = (("03", "08", "09"), ("10", "11", "13"), ("14", "15", "16"))


def small_folder(root, speech, number, emotions="WFTN", shuffled=False):
    """Two clips of each emotion by each of three speakers, as speaker/emotion/clip."""
    clips = [
        clip
        for speaker in SPEAKERS[number]
        for code in emotions
        for clip in [each for each in speech if each.name[:2] == speaker and each.name[5] == code][:2]
    ]
    labels = [EMOTIONS[clip.name[5]] for clip in clips]
    if shuffled:
        np.random.default_rng(0).shuffle(labels)
    names = [
        f"voice{clip.name[:2]}/{label}/take-{clip.name}" for clip, label in zip(clips, labels, strict=True)
    ]
    return folder_of(root, names, clips)


def small_corpora(root, speech, names=("one", "two", "three")):
    return [load_corpus(small_folder(root / name, speech, number)) for number, name in enumerate(names)]


def comparing(*methods, task="valence", seed=0, **settings):
    comparison = ComparisonSettings(methods=methods, **settings)
    return Recipe(task=task, seed=seed, features="is09", classifier="simple-logistic", comparison=comparison)
