"""Leaving out what the app never loads. The installer tests show that what stays is enough."""

import re
from collections.abc import Iterable
from pathlib import Path

from targets import DEB, MACOS, WINDOWS, Target
from workshop import remove, run

_PYTHON = """
    compiler_compat conda-meta etc include libs Library Scripts share ssl Tools *.pdb
    lib/cmake lib/pkgconfig lib/python3.1 lib/*.a
"""
_STANDARD_LIBRARY = """
    config-* curses dbm distutils ensurepip idlelib lib2to3 msilib pydoc_data tkinter turtle* venv *.orig
    site-packages/pip site-packages/pip-*
"""
_EXTENSIONS = (
    "_crypt.* _curses* _lzma.* _msi.* *_test* _tkinter.* _xx* nis.* ossaudiodev.* readline.* xx* *.ico"
)
_LIBRARIES = """
    bin docs share *.whl .lock *.dist-info/RECORD *.dist-info/sboms *.dist-info/licenses
    _sounddevice_data/*/*-asio.dll _sounddevice_data/*/*32bit.dll _sounddevice_data/*/*arm64.dll
    fontTools/**/*.so fontTools/**/*.pyd
    hf_xet lxml/builder.* lxml/html lxml/includes lxml/isoschematron lxml/objectify.* lxml/sax.*
    matplotlib/backends/web_backend matplotlib/mpl-data/images matplotlib/mpl-data/sample_data
    numpy/_core/include numpy/_core/_simd.* numpy/distutils
    onnx/backend onnx/reference
    onnxruntime/capi/libonnxruntime.* onnxruntime/capi/onnxruntime.dll
    onnxruntime/datasets onnxruntime/quantization onnxruntime/tools onnxruntime/transformers
    PIL/_avif* PIL/_imagingtk* PIL/_webp* PIL/.dylibs/libavif* pillow.libs/libavif*
    pyqtgraph/examples pyqtgraph/opengl
    qtawesome/fonts/[!m]* qtawesome/fonts/materialdesignicons5*
    scipy/cluster scipy/datasets scipy/fftpack scipy/io scipy/odr
    sklearn/cluster sklearn/covariance sklearn/cross_decomposition sklearn/datasets sklearn/decomposition
    sklearn/ensemble sklearn/feature_* sklearn/gaussian_process sklearn/impute sklearn/inspection
    sklearn/manifold sklearn/mixture sklearn/neighbors sklearn/neural_network sklearn/semi_supervised
    sklearn/tree
"""
_EVERYWHERE = re.compile(r"tests?|__pycache__|.*\.(pyi|pyx|pxd|pxi|tp|c|cc|cpp|h|hpp|a|lib|proto3?)")

# Only these parts of Qt ship, which keeps out those that are under the GPL alone.
_QT_BINDINGS = "Core|Gui|Widgets|Svg|Network|Multimedia|OpenGL|OpenGLWidgets|Test"
# Qt's FFmpeg plug-in is linked to Quick and Qml.
_QT_LIBRARIES = (
    f"{_QT_BINDINGS}|Concurrent|DBus|XcbQpa|WaylandClient|Quick|Qml|QmlMeta|QmlModels|QmlWorkerScript"
)
_QT = re.compile(
    rf"""
      _\w+\.py | support/.* | Qt({_QT_BINDINGS})\.(abi3\.so|pyd) | (lib)?pyside6\.abi3\..*
    | (Qt/lib/)?(
          (lib)?Qt6?({_QT_LIBRARIES})\.(so\.6|dll|framework/.*) | libQt6FFmpegStub.* | libicu.*
        | (lib)?(avcodec|avformat|avutil|swresample|swscale)(\.so\.\d+|-\d+\.dll|\.\d+\.dylib))
    | (Qt/)?plugins/(
          platforms/(lib)?q(xcb|wayland|windows|cocoa|offscreen)\..* | (platformthemes|styles)/.*
        | (iconengines|imageformats)/(lib)?qsvg.* | multimedia/(lib)?ffmpeg.*
        | platforminputcontexts/lib(compose|ibus).*
        | wayland-decoration-client/.* | wayland-shell-integration/libxdg-shell\.so)
    """,
    re.VERBOSE,
)


def prune(target: Target, app: Path) -> None:
    libraries, python = app / target.site_packages, app / target.python
    if target is WINDOWS:
        # Beside python.exe, Windows finds them with no change to PATH.
        for library in list(app.glob("Library/bin/*.dll")):
            library.replace(app / library.name)
        # Where case matters, micromamba leaves a second "lib". Windows 10 and later have their own api-ms-*.
        remove(path for path in app.iterdir() if re.fullmatch(r"lib|bin|api-ms-.*", path.name))
    else:
        remove(path for path in python.parent.iterdir() if path != python)
    if target is DEB:
        remove(app.glob("lib/libpython*"))
        run("strip", "--strip-unneeded", python, *_matches(app / target.extensions, "*.so"))
    remove(_matches(app, _PYTHON))
    remove(_matches(app / target.standard_library, _STANDARD_LIBRARY))
    remove(_matches(app / target.extensions, _EXTENSIONS))
    remove(_matches(libraries, _LIBRARIES))
    remove(_matches(libraries, "_sounddevice_data/*/*." + ("dll" if target is MACOS else "dylib")))
    remove(path for path in app.rglob("*") if _EVERYWHERE.fullmatch(path.name))

    qt = libraries / "PySide6"
    remove(
        path
        for path in qt.rglob("*")
        if path.is_file() and not _QT.fullmatch(path.relative_to(qt).as_posix())
    )
    for folder in sorted(app.rglob("*"), reverse=True):
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()


def _matches(folder: Path, patterns: str) -> Iterable[Path]:
    return [path for pattern in patterns.split() for path in folder.glob(pattern)]
