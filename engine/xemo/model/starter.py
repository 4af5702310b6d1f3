"""The model that ships with XEmo. docs/methods.md says what it learned from."""

from functools import cache

from xemo.model.file import load_model
from xemo.model.model import Model
from xemo_resources import ROOT

STARTER_FOLDER = ROOT / "starter"
MODEL_FILE = "starter.xemo"
STATISTICS_FILE = "statistics.npz"
"""The statistics of all its corpora together, which are all that adapting needs as a rule."""
CORPORA_FILE = "corpora.npz"
"""The statistics of each corpus apart, from which it learns again with more corpora or fewer."""


@cache
def load_starter() -> Model:
    return load_model(STARTER_FOLDER / MODEL_FILE)


def load_first_starter() -> Model:
    """That of release 0.1.0, whose projects and voices rest on it without holding it."""
    return load_model(STARTER_FOLDER / "starter-0.1.0.xemo")
