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
LIKELY = 0.5
FEWEST_FRAMES, _FEWEST_DOUBTFUL = 5, 12
_SLOWED_FRAMES, _SLOWED_SURE = 24, 0.69
DETECTOR_PATH = ROOT / "speech_detector" / "silero.onnx"
STATE_SHAPE = (1, 1, 128)


@cache
def _session() -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    model = DETECTOR_PATH.read_bytes()
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class SpeechDetector:
    """Follows one stream; samples that do not fill a frame wait for the next call."""

    def __init__(self) -> None:
        self._held = np.zeros(CONTEXT, np.float32)
        self._hidden = self._cell = np.zeros(STATE_SHAPE, np.float32)

    def probabilities(self, samples: Samples) -> Vector:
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
    """Whether enough frames sound like speech. The detector takes some hums for it, but they never swell."""
    spoken = frames[probabilities >= LIKELY]
    return len(spoken) >= FEWEST_FRAMES and bool(swells(spoken))


def swells(frames: Samples) -> np.bool_:
    """Tell whether the loudest of three or more frames stand out from the soft ones, as syllables do."""
    power = np.convolve(frames.var(axis=1), np.ones(3), "valid")
    stands_out: np.bool_ = power.max() > 1.5 * np.percentile(power, 15)
    return stands_out


def has_speech(samples: Samples) -> bool:
    """Whether a clip holds any speech, however loudly or quietly it was recorded."""
    centred = samples - samples.mean()
    # The detector is not blind to level, and at any one level it misses the odd scream or whisper.
    # At full level it half believes in sneezes and engines, so there it must hear more.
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
    """The detector knows no voice that is pitched as high as a scream, so it gets the sound slowed down.

    Cocks and dogs then sound a little like people too, so it must be sure for longer, and at two levels.
    """
    for slowing in 1.5, 2.5:
        slow = np.pad(soxr.resample(samples - samples.mean(), RATE, RATE * slowing), (0, FRAME))
        sureness = 0.0
        for level in 1.0, 0.03:
            speech = SpeechDetector().probabilities(slow * np.float32(level / max(peak(slow), 1e-9)))
            sureness += np.convolve(speech, np.ones(_SLOWED_FRAMES)).max() / _SLOWED_FRAMES / 2
            if sureness + 0.5 < _SLOWED_SURE:
                break
        if sureness >= _SLOWED_SURE and is_speech(slow[: len(speech) * FRAME].reshape(-1, FRAME), speech):
            return True
    return False
