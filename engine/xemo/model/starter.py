"""The model that ships with XEmo. docs/starter.md is its card."""

from xemo.model.file import load_model
from xemo.model.model import Model
from xemo_resources import ROOT

STARTER_PATH = ROOT / "starter" / "starter.xemo"


def load_starter() -> Model:
    return load_model(STARTER_PATH)
