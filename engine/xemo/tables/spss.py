"""Reading SPSS data files. The library can crash on a damaged one, so it runs in a child process."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.tables import limits

SUFFIXES = (".sav", ".zsav")

_COMMAND = (sys.executable, "-P", "-m", "xemo.tables.spss_process")
_PATIENCE_SECONDS = 120


def read_spss(path: Path, data: bytes, progress: Progress) -> list[list[object]]:
    """Return the variables' names, and then each case, with value labels in place of the codes."""
    if data.startswith(b"ENCRYPTED", 8):
        raise XemoError(tr("{} has a password. Save a copy without one in SPSS.").format(path.name))
    if not (output := _run_reader(path, progress)):
        problem = tr("{} is damaged, or is not an SPSS data file. Save it again, or export it as CSV.")
        raise XemoError(problem.format(path.name))
    cases, variables, rows = json.loads(output)
    limits.check_rows(path, cases)
    limits.check_cells(path, cases * variables)
    return list(rows)


def _run_reader(path: Path, progress: Progress) -> bytes:
    """Return what the child process wrote, or nothing if it failed or took too long."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    with subprocess.Popen(
        [*_COMMAND, path, str(limits.MOST_ROWS), str(limits.MOST_CELLS)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        try:
            while time.monotonic() < deadline:
                progress.check()
                with suppress(subprocess.TimeoutExpired):
                    output, _ = process.communicate(timeout=0.1)
                    return b"" if process.returncode else output
        finally:
            process.kill()
    return b""
