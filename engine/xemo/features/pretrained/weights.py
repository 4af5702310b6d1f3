"""The parts of a published model that an encoder needs: where they lie, and their checksums."""

import hashlib
import json
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from xemo.errors import XemoError
from xemo.language import tr

FILE_NAME = "model.safetensors"

Tensors = dict[str, NDArray[np.float32]]


@dataclass(frozen=True)
class Part:
    """Float32 tensors that lie side by side in the published file, from byte `start`."""

    prefix: str
    shapes: dict[str, tuple[int, ...]]
    start: int
    sha256: str

    @property
    def size(self) -> int:
        return 4 * sum(map(math.prod, self.shapes.values()))

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256

    def unpack(self, content: bytes) -> Tensors:
        ends = np.cumsum([math.prod(shape) for shape in self.shapes.values()])
        pieces = np.split(np.frombuffer(content, "<f4"), ends[:-1])
        return {
            name: piece.reshape(self.shapes[name]) for name, piece in zip(self.shapes, pieces, strict=True)
        }


@dataclass(frozen=True)
class Weights:
    repository: str
    revision: str
    parts: tuple[Part, ...]

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts)


def find_file(folder: Path) -> Path | None:
    # The last form is the model's folder in Hugging Face's cache.
    paths = (folder, folder / FILE_NAME, *sorted(folder.glob(f"snapshots/*/{FILE_NAME}")))
    return next(filter(Path.is_file, paths), None)


def read_part(path: Path, part: Part) -> Tensors | None:
    """From the user's own copy of the model, in single or half precision. None where it holds another."""
    try:
        content = b"".join(
            _read_tensor(path, part.prefix + name, shape) for name, shape in part.shapes.items()
        )
    except OSError as error:
        raise XemoError(tr("Cannot read {}: {}.").format(path, error.strerror)) from error
    except (ValueError, LookupError, TypeError, OverflowError):
        return None
    return part.unpack(content) if part.matches(content) else None


def wrong_weights(path: Path, wanted: str) -> XemoError:
    problem = tr("{} does not hold the weights of {}: it is another model, or damaged.")
    return XemoError(problem.format(path, wanted))


def _read_tensor(path: Path, name: str, shape: tuple[int, ...]) -> bytes:
    with path.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        entry = json.loads(file.read(min(header_size, 1 << 20)))[name]
        dtype = np.dtype({"F32": "<f4", "F16": "<f2"}[entry["dtype"]])
        file.seek(8 + header_size + entry["data_offsets"][0])
        return np.frombuffer(file.read(dtype.itemsize * math.prod(shape)), dtype).astype("<f4").tobytes()
