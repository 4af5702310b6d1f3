"""`xemo predict`."""

from pathlib import Path
from typing import Annotated

import typer

from xemo.cli.options import CsvOption, ModelOption, NoAdaptOption, TaskOption, model_from
from xemo.cli.terminal import terminal_progress, write_table
from xemo.corpus.load import gather_recordings
from xemo.export.tables import prediction_table
from xemo.model import predict as prediction


def predict(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Audio files, or folders of them.")],
    model: ModelOption = None,
    task: TaskOption = None,
    no_adapt: NoAdaptOption = False,
    csv: CsvOption = None,
) -> None:
    """Give the class of each short file, and of each utterance in a long one."""
    loaded = model_from(model)
    classes = loaded.classes(task)
    with terminal_progress() as progress:
        predictions = prediction.predict(loaded, gather_recordings(paths), task, not no_adapt, progress)
    write_table(prediction_table(predictions, classes), csv)
