"""Labelled intervals in Praat's TextGrid and ELAN's EAF files."""

from pathlib import Path
from typing import NamedTuple

from xemo.errors import XemoError
from xemo.language import tr

SUFFIXES = (".TextGrid", ".textgrid", ".Textgrid", ".TEXTGRID", ".eaf", ".EAF")
MOST_BYTES = 50 * 2**20


class Interval(NamedTuple):
    start: float
    end: float
    text: str


def annotation_beside(audio: Path) -> Path | None:
    """The TextGrid or ELAN file with the recording's name, if there is one."""
    return next(filter(Path.is_file, map(audio.with_suffix, SUFFIXES)), None)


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
