"""The `xemo` command."""

import sys
from typing import Annotated

import typer

from xemo import __version__
from xemo.cli.compare import compare, reproduce
from xemo.cli.corpus import corpus
from xemo.cli.doctor import doctor
from xemo.cli.encoder import encoder
from xemo.cli.export import export
from xemo.cli.live import devices, live
from xemo.cli.predict import predict
from xemo.cli.study import study
from xemo.cli.train import train
from xemo.errors import XemoError, explain
from xemo.system.paths import keep_library_files_in_cache

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.command()(corpus)
app.command()(train)
app.command()(predict)
app.command()(study)
app.command()(live)
app.command()(export)
app.command()(compare)
app.command()(reproduce)
app.command()(devices)
app.command()(encoder)
app.command()(doctor)


@app.callback(invoke_without_command=True)
def _options(version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False) -> None:
    """Speech emotion recognition for languages that have no labelled corpus."""
    if version:
        print(__version__)
        raise typer.Exit


def main() -> None:
    keep_library_files_in_cache()
    try:
        app(prog_name="xemo")
    except (XemoError, OSError) as error:
        sys.exit(explain(error))
