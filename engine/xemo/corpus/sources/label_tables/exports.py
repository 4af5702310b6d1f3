"""Recognising the tables that XEmo wrote, since its results must never come back as true labels."""

from dataclasses import replace

from xemo.annotations.tier_files import OWN_TIERS
from xemo.corpus.sources.corrections import LEFT_OUT, ORIGINS, RESERVED_HEADINGS
from xemo.system.outputs import is_untouched_output, was_output
from xemo.tables.grid import Grid

LISTING = "clips"
"""The kind of output under which `xemo corpus` records the lists that it writes."""


def is_own_export(grid: Grid) -> bool:
    """Tell whether XEmo wrote a table that must not be read back.

    A list of clips is such a table only until the user edits it. Untouched, it would hide later changes.
    """
    signed = any(OWN_TIERS in cell for cell in _column(grid, "model"))
    by_ear = grid.given == ["file", "start", "end", "purpose", "emotion", "valence"]
    untouched = grid.given[:1] == ["file"] and is_untouched_output(grid.sheet.path, LISTING)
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


def marked_if_a_list(grid: Grid) -> Grid:
    """Mark a table that began as the list from `xemo corpus`, even if columns were moved or deleted."""
    return replace(grid, sheet=replace(grid.sheet, is_clip_list=True)) if _began_as_a_list(grid) else grid


def _began_as_a_list(grid: Grid) -> bool:
    """Know a list by the place that XEmo wrote it to, or else by XEmo's own words in it."""
    headings = [heading.casefold() for heading in grid.given]
    if "file" not in headings:
        return False
    if was_output(grid.sheet.path, LISTING) or any(": the " in cell for cell in _column(grid, ORIGINS)):
        return True
    if not any(status == "ok" or status.startswith(LEFT_OUT) for status in _column(grid, "status")):
        return False
    # A user's own table may say `ok` too, but it has other headings for its speakers or its labels.
    has_other_labels = any(headings[at] not in RESERVED_HEADINGS for at in grid.headed("emotion", "valence"))
    return {"emotion", "valence"} <= set(headings) or ("speaker" in headings and not has_other_labels)


def _column(grid: Grid, name: str) -> list[str]:
    """Return a sample of the values under a heading, or nothing if there is no such column."""
    headings = [heading.casefold() for heading in grid.given]
    return grid.values(headings.index(name)) if name in headings else []
