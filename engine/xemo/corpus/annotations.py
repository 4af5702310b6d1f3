"""Labelled intervals in Praat's TextGrid and ELAN's EAF files."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from xemo.errors import XemoError
from xemo.language import tr

SUFFIXES = (".TextGrid", ".textgrid", ".Textgrid", ".TEXTGRID", ".eaf", ".EAF")
MOST_BYTES = 50 * 2**20
OWN_TIERS = "XEmo"
"""The tiers that XEmo exports begin so, and are never read back as labels."""


class Interval(NamedTuple):
    start: float
    end: float
    text: str


def annotations_beside(audio: Path) -> list[Path]:
    """The TextGrid and ELAN files with the recording's name."""
    found = filter(Path.is_file, map(audio.with_suffix, SUFFIXES))
    return list({path.suffix.lower(): path for path in found}.values())


def marked_tiers(paths: Iterable[Path]) -> dict[str, list[Interval]] | None:
    """The tiers of all these files together, less XEmo's own; None where there are only XEmo's exports."""
    tiers: dict[str, list[Interval]] | None = None
    for found in map(read_tiers, paths):
        marked = {name: each for name, each in found.items() if not name.startswith(OWN_TIERS)}
        if marked or not found:
            tiers = marked | (tiers or {})
    return tiers


def read_tiers(path: Path) -> dict[str, list[Interval]]:
    """Each interval tier's intervals that have text, in order of time, in seconds."""
    is_elan = path.suffix.lower() == ".eaf"
    try:
        if path.stat().st_size > MOST_BYTES:
            raise XemoError(
                tr("{} is larger than {} MB, which is the limit.").format(path, MOST_BYTES // 2**20)
            )
        tiers = _elan_tiers(path) if is_elan else _praat_tiers(path)
    except XemoError:
        raise
    except OSError as error:
        raise XemoError(tr("Cannot read {}: {}.").format(path, error.strerror)) from error
    except Exception as error:  # Both libraries meet a damaged file with errors of any type.
        problem = (
            tr("Cannot read {}. Open it and save it again in ELAN.")
            if is_elan
            else tr("Cannot read {}. Open it and save it again in Praat, as a text file in UTF-8 or UTF-16.")
        )
        raise XemoError(problem.format(path)) from error
    return {
        name: sorted(
            Interval(start, end, text.strip()) for start, end, text in found if text.strip() and end > start
        )
        for name, found in tiers.items()
    }


def _praat_tiers(path: Path) -> dict[str, list[Interval]]:
    from praatio import textgrid

    grid = textgrid.openTextgrid(str(path), False, reportingMode="silence", duplicateNamesMode="rename")
    return {
        tier.name: [Interval(*entry) for entry in tier.entries]
        for tier in grid.tiers
        if isinstance(tier, textgrid.IntervalTier)
    }


def _elan_tiers(path: Path) -> dict[str, list[Interval]]:
    from pympi.Elan import Eaf

    document = Eaf(str(path), suppress_version_warning=True)
    return {
        name: [
            Interval(start / 1000, end / 1000, text or "")
            for start, end, text, *_ in document.get_annotation_data_for_tier(name)
            if start is not None and end is not None
        ]
        for name in document.get_tier_names()
    }
