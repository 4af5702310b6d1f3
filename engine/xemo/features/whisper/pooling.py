"""From the encoder's frames to one row."""

import numpy as np

from xemo.data.arrays import Matrix, Row, Vector

_MEL_ROWS_PER_FRAME = 4
_POWER_EXPONENT = 0.3  # roughly how loudness grows with power


def pool(layers: list[Matrix], power: Vector) -> Row:
    """Three means over time, in which loud frames count most. `power` has a value for each mel row."""
    starts = np.arange(0, len(power), _MEL_ROWS_PER_FRAME)
    loudness = np.add.reduceat(power, starts) ** _POWER_EXPONENT
    ending = loudness * ((np.arange(len(starts)) + 0.5) / len(starts)) ** 3
    blocks = [(layers[1:3], loudness), (layers[3:6], loudness), (layers[2:6], ending)]
    means = [np.average(np.mean(chosen, axis=0), axis=0, weights=weights) for chosen, weights in blocks]
    return np.concatenate(means, dtype=np.float32)
