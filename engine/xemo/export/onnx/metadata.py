"""What an exported file says about itself: its classes, and the terms on which it may be used."""

import json

from xemo.audio.signal import RATE
from xemo.audio.speech import DETECTOR_PATH
from xemo.data.tasks import Task
from xemo.export.onnx.encoders import Encoder
from xemo.model.licence import STARTER_LICENCE, licence_of
from xemo.model.model import Model
from xemo.model.starter import FIRST_STARTER, load_earlier_starter
from xemo_resources import ROOT


def metadata_of(model: Model, task: Task, encoder: Encoder) -> dict[str, str]:
    """Return the file's metadata, in English. It names no corpus, since a runtime's telemetry may send it."""
    licence = exported_licence(model)
    notices = {
        "The speech encoder": ROOT / "licences" / f"{encoder.licence}.txt",
        "The speech detector, Silero VAD, where the file holds it": DETECTOR_PATH.with_name("LICENSE"),
    }
    if STARTER_LICENCE in licence:
        notices = {"The starter model": ROOT / "licences" / "Starter model.txt"} | notices
    return {
        "classes": json.dumps(model.classes(task)),
        "task": task.value,
        "sample_rate": str(RATE),
        "licence": licence,
        "notices": "\n\n".join(f"# {part}\n\n{path.read_text('utf-8')}" for part, path in notices.items()),
    }


def exported_licence(model: Model) -> str:
    """Return the model's terms in a sentence or two, also where an earlier release left its card without."""
    if model.card.licence:
        return model.card.licence
    # The first starter's card does not say that it is one. Its corpora impose the same terms on any model.
    if model.card.sources == load_earlier_starter(FIRST_STARTER).card.sources:
        return STARTER_LICENCE
    return licence_of(model)
