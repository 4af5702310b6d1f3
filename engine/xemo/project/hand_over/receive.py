"""Unpacking the file into a new folder, and telling whether it gives what it gave the sender."""

import json
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from xemo import __version__
from xemo.corpus.clips import Corpus
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.project.database import Database
from xemo.project.hand_over.copying import Transfer, check_room
from xemo.project.hand_over.packing_list import FORMAT, PACKING_LIST, PackingList, clips_digest, inside
from xemo.project.hand_over.paths import PACKED, local_name, place_of, with_files_renamed
from xemo.project.label_log import change_label_paths
from xemo.project.store import Store
from xemo.system.files import atomic_path

_MOST_LIST_BYTES = 2**28
_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    ValueError,
    LookupError,
    TypeError,
)


def unpack(path: Path, parent: Path, progress: Progress) -> Path:
    """Unpack into a new folder under `parent`, and return the project. A failure or Cancel leaves nothing."""
    with _damage_explained(path), zipfile.ZipFile(path) as archive:
        packed = _packing_list_in(archive, path)
        entries = {inside(each.orig_filename): each for each in archive.infolist() if not each.is_dir()}
        if len(entries) <= packed.file_count:
            raise zipfile.BadZipFile
        size = sum(each.file_size for each in entries.values())
        packed_project = entries.pop(packed.project)
        check_room(parent, size)
        transfer = Transfer(size, progress.part(0, 1, tr("Unpacking {}").format(path.stem)))
        with _new_folder(parent.resolve(), path.stem) as folder:
            for name, entry in entries.items():
                _extract(archive, entry, place_of(name, folder), transfer)
            # The project gets its name last, so a folder that a kill has left half full holds no project.
            with atomic_path(project := place_of(packed.project, folder)) as draft:
                _extract(archive, packed_project, draft, transfer)
                _settle(draft, folder)
    return project


def _settle(project: Path, folder: Path) -> None:
    """Point the paths of a freshly unpacked project into its folder."""

    def unpacked(path: Path) -> Path:
        name = path.as_posix()
        # A project that was packed on Windows has backslashes, which other systems take for part of a name.
        if name.startswith(PACKED.replace("/", "\\")):
            name = name.replace("\\", "/")
        return place_of(inside(name.removeprefix(PACKED)), folder) if name.startswith(PACKED) else path

    def local_file(name: str) -> str:
        return local_name(inside(name))

    with closing(Database.open(project)) as database:
        store = Store(database)
        contents = store.read_saved().with_paths(unpacked)
        corpora = (
            replace(each, manifest=each.manifest and with_files_renamed(each.manifest, local_file))
            for each in contents.missing
        )
        store.save(replace(contents, missing=tuple(corpora)))
        change_label_paths(database, unpacked)


def read_packing_list(folder: Path) -> PackingList:
    """Read the `hand-over.json` of an unpacked folder."""
    with _damage_explained(folder / PACKING_LIST):
        return PackingList.model_validate_json((folder / PACKING_LIST).read_bytes())


def differences(folder: Path, corpora: Iterable[Corpus]) -> list[str]:
    """List the reasons why these corpora of an unpacked folder may not give the sender's numbers."""
    packed = read_packing_list(folder)
    digests = {place_of(each.folder, folder): each.clips for each in packed.corpora}
    unlike = tr(
        "The clips, speakers or labels of “{}” are not those that the sender had, so the numbers may differ."
    )
    notes = [unlike.format(each.name) for each in corpora if digests.get(each.root) != clips_digest(each)]
    if packed.xemo_version != __version__:
        other = tr("This was packed by XEmo {} and you have {}, so the numbers may differ.")
        notes.append(other.format(packed.xemo_version, __version__))
    return notes


def _packing_list_in(archive: zipfile.ZipFile, path: Path) -> PackingList:
    """Read an archive's packing list, and refuse one from a newer version of XEmo."""
    with archive.open(PACKING_LIST) as file:
        written = json.loads(file.read(_MOST_LIST_BYTES))
    if written["format"] > FORMAT:
        raise XemoError(tr("{} was packed by a newer version of XEmo. Update XEmo to open it.").format(path))
    return PackingList.model_validate(written)


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, place: Path, transfer: Transfer) -> None:
    """Copy one entry of the archive to a new file. An existing file is never replaced."""
    if entry.header_offset < 0 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(entry) as source, place.open("xb") as destination:
            transfer.copy(source, destination)
    except FileExistsError as error:
        problem = tr(
            "This drive cannot tell {} from another file whose name differs only in case, accents or signs. "
            "Ask the sender to rename one of them."
        )
        raise XemoError(problem.format(entry.filename)) from error


@contextmanager
def _new_folder(parent: Path, name: str) -> Iterator[Path]:
    """Make and yield a folder with an unused name, which is removed again if the block fails."""
    for number in count(1):
        with suppress(FileExistsError):
            (folder := place_of(f"{name} {number}" if number > 1 else name, parent)).mkdir()
            break
    try:
        yield folder
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


@contextmanager
def _damage_explained(path: Path) -> Iterator[None]:
    """Turn the errors of a damaged archive within the block into a `XemoError`."""
    try:
        yield
    except _SIGNS_OF_DAMAGE as error:
        problem = tr("{} is damaged, or was not packed by XEmo. Ask the sender for it again.")
        raise XemoError(problem.format(path)) from error
