"""Speaking into, freezing and unplugging the microphone of ../shared/with-virtual-mic."""

import os
import signal
import subprocess
from contextlib import contextmanager


class VirtualMicrophone:
    def __init__(self, server):
        self._server = server
        self._speakers = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for speaker in self._speakers:
            speaker.kill()
            speaker.wait()

    def speak(self, path):
        """Returns at once, with the process that is speaking."""
        self._speakers.append(subprocess.Popen(["paplay", "--device=mic", path]))
        return self._speakers[-1]

    @contextmanager
    def frozen(self):
        os.kill(self._server, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(self._server, signal.SIGCONT)

    @contextmanager
    def unplugged(self):
        _pactl("unload-module", "module-null-sink")
        try:
            yield
        finally:
            sink = ("load-module", "module-null-sink", "rate=48000", "norewinds=1")
            _pactl(*sink, "sink_name=mic", "channels=1", "format=float32le")
            _pactl(*sink, "sink_name=speakers")


def _pactl(*arguments):
    subprocess.run(["pactl", *arguments], check=True, capture_output=True)
