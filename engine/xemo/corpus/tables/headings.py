"""The headings that people give their columns, which are data in columns.toml."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache

from xemo.corpus.emotions import folded
from xemo.corpus.settings import Columns
from xemo_resources import ROOT

ROLES = tuple(Columns.model_fields)


@cache
def _words() -> dict[str, list[str]]:
    table = tomllib.loads((ROOT / "tables" / "columns.toml").read_text("utf-8"))
    return {role: list(map(folded, words)) for role, words in table.items()}


@lru_cache(4096)
def rank_as(role: str, heading: str) -> int | None:
    """How usual a heading is for a role, 0 being the most usual; None where it is not known for it."""
    key = re.sub(r"[(\[].*|[\W_]", "", folded(heading))
    return _words()[role].index(key) if key in _words()[role] else None


def roles_among(cells: Iterable[str]) -> int:
    words = [cell for cell in cells if not cell[-1:].isdigit()]  # Spares the work on a table of measurements.
    return len({role for cell in words for role in ROLES if rank_as(role, cell) is not None})


def is_blank(cell: str) -> bool:
    return cell.lower() in _words()["blank"]
