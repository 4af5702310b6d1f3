"""The largest tables that XEmo reads. Anything larger is refused before it fills the memory."""

from pathlib import Path

from xemo.errors import XemoError
from xemo.language import tr

_MB = 2**20
MOST_BYTES = 100 * _MB
MOST_UNPACKED_BYTES = 500 * _MB
MOST_ROWS = 1_000_000
MOST_CELLS = 20_000_000


def check_bytes(path: Path, count: int) -> None:
    if count > MOST_BYTES:
        problem = tr("{} is larger than {} MB, which is the limit for a table.")
        raise XemoError(problem.format(path.name, MOST_BYTES // _MB))


def check_unpacked_bytes(path: Path, count: int) -> None:
    if count > MOST_UNPACKED_BYTES:
        problem = tr("{} unpacks to more than {} MB, which is the limit for a table.")
        raise XemoError(problem.format(path.name, MOST_UNPACKED_BYTES // _MB))


def check_rows(path: Path, count: int) -> None:
    if count > MOST_ROWS:
        problem = tr("{} has more than {:,} rows, which is the limit for a table.")
        raise XemoError(problem.format(path.name, MOST_ROWS))


def check_cells(path: Path, count: int) -> None:
    if count > MOST_CELLS:
        problem = tr("{} spans more than {:,} cells, which is the limit for a table.")
        raise XemoError(problem.format(path.name, MOST_CELLS))
