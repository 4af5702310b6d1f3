"""How long a file is."""

from pathlib import Path

import soundfile

from xemo.audio.decode import stream_audio
from xemo.audio.signal import RATE


def stated_seconds(path: Path) -> float | None:
    """What the file's header says, where soundfile can read it."""
    try:
        with path.open("rb") as file:
            return float(soundfile.info(file).duration)
    except (OSError, soundfile.SoundFileError):
        return None


def seconds_in(path: Path) -> float:
    return stated_seconds(path) or sum(map(len, stream_audio(path))) / RATE
