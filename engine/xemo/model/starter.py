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
FIRST_STARTER, SECOND_STARTER = EARLIER_STARTERS = "starter-0.1.0", "starter-2"
"""The starters of earlier releases still ship, since projects and voices rest on one without holding it."""


@cache
def load_starter() -> Model:
    return load_model(STARTER_FOLDER / MODEL_FILE)


def load_earlier_starter(name: str) -> Model:
    """Load one of `EARLIER_STARTERS`."""
    return load_model(STARTER_FOLDER / f"{name}.xemo")
