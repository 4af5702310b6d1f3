"""The prepared encoder on this computer: making it once, and reading it back."""

import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from xemo.errors import XemoError
from xemo.features.whisper.neurons import load_neurons
from xemo.features.whisper.weights import DOWNLOAD_BYTES, PARTS, Tensors, read_from_folder
from xemo.files import atomic_path
from xemo.language import tr
from xemo.paths import data_dir
from xemo.progress import SILENT, Progress
from xemo_resources import ROOT

# Raise it whenever the graph or the table of neurons changes.
GRAPH_VERSION = 2
# The graph lies in a zip file for the sake of its checksum: damaged weights would load and run.
_MEMBER = "encoder.onnx"


def encoder_path() -> Path:
    """The user's own encoder, or else the one that came with the installer, if any."""
    own = _own_path()
    bundled = ROOT / "encoder" / own.name
    return bundled if bundled.is_file() and not own.is_file() else own


def _own_path() -> Path:
    return data_dir() / "encoder" / f"whisper-small-{GRAPH_VERSION}.zip"


def is_installed() -> bool:
    return encoder_path().is_file()


def read_graph() -> bytes | None:
    """None where the encoder is missing or damaged."""
    try:
        with zipfile.ZipFile(encoder_path()) as archive:
            return archive.read(_MEMBER)
    except (OSError, EOFError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile):
        return None


def install(progress: Progress = SILENT, folder: Path | None = None) -> None:
    """Prepare the encoder from the weights in `folder`, or else download them unless it is already here."""
    path = _own_path()
    downloads = path.with_name("download")
    try:
        with _sole_installer(path.parent, progress):
            if folder is not None:
                _prepare((read_from_folder(folder, part) for part in PARTS), path, progress)
            elif read_graph() is None:
                _prepare(_download(downloads, progress.part(0, 0.95)), path, progress.part(0.95, 1))
            shutil.rmtree(downloads, ignore_errors=True)
    except OSError as error:
        raise XemoError(
            tr("Cannot keep the speech encoder in {}: {}.").format(path.parent, error.strerror)
        ) from error


@contextmanager
def _sole_installer(folder: Path, progress: Progress) -> Iterator[None]:
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "install.lock", timeout=0.2)
    while not lock.is_locked:
        try:
            lock.acquire()
        except Timeout:
            progress.update(0, tr("Waiting for another copy of XEmo to install the speech encoder"))
    try:
        yield
    finally:
        lock.release()


def _download(folder: Path, progress: Progress) -> Iterator[Tensors]:
    from xemo.features.whisper.download import download

    folder.mkdir(exist_ok=True)
    message = tr("Downloading the speech encoder ({:.0f} MB, only once)").format(DOWNLOAD_BYTES / 1e6)
    done = 0
    for part in PARTS:
        share = progress.part(done / DOWNLOAD_BYTES, (done + part.size) / DOWNLOAD_BYTES, message)
        download(part, folder / part.sha256, share)
        done += part.size
    return (part.unpack((folder / part.sha256).read_bytes()) for part in PARTS)


def _prepare(parts: Iterator[Tensors], path: Path, progress: Progress) -> None:
    from xemo.features.whisper.graph import build_graph  # only installing needs onnx

    def reported() -> Iterator[Tensors]:
        for index, tensors in enumerate(parts):
            progress.update(index / len(PARTS), tr("Preparing the speech encoder"))
            yield tensors

    graph = build_graph(reported(), load_neurons())
    with atomic_path(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_MEMBER), graph)  # undated, so that installers are reproducible
    progress.update(1)
