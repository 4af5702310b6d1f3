"""The speech encoders together, for installing them ahead of their first use."""

from pathlib import Path

from xemo.errors import XemoError
from xemo.features import w2v_bert, whisper
from xemo.features.pretrained import segmentation
from xemo.features.pretrained.store import EncoderStore
from xemo.features.pretrained.weights import FILE_NAME, find_file, read_part, wrong_weights
from xemo.language import tr
from xemo.progress import SILENT, Progress

ENCODERS = {"w2v-bert": w2v_bert.STORE, "whisper": whisper.STORE}
"""The store of each encoder's weights, by the name of its features."""


def install_all(progress: Progress = SILENT) -> list[EncoderStore]:
    """Install every encoder and the segmentation network, and return their stores."""
    stores = [*ENCODERS.values(), segmentation.STORE]
    for number, store in enumerate(stores):
        store.install(progress.item(number, len(stores)))
    return stores


def install_from(folder: Path, progress: Progress = SILENT) -> EncoderStore:
    """Prepare whichever encoder's weights the folder holds."""
    if file := find_file(folder, segmentation.FILE_NAME):
        segmentation.STORE.install(progress, file)
        return segmentation.STORE
    names = " or ".join(store.weights.repository for store in ENCODERS.values())
    if (file := find_file(folder)) is None:
        problem = tr("There is no {} in {}. Get that of {} from https://huggingface.co.")
        raise XemoError(problem.format(FILE_NAME, folder, names))
    for store in ENCODERS.values():
        if read_part(file, store.weights.parts[0]):
            store.install(progress, file)
            return store
    raise wrong_weights(file, names)
