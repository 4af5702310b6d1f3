"""Finding a recording's transcripts by their names, and reading them."""

import math
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from xemo.annotations.pairing import (
    ANNOTATION_FOLDER,
    RecordingIndex,
    files_around,
    folded_name,
    full_name,
    is_annotation,
    pair,
)
from xemo.annotations.tier_files import MOST_BYTES, AnnotationFile, marked_tiers
from xemo.annotations.transcripts.cues import Cue
from xemo.annotations.transcripts.rttm import read_rttm
from xemo.annotations.transcripts.subtitles import read_subtitles
from xemo.annotations.transcripts.tiers import read_tier_cues
from xemo.annotations.transcripts.whisper import read_whisper
from xemo.audio import decode
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import SILENT, Progress
from xemo.tables.encodings import Decoder
from xemo.text.file_names import stem_of, suffix_of

_BEST_FIRST = (".eaf", ".textgrid", ".rttm", ".json", ".vtt", ".srt")
_KIND = (
    r"(?:^|[ ._-]+)(?:(?:audio|meeting)[ _])?(?:trans[ck]ript(?:ion)?|cc|(?:closed_)?captions?"
    r"|subtitles?|subs|whisperx?|diari[sz](?:ed|ation)|aligned|words|otter[._]ai)(?: ?\(\d+\))?"
)
_LANGUAGE = r"\.[a-z]{2,3}(?:[-_][a-z]{2,8})?|[ _-](?-i:[a-z]{2}-[A-Z]{2})|[_-]en"
_ENDING = re.compile(rf"(?:{_KIND}|{_LANGUAGE})$", re.IGNORECASE)
_ZOOM_VIEW = re.compile(r"(?:_(?:gallery|avo|gvo|as))?_\d{3,4}x\d{3,4}$")
_TEAMS_DATE = re.compile(r"-\d{8}_\d{6}(?:utc)?-.+$")


@dataclass
class Transcript:
    """Of one recording. Its words may come from one file and its turns from another, such as an RTTM."""

    words: list[Cue] = field(default_factory=list)
    turns: list[Cue] = field(default_factory=list)
    turns_file: Path | None = None
    problems: list[str] = field(default_factory=list)


def transcripts_of(recordings: Iterable[Path], progress: Progress) -> Iterator[tuple[Path, Transcript]]:
    """For those that have one."""
    for recording, files in transcript_files(recordings, progress).items():
        transcript = Transcript()
        for file in sorted(files, key=lambda file: _BEST_FIRST.index(file.path.suffix.lower())):
            progress.check()
            cues = _read(file, recording, transcript.problems)
            if not transcript.words:
                transcript.words = [cue for cue in cues if cue.text]
            turns = [each for cue in cues for each in cue.words or [cue] if each.speaker]
            if turns and not transcript.turns:
                transcript.turns, transcript.turns_file = turns, file.path
        yield recording, transcript


def transcripts_with_speakers(recordings: Iterable[Path], progress: Progress = SILENT) -> dict[Path, Path]:
    """By recording, the file whose turns `VoiceSettings.transcripts` would take. It reads no audio."""
    return {path: each.turns_file for path, each in transcripts_of(recordings, progress) if each.turns_file}


def transcript_files(recordings: Iterable[Path], progress: Progress) -> dict[Path, list[AnnotationFile]]:
    names = {path: full_name(path) for path in recordings}
    around = list(files_around({Path(name).parent for name in names.values()}, progress))
    if not (found := [name for name in around if suffix_of(name) in _BEST_FIRST]):
        return {}
    heard = {*names.values(), *(name for name in around if suffix_of(name) in decode.SUFFIXES)}
    pairing = pair(sorted(heard), (Path(name) for name in found if is_annotation(name)), progress)
    files, index = defaultdict(list, pairing.files), _Namesakes(sorted(heard))
    others = [*(name for name in found if not is_annotation(name)), *map(full_name, pairing.strays)]
    # The plainest name first: `talk.de.vtt` may be a translation of `talk.vtt`.
    for name in sorted(others, key=len):
        progress.check()
        for recording in index.recordings_for(name):
            files[recording].append(AnnotationFile(Path(name)))
    return {path: files[name] for path, name in names.items() if name in files}


class _Namesakes:
    def __init__(self, recordings: list[str]) -> None:
        self._index = RecordingIndex(recordings)
        self._by_title: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(dict)
        for name in recordings:
            folder, stem = posixpath.split(stem_of(name))
            meeting = _ZOOM_VIEW.sub("", folded_name(stem))
            # A file that is called only `transcript.vtt` has no title left.
            for title in {meeting, _TEAMS_DATE.sub("", meeting), ""}:
                self._by_title[folder, title].setdefault(meeting, []).append(name)

    def recordings_for(self, transcript: str) -> list[str]:
        """Endings such as `.en` and `.transcript` are taken off until the name fits."""
        folder, stem = posixpath.split(stem_of(transcript))
        while True:
            path = Path(folder, stem + suffix_of(transcript))
            found = self._beside(path)
            if not found and ANNOTATION_FOLDER.search(path.parent.name):
                found = self._beside(path.parent.parent / path.name) if stem else []
            found = found or list(self._index.further_off(path, []))
            if found or stem == (stem := _ENDING.sub("", stem)):
                return found

    def _beside(self, transcript: Path) -> list[str]:
        folder, stem = posixpath.split(stem_of(full_name(transcript)))
        meetings = self._by_title.get((folder, folded_name(stem)), {})
        views = next(iter(meetings.values())) if len(meetings) == 1 else []
        return list(dict.fromkeys([*self._index.beside(transcript, []), *views]))


def _read(file: AnnotationFile, recording: Path, problems: list[str]) -> list[Cue]:
    """In order of time. A file that cannot be read gives none, and a problem."""
    path, reason = file.path, ""
    try:
        if path.stat().st_size > MOST_BYTES:
            reason = tr("it is larger than {} MB").format(MOST_BYTES // 2**20)
        elif not path.is_file():
            reason = tr("it is not an ordinary file")
        elif not path.stat().st_size:
            reason = tr("it is empty")
        else:
            cues = _cues(file, recording, problems)
            timed = sorted(cue for cue in cues if -math.inf < cue.start <= cue.end < math.inf)
            if lost := len(cues) - len(timed):
                problems.append(
                    tr("lines with impossible times in the transcript {}: {}").format(path.name, lost)
                )
            return timed
    except OSError as error:
        reason = str(error.strerror)
    except (XemoError, ValueError, LookupError, TypeError, ArithmeticError, RecursionError):
        reason = tr("it is damaged, cut short or in another format")
    problems.append(tr("the transcript {} was not read: {}").format(path.name, reason))
    return []


def _cues(file: AnnotationFile, recording: Path, problems: list[str]) -> list[Cue]:
    path, suffix, decoder = file.path, file.path.suffix.lower(), Decoder(None)
    if is_annotation(path.name):
        return read_tier_cues(marked_tiers([file._replace(coder="")]) or [])
    data = path.read_bytes()
    # whisper.cpp cuts letters in two between its tokens, so its JSON is not quite UTF-8.
    is_cut = suffix == ".json" and b'"offsets"' in data
    text = data.decode("utf-8-sig", "replace") if is_cut else decoder.decode(path, data)
    cues = (
        read_rttm(text, recording)
        if suffix == ".rttm"
        else read_whisper(text)
        if suffix == ".json"
        else read_subtitles(text)
    )
    if cues and decoder.question([path]):
        problem = tr(
            "the transcript {} was read as Western European: if its letters are wrong, save it as UTF-8"
        )
        problems.append(problem.format(path.name))
    return cues
