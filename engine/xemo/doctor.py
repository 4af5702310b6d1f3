"""Checking each part that XEmo depends on, to give a text that can be pasted into a bug report."""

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
from xemo.features.registry import FEATURE_SETS
from xemo.live.predictor import LivePredictor
from xemo.model.starter import load_starter
from xemo.progress import SILENT, Progress
from xemo.system.parallel import core_count
from xemo.system.paths import cache_dir, data_dir

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "onnxruntime", "PySide6-Essentials", "sounddevice")


class State(StrEnum):
    OK = "ok"
    ABSENT = "absent"
    """The part is not there, which need not be a fault."""
    FAILED = "FAILED"


@dataclass(frozen=True)
class Diagnosis:
    """The result of checking one part of the installation."""

    part: str
    state: State
    detail: str


class _Absent(Exception):
    """Raised by a check whose part is not installed or not plugged in."""

    pass


def examine(progress: Progress = SILENT) -> list[Diagnosis]:
    """Check every part of the installation, without opening the microphone or downloading anything."""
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
    """Format the findings as text.

    The home folder, which would give away the user's name, is written as ~.
    """
    system = f"{platform.platform()}, {core_count()} cores, Python {platform.python_version()}"
    lines = [f"{each.state:<7}{each.part}: {each.detail}" for each in findings]
    return "\n".join([f"XEmo {__version__} on {system}", *lines]).replace(str(Path.home()), "~")


def _tone() -> Samples:
    """Return one second of a 220 Hz tone, as input for the checks."""
    return (0.2 * np.sin(2 * np.pi * 220 * np.arange(RATE) / RATE)).astype(np.float32)


def _require(condition: object, otherwise: str) -> None:
    """Raise `XemoError` with the message `otherwise` unless the condition holds."""
    if not condition:
        raise XemoError(otherwise)


def _library_versions() -> str:
    return ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)


def _check_folders() -> str:
    for folder in (data_dir(), cache_dir()):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    return f"can write in {data_dir()} and {cache_dir()}"


def _check_microphones() -> str:
    if names := input_devices():
        return ", ".join(names)
    raise _Absent("none is plugged in")


def _check_format(form: str) -> None:
    """Write a tone in this audio format, and check that it is read back with about the same energy."""
    content = io.BytesIO()
    soundfile.write(content, _tone(), RATE, format=form)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tone")
        path.write_bytes(content.getvalue())
        energy = np.square(read_audio(path)).sum() / np.square(_tone()).sum()
    _require(0.8 < energy < 1.2, f"a tone in {form} came back changed")


def _check_decoding() -> str:
    ffmpeg, problem = decoder_version()
    _require(not problem, f"FFmpeg does not load: {problem}")
    for form in ("WAV", "FLAC", "OGG", "MP3"):
        _check_format(form)
    return f"WAV, FLAC, Ogg and MP3, by Qt's FFmpeg {ffmpeg}"


def _check_speech_detector() -> str:
    _require(not has_speech(_tone()), "it took a tone for speech")
    return "Silero"


def _check_features(features: str) -> str:
    """Check that a feature set gives finite numbers for a tone, and say how many."""
    row = FEATURE_SETS[features].load(SILENT)(_tone())
    _require(np.isfinite(row).all() and row.any(), f"{features} gave numbers that mean nothing")
    return f"{features} gives {len(row)} features"


def _require_installed(store: EncoderStore) -> None:
    if not store.is_installed():
        raise _Absent(f"{store.name} is not downloaded yet; `xemo encoder` fetches it")
    _require(store.is_whole(), f"{store.path} is damaged; `xemo encoder` fetches it again")


def _check_encoder(features: str) -> str:
    _require_installed(ENCODERS[features])
    return f"{_check_features(features)} ({FEATURE_SETS[features].version})"


def _check_starter_model() -> str:
    model = load_starter()
    _require_installed(ENCODERS[model.card.features])
    LivePredictor(model).predict(Utterance(0, _tone()))
    return "loads, and answers"


def _check_turn_finder() -> str:
    _require_installed(segmentation.STORE)
    (heard,) = activities([_tone()], segmentation.STORE.sessions()[0])
    _require(any(stretches(heard)), "it gave no stretch")
    return f"{segmentation.STORE.name} answers"


def _check_opensmile() -> str:
    if not smile.is_installed():
        raise _Absent("left out of this installation")
    return ", ".join(
        _check_features(name) for name, each in FEATURE_SETS.items() if each.version == smile.VERSION
    )


_CHECKS = {
    "Libraries": _library_versions,
    "Folders": _check_folders,
    "Microphones": _check_microphones,
    "Audio and video": _check_decoding,
    "Speech detector": _check_speech_detector,
    "Speech encoder": lambda: _check_encoder("w2v-bert"),
    "Fast encoder": lambda: _check_encoder("whisper"),
    "Finder of turns": _check_turn_finder,
    "Starter model": _check_starter_model,
    "openSMILE": _check_opensmile,
}
"""The check for each part. It returns a detail for the report, or raises an error."""
