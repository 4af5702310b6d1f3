"""Speech emotion recognition across languages. docs/python.md is the reference."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xemo.compare.run import compare_methods as compare_methods
    from xemo.corpus.load import load_corpus as load_corpus
    from xemo.evaluate.scoring import score as score
    from xemo.model.file import load_model as load_model
    from xemo.model.file import save_model as save_model
    from xemo.model.predict import predict as predict
    from xemo.study.run import run_study as run_study
    from xemo.train import train_model as train_model

__version__ = "0.2.0"

# ONNX Runtime sends usage data to Microsoft unless this is set before it loads. Every process of XEmo's
# imports this package first, so this is the one place that is early enough.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

_MODULES = {
    "compare_methods": "compare.run",
    "load_corpus": "corpus.load",
    "load_model": "model.file",
    "predict": "model.predict",
    "run_study": "study.run",
    "save_model": "model.file",
    "score": "evaluate.scoring",
    "train_model": "train",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    """Import a public function at its first use, so that `import xemo` is quick."""
    if name not in _MODULES:
        raise AttributeError(f"module 'xemo' has no attribute {name!r}")
    return getattr(import_module(f"xemo.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
