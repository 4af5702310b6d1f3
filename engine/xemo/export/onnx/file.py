"""Writing the ONNX file, and refusing the models that cannot become one."""

from functools import partial
from pathlib import Path

from xemo import __version__
from xemo.data.tasks import Task
from xemo.errors import XemoError
from xemo.export.onnx.embedded import EmbeddedNetwork
from xemo.export.onnx.encoders import ENCODERS, Encoder
from xemo.export.onnx.graph import TracedGraph
from xemo.export.onnx.metadata import metadata_of
from xemo.export.onnx.scores import trace_model
from xemo.language import tr
from xemo.model.model import Model
from xemo.progress import SILENT, Progress
from xemo.system.outputs import check_output, output_draft

SUFFIX = ".onnx"
_KIND = "onnx"


def check_exportable(model: Model) -> None:
    """Raise an error that names the cause if the model cannot be exported."""
    card = model.card
    if card.method != "auto":
        problem = tr("Only a model of the method auto can be exported as ONNX. This one was trained with {}.")
        raise XemoError(problem.format(card.method))
    if card.features_version not in ENCODERS:
        problem = tr(
            "This model cannot be exported as ONNX: its features ({}) come from a library that an ONNX file "
            "cannot hold. Train it on the features w2v-bert or whisper."
        )
        raise XemoError(problem.format(model.feature_set.title))
    if card.width != ENCODERS[card.features_version].width:
        raise XemoError(tr("The model is damaged: it does not fit its own features."))


def save_onnx(model: Model, path: Path, task: Task | None = None, progress: Progress = SILENT) -> None:
    """Write a model as one ONNX file, whole or not at all. It replaces only an untouched earlier export.

    The file gives the probabilities of `task`, which is by default the model's own.
    """
    check_exportable(model)
    task = model.task_for(task)
    check_output(path, _KIND)
    parts = _file_parts(model, task, ENCODERS[model.card.features_version], progress.part(0, 0.6))
    writing = progress.part(0.6, 1, tr("Writing the file"))
    with output_draft(path, _KIND) as draft, draft.open("wb") as file:
        size = sum(map(len, parts))
        for part in parts:
            file.write(part)
            writing.update(file.tell() / size)


def _file_parts(model: Model, task: Task, encoder: Encoder, progress: Progress) -> list[bytes]:
    """Build the graph, and return the file's bytes in parts, so that writing them can be cancelled."""
    graph = TracedGraph()
    reading = progress.part(0, 0.7, tr("Reading the speech encoder"))
    networks = encoder.store.sessions(reading, partial(EmbeddedNetwork, graph))
    progress.update(0.7, tr("Building the graph"))
    outputs = trace_model(graph, model, task, encoder, encoder.extractor(networks))
    metadata = [{"key": key, "value": text} for key, text in metadata_of(model, task, encoder).items()]
    return graph.file_parts(
        outputs,
        producer_name="XEmo",
        producer_version=__version__,
        doc_string=model.card.signature,
        metadata_props=metadata,
    )
