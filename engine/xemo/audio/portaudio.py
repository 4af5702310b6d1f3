"""The only code that touches PortAudio. It runs in a process of its own; see `sound_process`.

The first line of its output is JSON that gives an error, the devices, or the stream's format. Raw float32
audio follows, on standard output for `record` and on standard input for `play`.
"""

import json
import os
import queue
import sys
import threading
from typing import Any

BLOCK_SECONDS = 0.032


def main() -> None:
    """Do the action that the arguments name: "devices", "record" or "play"."""
    action, wanted = sys.argv[-2:]
    try:
        import sounddevice
    except OSError:
        _send_json(error="no-portaudio")
        return
    try:
        if action == "devices":
            _send_json(devices=[device["name"] for device in _inputs(sounddevice)])
        elif action == "record":
            _record(sounddevice, wanted)
        else:
            _play(sounddevice)
    except (sounddevice.PortAudioError, ValueError) as error:
        _send_json(error="no-device", detail=str(error))


def _send_json(**message: Any) -> None:
    os.write(1, json.dumps(message).encode() + b"\n")


def _inputs(sounddevice: Any) -> list[Any]:
    """List the input devices of the default host API. The other APIs list the same devices again."""
    usual = sounddevice.default.hostapi
    return [
        each
        for each in sounddevice.query_devices()
        if each["max_input_channels"] and each["hostapi"] == usual
    ]


def _record(sounddevice: Any, wanted: str) -> None:
    """Write a microphone's sound to standard output.

    `wanted` is its name or number, or "" for the default.
    """
    # Standard input closes when the application ends, however it ends.
    threading.Thread(target=lambda: (os.read(0, 1), os._exit(0)), daemon=True).start()
    named = [each["index"] for each in _inputs(sounddevice) if each["name"] == wanted]
    choice = named[0] if named else int(wanted) if wanted.isdecimal() else wanted or None
    device = sounddevice.query_devices(choice, "input")
    rate, most = device["default_samplerate"], device["max_input_channels"]
    blocks: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def open_stream(channels: int) -> Any:
        return sounddevice.RawInputStream(
            rate, round(rate * BLOCK_SECONDS), device["index"], channels, "float32",
            callback=lambda data, *_: blocks.put(bytes(data)), finished_callback=lambda: blocks.put(b""),
        )  # fmt: skip

    try:
        stream = open_stream(min(most, 2))
    except sounddevice.PortAudioError:
        # Some interfaces open only with all their channels.
        stream = open_stream(most)
    stream.start()
    _send_json(rate=stream.samplerate, channels=stream.channels)
    with open(1, "wb", closefd=False) as output:
        while block := blocks.get():
            output.write(block)
            output.flush()


def _play(sounddevice: Any) -> None:
    """Play the mono sound that arrives on standard input."""
    stream = sounddevice.RawOutputStream(channels=1, dtype="float32", latency=0.2)
    _send_json(rate=stream.samplerate)
    with stream, open(0, "rb", closefd=False) as audio:
        while block := audio.read(4096):
            stream.write(block)


if __name__ == "__main__":
    main()
    # PortAudio's own clean-up hangs when the sound server is frozen.
    os._exit(0)
