"""Reading one file as a transcript, whatever its format, and saying why if that fails."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from xemo.annotations.pairing import is_annotation
from xemo.annotations.tier_files import MOST_BYTES, OWN_TIERS, AnnotationFile, marked_tiers
from xemo.annotations.transcripts.cues import Cue, words_in
from xemo.annotations.transcripts.documents import read_timed_text, text_of_docx
from xemo.annotations.transcripts.noscribe import read_noscribe
from xemo.annotations.transcripts.rttm import read_rttm
from xemo.annotations.transcripts.subtitles import read_subtitles
from xemo.annotations.transcripts.tiers import read_tier_cues
from xemo.annotations.transcripts.turn_tables import read_turn_table
from xemo.annotations.transcripts.whisper import read_whisper
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.tables.encodings import Decoder
from xemo.text.file_names import suffix_of

_TABLES = (".tsv", ".csv", ".xlsx", ".xls", ".ods")
_DOCUMENTS = (".html", ".htm", ".docx", ".txt", ".md")
_TRANSCRIPT_FORMATS = (".eaf", ".textgrid", ".rttm", ".json", ".vtt", ".srt")
_OTHER_DOCUMENTS = (".doc", ".odt", ".rtf", ".pdf", ".pages")
_OTHER_TRANSCRIPTS = (
    *(".ass", ".ssa", ".sbv", ".sub", ".ttml", ".dfxp", ".scc", ".stl", ".lrc"),
    *(".cha", ".trs", ".trsx", ".exb", ".flk", ".otr", ".stm", ".ctm"),
)
SUFFIXES = (*_TRANSCRIPT_FORMATS, *_TABLES, *_DOCUMENTS, *_OTHER_DOCUMENTS, *_OTHER_TRANSCRIPTS)
"""The files that may be transcripts. Where a recording has several, the earlier suffix is preferred."""
_CALLED_TRANSCRIPT = re.compile(r"trans[ck]ri|caption|subtit", re.IGNORECASE)
_LONGEST_PROMPT_WORDS = 25
_FARTHEST_SECONDS = 12 * 3600


@dataclass
class TranscriptFile:
    """What one file holds. A file that is no transcript at all has no cues and nothing to report."""

    cues: list[Cue] = field(default_factory=list)
    """The cues are in order of time."""
    problems: list[str] = field(default_factory=list)
    """The user is told of these in any case."""
    unread: str = ""
    """Why a file that looks like a transcript is of no use. This matters only if there is no other."""


def is_transcript_by_name(name: str) -> bool:
    """Say whether a file's name alone shows it to be a transcript."""
    is_called_so = bool(_CALLED_TRANSCRIPT.search(name.rpartition("/")[2]))
    return is_called_so or suffix_of(name) in (".vtt", ".srt", *_OTHER_TRANSCRIPTS)


def read_transcript(file: AnnotationFile, recording: Path, progress: Progress) -> TranscriptFile:
    """Read the file's cues for this recording. A file that cannot be read gives a reason, and no error."""
    path, suffix = file.path, file.path.suffix.lower()
    not_read = tr("the transcript {} was not read: {}").format
    if suffix in (*_OTHER_DOCUMENTS, *_OTHER_TRANSCRIPTS):
        return TranscriptFile(unread=not_read(path.name, tr("save it as VTT, SRT or a table of turns")))
    try:
        if path.stat().st_size > MOST_BYTES:
            reason = tr("it is larger than {} MB").format(MOST_BYTES // 2**20)
        elif not path.is_file():
            reason = tr("it is not an ordinary file")
        elif not path.stat().st_size:
            reason = tr("it is empty")
        else:
            decoder = Decoder(None)
            if cues := _cues(file, recording, decoder, progress):
                return _with_possible_times(cues, path, decoder)
            if not _should_have_cues(path, decoder):
                return TranscriptFile()
            reason = tr("no turns with times were found in it")
            return TranscriptFile(unread=not_read(path.name, reason))
    except OSError as error:
        reason = str(error.strerror)
    except (XemoError, ValueError, LookupError, TypeError, ArithmeticError, RecursionError):
        reason = tr("it is damaged, cut short or in another format")
    if suffix in _TRANSCRIPT_FORMATS:
        return TranscriptFile(problems=[not_read(path.name, reason)])
    is_likely = suffix in _DOCUMENTS or is_transcript_by_name(path.name)
    return TranscriptFile(unread=not_read(path.name, reason) if is_likely else "")


def _cues(file: AnnotationFile, recording: Path, decoder: Decoder, progress: Progress) -> list[Cue]:
    """Read a file's cues with the reader that its suffix or its content calls for."""
    path, suffix = file.path, file.path.suffix.lower()
    if is_annotation(path.name):
        return read_tier_cues(marked_tiers([file._replace(coder="")]) or [])
    if suffix in _TABLES:
        return read_turn_table(path, decoder, progress)
    data = path.read_bytes()
    if suffix == ".docx":
        return read_timed_text(text_of_docx(data))
    if suffix == ".json":
        # whisper.cpp cuts letters in two between its tokens, so its JSON is not quite UTF-8.
        is_cut = b'"offsets"' in data
        return read_whisper(data.decode("utf-8-sig", "replace") if is_cut else decoder.decode(path, data))
    text = decoder.decode(path, data)
    if suffix == ".rttm":
        return read_rttm(text, recording)
    if suffix in (".vtt", ".srt") or re.match(r"\s*(?:WEBVTT|1\s+[\d:,]+ -->)", text):
        return read_subtitles(text)
    if suffix in (".html", ".htm"):
        return read_noscribe(text)
    if f"\t{OWN_TIERS} model: " in text:
        return []
    # A quotation mark in running text is no reason to give up on the file.
    with suppress(XemoError):
        if re.search("[\t;,]", text) and (cues := read_turn_table(path, decoder, progress)):
            return cues
    return read_timed_text(text)


def _should_have_cues(path: Path, decoder: Decoder) -> bool:
    """Say whether a file without cues looks like a transcript, and not like labels, metadata or a prompt."""
    suffix = path.suffix.lower()
    if is_annotation(path.name) or suffix == ".rttm":
        return False
    if is_transcript_by_name(path.name):
        return True
    if suffix == ".json":
        return bool(
            re.search(
                rb'"(?:transcripts?|utterances|monologues|recognizedPhrases)"\s*:\s*\[', path.read_bytes()
            )
        )
    if suffix == ".txt":
        text = decoder.decode(path, path.read_bytes()).strip()
        is_prompt = "\n" not in text and len(words_in(text)) <= _LONGEST_PROMPT_WORDS
        return not (is_prompt or re.match(r"[\d.,]+\t[\d.,]+\t", text))
    return suffix in _DOCUMENTS


def _with_possible_times(cues: list[Cue], path: Path, decoder: Decoder) -> TranscriptFile:
    """Sort the cues, and drop those that end before they start or lie half a day from the others."""
    timed = sorted(cue for cue in cues if abs(cue.start) < 1e10 and cue.start <= cue.end < math.inf)
    middle = median(cue.start for cue in timed) if timed else 0
    timed = [cue for cue in timed if max(middle - cue.start, cue.end - middle) < _FARTHEST_SECONDS]
    problems = []
    if lost := len(cues) - len(timed):
        problems.append(tr("lines with impossible times in the transcript {}: {}").format(path.name, lost))
    if path in decoder.samples:
        problem = tr(
            "the transcript {} was read as Western European: if its letters are wrong, save it as UTF-8"
        )
        problems.append(problem.format(path.name))
    return TranscriptFile(timed, problems)
