"""The icon, in the formats that Windows and macOS want."""

import io
from pathlib import Path

import resvg_py
from PIL import Image

from bundle import Bundle

SVG = "xemo_resources/icons/xemo.svg"


def save_icon(bundle: Bundle, path: Path) -> None:
    """The suffix, .ico or .icns, gives the format; either holds every size that its system uses."""
    drawn = resvg_py.svg_to_bytes(svg_path=str(bundle.code / SVG), width=1024, height=1024)
    Image.open(io.BytesIO(bytes(drawn))).save(path)
