"""Bindings to FFmpeg's libraries by ctypes, since Qt's own decoder can neither choose a track nor seek.

The structures have only their leading fields, which lie in the same places from FFmpeg 7.0 to 9.0.

Check them against the new headers before raising that bound, or PySide6's in pyproject.toml.
"""

import ctypes
import os
from ctypes import CFUNCTYPE, POINTER, Structure, c_char_p, c_int, c_int64, c_void_p
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

NO_TIME = -(2**63)
TIME_BASE = 1_000_000
END_OF_FILE = -int.from_bytes(b"EOF ", "little")
VIDEO, AUDIO = 0, 1
DEFAULT_TRACK, COVER_PICTURE = 0x1, 0x400
DISCARD_ALL = 48
SEEK_BACKWARD, SEEK_SIZE = 0x1, 0x10000
CORRUPT_PACKET = 0x2
SAMPLE_FORMATS = [(dtype, planar) for planar in (False, True) for dtype in ("u1", "i2", "i4", "f4", "f8")]
_KNOWN_AVFORMATS = range(61, 64)
"""The major versions of libavformat that these bindings fit. pyproject.toml bounds PySide6 to match."""
_ADVICE = "install XEmo again, to get a PySide6 that suits it"


class AVRational(Structure):
    _fields_ = (("num", c_int), ("den", c_int))


class AVNamed(Structure):
    """The start of both AVInputFormat and AVCodec, of which only the name is needed."""

    _fields_ = (("name", c_char_p),)


class AVOption(Structure):
    _fields_ = (("name", c_char_p), ("help", c_char_p), ("offset", c_int))


class AVIOContext(Structure):
    _fields_ = (("av_class", c_void_p), ("buffer", c_void_p))


class AVCodecParameters(Structure):
    _fields_ = (("codec_type", c_int), ("codec_id", c_int))


class AVStream(Structure):
    _fields_ = (
        ("av_class", c_void_p),
        ("index", c_int),
        ("id", c_int),
        ("codecpar", POINTER(AVCodecParameters)),
        ("priv_data", c_void_p),
        ("time_base", AVRational),
        ("start_time", c_int64),
        ("duration", c_int64),
        ("nb_frames", c_int64),
        ("disposition", c_int),
        ("discard", c_int),
    )


class AVFormatContext(Structure):
    _fields_ = (
        ("av_class", c_void_p),
        ("iformat", c_void_p),
        ("oformat", c_void_p),
        ("priv_data", c_void_p),
        ("pb", POINTER(AVIOContext)),
        ("ctx_flags", c_int),
        ("nb_streams", c_int),
        ("streams", POINTER(POINTER(AVStream))),
        ("nb_stream_groups", c_int),
        ("stream_groups", c_void_p),
        ("nb_chapters", c_int),
        ("chapters", c_void_p),
        ("url", c_char_p),
        ("start_time", c_int64),
        ("duration", c_int64),
    )


class AVPacket(Structure):
    _fields_ = (
        ("buf", c_void_p),
        ("pts", c_int64),
        ("dts", c_int64),
        ("data", c_void_p),
        ("size", c_int),
        ("stream_index", c_int),
        ("flags", c_int),
    )


class AVFrame(Structure):
    _fields_ = (
        ("data", c_void_p * 8),
        ("linesize", c_int * 8),
        ("extended_data", POINTER(c_void_p)),
        ("width", c_int),
        ("height", c_int),
        ("nb_samples", c_int),
        ("format", c_int),
        ("of_pictures", c_int * 4),  # FFmpeg 8 dropped one of these, and padding took its place.
        ("pts", c_int64),
    )


READ = CFUNCTYPE(c_int, c_void_p, c_void_p, c_int)
SEEK = CFUNCTYPE(c_int64, c_void_p, c_int64, c_int)
_P = c_void_p
# The libraries are in the order of loading. Each function has its result's type, and then its arguments'.
_FUNCTIONS: dict[str, dict[str, tuple[type | None, ...]]] = {
    "avutil": {
        "av_version_info": (c_char_p,),
        "av_log_set_level": (None, c_int),
        "av_malloc": (_P, ctypes.c_size_t),
        "av_free": (None, _P),
        "av_opt_find": (POINTER(AVOption), _P, c_char_p, c_char_p, c_int, c_int),
        "av_opt_set": (c_int, _P, c_char_p, c_char_p, c_int),
        "av_opt_set_q": (c_int, _P, c_char_p, AVRational, c_int),
        "av_frame_alloc": (POINTER(AVFrame),),
        "av_frame_free": (None, _P),
    },
    "swresample": {},
    "avcodec": {
        "av_packet_alloc": (POINTER(AVPacket),),
        "av_packet_unref": (None, _P),
        "av_packet_free": (None, _P),
        "avcodec_find_decoder": (POINTER(AVNamed), c_int),
        "avcodec_alloc_context3": (_P, _P),
        "avcodec_parameters_to_context": (c_int, _P, _P),
        "avcodec_open2": (c_int, _P, _P, _P),
        "avcodec_send_packet": (c_int, _P, _P),
        "avcodec_receive_frame": (c_int, _P, _P),
        "avcodec_free_context": (None, _P),
    },
    "avformat": {
        "avformat_version": (c_int,),
        "avio_alloc_context": (POINTER(AVIOContext), _P, c_int, c_int, _P, READ, _P, SEEK),
        "avio_context_free": (None, _P),
        "av_probe_input_buffer2": (c_int, _P, _P, c_char_p, _P, c_int, c_int),
        "avformat_alloc_context": (POINTER(AVFormatContext),),
        "avformat_open_input": (c_int, _P, c_char_p, _P, _P),
        "avformat_find_stream_info": (c_int, _P, _P),
        "av_seek_frame": (c_int, _P, c_int, c_int64, c_int),
        "av_read_frame": (c_int, _P, _P),
        "avformat_close_input": (None, _P),
    },
}


@cache
def load() -> SimpleNamespace:
    """Load the libraries, and return the functions in `_FUNCTIONS`. Raise `OSError` if they do not load."""
    av = SimpleNamespace()
    for name, functions in _FUNCTIONS.items():
        # Lazily, since Qt's stand-in for OpenSSL lacks functions that only the network needs.
        library = ctypes.CDLL(str(_find_library(name)), getattr(os, "RTLD_LAZY", 0))
        for symbol, (result, *arguments) in functions.items():
            if (function := getattr(library, symbol, None)) is None:
                raise OSError(f"this FFmpeg has no {symbol}; {_ADVICE}")
            function.restype, function.argtypes = result, arguments
            setattr(av, symbol, function)
    if av.avformat_version() >> 16 not in _KNOWN_AVFORMATS:
        raise OSError(f"XEmo does not know FFmpeg {av.av_version_info().decode()}; {_ADVICE}")
    av.av_log_set_level(-8)
    return av


def _find_library(name: str) -> Path:
    """Return the path of one of the FFmpeg libraries that come with PySide6."""
    spec = find_spec("PySide6")
    for folder in (spec and spec.submodule_search_locations) or ():
        for pattern in f"Qt/lib/lib{name}.so.*", f"Qt/lib/lib{name}.*.dylib", f"{name}-*.dll":
            # The shortest name is the one by which the other libraries ask for it.
            if found := sorted(Path(folder).glob(pattern), key=lambda path: len(path.name)):
                return found[0]
    raise OSError(f"PySide6 has no {name} library")
