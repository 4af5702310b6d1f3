"""Finding out how long a recording is."""

from pathlib import Path

from xemo.audio.decode import stream_audio, tracks_of
from xemo.audio.signal import RATE, UnusableAudio


def seconds_in(path: Path) -> float:
    """Return a file's length by decoding it, since the length in its header may be stale or a guess."""
    return sum(map(len, stream_audio(path))) / RATE


def stated_seconds(path: Path) -> float | None:
    """Return a file's rough length without decoding it, or None if it states none or cannot be read."""
    try:
        return tracks_of(path).seconds
    except UnusableAudio:
        return None
