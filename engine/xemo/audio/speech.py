"""How likely each 32 ms of audio is to be speech, by the Silero detector."""

from functools import cache
from typing import Any

import numpy as np
import soxr

from xemo.audio.signal import RATE, peak
from xemo.data.arrays import Samples, Vector
from xemo_resources import ROOT

FRAME = 512
CONTEXT = 64
"""The detector sees each frame together with this many samples before it."""
LIKELY = 0.5
"""A frame with at least this probability counts as speech."""
FEWEST_FRAMES, _FEWEST_DOUBTFUL = 5, 12
_SLOWED_FRAMES, _SLOWED_SURE = 24, 0.69
DETECTOR_PATH = ROOT / "speech_detector" / "silero.onnx"
STATE_SHAPE = (1, 1, 128)


@cache
def _session() -> Any:
    """Load the detector into ONNX Runtime, once, to run on a single thread."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    model = DETECTOR_PATH.read_bytes()
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class SpeechDetector:
    """Runs the detector over one stream of samples, keeping its state from call to call."""

    def __init__(self) -> None:
        self._held = np.zeros(CONTEXT, np.float32)
        self._hidden = self._cell = np.zeros(STATE_SHAPE, np.float32)

    def probabilities(self, samples: Samples) -> Vector:
        """Return the probability of speech in each new frame. Leftover samples wait for the next call."""
        audio = np.concatenate([self._held, samples])
        count = (len(audio) - CONTEXT) // FRAME
        self._held = audio[count * FRAME :]
        if count == 0:
            return np.zeros(0)
        frames = np.lib.stride_tricks.sliding_window_view(audio, CONTEXT + FRAME)[::FRAME]
        inputs = {"input": np.ascontiguousarray(frames), "h": self._hidden, "c": self._cell}
        speech, self._hidden, self._cell = _session().run(["speech_probs", "hn", "cn"], inputs)
        return np.asarray(speech)


def is_speech(frames: Samples, probabilities: Vector) -> bool:
    """Tell whether enough frames sound like speech, and swell as syllables do.

    The detector takes some hums for speech, but they never swell.
    """
    spoken = frames[probabilities >= LIKELY]
    return len(spoken) >= FEWEST_FRAMES and bool(swells(spoken))


def swells(frames: Samples) -> np.bool_:
    """Tell whether the loudest of three or more frames stand out from the soft ones, as syllables do."""
    power = np.convolve(frames.var(axis=1), np.ones(3), "valid")
    stands_out: np.bool_ = power.max() > 1.5 * np.percentile(power, 15)
    return stands_out


def has_speech(samples: Samples) -> bool:
    """Tell whether a clip holds any speech, however loudly or quietly it was recorded."""
    centred = samples - samples.mean()
    # The detector is not blind to level, and at any one level it misses the odd scream or whisper.
    # At full level it half takes sneezes and engines for speech, so there it must find more frames.
    for level, fewest in (0.2, FEWEST_FRAMES), (0.03, FEWEST_FRAMES), (1.0, _FEWEST_DOUBTFUL):
        levelled = centred * np.float32(level / max(peak(centred), 1e-9))
        detector, probabilities = SpeechDetector(), np.zeros(0)
        for start in range(0, len(levelled), RATE // 2):
            probabilities = np.append(
                probabilities, detector.probabilities(levelled[start : start + RATE // 2])
            )
            frames = levelled[: len(probabilities) * FRAME].reshape(-1, FRAME)
            heard = np.count_nonzero(probabilities >= LIKELY)
            if heard >= fewest and is_speech(frames, probabilities):
                return True
        # A whisper swells only above the rumble of its room.
        if heard >= _FEWEST_DOUBTFUL and is_speech(np.diff(frames), probabilities):
            return True
    return is_shouted(centred)


def is_shouted(samples: Samples) -> bool:
    """Tell whether the sound is a shout or a scream, by running the detector on it slowed down.

    The detector knows no voice that is pitched as high as a scream. Slowed down, cocks and dogs sound a
    little like people too, so the detector must be confident for longer, and at two levels.
    """
    for slowing in 1.5, 2.5:
        slow = np.pad(soxr.resample(samples - samples.mean(), RATE, RATE * slowing), (0, FRAME))
        confidence = 0.0
        for level in 1.0, 0.03:
            speech = SpeechDetector().probabilities(slow * np.float32(level / max(peak(slow), 1e-9)))
            confidence += np.convolve(speech, np.ones(_SLOWED_FRAMES)).max() / _SLOWED_FRAMES / 2
            if confidence + 0.5 < _SLOWED_SURE:
                break
        if confidence >= _SLOWED_SURE and is_speech(slow[: len(speech) * FRAME].reshape(-1, FRAME), speech):
            return True
    return False
