"""Loading a folder as a corpus. No audio is read here, so it is quick at any size."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from xemo.audio.decode import Span
from xemo.corpus import annotations
from xemo.corpus.clips import Clip, Corpus, Recording
from xemo.corpus.emotions import is_emotion
from xemo.corpus.labels import Vocabulary, interpret
from xemo.corpus.listing import Listing, is_shown, list_folder
from xemo.corpus.named_folders import Meaning
from xemo.corpus.names import Named, read_names
from xemo.corpus.reading import Reading, Readings
from xemo.corpus.report import LoadReport, some_of
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.spellings import speaker_key
from xemo.corpus.tables.find import is_listing, read_chosen_table, read_found_tables
from xemo.corpus.tables.rows import Tabled
from xemo.corpus.tiers import Annotated, read_annotations
from xemo.errors import XemoError
from xemo.language import tr, trn
from xemo.progress import SILENT, Progress

PlacedReading = tuple[int, Span | None, Reading]
"""A file's place in the listing, a stretch of it, and what is said of that."""

# To judge a recording's intervals in place of its utterances is the user's choice.
_FOR_PREDICTION = CorpusSettings(tier="")


def load_corpus(
    folder: Path | str, settings: CorpusSettings | None = None, progress: Progress = SILENT
) -> Corpus:
    """Read a folder's recordings, with the speakers and labels that its names, tables or annotations give.

    Args:
        folder: It is searched with all its subfolders.
        settings: How to read it, where that cannot be worked out.
        progress: Hears how far the work is, and can cancel it.

    Returns:
        The corpus, with a `Clip` for each file or labelled interval. Read its `notes` and `questions`.

    Example:
        corpus = xemo.load_corpus("emodb")
        print(len(corpus.clips), corpus.speakers)
    """
    root = Path(folder)
    if not root.is_dir():
        raise XemoError(
            tr("{} is not a folder.").format(root)
            if root.exists()
            else tr("There is no folder {}.").format(root)
        )
    listing = list_folder(root, progress)
    if not listing.audio:
        problems = [tr("There are no audio files in {}.").format(root)]
        problems += [tr("XEmo may not open {}.").format(name) for name in listing.closed[:1]]
        raise XemoError(" ".join(problems))
    return read_listing(listing, settings or CorpusSettings(), progress)


def gather_clips(
    paths: Sequence[Path | str], progress: Progress = SILENT, warn: Callable[[str], object] | None = None
) -> list[Clip]:
    """The clips in any mix of files and folders. Loose files are read with those from their folder.

    `warn` hears of a table that could not be used, and whose speakers are therefore missing.
    """
    corpora = []
    loose: dict[Path, list[str]] = defaultdict(list)
    for path in map(Path, dict.fromkeys(paths)):
        if path.is_dir():
            corpora.append(load_corpus(path, _FOR_PREDICTION, progress))
        elif path.exists():
            loose[path.parent].append(path.name)
        else:
            raise XemoError(tr("There is no file or folder {}.").format(path))
    for folder, names in loose.items():
        beside = sorted(path.name for path in folder.glob("*") if is_shown(path.name))
        corpora.append(read_listing(Listing(folder, names, beside), _FOR_PREDICTION, progress))
    for corpus in corpora:
        if warn and corpus.report.table_problem:
            warn(f"{corpus.name}: {corpus.report.questions['table']}")
    # A file that is named both alone and through its folder must not count twice.
    unique: dict[object, Clip] = {}
    for clip in (clip for corpus in corpora for clip in corpus.clips):
        unique.setdefault((clip.recording.path.absolute(), clip.recording.span), clip)
    return list(unique.values())


def gather_recordings(paths: Sequence[Path | str], progress: Progress = SILENT) -> list[Recording]:
    return [clip.recording for clip in gather_clips(paths, progress)]


