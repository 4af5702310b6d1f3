"""Proposing how paths give speakers and labels: by the user's pattern, a public layout, or the folders."""

from dataclasses import dataclass, replace

from xemo.corpus.listing import Listing
from xemo.corpus.manifest import Origin
from xemo.corpus.reading import Reading
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.layouts import Recognition, layout_named, recognise
from xemo.corpus.sources.patterns import PathPattern
from xemo.corpus.spellings import speaker_key
from xemo.corpus.suggest.folders import read_folders
from xemo.language import tr, trn
from xemo.questions import Question
from xemo.text.emotions import Meaning
from xemo.text.file_names import stem_of


@dataclass(frozen=True)
class PathReadings:
    """What each file's path says of its speaker and label."""

    readings: list[Reading]
    origin: Origin
    described: str
    """How the paths were read, in words for the user."""
    about_emotions: Question | None = None
    """The question of which folders are the emotions, where the folders had a say in that."""
    about_speakers: Question | None = None
    """The question of which folders are the speakers, where the folders had a say in that."""
    public_corpus: str = ""
    lookalikes: tuple[str, ...] = ()
    """The public corpora that the names resemble, where that is not enough to be sure."""
    notes: tuple[str, ...] = ()
    misfits: int = 0
    """The number of files that the user's pattern does not fit."""


def read_names(listing: Listing, settings: CorpusSettings, meaning_of: Meaning) -> PathReadings:
    """Read the paths by the user's pattern, or else as a public corpus's, or else by their folders."""
    root = listing.root.resolve()
    prefix = root.as_posix().rstrip("/")
    paths = [f"{prefix}/{stem_of(name)}" for name in listing.audio]
    folders, (about_emotions, about_speakers) = read_folders(root.name, listing.audio, settings, meaning_of)
    if settings.pattern:
        pattern = PathPattern(settings.pattern)
        return replace(
            _by_pattern(listing, paths, pattern, folders),
            about_emotions=None if "emotion" in pattern.fields else about_emotions,
            about_speakers=None if "speaker" in pattern.fields else about_speakers,
        )
    if settings.layout is None:
        recognition = recognise(paths)
    else:
        recognition = Recognition((layout_named(settings.layout),)) if settings.layout else None
    has_labelled_folders = any(reading.label for reading in folders)
    if recognition is None or (has_labelled_folders and not recognition.knows_the_codes):
        described = tr("Folders named by emotion") if has_labelled_folders else tr("No labels")
        return PathReadings(folders, Origin.FOLDER, described, about_emotions, about_speakers)
    # Among a public corpus's files, the user's own still count by their folders.
    readings = [
        folder if folder.label and not reading.speaker else reading
        for reading, folder in zip(map(recognition.read, paths), folders, strict=True)
    ]
    if not (layout := recognition.layout):
        names = tuple(each.name for each in recognition.candidates)
        guess = (
            tr("Perhaps {} or {}").format(", ".join(names[:-1]), names[-1])
            if names[1:]
            else tr("Perhaps {}").format(*names)
        )
        return PathReadings(readings, Origin.LAYOUT, guess, lookalikes=names)
    notes = (layout.note, _note_on_contradictions(listing, readings, folders, meaning_of))
    return PathReadings(
        readings, Origin.LAYOUT, layout.name, public_corpus=layout.name, notes=tuple(filter(None, notes))
    )


def _by_pattern(
    listing: Listing, paths: list[str], pattern: PathPattern, folders: list[Reading]
) -> PathReadings:
    """Read the paths by the user's pattern, and note the files that it does not fit."""
    found = list(map(pattern.read, paths))
    misfits = [name for name, reading in zip(listing.audio, found, strict=True) if reading is None]
    notes = [
        trn(
            "The pattern does not fit {:,} file, such as {}.",
            "The pattern does not fit {:,} files, such as {}.",
            len(misfits),
        ).format(len(misfits), name)
        for name in misfits[:1]
    ]
    return PathReadings(
        [
            _completed(reading, folder, name, pattern) if reading else Reading()
            for reading, folder, name in zip(found, folders, listing.audio, strict=True)
        ],
        Origin.NAME,
        tr("Parts of the path"),
        notes=tuple(notes),
        misfits=len(misfits),
    )


def _completed(reading: Reading, folder: Reading, name: str, pattern: PathPattern) -> Reading:
    """Let the folders give what the pattern leaves out, unless the pattern has another use for them."""
    above = map(speaker_key, name.split("/")[: -pattern.levels])
    speaker = folder.speaker if speaker_key(folder.speaker) in above else ""
    unused = not reading.valence and folder.label not in (reading.speaker, *reading.columns.values())
    return reading.over(Reading(speaker, folder.label if unused else ""))


def _note_on_contradictions(
    listing: Listing, named: list[Reading], folders: list[Reading], meaning_of: Meaning
) -> str:
    """Return a note if a public corpus's names and the folders give different emotions, or else nothing."""
    pairs = [(one.label, other.label) for one, other in zip(named, folders, strict=True)]
    emotion = {word: (meaning_of(word) or ("", ""))[0] for pair in set(pairs) for word in pair}
    odd = [
        name
        for name, (one, other) in zip(listing.audio, pairs, strict=True)
        if emotion[one] and emotion[other] and emotion[one] != emotion[other]
    ]
    if not odd:
        return ""
    return trn(
        "The name and the folder give different emotions for {:,} file, such as {}. The names were used.",
        "The name and the folder give different emotions for {:,} files, such as {}. The names were used.",
        len(odd),
    ).format(len(odd), odd[0])
