"""PortAudio in a child process.

When a sound server freezes, PortAudio's calls never return, and once a device is unplugged its list is stale.
A process can be killed at any moment, and a new one sees the devices afresh.
"""

import json
import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any, Self

from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress

START_SECONDS = 8


class SoundError(XemoError):
    """No sound can be recorded or played just now."""


class SoundProcess:
    """A child process that lists the devices, records or plays. Leaving its `with` block kills it."""

    def __init__(self, action: str, device: str = "") -> None:
        self._action, self._device = action, device
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "xemo.audio.portaudio", action, device],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Ctrl+C is for the application, which still wants the last words.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.output: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        """The child's output: its first line, then audio as it comes, and b"" at the end."""
        self._reader = threading.Thread(target=self._read, name="xemo-sound", daemon=True)
        self._reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self._reader.join()
        with suppress(OSError):
            self.process.__exit__(None, None, None)

    def greeting(self, progress: Progress) -> dict[str, Any]:
        """Wait for the child's first line and return its JSON.

        Raise `SoundError` for an error or no answer.
        """
        deadline = time.monotonic() + START_SECONDS
        line = None
        while line is None and time.monotonic() < deadline:
            progress.check()
            with suppress(queue.Empty):
                line = self.output.get(timeout=0.05)
        if not line:
            raise SoundError(tr("The computer's sound system does not answer."))
        greeting: dict[str, Any] = json.loads(line)
        if "error" in greeting:
            raise SoundError(self._explain(greeting["error"], greeting.get("detail", "")))
        return greeting

    def _explain(self, error: str, detail: str) -> str:
        """Turn the child's error into advice for the user."""
        if error == "no-portaudio":
            return tr(
                "Sound needs the PortAudio library, which is not installed. "
                "On Debian or Ubuntu, install the package libportaudio2."
            )
        if self._action == "play":
            return tr("No loudspeaker or headphones were found.")
        if sys.platform == "win32":
            # Where its privacy settings forbid a microphone, Windows lists it but silently fails to open it.
            cause = (
                tr("The microphone is there, but could not be opened.")
                if detail.startswith(("Error opening", "Error starting"))
                else tr("The microphone was not found. Check that it is plugged in.")
            )
            advice = tr(
                "In Windows' Settings, under Privacy, then Microphone, let desktop apps use it. "
                "Then close other programs that may hold it, and try again."
            )
            return f"{cause} {advice}"
        if self._device:
            return tr("The microphone “{}” was not found, or is in use.").format(self._device)
        return tr("No microphone was found, or it is in use. Plug one in, and try again.")

    def _read(self) -> None:
        """Copy the child's output to the queue until it ends. This runs on a thread of its own."""
        pipe: Any = self.process.stdout
        data = pipe.readline()
        while data:
            self.output.put(data)
            data = pipe.read1(2**16)
        self.output.put(b"")
