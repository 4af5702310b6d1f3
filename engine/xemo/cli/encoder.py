"""`xemo encoder`."""

from pathlib import Path
from typing import Annotated

import typer

from xemo.cli.terminal import show, terminal_progress
from xemo.features import whisper


def encoder(
    folder: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="FOLDER", help="A copy of openai/whisper-small, in place of a download."
        ),
    ] = None,
) -> None:
    """Install the speech encoder now, so that XEmo needs no network later."""
    with terminal_progress() as progress:
        whisper.install(progress, folder)
    show(f"The speech encoder is ready: {whisper.encoder_path()}")
