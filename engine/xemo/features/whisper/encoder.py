"""From a clip to its row of features."""

import numpy as np

from xemo.audio.trim import FRAME, trim
from xemo.data.arrays import Matrix, Row, Samples
from xemo.features.pretrained.store import Session
from xemo.features.whisper.mel import levelled_power, log_mel
from xemo.features.whisper.pooling import pool

_MOST_FRAMES = 1500  # Whisper has no positions beyond 30 s


class WhisperEncoder:
    """Uses one core for a clip, and may be called from several threads at once."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def __call__(self, samples: Samples) -> Row:
        power = levelled_power(trim(samples)[: _MOST_FRAMES * FRAME])
        return pool(self.layers(log_mel(power)), power.sum(axis=1))

    def layers(self, mel: Matrix) -> list[Matrix]:
        """Each layer's normalised output, a row for every 20 ms in the first and every 40 ms in the rest."""
        return [output[0] for output in self._session.run(None, {"mel": np.ascontiguousarray(mel[None])})]
