"""The model that ships with XEmo. docs/methods.md says what it learned from."""

from functools import cache

from xemo.model.file import load_model
from xemo.model.model import Model
from xemo_resources import ROOT

STARTER_FOLDER = ROOT / "starter"
MODEL_FILE = "starter.xemo"
STATISTICS_FILE = "statistics.npz"
"""This file has the statistics of all the starter's corpora together. Adapting usually needs no more."""
CORPORA_FILE = "corpora.npz"
"""This file has each corpus's own statistics, from which the starter learns again with more or fewer."""
FIRST_STARTER, SECOND_STARTER = EARLIER_STARTERS = "starter-0.1.0", "starter-2"
"""The starters of earlier releases still ship, since projects and voices use one without holding a copy."""


@cache
def load_starter() -> Model:
    return load_model(STARTER_FOLDER / MODEL_FILE)


def load_earlier_starter(name: str) -> Model:
    """Load one of `EARLIER_STARTERS`."""
    return load_model(STARTER_FOLDER / f"{name}.xemo")
