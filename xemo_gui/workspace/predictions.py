"""The open project's predictions: worked out once for each model and corpus, whichever page asks first."""

import threading
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from xemo.corpus.clips import Corpus
from xemo.language import tr
from xemo.model.model import Model
from xemo.model.predict import predict
from xemo.progress import Progress
from xemo.results.predictions import Predictions
from xemo.segments.selection import Selection


@dataclass(frozen=True, eq=False)
class PredictionInputs:
    """Everything that a corpus's predictions depend on."""

    model: Model
    corpus: Corpus
    selection: Selection

    def __eq__(self, other: object) -> bool:
        """Compare models and corpora by identity, since they are replaced and never changed."""
        return (
            isinstance(other, PredictionInputs)
            and self.model is other.model
            and self.corpus is other.corpus
            and self.selection == other.selection
        )


class PredictionStore:
    """Keeps the latest predictions for each corpus. Worker threads may call it at the same time."""

    def __init__(self) -> None:
        self._latest: dict[Path, tuple[PredictionInputs, Predictions]] = {}
        self._locks: dict[Path, threading.Lock] = {}

    def get(self, inputs: PredictionInputs, progress: Progress, model: Model | None = None) -> Predictions:
        """Return the predictions for these inputs, working them out unless they are kept already."""
        inputs, corpus = replace(inputs, model=model or inputs.model), inputs.corpus
        lock = self._locks.setdefault(corpus.root, threading.Lock())
        while not lock.acquire(timeout=0.1):
            progress.update(0, tr("Listening"))
        try:
            kept = self._latest.get(corpus.root)
            if not (kept and kept[0] == inputs):
                kept = inputs, predict(inputs.model, corpus, progress=progress, selection=inputs.selection)
                self._latest[corpus.root] = kept
            return kept[1]
        finally:
            lock.release()

    def has(self, inputs: PredictionInputs) -> bool:
        """Tell whether these predictions are ready."""
        kept = self._latest.get(inputs.corpus.root)
        return kept is not None and kept[0] == inputs

    def adapt(self, corpus: Corpus, selection: Selection, progress: Progress) -> Model:
        """Adapt the starter to the corpus and return it, keeping its predictions ready for every page."""
        from xemo.study.run import adapt_and_predict  # This import would slow the start.

        predictions = adapt_and_predict(corpus, selection, progress)
        self._latest[corpus.root] = PredictionInputs(predictions.model, corpus, selection), predictions
        return predictions.model

    def keep_only(self, roots: Collection[Path]) -> None:
        """Forget the predictions of every corpus but these."""
        self._latest = {root: kept for root, kept in dict(self._latest).items() if root in roots}
