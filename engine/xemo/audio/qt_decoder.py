"""A child process that decodes M4A and video with the FFmpeg inside Qt. `containers.py` starts it.

It reads one path to a line, as JSON, and answers each with packets, of which the last has no samples.
"""

import json
import struct
import sys
from typing import BinaryIO

from PySide6.QtCore import QCoreApplication, QEventLoop, QFile
from PySide6.QtMultimedia import QAudioDecoder

from xemo.audio.containers import FAILED, FINISHED, HEADER


def decode(path: str, output: BinaryIO) -> None:
    # A device in place of an address, so that FFmpeg has no name to open or to guess a format from.
    file, decoder, loop = QFile(path), QAudioDecoder(), QEventLoop()

    def send() -> None:
        buffer = decoder.read()
        if buffer.byteCount():
            form = buffer.format()
            sizes = form.sampleRate(), form.channelCount(), buffer.byteCount()
            output.write(struct.pack(HEADER, form.sampleFormat().value, *sizes))
            output.write(buffer.constData())

    decoder.bufferReady.connect(send)
    decoder.isDecodingChanged.connect(lambda decoding: None if decoding else loop.quit())
    if file.open(QFile.OpenModeFlag.ReadOnly):
        decoder.setSourceDevice(file)
        decoder.start()
        if decoder.isDecoding():
            loop.exec()
    failed = not file.isOpen() or decoder.error() != QAudioDecoder.Error.NoError  # type: ignore[operator]
    decoder.stop()
    file.close()
    output.write(struct.pack(HEADER, FAILED if failed else FINISHED, 0, 0, 0))
    output.flush()


if __name__ == "__main__":
    application = QCoreApplication([])
    for line in sys.stdin.buffer:
        decode(json.loads(line), sys.stdout.buffer)
