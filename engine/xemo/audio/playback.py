"""Playing audio."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import soxr

from xemo.audio.signal import RATE
from xemo.audio.sound_process import SoundError, SoundProcess
from xemo.data.arrays import Samples
from xemo.language import tr
from xemo.progress import SILENT, Progress

_GRACE_SECONDS = 5


def play(samples: Samples, progress: Progress = SILENT) -> None:
    """Play 16 kHz samples, and return when they have ended. Progress is the share that has been played."""
    seconds = max(len(samples), 1) / RATE

    def send(sound: SoundProcess, rate: float) -> None:
        """Write the samples to the child process, at the loudspeaker's rate."""
        assert sound.process.stdin
        with suppress(OSError, ValueError), sound.process.stdin as pipe:
            pipe.write(soxr.resample(samples, RATE, rate).tobytes())

    with ThreadPoolExecutor(1, "xemo-play") as sender, SoundProcess("play") as sound:
        sender.submit(send, sound, sound.greeting(progress)["rate"])
        started = time.monotonic()
        while sound.process.poll() is None:
            played = time.monotonic() - started
            if played > seconds + _GRACE_SECONDS:
                raise SoundError(tr("The computer's sound system does not answer."))
            progress.update(min(1, played / seconds))
            progress.cancel.wait(0.05)
