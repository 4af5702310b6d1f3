"""Fetching public corpora from their publishers."""

import hashlib
import shutil
import tempfile
import tomllib
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from xemo.corpus.listing import list_folder
from xemo.errors import XemoError
from xemo.paths import data_dir
from xemo.progress import SILENT, Progress
from xemo_resources import ROOT

MOST_UNPACKED_BYTES = 5 * 2**30
MOST_MEMBERS = 100_000


@dataclass(frozen=True)
class PublicCorpus:
    name: str
    language: str
    clips: int
    megabytes: int
    licence: str
    terms: str
    credit: str
    url: str
    checksum: str | None = None

    @property
    def folder(self) -> Path:
        """It exists only once the corpus is there in full."""
        return data_dir() / "corpora" / self.name


def public_corpora() -> list[PublicCorpus]:
    table = tomllib.loads((ROOT / "tables" / "public_corpora.toml").read_text("utf-8"))
    return [PublicCorpus(name, **entry) for name, entry in table.items()]


def fetch(corpus: PublicCorpus, progress: Progress = SILENT) -> Path:
    if corpus.folder.is_dir():
        return corpus.folder
    corpus.folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=corpus.folder.parent) as scratch:
        archive, unpacked = Path(scratch, "archive.zip"), Path(scratch, "unpacked")
        _download(corpus, archive, progress.part(0, 0.9, f"Downloading {corpus.name}"))
        _unpack(corpus, archive, unpacked, progress.part(0.9, 1, f"Unpacking {corpus.name}"))
        clips = len(list_folder(unpacked, progress).audio)
        if clips < corpus.clips:
            raise XemoError(
                f"The download of {corpus.name} holds {clips:,} recordings, not {corpus.clips:,}."
            )
        only, *others = unpacked.iterdir()
        (only if only.is_dir() and not others else unpacked).rename(corpus.folder)
    return corpus.folder


def _download(corpus: PublicCorpus, archive: Path, progress: Progress) -> None:
    import requests

    digest = hashlib.md5(usedforsecurity=False)  # The only sum that the publishers give.
    try:
        with requests.get(corpus.url, stream=True, timeout=10) as response, archive.open("wb") as file:
            response.raise_for_status()
            for chunk in response.iter_content(2**14):
                file.write(chunk)
                digest.update(chunk)
                _check_size(corpus, file.tell())
                progress.update(min(1, file.tell() / (corpus.megabytes * 1e6)))
    except requests.RequestException as error:
        raise XemoError(
            f"Could not download {corpus.name}. Check your connection and try again, or fetch {corpus.url} "
            "in a browser, unpack it, and add its folder."
        ) from error
    if corpus.checksum not in (None, f"md5:{digest.hexdigest()}"):
        raise XemoError(f"The download of {corpus.name} does not match its checksum, so it was not kept.")


def _unpack(corpus: PublicCorpus, archive: Path, folder: Path, progress: Progress) -> None:
    """zipfile makes no links, and stops a member at the size that the archive declares for it."""
    try:
        with zipfile.ZipFile(archive) as zipped:
            members = zipped.infolist()
            size = sum(member.file_size for member in members)
            _check_size(corpus, size, len(members))
            if size > shutil.disk_usage(archive.parent).free:
                raise XemoError(f"{corpus.name} needs {size / 1e6:,.0f} MB, and the disk has less free.")
            for done, member in enumerate(members):
                progress.update(done / len(members))
                path = PureWindowsPath(member.filename)
                if path.anchor or ".." in path.parts:
                    raise XemoError(f"The download of {corpus.name} has a file outside its own folder.")
                zipped.extract(member, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise XemoError(f"The download of {corpus.name} is damaged. Try again.") from error


def _check_size(corpus: PublicCorpus, size: int, members: int = 0) -> None:
    if size > MOST_UNPACKED_BYTES or members > MOST_MEMBERS:
        raise XemoError(
            f"The download of {corpus.name} is over the limit of {MOST_UNPACKED_BYTES // 2**30} GB "
            f"or {MOST_MEMBERS:,} files."
        )
