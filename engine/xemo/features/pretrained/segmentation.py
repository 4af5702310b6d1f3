"""pyannote's segmentation model, which is published as one ONNX graph that needs no preparing."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from xemo.features.pretrained.store import EncoderStore
from xemo.features.pretrained.weights import Weights, wrong_weights
from xemo.language import tr
from xemo.progress import Progress
from xemo.system.files import content_hash

FILE_NAME = "onnx/model.onnx"
_SHA256 = "057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25"
_BYTES = 5_986_908
_WEIGHTS = Weights("onnx-community/pyannote-segmentation-3.0", "733a93b6473d019a773298e08cefa686894b1854", 6)


class _GraphStore(EncoderStore):
    """A store for a model that is published as a finished graph, and not as weights."""

    def _parts_in(self, file: Path) -> Iterator[bytes]:
        if content_hash(file) != _SHA256:
            raise wrong_weights(file, self.weights.repository)
        yield file.read_bytes()

    def _download(self, folder: Path, progress: Progress) -> Iterator[bytes]:
        from xemo.features.pretrained.hub import remote_file  # slow to import

        remote = replace(remote_file(self.weights, FILE_NAME), size=_BYTES, checksum=f"sha256:{_SHA256}")
        remote.save(folder / _SHA256, progress.part(0, 1, tr("Downloading the finder of turns (6 MB)")))
        return self._parts_in(folder / _SHA256)


STORE = _GraphStore("pyannote-segmentation-3.0", _WEIGHTS, build=iter)
