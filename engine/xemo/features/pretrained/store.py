"""Preparing an encoder once, keeping it on this computer, and reading it back."""

import shutil
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xemo.errors import XemoError
from xemo.features.pretrained.weights import Weights, read_part, wrong_weights
from xemo.language import tr
from xemo.progress import SILENT, Progress
from xemo.system.files import atomic_path
from xemo.system.paths import data_dir
from xemo_resources import ROOT

Session = Any
"""A session of ONNX Runtime, which comes without type annotations."""


class EncoderUnavailable(XemoError):
    """The encoder is not on this computer and could not be downloaded. The window offers other ways on."""

    def __init__(self, weights: Weights, reason: str) -> None:
        super().__init__(
            tr(
                "The speech encoder {} ({:.0f} MB, needed once) could not be downloaded: {}. Try again "
                "later, take it from a folder (xemo encoder --from FOLDER), or train on "
                "the openSMILE features, which need no download (--features egemaps)."
            ).format(weights.repository, weights.megabytes, reason)
        )
        self.reason = reason
        self.repository = weights.repository


def open_session(graph: bytes) -> Session:
    """Load a graph into a session that uses one core for a run, and that several threads may run at once."""
    import onnxruntime  # slow to import

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every length of clip
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


@dataclass(frozen=True)
class EncoderStore:
    """The place on this computer where one prepared encoder is kept.

    The graphs lie in a zip file for the sake of its checksums, since damaged weights would load and run.
    """

    name: str
    """The name of the encoder's file, which changes whenever the graphs do."""
    weights: Weights
    build: Callable[[Iterator[Any]], Iterable[bytes]]
    """The function that turns the parts of the weights into graphs, which run one after another."""

    @property
    def path(self) -> Path:
        """The user's own encoder, or else the one that came with the installer, if any."""
        own = self._own_path
        bundled = ROOT / "encoder" / own.name
        return bundled if bundled.is_file() and not own.is_file() else own

    def is_installed(self) -> bool:
        return self.path.is_file()

    def is_whole(self) -> bool:
        """Tell whether the encoder is installed and passes its checksums."""
        return bool(self._read(len))

    def sessions(
        self, progress: Progress = SILENT, open_graph: Callable[[bytes], Session] = open_session
    ) -> list[Session]:
        """Open a session for each graph. An encoder that is missing or damaged is installed first."""
        if not (sessions := self._read(open_graph)):
            self.install(progress)
            sessions = self._read(open_graph)
        if not sessions:
            raise XemoError(tr("Cannot read the speech encoder, {}.").format(self.path))
        return sessions

    def install(self, progress: Progress = SILENT, file: Path | None = None) -> None:
        """Prepare the encoder from the weights in `file`, or else download them unless it is already here."""
        from xemo.system.download import DownloadFailed  # slow to import

        folder = self._own_path.parent
        downloads = folder / f"{self.name}-download"
        try:
            with _sole_installer(folder, progress):
                if file is not None:
                    self._prepare(self._parts_in(file), progress)
                elif not self.is_whole():
                    downloads.mkdir(exist_ok=True)
                    self._prepare(self._download(downloads, progress.part(0, 0.95)), progress.part(0.95, 1))
                shutil.rmtree(downloads, ignore_errors=True)
        except DownloadFailed as failure:
            raise EncoderUnavailable(self.weights, str(failure)) from failure
        except OSError as error:
            raise XemoError(
                tr("Cannot keep the speech encoder in {}: {}.").format(folder, error.strerror)
            ) from error

    @property
    def _own_path(self) -> Path:
        return data_dir() / "encoder" / f"{self.name}.zip"

    def _read(self, use: Callable[[bytes], Any]) -> list[Any]:
        """Return what `use` makes of each graph, or an empty list if the encoder is missing or damaged."""
        try:
            with zipfile.ZipFile(self.path) as archive:
                return [use(archive.read(member)) for member in archive.namelist()]
        except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile):
            return []

    def _parts_in(self, file: Path) -> Iterator[Any]:
        """Yield the parts of the weights from the user's file. Raise `XemoError` if it holds others."""
        for part in self.weights.parts:
            if (tensors := read_part(file, part)) is None:
                raise wrong_weights(file, self.weights.repository)
            yield tensors

    def _download(self, folder: Path, progress: Progress) -> Iterator[Any]:
        from xemo.features.pretrained.hub import download_parts  # slow to import

        message = tr("Downloading the speech encoder ({:.0f} MB, only once)").format(self.weights.megabytes)
        return download_parts(self.weights, folder, progress.part(0, 1, message))

    def _prepare(self, parts: Iterator[Any], progress: Progress) -> None:
        """Build the graphs from the parts of the weights, and write them to the encoder's file."""

        def reported() -> Iterator[Any]:
            for index, part in enumerate(parts):
                progress.update(index / max(len(self.weights.parts), 1), tr("Preparing the speech encoder"))
                yield part

        with atomic_path(self._own_path) as draft, zipfile.ZipFile(draft, "w") as archive:
            for number, graph in enumerate(self.build(reported())):
                # The members have no date, so that installers are reproducible.
                archive.writestr(zipfile.ZipInfo(f"{number}.onnx"), graph)
        progress.update(1)


def _sole_installer(folder: Path, progress: Progress) -> AbstractContextManager[object]:
    """Wait until no other copy of XEmo is installing in this folder, and return the lock on it."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "install.lock", timeout=0.2)
    while True:
        with suppress(Timeout):
            return lock.acquire()
        progress.update(0, tr("Waiting for another copy of XEmo to install the speech encoder"))
