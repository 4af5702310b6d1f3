"""The key under which a project keeps a recording's corrections by hand, and its sections.

A key is `BYTES-SOUND`, followed by a space and the channel's number where one channel was chosen. Either
half is enough to recognise the recording, as with labels by ear:

- SOUND is a hash of the decoded samples. It outlives new tags and lossless conversion.
- BYTES is a hash of the file. It outlives a decoder that rounds differently, as on another computer.

Projects of format 2 stored BYTES alone. Such a key still matches, and the project completes it once.
"""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from xemo.audio.decode import stream_audio
from xemo.audio.decoder.process import decoder_version
from xemo.progress import Progress
from xemo.system import cache
from xemo.system.files import recording_hash

_HASH_DIGITS = 32


class RecordingKey(NamedTuple):
    """A recording's key, split into the hash of its bytes, the hash of its sound, and its channel."""

    content: str
    sound: str
    """The hash of the decoded samples, which is empty in a key of format 2."""
    channel: int | None

    @classmethod
    def of(cls, path: Path, channel: int | None, progress: Progress) -> "RecordingKey":
        """Work out a recording's key. It is decoded only the first time that its bytes are seen."""
        content = content_key(path)
        entry = cache.entry_for("segments", "sound", content, channel, decoder_version())
        if (sound := cache.read_entry(entry)) is None:
            digest = hashlib.sha256()
            for block in stream_audio(path, channel):
                progress.check()
                digest.update(block.tobytes())
            cache.write_entry(entry, sound := np.frombuffer(digest.digest(), np.uint8))
        return cls(content, sound.tobytes().hex()[:_HASH_DIGITS], channel)

    @classmethod
    def parse(cls, key: str) -> "RecordingKey":
        """Split a stored key into its parts."""
        hashes, _, channel = key.partition(" ")
        content, _, sound = hashes.partition("-")
        return cls(content, sound, int(channel) if channel else None)

    def __str__(self) -> str:
        hashes = f"{self.content}-{self.sound}" if self.sound else self.content
        return hashes if self.channel is None else f"{hashes} {self.channel}"

    def matches(self, key: str) -> bool:
        """Tell whether a stored key is about the same recording and channel."""
        other = RecordingKey.parse(key)
        same_sound = bool(self.sound) and self.sound == other.sound
        return self.channel == other.channel and (self.content == other.content or same_sound)

    def among(self, stored: Iterable[str]) -> str:
        """Return the stored key of this recording, or else this key itself as text."""
        matching = list(filter(self.matches, stored))
        # Two copies of one sound may each have been corrected before keys knew the sound.
        return min(matching, key=lambda key: not key.startswith(self.content), default=str(self))


def content_key(path: Path) -> str:
    """Return the half of a recording's key that comes from its bytes."""
    return recording_hash(path)[:_HASH_DIGITS]
