"""Turning a clip into its row of Whisper features."""

import numpy as np

from xemo.audio.trim import FRAME, trim
from xemo.data.arrays import Matrix, Row, Samples, Vector
from xemo.features.pretrained.store import Session
from xemo.features.whisper.mel import levelled_power, log_mel

_MOST_FRAMES = 1500  # Whisper has no positions beyond 30 s
_MEL_ROWS_PER_FRAME = 4
_POWER_EXPONENT = 0.3  # roughly how loudness grows with power


class WhisperEncoder:
    """Whisper's encoder. It uses one core for a clip, and several threads may call it at once."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def __call__(self, samples: Samples) -> Row:
        return self.row(trim(samples))

    def row(self, speech: Samples) -> Row:
        """Return the features of a clip that has been trimmed already."""
        power = levelled_power(speech[: _MOST_FRAMES * FRAME])
        return pool(self.layers(log_mel(power)), power.sum(axis=1))

    def layers(self, mel: Matrix) -> list[Matrix]:
        """Return each layer's normalised output. A row is 20 ms in the first, and 40 ms in the rest."""
        return [output[0] for output in self._session.run(None, {"mel": mel[None]})]


def pool(layers: list[Matrix], power: Vector) -> Row:
    """Join three means over time into one row, with loud frames counting most.

    The means are of the early layers, of the late layers, and of layers 3 to 6 towards the clip's end.
    `power` has a value for each mel row.
    """
    starts = np.arange(0, power.size, _MEL_ROWS_PER_FRAME, like=power)
    loudness = np.add.reduceat(power, starts) ** _POWER_EXPONENT
    ending = loudness * ((starts // _MEL_ROWS_PER_FRAME + 0.5) / starts.size) ** 3
    blocks = [(layers[1:3], loudness), (layers[3:6], loudness), (layers[2:6], ending)]
    means = [np.average(np.stack(each).mean(axis=0), axis=0, weights=weights) for each, weights in blocks]
    return np.concatenate(means).astype(np.float32)