def read_listing(listing: Listing, settings: CorpusSettings, progress: Progress = SILENT) -> Corpus:
    """A table's word counts over an annotation's, and either over the names of files and folders."""
    meaning_of = Vocabulary(settings).meaning_of
    named = read_names(listing, settings, meaning_of)
    tabled = _read_tables(listing, settings, progress)
    if any(is_listing(table.grid) for table in tabled.tables):
        tabled = replace(tabled, readings=_without_stale_valences(tabled.readings, named, meaning_of))
    table_labels = any(table.has_labels for table in tabled.tables)
    unasked = settings.tier is None and (table_labels or settings.pattern)
    annotated = read_annotations(listing, "" if unasked else settings.tier, meaning_of, progress)
    labelled_apart = table_labels or bool(annotated.tier)

    found = list(_combined(named, tabled.readings, annotated.readings, labelled_apart))
    if annotated.tier:
        found = _with_roles_apart(found, _combined(named, tabled.readings, {}, labelled_apart))
    labelling = interpret([each for _, _, each in found], settings, labelled_apart or not named.by_folders)
    clips = []
    for place, span, each in found:
        progress.check()
        recording = Recording(listing.root / listing.audio[place], each.speaker, named.origin, span)
        columns = {**tabled.speakers.get(speaker_key(each.speaker), {}), **each.columns}
        clips.append(Clip(recording, *labelling.meanings[each.label, each.valence], columns))
    report = LoadReport(
        labelling.uses,
        labelling.ratings,
        () if labelled_apart else named.lookalikes,
        tabled.paths,
        tabled.problem,
        tabled.unmatched_rows,
        tuple(
            name for place, name in enumerate(listing.audio) if tabled.tables and place not in tabled.readings
        ),
        annotated.tiers,
        annotated.tier,
    )
    notes = (
        *(() if labelled_apart else named.notes),
        *annotated.notes,
        *_notes(listing, clips, report, tabled, named.misfits),
    )
    full_root = listing.root.resolve()
    described = _described(named, tabled, annotated, labelled_apart)
    name, stamp = full_root.name or str(full_root), _stamp(listing, clips, progress)
    return Corpus(name, listing.root, described, tuple(clips), notes, settings, report, stamp)


def changed_on_disk(corpora: Iterable[Corpus], progress: Progress = SILENT) -> list[tuple[Corpus, Corpus]]:
    """Each corpus whose folder or table no longer gives the same, with what it gives now."""
    pairs = ((old, load_corpus(old.root, old.settings, progress)) for old in corpora)
    return [(old, new) for old, new in pairs if new != old]


def _stamp(listing: Listing, clips: Iterable[Clip], progress: Progress) -> str:
    stamp = hashlib.sha256()
    for name in (*listing.audio, *(name for name in listing.others if name.endswith(annotations.SUFFIXES))):
        progress.check()
        with suppress(OSError):
            state = os.stat(f"{listing.root}/{name}")  # noqa: PTH116
            stamp.update(ascii((name, state.st_size, state.st_mtime_ns)).encode())
    for clip in clips:
        stamp.update(
            ascii((clip.recording.speaker, clip.recording.span, clip.emotion, clip.valence)).encode()
        )
    return stamp.hexdigest()


def _read_tables(listing: Listing, settings: CorpusSettings, progress: Progress) -> Tabled:
    if settings.table is None:
        return read_found_tables(listing, settings, progress)
    return read_chosen_table(listing, settings, progress) if settings.table else Tabled()


def _without_stale_valences(listed: Readings, named: Named, meaning_of: Meaning) -> Readings:
    """A listing works each valence out from the emotion, so it is out of date where that was corrected."""

    def mended(row: Reading, name: Reading) -> Reading:
        meant = meaning_of(row.label)
        return replace(row, valence="") if meant and meant[1] and meant != meaning_of(name.label) else row

    return {
        place: {span: mended(row, named.readings[place]) for span, row in rows.items()}
        for place, rows in listed.items()
    }


