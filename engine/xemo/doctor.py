"""Trying each part that XEmo depends on, for a report to paste into a bug report."""

import io
import platform
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path

import numpy as np
import soundfile

from xemo import __version__
from xemo.audio.decode import read_audio
from xemo.audio.decoder.process import decoder_version
from xemo.audio.microphone import input_devices
from xemo.audio.signal import RATE, Utterance
from xemo.audio.speech import has_speech
from xemo.data.arrays import Samples
from xemo.diarisation.activity import activities
from xemo.diarisation.changes import stretches
from xemo.errors import XemoError
from xemo.features import smile
from xemo.features.encoders import ENCODERS
from xemo.features.pretrained import segmentation
from xemo.features.pretrained.store import EncoderStore
from xemo.features.table import FEATURE_SETS
from xemo.live.predictor import LivePredictor
from xemo.model.starter import load_starter
from xemo.progress import SILENT, Progress
from xemo.system.parallel import core_count
from xemo.system.paths import cache_dir, data_dir

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "onnxruntime", "PySide6-Essentials", "sounddevice")


class State(StrEnum):
    OK = "ok"
    ABSENT = "absent"
    """Not there, which may be as it should be."""
    FAILED = "FAILED"


@dataclass(frozen=True)
class Diagnosis:
    part: str
    state: State
    detail: str


class _Absent(Exception):
    pass


def examine(progress: Progress = SILENT) -> list[Diagnosis]:
    """It neither opens the microphone nor downloads anything."""
    findings = []
    for index, (part, check) in enumerate(_CHECKS.items()):
        progress.update(index / len(_CHECKS), f"Checking: {part}")
        try:
            findings.append(Diagnosis(part, State.OK, check()))
        except _Absent as absence:
            findings.append(Diagnosis(part, State.ABSENT, str(absence)))
        except Exception as error:  # A broken installation can raise anything.
            detail = str(error) if isinstance(error, XemoError) else f"{type(error).__name__}: {error}"
            findings.append(Diagnosis(part, State.FAILED, detail))
    return findings


def report(findings: Iterable[Diagnosis]) -> str:
    """The user's home folder, which would give away their name, is written as ~."""
    system = f"{platform.platform()}, {core_count()} cores, Python {platform.python_version()}"
    lines = [f"{each.state:<7}{each.part}: {each.detail}" for each in findings]
    return "\n".join([f"XEmo {__version__} on {system}", *lines]).replace(str(Path.home()), "~")


def _tone() -> Samples:
    return (0.2 * np.sin(2 * np.pi * 220 * np.arange(RATE) / RATE)).astype(np.float32)


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise XemoError(otherwise)


def _libraries() -> str:
    return ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)


def _folders() -> str:
    for folder in (data_dir(), cache_dir()):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    return f"can write in {data_dir()} and {cache_dir()}"


def _microphones() -> str:
    if names := input_devices():
        return ", ".join(names)
    raise _Absent("none is plugged in")


def _decodes(form: str) -> None:
    content = io.BytesIO()
    soundfile.write(content, _tone(), RATE, format=form)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tone")
        path.write_bytes(content.getvalue())
        energy = np.square(read_audio(path)).sum() / np.square(_tone()).sum()
    _require(0.8 < energy < 1.2, f"a tone in {form} came back changed")


def _audio_files() -> str:
    ffmpeg, problem = decoder_version()
    _require(not problem, f"FFmpeg does not load: {problem}")
    for form in ("WAV", "FLAC", "OGG", "MP3"):
        _decodes(form)
    return f"WAV, FLAC, Ogg and MP3, by Qt's FFmpeg {ffmpeg}"


def _speech_detector() -> str:
    _require(not has_speech(_tone()), "it took a tone for speech")
    return "Silero"


def _measures(features: str) -> str:
    row = FEATURE_SETS[features].load(SILENT)(_tone())
    _require(np.isfinite(row).all() and row.any(), f"{features} gave numbers that mean nothing")
    return f"{features} gives {len(row)} features"


def _require_installed(store: EncoderStore) -> None:
    if not store.is_installed():
        raise _Absent(f"{store.name} is not downloaded yet; `xemo encoder` fetches it")
    _require(store.is_whole(), f"{store.path} is damaged; `xemo encoder` fetches it again")


def _encoder(features: str) -> str:
    _require_installed(ENCODERS[features])
    return f"{_measures(features)} ({FEATURE_SETS[features].version})"


def _starter_model() -> str:
    model = load_starter()
    _require_installed(ENCODERS[model.card.features])
    LivePredictor(model).predict(Utterance(0, _tone()))
    return "loads, and answers"


def _voices() -> str:
    _require_installed(segmentation.STORE)
    [heard] = activities([_tone()], segmentation.STORE.sessions()[0])
    _require(any(stretches(heard)), "it gave no stretch")
    return f"{segmentation.STORE.name} answers"


def _opensmile() -> str:
    if not smile.is_installed():
        raise _Absent("left out of this installation")
    return ", ".join(_measures(name) for name, each in FEATURE_SETS.items() if each.version == smile.VERSION)


_CHECKS = {
    "Libraries": _libraries,
    "Folders": _folders,
    "Microphones": _microphones,
    "Audio and video": _audio_files,
    "Speech detector": _speech_detector,
    "Speech encoder": lambda: _encoder("w2v-bert"),
    "Fast encoder": lambda: _encoder("whisper"),
    "Finder of turns": _voices,
    "Starter model": _starter_model,
    "openSMILE": _opensmile,
}
