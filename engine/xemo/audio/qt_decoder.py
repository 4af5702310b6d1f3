"""A child process that decodes M4A and video with the FFmpeg inside Qt. `containers.py` starts it.

It reads one path to a line, as JSON, and answers each with packets, of which the last has no samples.
"""

import json
import struct
import sys
from pathlib import Path
from typing import BinaryIO

from PySide6.QtCore import QCoreApplication, QEventLoop, QFile
from PySide6.QtMultimedia import QAudioDecoder

from xemo.audio.containers import FAILED, FINISHED, HEADER


def decode(source: BinaryIO, output: BinaryIO) -> bool:
    """Sends the samples, and says whether all went well."""
    # A device in place of an address, so that FFmpeg has no name to open or to guess a format from.
    file, decoder, loop = QFile(), QAudioDecoder(), QEventLoop()

    def send() -> None:
        buffer = decoder.read()
        if buffer.byteCount():
            form = buffer.format()
            sizes = form.sampleRate(), form.channelCount(), buffer.byteCount()
            output.write(struct.pack(HEADER, form.sampleFormat().value, *sizes))
            output.write(buffer.constData())

    decoder.bufferReady.connect(send)
    decoder.isDecodingChanged.connect(lambda decoding: None if decoding else loop.quit())
    file.open(source.fileno(), QFile.OpenModeFlag.ReadOnly)
    decoder.setSourceDevice(file)
    decoder.start()
    if decoder.isDecoding():
        loop.exec()
    error = decoder.error()  # type: ignore[operator]
    decoder.stop()
    file.close()
    return bool(error == QAudioDecoder.Error.NoError)


if __name__ == "__main__":
    application = QCoreApplication([])
    for line in sys.stdin.buffer:
        # Opened here, since Qt cannot spell a name that is not valid Unicode.
        with Path(json.loads(line)).open("rb") as opened:
            ending = FINISHED if decode(opened, sys.stdout.buffer) else FAILED
        sys.stdout.buffer.write(struct.pack(HEADER, ending, 0, 0, 0))
        sys.stdout.buffer.flush()
