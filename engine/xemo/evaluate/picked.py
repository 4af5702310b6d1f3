"""Marking a model whose method or settings a user picked after seeing their scores on a corpus.

The best of several scores is partly luck, so that model's score on that corpus is too high. The mark is in
the model's card, and so stays with its file.
"""

from dataclasses import replace

from xemo.model.model import Model

_KEY = "picked_by_score_on"


def marked_as_picked(model: Model, corpus_name: str) -> Model:
    """Return the model with a record that it was picked after seeing scores on this corpus."""
    settings = model.card.settings | {_KEY: corpus_name}
    return replace(model, card=model.card.model_copy(update={"settings": settings}))


def picked_on(model: Model) -> str:
    """Return the name of the corpus by whose scores the model was picked, or "" if there is none."""
    return str(model.card.settings.get(_KEY, ""))
