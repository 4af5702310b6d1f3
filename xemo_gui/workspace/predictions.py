"""The open project's predictions: worked out once for each model and corpus, whichever page asks first."""

import threading
from collections.abc import Collection
from pathlib import Path

from xemo.corpus.clips import Corpus
from xemo.language import tr
from xemo.model.model import Model
from xemo.model.predict import predict
from xemo.progress import Progress
from xemo.results.predictions import Predictions
from xemo.segments.selection import Selection


class PredictionStore:
    """For worker threads. It holds the latest of each corpus."""

    def __init__(self) -> None:
        self._latest: dict[Path, tuple[Corpus, Selection, Predictions]] = {}
        self._locks: dict[Path, threading.Lock] = {}

    def get(self, corpus: Corpus, selection: Selection, progress: Progress, model: Model) -> Predictions:
        lock = self._locks.setdefault(corpus.root, threading.Lock())
        while not lock.acquire(timeout=0.1):
            progress.update(0, tr("Listening"))
        try:
            kept = self._latest.get(corpus.root)
            if not (kept and kept[0] is corpus and kept[1] == selection and kept[2].model is model):
                kept = corpus, selection, predict(model, corpus, progress=progress, selection=selection)
                self._latest[corpus.root] = kept
            return kept[2]
        finally:
            lock.release()

    def keep_only(self, roots: Collection[Path]) -> None:
        self._latest = {root: kept for root, kept in dict(self._latest).items() if root in roots}
