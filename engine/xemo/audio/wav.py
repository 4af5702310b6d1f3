"""Saving audio, which happens only when the user asks."""

import io
from pathlib import Path

import soundfile

from xemo.audio.signal import RATE, to_pcm16
from xemo.data.arrays import Samples
from xemo.system.outputs import write_output


def wav_bytes(samples: Samples) -> bytes:
    content = io.BytesIO()
    soundfile.write(content, to_pcm16(samples), RATE, format="WAV")
    return content.getvalue()


def save_wav(samples: Samples, path: Path) -> None:
    write_output(path, "audio", wav_bytes(samples))
