"""Recognising Audacity's exported labels: rows of a start, an end and a label, with no headings."""

from dataclasses import replace

from xemo.annotations.tier_files import OWN_TIERS
from xemo.audio.decode import SUFFIXES as AUDIO_SUFFIXES
from xemo.tables.headings import count_headings
from xemo.tables.sheet import Sheet
from xemo.text.numbers import parse_number

AUDACITY = ["start", "end", "label"]
"""The headings that such a file is given."""


def as_audacity_labels(sheet: Sheet) -> Sheet | None:
    """Return the sheet with headings added if it holds Audacity's labels, and otherwise None."""

    def times(cells: list[str]) -> list[float]:
        return [number for cell in cells[:2] if (number := parse_number(cell)) is not None]

    def is_label(cells: list[str]) -> bool:
        return (
            len(pair := times(cells)) == 2 and pair[0] <= pair[1] and parse_number("".join(cells[2:])) is None
        )

    # A row that begins with a backslash holds the frequencies of the label above it.
    opening = [cells for _, cells in sheet.rows[:100] if cells[0] != "\\"]
    labels = [cells for cells in opening if len(cells) == 3 and is_label(cells)]
    numbered = [cells for cells in opening if times(cells)]
    if 2 * len(labels) <= len(numbered):
        return None
    # Whole numbers may as well be those of a file and a speaker.
    if all(cells[0].isdigit() for cells in labels) and not any(
        sheet.path.with_suffix(each).exists() for each in AUDIO_SUFFIXES
    ):
        return None
    if 2 * len(labels) < len(opening) - 3 or any(
        count_headings(cells) for cells in opening if not times(cells)
    ):
        return None
    # A label at a point has no sound to learn from.
    rows = [(number, cells) for number, cells in sheet.rows if cells[0] != "\\" and times(cells)]
    stretches = [(number, cells) for number, cells in rows if times(cells) != times(cells)[:1] * 2]
    is_own = any(cells[-1].startswith(OWN_TIERS) for _, cells in rows)
    return replace(sheet, rows=[(0, AUDACITY), *stretches], is_headed=True, is_own=is_own)
