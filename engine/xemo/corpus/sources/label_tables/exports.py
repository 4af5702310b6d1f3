"""Tables that XEmo wrote. Its results must never come back as the truth."""

from xemo.annotations.tier_files import OWN_TIERS
from xemo.system.outputs import is_untouched_output
from xemo.tables.grid import Grid

LISTING = "clips"
"""The kind of output that `xemo corpus` writes."""


def is_own_export(grid: Grid) -> bool:
    """A listing is one only while it is untouched, when it would hide what has changed in the folder."""
    signed = any(OWN_TIERS in cell for cell in _column(grid, "model"))
    by_ear = grid.given == ["file", "start", "end", "purpose", "emotion", "valence"]
    untouched = _is_headed_as_listing(grid) and is_untouched_output(grid.sheet.path, LISTING)
    return grid.sheet.is_own or signed or by_ear or untouched or is_of_a_study(grid)


def is_of_a_study(grid: Grid) -> bool:
    """A summary of speakers, or a study's table of participants, means or effects."""
    given = set(grid.given)
    of_speakers = {"speaker", "seconds"} <= given and any(each.startswith("share_") for each in given)
    return of_speakers or {"measure", "low", "high"} <= given


def looks_like_predictions(grid: Grid) -> bool:
    """A column such as `p_id` is no probability: those are named for the labels."""
    shares = {heading[2:] for heading in grid.given if heading.startswith("p_")}
    return bool(shares.intersection(_column(grid, "label"))) and len(shares) + ("status" in grid.given) > 1


def is_listing(grid: Grid) -> bool:
    """Also after its columns have been moved or retitled in another case."""
    return _is_headed_as_listing(grid) and "ok" in _column(grid, "status")


def _is_headed_as_listing(grid: Grid) -> bool:
    return {"file", "emotion", "valence", "status"} <= {heading.casefold() for heading in grid.given}


def _column(grid: Grid, name: str) -> list[str]:
    headings = [heading.casefold() for heading in grid.given]
    return grid.values(headings.index(name)) if name in headings else []
