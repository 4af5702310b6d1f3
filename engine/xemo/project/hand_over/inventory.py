"""Which files a project's numbers rest on, and their names in the archive. No other file is packed."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from xemo.annotations.pairing import full_name, is_annotation, pair
from xemo.annotations.transcripts.files import transcript_files
from xemo.corpus.clips import Corpus
from xemo.corpus.labels import Vocabulary
from xemo.corpus.listing import Listing, list_folder
from xemo.corpus.load import read_listing
from xemo.corpus.sources.label_tables.kaldi import KALDI_FILES
from xemo.corpus.suggest.paths import read_names
from xemo.errors import XemoError
from xemo.features.received import CORPORA
from xemo.language import tr
from xemo.progress import Progress
from xemo.project.contents import Contents
from xemo.project.hand_over.packing_list import clips_digest
from xemo.project.hand_over.paths import files_in_use, windows_name

PackedNames = Mapping[Path, str]
"""Each file's name in the archive."""


@dataclass(frozen=True)
class CorpusFiles:
    """The recordings, tables and annotations of one corpus, each with its name in the archive."""

    corpus: Corpus
    folder: str
    recordings: PackedNames
    size: int
    """The size of the recordings, in bytes."""
    tables: PackedNames
    annotations: PackedNames
    """The annotations and transcripts that belong to the recordings."""


@dataclass(frozen=True)
class Inventory:
    """All the files that a hand-over of a project can hold."""

    contents: Contents
    corpora: list[CorpusFiles]
    samples: PackedNames

    @property
    def not_for_windows(self) -> list[str]:
        """The names of the recordings and tables that Windows would not allow."""
        names = (name for each in self.corpora for name in (*each.recordings.values(), *each.tables.values()))
        return [name.split("/", 2)[2] for name in names if windows_name(name) != name]


def take_inventory(contents: Contents, progress: Progress) -> Inventory:
    """List the files of each corpus and the samples of voices, with their names in the archive."""
    if not contents.corpora:
        raise XemoError(tr("There is nothing to hand over yet. Add your recordings first."))
    corpora = []
    for number, corpus in enumerate(contents.corpora):
        part = progress.item(number, len(contents.corpora), tr("Reading {}").format(corpus.name))
        # Namesakes go by the folder above them.
        has_namesake = sum(each.name == corpus.name for each in contents.corpora) > 1
        corpora.append(_files_of(corpus, number + 1, int(has_namesake), part))
    samples = {
        path: _archive_name(f"samples/{at}", path, path.parent)
        for at, path in enumerate(contents.voices.without, 1)
    }
    return Inventory(contents, corpora, samples)


def _files_of(corpus: Corpus, number: int, least_levels: int, progress: Progress) -> CorpusFiles:
    """List the files that one corpus rests on. Raise `XemoError` if they have changed since it was read.

    Their names in the archive keep at least `least_levels` of the folders above the corpus.
    """
    listing = list_folder(corpus.root, progress)
    now = read_listing(listing, corpus.settings, progress, corpus.manifest)
    if clips_digest(now) != clips_digest(corpus):
        problem = tr("“{}” or its tables have changed since they were read. Open the project again.")
        raise XemoError(problem.format(corpus.name))
    listing = replace(listing, audio=files_in_use(corpus.manifest))
    root = _full_path(corpus.root)
    recordings = [root / name for name in listing.audio]
    marked = pair(
        map(full_name, recordings), (root / each for each in filter(is_annotation, listing.others)), progress
    )
    counted = (row for row in corpus.manifest.rows if row.counts)
    in_use = {root / row.file: [root / name for name in row.tracks] for row in counted}
    beside = (*marked.files.values(), *transcript_files(in_use, progress).values())
    annotations = {_full_path(each.path) for files in beside for each in files}

    # They are found by where they lie, so those outside the folder keep their way to it.
    above = root.parents[: 1 + max(least_levels, _levels_that_are_read(listing, corpus))]
    base = Path(os.path.commonpath([root, *above, *(path.parent for path in annotations)]))

    def names(paths: Iterable[Path]) -> dict[Path, str]:
        return {path: _archive_name(f"{CORPORA}/{number}", path, base) for path in sorted(paths)}

    tables = _tables_of(corpus)
    outside = {path for path in tables if not path.is_relative_to(root)}
    homes = {
        folder: f"tables/{number}/{at}"
        for at, folder in enumerate(sorted({each.parent for each in outside}), 1)
    }
    return CorpusFiles(
        corpus,
        _archive_name(f"{CORPORA}/{number}", root, base),
        names(recordings),
        sum(path.stat().st_size for path in recordings if path.exists()),
        names(tables - outside)
        | {path: _archive_name(homes[path.parent], path, path.parent) for path in outside},
        names(annotations - tables),
    )


def chosen_tables(corpus: Corpus) -> dict[str, Path]:
    """Return the full paths of the tables that the user chose, by the name of their setting."""
    return {name: _full_path(corpus.root / path) for name, path in corpus.settings.files.items()}


def _tables_of(corpus: Corpus) -> set[Path]:
    """Return the paths of the label tables and participant sheets that a corpus uses."""
    tables = {
        *map(
            _full_path, (*corpus.report.tables, *(corpus.report.sheet.paths if corpus.report.sheet else ()))
        ),
        *chosen_tables(corpus).values(),
    }
    for path in list(tables):
        if path.name in KALDI_FILES:
            tables.update(filter(Path.is_file, map(path.with_name, KALDI_FILES)))
    return set(filter(Path.is_file, tables))


def _levels_that_are_read(listing: Listing, corpus: Corpus) -> int:
    """Count the folders above the corpus that its pattern or layout reads. No other is named in the file."""

    def read(root: Path) -> object:
        named = read_names(
            replace(listing, root=root), corpus.settings, Vocabulary(corpus.settings).meaning_of
        )
        return named.readings, named.described

    root = _full_path(listing.root)
    whole = read(root)
    return next(
        levels
        for levels in count()
        if levels >= len(root.parents) - 1
        or read(Path(root.anchor, "corpora", *root.parts[-1 - levels :])) == whole
    )


def _full_path(path: Path) -> Path:
    return Path(full_name(path))


def _archive_name(folder: str, path: Path, base: Path) -> str:
    """Return a file's name in the archive, which is its path from `base` under `folder`."""
    return storable("/".join([folder, *path.relative_to(base).parts]))


def storable(name: str) -> str:
    """Replace what a name in a ZIP cannot have: backslashes, and bytes that are not text."""
    return re.sub(r"[\\\ud800-\udfff]", "_", name)
