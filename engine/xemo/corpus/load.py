"""Loading a folder as a corpus. Only a few recordings are opened, so it is quick at any size."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from xemo.corpus.assemble import corpus_of
from xemo.corpus.changes import confirmed_or_updated
from xemo.corpus.clips import Clip, Corpus, Recording
from xemo.corpus.edits import with_edits_of
from xemo.corpus.listing import Listing, list_folder
from xemo.corpus.manifest import Manifest
from xemo.corpus.notes import about_files, about_sheet
from xemo.corpus.report import LoadReport
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.suggest.proposal import propose
from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.progress import SILENT, Progress
from xemo.questions import Question
from xemo.system.memory import rare_garbage_collection
from xemo.text.file_names import is_shown

# Analysing a recording's marked intervals in place of its utterances is the user's choice.
_FOR_PREDICTION = CorpusSettings(tier="")
_ABOUT_LABELS = ("labels", "thresholds", "layout", "labels_from", "emotion_folders")
"""The topics of questions whose answers change no prediction."""


def load_corpus(
    folder: Path | str,
    settings: CorpusSettings | None = None,
    progress: Progress = SILENT,
    kept: Manifest | None = None,
) -> Corpus:
    """Read a folder's recordings, with the speakers and labels that its names, tables or annotations give.

    Args:
        folder: It is searched with all its subfolders.
        settings: How to read it, where that cannot be worked out.
        progress: Receives reports of progress, and can cancel the work.
        kept: The `manifest` of an earlier reading. Its edits survive. If it is confirmed, it stands as it
            is, and the corpus's `update` lists what has changed in the folder since.

    Returns:
        The corpus, with a `Clip` for each file or labelled interval. Read its `notes` and `questions`.

    Example:
        corpus = xemo.load_corpus("emodb")
        print(len(corpus.clips), corpus.speakers)
    """
    with rare_garbage_collection():
        return read_listing(_listed(Path(folder), progress), settings or CorpusSettings(), progress, kept)


def read_listing(
    listing: Listing, settings: CorpusSettings, progress: Progress = SILENT, kept: Manifest | None = None
) -> Corpus:
    """Read files that are listed already, as `load_corpus` reads a folder's."""
    if kept and kept.stands_alone:
        known = {file for row in kept.rows for file in (row.file, *row.tracks)}
        strangers = [name for name in listing.audio if name not in known]
        note = tr("These files are not in the table that was handed over, and do not count: {}.")
        report = LoadReport(notes=(note.format(some_of(strangers)),) if strangers else ())
        return corpus_of(listing.root, kept, settings, report, None, progress)
    try:
        manifest, report = propose(listing, settings, progress)
    except XemoError as error:
        if not (kept and kept.confirmed):
            raise
        note = tr("The confirmed table stands, but XEmo could not look for changes. {}").format(error)
        return corpus_of(listing.root, kept, settings, LoadReport(notes=(note,)), None, progress)
    update = None
    if kept:
        manifest = with_edits_of(kept, manifest)
    if kept and kept.confirmed:
        questions = tuple(each for each in report.questions if each.is_about_people)
        manifest, update = confirmed_or_updated(kept, manifest, questions)
    return corpus_of(listing.root, manifest, settings, report, update, progress)


def changed_on_disk(corpora: Iterable[Corpus], progress: Progress = SILENT) -> list[tuple[Corpus, Corpus]]:
    """Return each corpus whose folder, table or sheet has changed, with what it gives now."""

    def state(corpus: Corpus) -> tuple[object, ...]:
        return corpus.report.files_stamp, corpus.manifest, corpus.update, corpus.notes, corpus.questions

    pairs = ((old, load_corpus(old.root, old.settings, progress, old.manifest)) for old in corpora)
    return [(old, new) for old, new in pairs if state(new) != state(old)]


def _listed(root: Path, progress: Progress) -> Listing:
    """List a folder, and raise `XemoError` if it is missing or holds no audio."""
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
    """Return the clips in any mix of files and folders. Loose files are read with those from their folder.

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
        if listing.audio is loose.get(listing.root):
            # Files that the user named one by one count each, even if they hold the same sound.
            settings = settings.over(CorpusSettings(formats="all"))
        corpus = read_listing(listing, settings, progress)
        asked = [worded(each) for each in corpus.report.questions if each.topic not in _ABOUT_LABELS]
        about_join = corpus.report.sheet.notes if corpus.report.sheet else ()
        unmatched = about_sheet(corpus.manifest, settings)
        for remark in (*corpus.report.left_out, *about_join, *unmatched, *asked):
            warn(f"{corpus.name}: {remark}")
        for clip in corpus.clips_to_analyse:
            unique.setdefault(
                (clip.recording.path.absolute(), clip.recording.span, clip.recording.channel), clip
            )
    return list(unique.values())


def gather_recordings(paths: Sequence[Path | str], progress: Progress = SILENT) -> list[Recording]:
    """Return the recordings in any mix of files and folders."""
    return [clip.recording for clip in gather_clips(paths, progress)]
