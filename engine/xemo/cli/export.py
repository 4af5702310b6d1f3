"""`xemo export`."""

from pathlib import Path
from typing import Annotated

import typer

from xemo.cli.options import ModelOption, TaskOption, model_from
from xemo.cli.terminal import tell, terminal_progress
from xemo.export.onnx.file import save_onnx
from xemo.export.onnx.metadata import exported_licence


def export(
    onnx: Annotated[Path, typer.Option("--onnx", metavar="OUT.onnx", help="The file to write.")],
    model: ModelOption = None,
    task: TaskOption = None,
) -> None:
    """Write a model of the method auto as one file that runs with ONNX Runtime alone."""
    loaded = model_from(model)
    with terminal_progress() as progress:
        save_onnx(loaded, onnx, task, progress)
    tell(f"Saved as {onnx}. {exported_licence(loaded)}")
