"""Loading a folder as a corpus. At most a few recordings are opened, so it is quick at any size."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from xemo.annotations import tier_files as annotations
from xemo.corpus.clips import Clip, Corpus, Recording
from xemo.corpus.combine import combine
from xemo.corpus.labels import Vocabulary, interpret
from xemo.corpus.listing import Listing, list_folder
from xemo.corpus.names import Named, read_names
from xemo.corpus.notes import about_files, about_gaps, about_tables
from xemo.corpus.report import LoadReport
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sheet.join import with_participants
from xemo.corpus.sheet.read import read_participant_sheets
from xemo.corpus.sources.label_tables.chosen import read_chosen_table
from xemo.corpus.sources.label_tables.rows import Tabled
from xemo.corpus.sources.tiers import Annotated, read_annotations
from xemo.corpus.suggest.label_tables import read_found_tables
from xemo.corpus.suggest.meetings import without_twins
from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.progress import SILENT, Progress
from xemo.questions import Question
from xemo.text.file_names import is_shown

# To judge a recording's intervals in place of its utterances is the user's choice.
_FOR_PREDICTION = CorpusSettings(tier="")
_ABOUT_LABELS = ("labels", "thresholds", "layout", "labels_from", "emotion_folders")
"""Questions whose answers change no prediction."""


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
    return read_listing(_listed(Path(folder), progress), settings or CorpusSettings(), progress)


def _listed(root: Path, progress: Progress) -> Listing:
    if not root.is_dir():
        raise XemoError(
            tr("{} is not a folder.").format(root)
            if root.exists()
            else tr("There is no folder {}.").format(root)
        )
    listing = list_folder(root, progress)
    if not listing.audio:
        problems = [tr("There are no audio files in {}.").format(root)]
        raise XemoError(" ".join([*problems, *about_files(listing)]))
    return listing


def gather_clips(
    paths: Sequence[Path | str],
    progress: Progress = SILENT,
    warn: Callable[[str], object] = lambda _: None,
    settings_for: Callable[[Path], CorpusSettings] = lambda _: CorpusSettings(),
    worded: Callable[[Question], str] = lambda question: question.text,
) -> list[Clip]:
    """The clips in any mix of files and folders. Loose files are read with those from their folder.

    `warn` hears of the files that cannot be read, and of each question about the speakers or the tables.
    """
    listings = []
    loose: dict[Path, list[str]] = defaultdict(list)
    for path in map(Path, dict.fromkeys(paths)):
        if path.is_dir():
            listings.append(_listed(path, progress))
        elif path.exists():
            loose[path.parent].append(path.name)
        else:
            raise XemoError(tr("There is no file or folder {}.").format(path))
    for folder, names in loose.items():
        listings.append(
            Listing(folder, names, sorted(path.name for path in folder.glob("*") if is_shown(path.name)))
        )
    # A file that is named both alone and through its folder must not count twice.
    unique: dict[object, Clip] = {}
    for listing in listings:
        settings = settings_for(listing.root).over(_FOR_PREDICTION)
        corpus = read_listing(listing, settings, progress, twins_side_by_side=False)
        asked = [worded(each) for each in corpus.report.questions if each.topic not in _ABOUT_LABELS]
        sheet = corpus.report.sheet
        about_sheet = sheet.notes if sheet and (settings.sheet or sheet.unmatched_files) else ()
        for remark in (*corpus.report.left_out, *about_sheet, *asked):
            warn(f"{corpus.name}: {remark}")
        for clip in corpus.clips_to_judge:
            unique.setdefault(
                (clip.recording.path.absolute(), clip.recording.span, clip.recording.channel), clip
            )
    return list(unique.values())


def gather_recordings(paths: Sequence[Path | str], progress: Progress = SILENT) -> list[Recording]:
    return [clip.recording for clip in gather_clips(paths, progress)]


def read_listing(
    listing: Listing, settings: CorpusSettings, progress: Progress = SILENT, twins_side_by_side: bool = True
) -> Corpus:
    twins = without_twins(listing, settings.formats, twins_side_by_side)
    listing, meaning_of = twins.listing, Vocabulary(settings).meaning_of
    named = read_names(listing, settings, meaning_of)
    if settings.table is None:
        tabled = read_found_tables(listing, settings, named.readings, meaning_of, progress)
    else:
        tabled = read_chosen_table(listing, settings, progress) if settings.table else Tabled()
    unasked = settings.tier is None and (tabled.has_labels or settings.pattern)
    annotated = read_annotations(listing, "" if unasked else settings.tier, meaning_of, progress)
    labelled_apart = tabled.has_labels or bool(annotated.tier)

    found = combine(named, tabled, annotated.readings, meaning_of)
    from_paths = {each.speaker for each in named.readings}
    spoken_apart = tabled.has_speakers or any(
        each.speaker not in from_paths for _, _, each in found if each.speaker
    )
    sheets = read_participant_sheets(listing, settings, tabled, meaning_of, progress)
    joined = with_participants(found, listing, named, sheets, settings, spoken_apart, progress)
    found, spoken_apart = joined.found, spoken_apart or joined.settles_speakers
    meant = interpret([each for _, _, each in found], settings, labelled_apart or not named.by_folders)
    clips = []
    for place, part, each in found:
        progress.check()
        recording = Recording(listing.root / listing.audio[place], each.speaker, named.origin, *part)
        clips.append(Clip(recording, *meant.meanings[each.label, each.valence], dict(each.columns)))

    moot = {"emotion_folders": labelled_apart, "speaker_folders": spoken_apart}
    about_folders = [each for each in named.questions if not moot[each.topic]]
    guessed = bool(named.lookalikes) or (
        settings.speaker_folders is None and any(each.topic == "speaker_folders" for each in about_folders)
    )
    report = LoadReport(
        meant.uses,
        meant.ratings,
        () if labelled_apart else named.lookalikes,
        tabled.paths,
        tabled.unused,
        tabled.unmatched_rows,
        tuple(
            name for place, name in enumerate(listing.audio) if tabled.tables and place not in tabled.readings
        ),
        annotated.tiers,
        annotated.tier,
        (*tabled.questions, *joined.questions, *twins.questions, *about_folders),
        joined.guesses_speakers or (guessed and not spoken_apart and any(from_paths)),
        (*about_files(listing), *twins.notes),
        tuple(listing.root / name for name in listing.passed_over),
        joined.report,
    )
    notes = (
        *(() if labelled_apart else named.notes),
        *annotated.notes,
        *report.left_out,
        *about_tables(tabled, named, clips, report),
        *joined.notes,
        *about_gaps(clips, (len(report.unmatched_files), named.misfits, joined.rowless)),
    )
    full_root = listing.root.resolve()
    described = _described(named, tabled, annotated, labelled_apart)
    stamp = _stamp(listing, clips, joined.report.columns if joined.report else (), progress)
    name = full_root.name or str(full_root)
    return Corpus(name, listing.root, described, tuple(clips), notes, settings, report, stamp)


def changed_on_disk(corpora: Iterable[Corpus], progress: Progress = SILENT) -> list[tuple[Corpus, Corpus]]:
    """Each corpus whose folder, table or sheet no longer gives the same, with what it gives now."""
    pairs = ((old, load_corpus(old.root, old.settings, progress)) for old in corpora)
    return [(old, new) for old, new in pairs if new != old]


def _stamp(listing: Listing, clips: Iterable[Clip], columns: Sequence[str], progress: Progress) -> str:
    stamp = hashlib.sha256()
    for name in (*listing.audio, *(name for name in listing.others if name.endswith(annotations.SUFFIXES))):
        progress.check()
        with suppress(OSError):
            state = os.stat(f"{listing.root}/{name}")  # noqa: PTH116
            stamp.update(ascii((name, state.st_size, state.st_mtime_ns)).encode())
    for clip in clips:
        said = clip.recording.speaker, clip.recording.span, clip.emotion, clip.valence
        stamp.update(ascii((*said, *map(clip.columns.get, columns))).encode())
    return stamp.hexdigest()


def _described(named: Named, tabled: Tabled, annotated: Annotated, labelled_apart: bool) -> str:
    sources = [] if labelled_apart and named.by_folders else [named.described]
    if annotated.tier:
        sources.append(tr("Tier “{}”").format(annotated.tier))
    if tabled.paths:
        sources.append(tr("Table {}").format(some_of([path.name for path in tabled.paths], 1)))
    return "; ".join(sources)
