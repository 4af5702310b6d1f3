"""Recognising the tables that XEmo wrote, since its results must never come back as true labels."""

from xemo.annotations.tier_files import OWN_TIERS
from xemo.corpus.sources.corrections import LEFT_OUT, LIST_HEADINGS
from xemo.system.outputs import is_untouched_output
from xemo.tables.grid import Grid

LISTING = "clips"
"""The kind of output under which `xemo corpus` records the lists that it writes."""


def is_own_export(grid: Grid) -> bool:
    """Tell whether XEmo wrote a table that must not be read back.

    A list of clips is such a table only until the user edits it. Untouched, it would hide later changes.
    """
    signed = any(OWN_TIERS in cell for cell in _column(grid, "model"))
    by_ear = grid.given == ["file", "start", "end", "purpose", "emotion", "valence"]
    untouched = _is_headed_as_clip_list(grid) and is_untouched_output(grid.sheet.path, LISTING)
    return grid.sheet.is_own or signed or by_ear or untouched or is_of_a_study(grid)


def is_of_a_study(grid: Grid) -> bool:
    """Tell whether a table is a summary of speakers, or a study's table of participants, means or effects."""
    given = set(grid.given)
    of_speakers = {"speaker", "seconds"} <= given and any(each.startswith("share_") for each in given)
    return of_speakers or {"measure", "low", "high"} <= given


def looks_like_predictions(grid: Grid) -> bool:
    """Tell whether a table has probabilities, under headings such as `p_anger` that name its labels."""
    shares = {heading[2:] for heading in grid.given if heading.startswith("p_")}
    return bool(shares.intersection(_column(grid, "label"))) and len(shares) + ("status" in grid.given) > 1


def is_clip_list(grid: Grid) -> bool:
    """Tell whether a table began as the list from `xemo corpus`, even if its columns have been moved."""
    if not _is_headed_as_clip_list(grid):
        return False
    return any(status == "ok" or status.startswith(LEFT_OUT) for status in _column(grid, "status"))


def _is_headed_as_clip_list(grid: Grid) -> bool:
    return set(LIST_HEADINGS) - {"speaker"} <= {heading.casefold() for heading in grid.given}


def _column(grid: Grid, name: str) -> list[str]:
    """Return a sample of the values under a heading, or nothing if there is no such column."""
    headings = [heading.casefold() for heading in grid.given]
    return grid.values(headings.index(name)) if name in headings else []
