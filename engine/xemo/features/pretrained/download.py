"""Fetch one part of the weights from the hub: resumed where it stopped, and checked."""

import os
from contextlib import closing
from pathlib import Path

from xemo.features.pretrained.errors import EncoderUnavailable
from xemo.features.pretrained.transfer import TransferFailed, fetch_range
from xemo.features.pretrained.weights import FILE_NAME, Part, Weights
from xemo.language import tr
from xemo.progress import Progress

# The waits before each new try at a download that was under way and has stopped moving.
RETRY_SECONDS = (0.5, 2.0, 4.0)


def download(weights: Weights, part: Part, path: Path, progress: Progress) -> None:
    """Make `path` hold the part, keeping whatever an earlier run left there if it proves sound."""
    path.touch()
    for _ in range(2):
        _complete(weights, part, path, progress)
        if part.matches(path.read_bytes()):
            return
        path.write_bytes(b"")
    raise EncoderUnavailable(weights, tr("what arrived does not match its checksum"))


def _complete(weights: Weights, part: Part, path: Path, progress: Progress) -> None:
    waits: list[float] = []  # none at first, so that having no network is reported at once
    while (held := path.stat().st_size) < part.size:
        try:
            _append(weights, part, path, held, progress)
        except TransferFailed as failure:
            if path.stat().st_size > held:
                waits = list(RETRY_SECONDS)
            elif waits:
                progress.cancel.wait(waits.pop(0))
            else:
                raise EncoderUnavailable(weights, str(failure)) from failure


def _append(weights: Weights, part: Part, path: Path, held: int, progress: Progress) -> None:
    # Hugging Face's own variables, which people behind a mirror or a slow link have already set.
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in {"1", "true", "yes", "on"}:
        raise TransferFailed(tr("HF_HUB_OFFLINE forbids the use of the network"))
    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    try:
        patience = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or 10)
    except ValueError:
        raise TransferFailed(tr("HF_HUB_DOWNLOAD_TIMEOUT is not a number of seconds")) from None

    url = f"{hub}/{weights.repository}/resolve/{weights.revision}/{FILE_NAME}"
    chunks = fetch_range(url, part.start + held, part.start + part.size, patience, progress)
    with closing(chunks), path.open("ab") as file:
        for chunk in chunks:
            file.write(chunk)
            progress.update(file.tell() / part.size)
