"""Finding each recording's transcripts, and taking words and turns from those that fit its speech."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from xemo.annotations.pairing import Pairing, full_name
from xemo.annotations.tier_files import AnnotationFile
from xemo.annotations.transcripts.cues import Cue
from xemo.annotations.transcripts.fit import Fit, fit_to_speech
from xemo.annotations.transcripts.formats import SUFFIXES, is_transcript_by_name, read_transcript
from xemo.annotations.transcripts.meeting_files import TracksByRecording, pair_transcripts, sound_files
from xemo.annotations.transcripts.speech_times import SpeechTimes, speech_times
from xemo.audio.signal import UnusableAudio
from xemo.language import tr
from xemo.progress import SILENT, Progress
from xemo.system.parallel import map_on_cores

_MOST_STRAYS, _MOST_COMPARED = 50, 200


@dataclass
class Transcript:
    """What can be trusted of one recording's transcripts, with times on the recording's own clock.

    The words may come from one file and the turns from another, such as an RTTM file.
    """

    words: list[Cue] = field(default_factory=list)
    turns: list[Cue] = field(default_factory=list)
    turns_file: Path | None = None
    notes: list[str] = field(default_factory=list)
    """These tell the user which files were moved in time, set aside or not read, and why."""


def transcripts_of(recordings: TracksByRecording, progress: Progress) -> Iterator[tuple[Path, Transcript]]:
    """Yield each recording that has anything like a transcript, with what passed the check."""
    names = {full_name(path): path for path in recordings}
    pairing = pair_transcripts(recordings, progress)
    strays = _strays_by_recording(pairing, names)

    def read(name: str) -> tuple[Path, Transcript]:
        path, files = names[name], pairing.files.get(name, [])
        return path, _transcript(path, recordings[path], files, strays[name], progress)

    if wanted := [name for name in names if name in pairing.files or name in strays]:
        yield from map_on_cores(read, wanted)


def transcripts_with_speakers(recordings: TracksByRecording, progress: Progress = SILENT) -> dict[Path, Path]:
    """Return, for each recording that has one, the file whose turns `--transcripts` would use."""
    return {path: each.turns_file for path, each in transcripts_of(recordings, progress) if each.turns_file}


def transcript_files(recordings: TracksByRecording, progress: Progress) -> dict[Path, list[AnnotationFile]]:
    """Return each recording's files that hold words or turns. Other documents of its name are left out."""
    names = {full_name(path): path for path in recordings}
    return {
        names[name]: [file for file in files if read_transcript(file, names[name], progress).cues]
        for name, files in pair_transcripts(recordings, progress).files.items()
    }


def _transcript(
    recording: Path,
    tracks: Sequence[Path],
    files: list[AnnotationFile],
    strays: list[Path],
    progress: Progress,
) -> Transcript:
    """Take the words and the turns, each from the most preferred file that has them and fits."""

    @cache
    def speech() -> SpeechTimes | None:
        try:
            return speech_times(sound_files(recording, tracks), progress)
        except (UnusableAudio, OSError):
            # Nothing of such a recording is analysed, and its own row says why.
            return None

    transcript = Transcript()
    unread = [
        tr("the transcript {} was not read: give it the name of its recording").format(path.name)
        for path in strays
    ]
    # The shortest name comes first, since `talk.de.vtt` may be a translation of `talk.vtt`.
    files = sorted(files, key=lambda file: (SUFFIXES.index(file.path.suffix.lower()), len(str(file.path))))
    for file in files:
        progress.check()
        found = read_transcript(file, recording, progress)
        transcript.notes += found.problems
        unread.append(found.unread)
        if (_words(found.cues) and not transcript.words) or (_turns(found.cues) and not transcript.turns):
            heard = speech()
            fit = fit_to_speech(found.cues, heard) if heard and heard.seconds else Fit(found.cues)
            transcript.notes += _notes_on(fit, file.path.name)
            transcript.words = transcript.words or _words(fit.cues)
            if not (transcript.turns or fit.reason) and (turns := _turns(fit.cues)):
                transcript.turns, transcript.turns_file = turns, file.path
    if not transcript.words:
        transcript.notes += filter(None, unread)
    return transcript


def _words(cues: Iterable[Cue]) -> list[Cue]:
    """Keep the cues that have text."""
    return [cue for cue in cues if cue.text]


def _turns(cues: Iterable[Cue]) -> list[Cue]:
    """Return the cues that name a speaker, or their single words where those have times."""
    return [each for cue in cues for each in cue.words or [cue] if each.speaker]


def _notes_on(fit: Fit, name: str) -> Iterator[str]:
    """Yield notes for the user if a transcript was set aside or moved, or its turns were not used."""
    if not fit.cues:
        yield tr("the transcript {} was set aside: {}").format(name, fit.reason)
        return
    if fit.offset < 0:
        yield tr("the transcript {} was moved {:.1f} s earlier, to fit the speech").format(name, -fit.offset)
    elif fit.offset:
        yield tr("the transcript {} was moved {:.1f} s later, to fit the speech").format(name, fit.offset)
    if fit.reason and _turns(fit.cues):
        yield tr("the turns of the transcript {} were set aside: {}").format(name, fit.reason)


def _strays_by_recording(pairing: Pairing, recordings: Iterable[str]) -> dict[str, list[Path]]:
    """Report a transcript that has no recording's name with the most similar recording that has none."""
    without_any = defaultdict(list)
    for name in recordings:
        if name not in pairing.files:
            without_any[posixpath.dirname(name)].append(name)
    strays: dict[str, list[Path]] = defaultdict(list)
    candidates = [
        stray
        for stray in map(full_name, pairing.strays)
        if posixpath.dirname(stray) in without_any and is_transcript_by_name(stray)
    ]
    for stray in candidates[:_MOST_STRAYS]:
        beside = without_any[posixpath.dirname(stray)][:_MOST_COMPARED]
        strays[get_close_matches(stray, beside, n=1, cutoff=0)[0]].append(Path(stray))
    return strays
