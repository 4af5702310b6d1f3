"""Turning a window of speech into its row of w2v-BERT features."""

import numpy as np

from xemo.data.arrays import Matrix, Row, Samples, Vector
from xemo.features.pretrained.store import Session
from xemo.features.w2v_bert.filter_bank import band_power, encoder_input

_FEWEST_SAMPLES = 1200  # three frames
_FLOOR = 1e-8
"""The least power, as a share of the strongest band's. Digital silence would swamp each band's spread."""
_POWER_EXPONENT = 0.3  # roughly how loudness grows with power
_POOLED_LAYERS = 2


class W2vBertEncoder:
    """The w2v-BERT encoder. It uses one core for a window, and several threads may call it at once."""

    def __init__(self, sessions: list[Session]) -> None:
        self._sessions = sessions

    def __call__(self, samples: Samples) -> Row:
        """Return a window's features: the last layers' mean over time, in which loud frames count most."""
        frames, weights = self.frames(samples)
        row: Row = np.average(frames, axis=0, weights=weights).astype(np.float32)
        return row

    def frames(self, samples: Samples) -> tuple[Matrix, Vector]:
        """Return the mean of the last layers for every 20 ms, and a weight for each by its loudness."""
        samples = np.pad(samples, (0, np.maximum(_FEWEST_SAMPLES - samples.size, 0)))
        power = band_power(samples / np.maximum(np.abs(samples).max(), np.float32(1e-20)))
        layers = self.layers(encoder_input(np.maximum(power, np.maximum(power.max() * _FLOOR, 1e-12))))
        frames = np.stack(layers[-_POOLED_LAYERS:]).mean(axis=0)
        count = frames.shape[0]
        loudness = power[: 2 * count].reshape(count, -1).sum(axis=1) ** _POWER_EXPONENT
        return frames, loudness + 1e-9

    def layers(self, frames: Matrix) -> list[Matrix]:
        """Run the graphs, and return each layer's output, with a row for every 20 ms."""
        outputs = [frames[None]]
        for session in self._sessions:
            outputs += session.run(None, {"frames": outputs[-1]})
        return [output[0] for output in outputs[2:]]  # the first graph is the stem
