"""Writing a hand-over file."""

import zipfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from xemo import __version__
from xemo.export.spreadsheet import CsvCell, CsvTable, to_csv
from xemo.features.received import MEASURED
from xemo.labelling.labels import HumanLabel, label_table, mark_of
from xemo.language import tr
from xemo.progress import Progress
from xemo.project.contents import AWAITED, Contents
from xemo.project.database import SUFFIX, Database
from xemo.project.hand_over.copying import Transfer, check_room
from xemo.project.hand_over.inventory import Inventory, PackedNames, chosen_tables, storable
from xemo.project.hand_over.measurements import measurements_size, pack_features, pack_voices
from xemo.project.hand_over.packing_list import (
    PACKING_LIST,
    RESULTS,
    AwaitedFile,
    PackedCorpus,
    PackingList,
    clips_digest,
)
from xemo.project.hand_over.paths import PACKED, with_files_renamed
from xemo.project.hand_over.results import CorpusResults
from xemo.project.hand_over.withholding import Extras, for_receiver
from xemo.project.label_log import add_label
from xemo.project.state import RecordingList
from xemo.project.store import Store
from xemo.results.predictions import Predictions
from xemo.segments.selection import Selection
from xemo.system.files import recording_hash
from xemo.system.outputs import output_draft

KIND = "hand-over"


def pack(
    path: Path,
    inventory: Inventory,
    labels: Sequence[HumanLabel],
    results: Mapping[Path, CorpusResults],
    extras: Extras,
    progress: Progress,
) -> None:
    """Write a hand-over. `results` goes by the corpus's folder, and `extras` says what has been ticked."""
    contents = for_receiver(inventory.contents, extras, progress.part(0, 0))
    labels = _without_withheld_marks(_labels_that_count(labels, inventory, results), inventory, progress)
    texts: dict[str, Path] = {}
    sounds = {name: file for file, name in inventory.samples.items() if file in extras.audio}
    left = {file for file in inventory.samples if file not in extras.audio}
    for each in inventory.corpora:
        for files, is_ticked in ((each.tables, extras.tables), (each.annotations, extras.transcripts)):
            texts |= {name: file for file, name in files.items() if is_ticked}
        if each.corpus.root in extras.audio:
            sounds |= {name: file for file, name in each.recordings.items()}
        else:
            left.update(each.recordings)
    size, names = _total_bytes([*texts.values(), *sounds.values()]), _ArchiveNames(inventory)
    transfer = Transfer(size + _total_bytes(left), progress.part(0, 1, tr("Packing")))

    with output_draft(path, KIND) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        check_room(draft.parent, size + sum(map(measurements_size, extras.measured.values())))
        hashes = {file: transfer.sha256(file) for file in left}
        packed = _packing_list(inventory, contents, path.stem, sounds, hashes)
        archive.writestr(packed.project, _project(contents, labels, names))
        for folder in (corpus.folder for corpus in packed.corpora if corpus.awaited):
            archive.writestr(f"{folder}/{AWAITED}", b"")
        for name, table in _result_files(inventory, labels, results).items():
            progress.check()
            rows = map(names.in_row, table)
            archive.writestr(f"{RESULTS}/{name}.csv", to_csv(rows, byte_order_mark=True))
        _pack_measurements(archive, contents, extras.measured, progress)
        for name, file in (texts | sounds).items():
            entry = zipfile.ZipInfo.from_file(file, name, strict_timestamps=False)
            # Sound would hardly shrink, and take far longer.
            entry.compress_type = zipfile.ZIP_STORED if name in sounds else zipfile.ZIP_DEFLATED
            with file.open("rb") as source, archive.open(entry, "w") as destination:
                transfer.copy(source, destination)
        packed.file_count = len(archive.namelist())
        archive.writestr(PACKING_LIST, packed.model_dump_json(indent=1))


def _labels_that_count(
    labels: Sequence[HumanLabel], inventory: Inventory, results: Mapping[Path, CorpusResults]
) -> list[HumanLabel]:
    """Keep the labels of the recordings that are handed over, under the names that those have today."""
    files = {label: str(file) for each in results.values() for label, file in each.labelled_files.items()}
    counting = {recording.path for each in inventory.corpora for recording in each.corpus.recordings}
    renamed = (replace(label, file=files.get(label, label.file)) for label in labels)
    return [label for label in renamed if Path(label.file) in counting]


def _without_withheld_marks(
    labels: list[HumanLabel], inventory: Inventory, progress: Progress
) -> list[HumanLabel]:
    """Take the recordings that stay behind out of each label's record of what it was drawn from."""
    if not any(each.pool for each in labels):
        return labels
    marks = set()
    for file in (file for each in inventory.corpora for file in each.recordings):
        progress.check()
        with suppress(OSError):
            marks.add(mark_of(recording_hash(file)))
    return [replace(each, pool=" ".join(sorted(marks.intersection(each.pool.split())))) for each in labels]


