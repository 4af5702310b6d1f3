"""Saving audio, which happens only when the user asks."""

import io

import soundfile

from xemo.audio.signal import RATE, to_pcm16
from xemo.data.arrays import Samples


def wav_bytes(samples: Samples) -> bytes:
    """Return the content of a 16-bit WAV file that holds these 16 kHz samples."""
    content = io.BytesIO()
    soundfile.write(content, to_pcm16(samples), RATE, format="WAV")
    return content.getvalue()
