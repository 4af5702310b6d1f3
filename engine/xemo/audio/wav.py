"""Saving audio, which happens only when the user asks."""

import io
from pathlib import Path

import soundfile

from xemo.audio.signal import RATE, to_pcm16
from xemo.data.arrays import Samples
from xemo.system.files import atomic_path


def save_wav(samples: Samples, path: Path) -> None:
    content = io.BytesIO()
    soundfile.write(content, to_pcm16(samples), RATE, format="WAV")
    with atomic_path(path) as draft:
        draft.write_bytes(content.getvalue())
