"""Rebuild the starter model from a folder that holds `emodb`, `nemo` and `ravdess`. See docs/starter.md."""

import argparse
from dataclasses import replace
from pathlib import Path

from xemo.corpus.load import load_corpus
from xemo.model.file import save_model
from xemo.model.starter import STARTER_PATH
from xemo.recipe import Recipe
from xemo.train import train

SOURCES = ("emodb", "nemo", "ravdess")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    corpora = [load_corpus(parser.parse_args().corpora / name) for name in SOURCES]
    model = train(corpora, recipe=Recipe(method="auto", features="whisper")).model
    # The starter holds nothing of any one clip, not even its digest.
    save_model(replace(model, taught=model.taught[:0]), STARTER_PATH)
    print(STARTER_PATH)
