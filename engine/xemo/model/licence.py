"""The terms on which a model may be used, which follow from what it learned from."""

from xemo.adapt.auto.dimensions import BORROWED_AROUSAL
from xemo.features import smile
from xemo.model.model import STARTER, Model

STARTER_LICENCE = "The starter model's licence applies: CC BY-NC-SA 4.0, for non-commercial use only."
_OPENSMILE_LICENCE = "audEERING's research licence applies, for non-commercial use only."


def licence_of(model: Model) -> str:
    """Return the sentences for the model's card. They are in English, since the file may go anywhere."""
    card, sentences = model.card, []
    if card.public_sources or BORROWED_AROUSAL in model.pipeline.notes:
        sentences.append(STARTER_LICENCE)
    if card.features_version == smile.VERSION:
        sentences.append(_OPENSMILE_LICENCE)
    if card.sources != (STARTER,):
        also = " too" if sentences else ""
        sentences.append(f"The licences of the labelled corpora that it was given apply{also}.")
    return " ".join(sentences)
