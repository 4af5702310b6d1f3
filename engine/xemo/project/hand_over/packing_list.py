"""What a hand-over file says of itself. Its names are paths in the archive, with forward slashes."""

import hashlib
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict

from xemo.corpus.clips import Corpus

FORMAT = 2
PACKING_LIST = "hand-over.json"
RESULTS = "results"


def inside(name: str) -> str:
    """Return a name from the archive unchanged, or raise `ValueError` if it leads out of the folder."""
    if {"", ".", ".."} & set(name.replace("\\", "/").split("/")) or "\0" in name:
        raise ValueError(f"{name} leads out of the folder")
    return name


_Name = Annotated[str, AfterValidator(inside)]


class AwaitedFile(BaseModel):
    """Audio that stayed behind. Its size and hash find it in the receiver's folders, whatever its name."""

    model_config = ConfigDict(frozen=True)

    name: _Name
    size: int
    sha256: str


class PackedCorpus(BaseModel):
    """One corpus of a hand-over: its folder, a digest of its clips, and the recordings left out."""

    folder: _Name
    clips: str
    """What `clips_digest` gave for the corpus as it was handed over."""
    awaited: list[AwaitedFile]


class PackingList(BaseModel):
    """The description of a hand-over's contents, which is stored in the archive."""

    format: int = FORMAT
    xemo_version: str
    project: _Name
    corpora: list[PackedCorpus]
    awaited_samples: list[AwaitedFile]
    file_count: int = 0
    """How many other files the archive has. Damage to a ZIP's directory can hide some without an error."""


def clips_digest(corpus: Corpus) -> str:
    """Return a hash of each clip's speaker, times, labels and columns. Paths are no part of it."""
    said = sorted(
        ascii((at.speaker, at.span, at.channel, each.emotion, each.valence, sorted(each.columns.items())))
        for each, at in zip(corpus.clips, corpus.recordings, strict=True)
    )
    return hashlib.sha256("".join(said).encode()).hexdigest()
