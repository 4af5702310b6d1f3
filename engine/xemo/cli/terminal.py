"""Writing to the terminal: messages and progress to standard error, and results to standard output."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from xemo.export.spreadsheet import CsvTable, save_csv, to_csv
from xemo.progress import Progress


def tell(message: str) -> None:
    """Print a message on standard error."""
    if sys.stderr:  # None where it was closed, and `print` would then write among the results.
        print(message, file=sys.stderr, flush=True)


def show(text: str) -> None:
    """Print a result on standard output, in UTF-8 whatever the locale."""
    sys.stdout.buffer.write(f"{text}\n".encode("utf-8", "backslashreplace"))
    sys.stdout.buffer.flush()


def as_file(path: Path | None) -> Path | None:
    """Return the path of an output, or None if it stands for standard output."""
    return None if str(path) in ("-", "/dev/stdout") else path


def write_table(table: CsvTable, path: Path | None, kind: str) -> None:
    """Write a table as CSV, to a file or else to standard output. `kind` is as in `write_output`."""
    if file := as_file(path):
        save_csv(table, file, kind)
    else:
        show(to_csv(table).decode().removesuffix("\n"))


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """Yield a `Progress` that draws a bar on a terminal.

    In a pipe it draws nothing, since an error should be the only message there.
    """
    with ExitStack() as cleanup:
        progress = Progress()
        if sys.stderr and sys.stderr.isatty():
            from rich import console
            from rich import progress as bars

            text = bars.TextColumn("{task.description}", markup=False)
            columns = (text, bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeRemainingColumn())
            bar = bars.Progress(*columns, console=console.Console(stderr=True), transient=True)
            task = cleanup.enter_context(bar).add_task("", total=1)
            progress = Progress(lambda done, message: bar.update(task, completed=done, description=message))
        # After Ctrl+C, threads that are deep in a long file stop too.
        cleanup.callback(progress.cancel.set)
        yield progress
