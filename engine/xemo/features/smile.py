"""openSMILE's functionals, through its C library.

The package's own `Smile` class imports pandas and pyarrow, which stall the window for a second, and fails
under a path that is not ASCII. Its ctypes declarations alone give the same numbers.
"""

import ctypes
import importlib.util
import os
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from xemo.audio.signal import RATE, UnusableAudio, to_pcm16
from xemo.data.arrays import Row, Samples
from xemo.errors import XemoError
from xemo.language import tr

VERSION = "opensmile-2.6.0"
_INCLUDES = {
    "source": "standard_external_wave_input",
    "sink": "standard_external_data_output_single",
    "bufferModeRbConf": "BufferModeRb",
    "frameModeFunctionalsConf": "FrameModeFunctionals",
}


def is_installed() -> bool:
    return importlib.util.find_spec("opensmile") is not None


def load(config: str) -> Callable[[Samples], Row]:
    """Return a function that extracts the features of this openSMILE configuration from samples."""
    library = _library()
    configs = _openable(Path(library.root, "config"))
    options = {name: str(configs / "shared" / f"{file}.conf.inc") for name, file in _INCLUDES.items()}
    pairs = [*options.items(), ("sinkLevel", "func"), ("sampleRate", str(RATE)), ("nBits", "16")]
    flat = [os.fsencode(text) for pair in pairs for text in pair]
    return partial(_extract, library, os.fsencode(configs / f"{config}.conf"), flat)


@cache
def _library() -> Any:
    """Load openSMILE's ctypes declarations, without importing its package."""
    package = importlib.util.find_spec("opensmile")
    if package is None or package.origin is None:
        raise XemoError(tr("These features need openSMILE, which is not part of this installation."))
    declarations = Path(package.origin).parent / "core" / "lib.py"
    spec = importlib.util.spec_from_file_location("opensmile_declarations", declarations)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _openable(folder: Path) -> Path:
    """Return a form of the folder's path that openSMILE can open.

    On Windows it cannot open a name outside ASCII, but it can open the short 8.3 form.
    """
    if sys.platform == "win32":
        short = ctypes.create_unicode_buffer(32768)
        if ctypes.windll.kernel32.GetShortPathNameW(str(folder), short, len(short)):
            return Path(short.value)
    return folder


def _extract(library: Any, config: bytes, options: list[bytes], samples: Samples) -> Row:
    """Run openSMILE on the samples, and return its one row of functionals."""
    api, rows, audio = library.smileapi, [], to_pcm16(samples).tobytes()

    @library.ExternalSinkCallback  # type: ignore[untyped-decorator]
    def collect(values: Any, length: int, _: Any) -> int:
        """Keep a row that openSMILE hands over, and report success."""
        rows.append(np.ctypeslib.as_array(values, (length,)).copy())
        return 1

    smile = api.smile_new()
    try:
        failed = (
            api.smile_initialize(smile, config, len(options) // 2, library.c_char_p_arr(options), 0, 0, 0, 0)
            or api.smile_extsink_set_data_callback(smile, b"extsink", collect, None)
            or api.smile_extaudiosource_write_data(smile, b"extsource", audio, len(audio))
            or api.smile_extaudiosource_set_external_eoi(smile, b"extsource")
            or api.smile_run(smile)
        )
        if failed:
            raise XemoError(tr("openSMILE failed: {}").format(os.fsdecode(api.smile_error_msg(smile) or b"")))
    finally:
        api.smile_free(smile)
    if not rows:
        raise UnusableAudio("too short")
    return np.asarray(rows[0], np.float32)
