"""Downloading from the hub only the parts of a model that an encoder needs."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from xemo.features.pretrained.weights import FILE_NAME, Tensors, Weights
from xemo.language import tr
from xemo.progress import Progress
from xemo.system.download import Download, DownloadFailed

if TYPE_CHECKING:
    from huggingface_hub import TensorInfo

_LENGTH_BYTES = 8
_MOST_HEADER_BYTES = 2**17


def remote_file(weights: Weights, name: str) -> Download:
    """Prepare the download of a model's file from the hub, at first only of the length of its header.

    Raise `DownloadFailed` if the user's environment forbids the network, or gives a timeout that is no
    number.
    """
    # These are Hugging Face's own variables, which people behind a mirror or a slow link have already set.
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in {"1", "true", "yes", "on"}:
        raise DownloadFailed(tr("HF_HUB_OFFLINE forbids the use of the network"))
    if not (seconds := os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "10").strip()).isdecimal():
        raise DownloadFailed(tr("HF_HUB_DOWNLOAD_TIMEOUT is not a whole number of seconds"))
    import huggingface_hub as hub  # It is imported late, since a bad timeout makes the import fail.

    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    url = hub.hf_hub_url(weights.repository, name, revision=weights.revision, endpoint=endpoint)
    return Download(url, _LENGTH_BYTES, start=0, patience=int(seconds) or 10)


def download_parts(weights: Weights, folder: Path, progress: Progress) -> Iterator[Tensors]:
    """Download all the parts of the weights, and return an iterator that reads them one at a time."""
    remote = remote_file(weights, FILE_NAME)
    import huggingface_hub as hub

    header = folder / "header"
    data_start = _save_header(remote, weights.header_sha256, header, progress.part(0, 0))
    table = hub.parse_local_safetensors_file_metadata(header).tensors
    layouts = [{name: table[part.prefix + name] for name in part.names(table)} for part in weights.parts]
    spans = list(map(_span, layouts))
    done, total = 0, sum(map(len, spans))
    for part, span in zip(weights.parts, spans, strict=True):
        piece = replace(
            remote, start=data_start + span.start, size=len(span), checksum=f"sha256:{part.sha256}"
        )
        piece.save(folder / part.sha256, progress.part(done / total, (done + len(span)) / total))
        done += len(span)
    return map(_unpack, (folder / part.sha256 for part in weights.parts), layouts)


def _save_header(remote: Download, sha256: str, path: Path, progress: Progress) -> int:
    """Download the header of a safetensors file, and return the offset at which it ends.

    The library's offsets count from there, but it does not say where that is.
    """
    remote.save(path, progress)
    end = min(_LENGTH_BYTES + int.from_bytes(path.read_bytes()[:_LENGTH_BYTES], "little"), _MOST_HEADER_BYTES)
    replace(remote, size=end, checksum=f"sha256:{sha256}").save(path, progress)
    return end


def _span(layout: dict[str, "TensorInfo"]) -> range:
    """Return the range of bytes that these tensors take up, counted from the header's end."""
    offsets = [offset for tensor in layout.values() for offset in tensor.data_offsets]
    return range(min(offsets), max(offsets))


def _unpack(path: Path, layout: dict[str, "TensorInfo"]) -> Tensors:
    """Read the tensors out of a downloaded part."""
    content, first = path.read_bytes(), _span(layout).start
    return {
        name: np.ndarray(tensor.shape, "<f4", content, tensor.data_offsets[0] - first)
        for name, tensor in layout.items()
    }
