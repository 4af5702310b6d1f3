"""Fetching public corpora from their publishers."""

import shutil
import tempfile
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from xemo.corpus.listing import list_folder
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import SILENT, Progress
from xemo.system.paths import data_dir, shipped_table

MOST_UNPACKED_BYTES = 5 * 2**30
MOST_MEMBERS = 100_000


@dataclass(frozen=True)
class PublicCorpus:
    """A labelled corpus that XEmo can download, with its licence and its address."""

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
        """The folder that the corpus is downloaded to. It exists only once the corpus is there in full."""
        return data_dir() / "corpora" / self.name


def public_corpora() -> list[PublicCorpus]:
    table = shipped_table("public_corpora")
    return [PublicCorpus(name, **entry) for name, entry in table.items()]


def fetch(corpus: PublicCorpus, progress: Progress = SILENT) -> Path:
    """Download and unpack a corpus unless it is there already, and return its folder."""
    if corpus.folder.is_dir():
        return corpus.folder
    corpus.folder.parent.mkdir(parents=True, exist_ok=True)
    # Outside the scratch folder, so that a later run resumes it.
    archive = corpus.folder.with_name(f".{corpus.name}.zip")
    _download(corpus, archive, progress.part(0, 0.9, tr("Downloading {}").format(corpus.name)))
    with tempfile.TemporaryDirectory(prefix=".", dir=corpus.folder.parent) as scratch:
        # Moved in, so that a damaged archive goes with it.
        archive, unpacked = archive.rename(Path(scratch, "archive.zip")), Path(scratch, "unpacked")
        _unpack(corpus, archive, unpacked, progress.part(0.9, 1, tr("Unpacking {}").format(corpus.name)))
        clips = len(list_folder(unpacked, progress).audio)
        if clips < corpus.clips:
            raise XemoError(
                tr("The download of {} holds {:,} recordings, not {:,}.").format(
                    corpus.name, clips, corpus.clips
                )
            )
        only, *others = unpacked.iterdir()
        (only if only.is_dir() and not others else unpacked).rename(corpus.folder)
    return corpus.folder


def _download(corpus: PublicCorpus, archive: Path, progress: Progress) -> None:
    """Download a corpus's archive, or raise `XemoError` with advice on fetching it by hand."""
    from xemo.system.download import Download, DownloadFailed  # slow to import

    download = Download(corpus.url, corpus.megabytes * 10**6, corpus.checksum, most_bytes=MOST_UNPACKED_BYTES)
    try:
        download.save(archive, progress)
    except DownloadFailed as failure:
        problem = tr(
            "Could not download {}: {}. Try again, or fetch {} in a browser, unpack it, and add its folder."
        )
        raise XemoError(problem.format(corpus.name, failure, corpus.url)) from failure


def _unpack(corpus: PublicCorpus, archive: Path, folder: Path, progress: Progress) -> None:
    """Unpack an archive, unless it is too large or has a file outside its own folder.

    The stated sizes can be trusted, since zipfile stops a member at its stated size. It also makes no links.
    """
    try:
        with zipfile.ZipFile(archive) as zipped:
            members = zipped.infolist()
            size = sum(member.file_size for member in members)
            if size > MOST_UNPACKED_BYTES or len(members) > MOST_MEMBERS:
                problem = tr("The download of {} is over the limit of {} GB or {:,} files.")
                raise XemoError(problem.format(corpus.name, MOST_UNPACKED_BYTES // 2**30, MOST_MEMBERS))
            if size > shutil.disk_usage(archive.parent).free:
                raise XemoError(
                    tr("{} needs {:,.0f} MB, and the disk has less free.").format(corpus.name, size / 1e6)
                )
            for done, member in enumerate(members):
                progress.update(done / len(members))
                path = PureWindowsPath(member.filename)
                if path.anchor or ".." in path.parts:
                    raise XemoError(
                        tr("The download of {} has a file outside its own folder.").format(corpus.name)
                    )
                zipped.extract(member, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise XemoError(tr("The download of {} is damaged. Try again.").format(corpus.name)) from error
