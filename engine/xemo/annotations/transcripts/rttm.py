"""Reading RTTM files, which hold turns without words."""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from xemo.annotations.tier_files import OWN_TIERS
from xemo.annotations.transcripts.cues import Cue, plain

OWN_MARK = OWN_TIERS
"""XEmo marks its exports with this in the unused sixth field, since other programs fail on comments."""


def read_rttm(text: str, recording: Path) -> list[Cue]:
    """Return this recording's turns from a file that may hold those of several recordings."""
    by_recording = defaultdict(list)
    lines = [line for line in map(str.strip, text.splitlines()) if line and line[0] not in ";#"]
    for line in lines:
        if line.split()[0].upper() == "SPEAKER":
            name, start, seconds, mark, speaker = _fields(line)
            if mark != OWN_MARK:
                by_recording[as_field(name)].append(Cue(start, start + seconds, "", speaker))
    if lines and not re.search(r"^\s*(?:SPEAKER|SPKR-INFO)\s", text, re.MULTILINE | re.IGNORECASE):
        raise ValueError("no turns")
    if len(by_recording) == 1:
        return by_recording.popitem()[1]
    return by_recording[as_field(recording.stem)] or by_recording[as_field(recording.name)]


def _fields(line: str) -> tuple[str, float, float, str, str]:
    """Return a line's recording, start, duration, mark and speaker, allowing for spaces in the names."""
    number = r"\s+(-?[\d.,]+(?:e-?\d+)?)"
    if not (match := re.match(rf"\S+ (.+?) \S+{number}{number} ([^\d\s]\S*) \S+ (.+)", plain(line))):
        raise ValueError(line)
    speaker = re.sub(r" (?:\d*\.\d+ )?<NA>.*| \d*\.\d+$", "", match[5])
    return match[1], float(match[2].replace(",", ".")), float(match[3].replace(",", ".")), match[4], speaker


def as_field(name: str) -> str:
    """Make a name safe for pyannote, which splits at spaces, heeds quotes and reads `NA` as no value."""
    field = re.sub('[ "<>#]', "_", plain(unicodedata.normalize("NFC", name)))
    return f"{field}_" if re.fullmatch("|n/?a|-?nan|null|none", field, re.IGNORECASE) else field
