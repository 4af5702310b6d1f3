"""Recognising the tables that XEmo wrote, since its results must never come back as true labels."""

from xemo.annotations.tier_files import OWN_TIERS
from xemo.corpus.settings import Columns
from xemo.corpus.sources.corrections import LEFT_OUT, ORIGINS, RESERVED_HEADINGS
from xemo.corpus.sources.label_tables.columns import holds_emotion_words
from xemo.data.tasks import NEGATIVE, POSITIVE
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


def began_as_clip_list(grid: Grid, folder: str, chosen: Columns) -> bool:
    """Tell whether a table began as the list from `xemo corpus`, even if columns were moved or deleted.

    `folder` is the name of the corpus's folder, through which XEmo writes each file's path. `chosen`
    has the roles that the user has given to a label table's columns.
    """
    headings = [heading.casefold() for heading in grid.given]
    if "file" not in headings:
        return False
    has_statuses = any(status == "ok" or status.startswith(LEFT_OUT) for status in _column(grid, "status"))
    has_origins = any(": the " in cell for cell in _column(grid, ORIGINS))
    if has_origins or (has_statuses and {"emotion", "valence"} <= set(headings)):
        return True
    # What is left may as well be a label table of the user's own, which has other headings or other labels.
    paths = [f"/{path}".replace("\\", "/") for path in _column(grid, "file")]
    if chosen != Columns() or not (paths and all(f"/{folder}/" in path for path in paths)):
        return False
    if any(
        _gives_labels(grid, at) for at, heading in enumerate(headings) if heading not in RESERVED_HEADINGS
    ):
        return False
    emotions, valences = _column(grid, "emotion"), set(_column(grid, "valence"))
    are_as_written = valences <= {NEGATIVE, POSITIVE} if emotions and valences else not (emotions or valences)
    return has_statuses or (grid.given[:2] == ["file", "speaker"] and are_as_written)


def _gives_labels(grid: Grid, column: int) -> bool:
    """Tell whether a column belongs in a label table. A list may have a participant's mood from a sheet."""
    is_headed = grid.is_headed(column, "emotion", "valence", "arousal", "rater", "start", "end")
    return is_headed or (holds_emotion_words(grid, column) and not grid.is_headed(column, "state"))


def _column(grid: Grid, name: str) -> list[str]:
    """Return a sample of the values under a heading, or nothing if there is no such column."""
    headings = [heading.casefold() for heading in grid.given]
    return grid.values(headings.index(name)) if name in headings else []