def _pack_measurements(
    archive: zipfile.ZipFile, contents: Contents, measured: Mapping[Path, Predictions], progress: Progress
) -> None:
    """Write the features and voices of each corpus, under the number that its recordings' folder has."""
    for number, corpus in enumerate(contents.corpora, 1):
        if (predictions := measured.get(corpus.root)) is not None and len(predictions.features.rows):
            folder, one_channel = f"{MEASURED}/{number}", Selection(contents.selection_of(corpus).channel)
            wholes = [each.recording for each in one_channel.of(corpus.clips) if not each.recording.span]
            pack_features(archive, folder, predictions, progress)
            pack_voices(archive, folder, wholes, predictions, contents.voices, progress)


def _total_bytes(files: Iterable[Path]) -> int:
    return sum(file.stat().st_size for file in files)


def _packing_list(
    inventory: Inventory, contents: Contents, title: str, packed: Collection[str], hashes: Mapping[Path, str]
) -> PackingList:
    """Describe the hand-over, with the size and hash of each recording or sample that it does not hold."""

    def awaited(files: PackedNames) -> list[AwaitedFile]:
        return [
            AwaitedFile(name=name, size=file.stat().st_size, sha256=hashes[file])
            for file, name in files.items()
            if name not in packed
        ]

    return PackingList(
        xemo_version=__version__,
        project=storable(title + SUFFIX),
        corpora=[
            PackedCorpus(folder=each.folder, clips=clips_digest(corpus), awaited=awaited(each.recordings))
            for each, corpus in zip(inventory.corpora, contents.corpora, strict=True)
        ],
        awaited_samples=awaited(inventory.samples),
    )


class _ArchiveNames:
    """Gives the sender's paths their names in the archive. Any other keeps only its last part."""

    def __init__(self, inventory: Inventory) -> None:
        self._names = {each.corpus.root: each.folder for each in inventory.corpora}
        for each in inventory.corpora:
            self._names |= each.tables
        self._names |= inventory.samples
        self._known: dict[Path, str] = {}

    def in_row(self, row: Sequence[CsvCell]) -> list[CsvCell]:
        """Return a table's row with each path replaced by its name in the archive."""
        return [self._name_of(cell) if isinstance(cell, Path) else cell for cell in row]

    def _name_of(self, path: Path) -> Path:
        """Return a path's name in the archive. One that is not there keeps only its file name."""
        if path not in self._known:
            top = next((each for each in (path, *path.parents) if each in self._names), None)
            name = (
                PurePosixPath(self._names[top], *path.relative_to(top).parts)
                if top
                else PurePosixPath("elsewhere", path.name)
            )
            self._known[path] = storable(str(name))
        return Path(self._known[path])

    def in_project(self, path: Path) -> Path:
        """Return a path as the packed project stores it."""
        return Path(PACKED, self._name_of(path))


def _project(contents: Contents, labels: Sequence[HumanLabel], names: _ArchiveNames) -> bytes:
    """Make the project anew, without earlier models, undone labels or corpora that cannot be read."""
    corpora = tuple(
        replace(
            each,
            settings=each.settings.changed(**{name: str(path) for name, path in chosen_tables(each).items()}),
            manifest=with_files_renamed(each.manifest, storable),
        )
        for each in contents.corpora
    )
    state, roots = contents.state, {each.root for each in corpora}
    # The Recordings page may show files that belong to no corpus, and so stay behind.
    if any(roots.isdisjoint((path, *path.parents)) for path in state.recordings.paths):
        state = replace(state, recordings=RecordingList())
    with closing(Database.create()) as database:
        Store(database).save(replace(contents, corpora=corpora, state=state).with_paths(names.in_project))
        for label in labels:
            add_label(database, replace(label, file=names.in_project(Path(label.file)).as_posix()))
        with database.transaction(tr("copy")) as connection:
            return connection.serialize()


def _result_files(
    inventory: Inventory, labels: Sequence[HumanLabel], results: Mapping[Path, CorpusResults]
) -> dict[str, CsvTable]:
    """Return the tables of results and of labels by ear, by their names in the archive."""
    files = {
        f"{number} {PurePosixPath(each.folder).name}/{title}": table
        for number, each in enumerate(inventory.corpora, 1)
        if each.corpus.root in results
        for title, table in results[each.corpus.root].tables.items()
    }
    if labels:
        headings, *rows = label_table(labels)
        files["labels by ear"] = [headings, *((Path(str(file)), *rest) for file, *rest in rows)]
    return files
