"""A corpus and its clips."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from xemo.audio.decode import Span
from xemo.corpus.changes import Update
from xemo.corpus.manifest import Manifest
from xemo.corpus.report import LoadReport
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.spellings import speaker_key
from xemo.data.tasks import Task
from xemo.questions import Question


@dataclass(frozen=True, slots=True)
class Recording:
    """A stretch of audio and who speaks in it. It has no labels, so it is what a target is made of."""

    path: Path
    speaker: str = ""
    origin: str = ""
    """The public corpus that the speaker is from, or a hash of the folder. It tells namesakes apart."""
    span: Span | None = None
    """The start and end in seconds, where only part of the file is meant."""
    channel: int | None = None
    """The channel, counted from 0. None stands for the mean of all channels."""
    tracks: tuple[Path, ...] = ()
    """The files that each hold one party of this meeting. They include `path` if no file holds their mix."""
    track: int | None = None
    """The position in `tracks` of the only party who is meant, or None for all of them."""
    visit: str = ""
    """The occasion on which it was recorded, where the corpus has several."""

    @property
    def sound_files(self) -> tuple[Path, ...]:
        """The files whose sum is this recording's sound. As a rule that is `path` alone."""
        if self.track is not None:
            return (self.tracks[self.track],)
        return self.tracks if self.path in self.tracks else (self.path,)

    @property
    def speaker_id(self) -> str:
        return f"{self.origin}/{self.speaker}"


def person(speaker_id: str) -> str:
    """Identify a speaker across corpora. Namesakes in two of a user's folders count as one person."""
    origin, _, name = speaker_id.partition("/")
    return f"/{speaker_key(name)}" if re.fullmatch("[0-9a-f]{12}", origin) else speaker_id


@dataclass(frozen=True, slots=True)
class Clip:
    """A recording, or a part of one, with its labels and the user's own columns."""

    recording: Recording
    emotion: str = ""
    valence: str = ""
    """The valence, which is negative, neutral or positive, or empty where it is unknown."""
    columns: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The clip's other values, such as its visit, group or condition."""

    def label(self, task: Task) -> str:
        return task.label(self.emotion, self.valence)


@dataclass(frozen=True)
class Corpus:
    """A folder of recordings as clips, with their speakers, labels and columns."""

    name: str
    root: Path
    layout: str
    """How speakers and labels were found, in words for the user."""
    clips: tuple[Clip, ...]
    notes: tuple[str, ...] = ()
    """What the user should know about how the folder was read."""
    settings: CorpusSettings = field(default_factory=CorpusSettings, hash=False)
    report: LoadReport = field(default_factory=LoadReport)
    manifest: Manifest = field(default_factory=Manifest, hash=False, repr=False)
    """The table that the clips were made from. It also has the rows that are left out."""
    update: Update | None = field(default=None, hash=False, repr=False)
    """What has changed on disk since the manifest was confirmed, if anything has."""

    @cached_property
    def stamp(self) -> str:
        """A hash that changes with any value, and with the size or date of any recording or annotation."""
        stamp = hashlib.sha256(self.report.files_stamp.encode())
        for clip in self.clips:
            at = clip.recording
            said = at.path.name, at.span, at.channel, at.speaker, clip.emotion, clip.valence
            stamp.update(ascii((*said, sorted(clip.columns.items()))).encode())
        return stamp.hexdigest()

    @property
    def questions(self) -> tuple[str, ...]:
        return tuple(question.text for question in self.report.questions)

    @property
    def questions_about_people(self) -> list[Question]:
        """The open questions whose answers decide who is who."""
        return [each for each in self.report.questions if each.is_about_people]

    @property
    def columns(self) -> list[str]:
        return column_names(self.clips)

    @property
    def recordings(self) -> tuple[Recording, ...]:
        return tuple(clip.recording for clip in self.clips)

    @property
    def clips_to_analyse(self) -> tuple[Clip, ...]:
        """The clips and the unreadable files, so that predictions account for every file."""
        return (*self.clips, *(Clip(Recording(path)) for path in self.report.passed_over))

    @property
    def speakers(self) -> list[str]:
        return sorted({clip.recording.speaker for clip in self.clips} - {""})

    def classes(self, task: Task) -> list[str]:
        return sorted({clip.label(task) for clip in self.clips} - {""})

    def only(self, emotions: set[str]) -> "Corpus":
        """Return the corpus with only the clips of these emotions."""
        return replace(self, clips=tuple(clip for clip in self.clips if clip.emotion in emotions))

    def labelled_only(self, emotions: set[str]) -> "Corpus":
        """Return the corpus with every clip, but with labels only on the clips of these emotions."""
        unlabelled = partial(replace, emotion="", valence="")
        return replace(
            self, clips=tuple(clip if clip.emotion in emotions else unlabelled(clip) for clip in self.clips)
        )


def column_names(clips: Iterable[Clip]) -> list[str]:
    return list(dict.fromkeys(name for clip in clips for name in clip.columns))
