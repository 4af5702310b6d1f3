"""Reading a Kaldi data folder, whose files share the utterances' IDs, as one table."""

import re
from collections.abc import Iterator
from pathlib import Path

from xemo.tables.cells import read_bytes
from xemo.tables.encodings import Decoder

KALDI_FILES = ("wav.scp", "utt2spk", "utt2emo", "segments")

_KALDI_CHANNEL = re.compile(r"sph2pipe.*? -c ?([12])\b|\bremix ([1-9]) *(?:\||[a-z])")
_FFMPEG_CHANNEL = re.compile(r"-map_channel \d\.\d\.(\d)|pan=\W?(?:mono|1c)\Wc0=c(\d)(?!\s*\+)")


def kaldi_rows(chosen: Path, decoder: Decoder) -> Iterator[tuple[int, list[str]]]:
    """Yield a header and a row for each utterance, joining the chosen file with the others beside it."""

    def pairs(name: str) -> dict[str, str]:
        path = chosen.with_name(name)
        lines = decoder.decode(path, read_bytes(path)).splitlines() if path == chosen or path.exists() else []
        return {fields[0]: "".join(fields[1:]).strip() for line in lines if (fields := line.split(None, 1))}

    files, speakers, emotions, segments = map(pairs, KALDI_FILES)
    inputs = {recording: _kaldi_input(entry, recording) for recording, entry in files.items()}
    has_channels = any(channel for _, channel in inputs.values())
    yield (
        0,
        ["file", "speaker", "emotion" if emotions else "", "start", "end", "channel" if has_channels else ""],
    )
    for number, utterance in enumerate(segments or files | speakers | emotions, 1):
        recording, start, end, *_ = [*segments.get(utterance, utterance).split(), "", "", ""]
        file, channel = inputs.get(recording, (recording, ""))
        yield number, [file, speakers.get(utterance, ""), emotions.get(utterance, ""), start, end, channel]


def _kaldi_input(entry: str, recording: str) -> tuple[str, str]:
    """Return the file in an entry of `wav.scp`, and its channel counted from 1.

    An entry may be a command, which is never run. Its input is taken to be the first word with an extension.
    """
    if not entry.endswith("|"):
        return entry, ""
    words = (word.strip("\"'") for word in re.findall(r"\"[^\"]*\"|'[^']*'|\S+", entry)[1:])
    file = next((word for word in words if re.search(r"\.[a-zA-Z]\w+$", word)), recording)
    if picked := _FFMPEG_CHANNEL.search(entry):
        return file, str(int(picked[1] or picked[2]) + 1)
    picked = _KALDI_CHANNEL.search(entry)
    return file, picked[1] or picked[2] if picked else ""