def _combined(
    named: Named, tabled: Readings, annotated: Readings, labelled_apart: bool
) -> Iterator[PlacedReading]:
    speakers_apart = any(row.speaker for rows in tabled.values() for row in rows.values())
    # Beside a table, a folder such as `wav` is no speaker.
    one_folder = bool(tabled) and len({each.speaker for each in named.readings}) == 1
    valences_only = not any(row.label for rows in tabled.values() for row in rows.values())
    for place, name in enumerate(named.readings):
        if named.by_folders and (speakers_apart or one_folder):
            name = replace(name, speaker="")
        rows = tabled.get(place, {})
        if labelled_apart:
            # A valence for the whole file says nothing against the emotion in its name.
            kept = valences_only and None in rows and rows[None].valence and is_emotion(name.label)
            name = Reading(name.speaker, name.label if kept else "", columns=name.columns)
        if place in annotated:
            name, rows = rows[None].over(name) if None in rows else name, annotated[place]
        if not rows:
            yield place, None, name
        for span, row in rows.items():
            yield place, span, row.over(name)


def _with_roles_apart(
    found: list[PlacedReading], without_tiers: Iterable[PlacedReading]
) -> list[PlacedReading]:
    """A name on a tier that comes with several people's files is a role, such as "participant"."""
    owners = {place: each.speaker for place, span, each in without_tiers if span is None and each.speaker}
    seen_with, names_in = defaultdict(set), defaultdict(set)
    for place, _, each in found:
        if place in owners:
            seen_with[each.speaker].add(owners[place])
            names_in[place].add(each.speaker)

    def person(place: int, name: str) -> str:
        if place not in owners or name == owners[place] or len(seen_with[name]) < 2:
            return name
        return f"{owners[place]} {name}" if len(names_in[place]) > 1 else owners[place]

    return [(place, span, replace(each, speaker=person(place, each.speaker))) for place, span, each in found]


def _described(named: Named, tabled: Tabled, annotated: Annotated, labelled_apart: bool) -> str:
    sources = [] if labelled_apart and named.by_folders else [named.described]
    if annotated.tier:
        sources.append(tr("Tier “{}”").format(annotated.tier))
    if tabled.paths:
        sources.append(tr("Table {}").format(some_of([path.name for path in tabled.paths], 1)))
    return "; ".join(sources)


def _notes(
    listing: Listing, clips: Sequence[Clip], report: LoadReport, tabled: Tabled, misfits: int
) -> Iterator[str]:
    if closed := listing.closed:
        yield trn(
            "XEmo may not open {:,} folder: {}.", "XEmo may not open {:,} folders: {}.", len(closed)
        ).format(len(closed), some_of(closed))
    for table in tabled.tables[:1]:
        yield from table.remarks
    if tabled.tables and not any(clip.emotion or clip.valence for clip in clips) and not report.questions:
        yield tr("The table has no column with emotions or valences in it.")
    if rows := report.unmatched_rows:
        yield trn(
            "No recording was found for {:,} row of the table, such as {}.",
            "No recording was found for {:,} rows of the table, such as {}.",
            len(rows),
        ).format(len(rows), rows[0])
    if files := report.unmatched_files:
        yield trn(
            "The table has no row for {:,} file, such as {}.",
            "The table has no row for {:,} files, such as {}.",
            len(files),
        ).format(len(files), files[0])
    unlabelled = [clip for clip in clips if not (clip.emotion or clip.valence)]
    unnamed = [clip for clip in clips if not clip.recording.speaker]
    for lacking, note in (
        (
            unlabelled,
            trn(
                "{} of {} clips have no label, such as {}.",
                "{} of {} clips have no label, such as {}.",
                len(unlabelled),
            ),
        ),
        (
            unnamed,
            trn(
                "{} of {} clips have no speaker, such as {}.",
                "{} of {} clips have no speaker, such as {}.",
                len(unnamed),
            ),
        ),
    ):
        if 0 < len(lacking) < len(clips) and len(lacking) not in (len(files), misfits):
            example = Path(*lacking[0].recording.path.parts[-2:])
            yield note.format(len(lacking), len(clips), example)
