"""Reading the JSON of openai-whisper, WhisperX, whisper.cpp and Transformers."""

import json
import re
from collections.abc import Iterator
from typing import Any

from xemo.annotations.transcripts.cues import Cue, plain, with_word_times

_LISTS = ("segments", "transcription", "speakers", "chunks", "words")
_LONGEST_SECONDS = 30
"""Whisper may give its last segment no end. It never hears more than this at a time."""


def read_whisper(text: str) -> list[Cue]:
    """Return the cues, or none for JSON of another kind, such as a recording's metadata."""
    if not re.search(r'"(?:start|offsets|timestamp|segments|transcription)"', text):
        return []
    document = json.loads(text, strict=False)
    for entries in map(document.get, _LISTS) if isinstance(document, dict) else [document]:
        if isinstance(entries, list) and (cues := list(_cues(entries))):
            return cues
    return []


def _cues(entries: list[Any]) -> Iterator[Cue]:
    """Yield a cue for each of Whisper's segments, with the times of its words where they are given."""
    for entry in entries:
        if cue := _cue(entry):
            # openai-whisper's tokens are mere numbers, and WhisperX gives no times to numerals.
            marks = list(filter(None, map(_cue, entry.get("words") or entry.get("tokens") or [])))
            said = plain(cue.text.replace("[SPEAKER_TURN]", "").replace("[BLANK_AUDIO]", ""))
            yield with_word_times(cue._replace(text=said), marks)


def _cue(entry: Any) -> Cue | None:
    """Read one segment, word or token in any of the programs' forms.

    Return None if it lacks text or a start.
    """
    if not isinstance(entry, dict) or not isinstance(text := entry.get("text", entry.get("word")), str):
        return None
    if "offsets" in entry:
        start, end = entry["offsets"]["from"] / 1000, entry["offsets"]["to"] / 1000
    else:
        start, end = entry.get("timestamp") or (entry.get("start"), entry.get("end"))
    if start is None:
        return None
    speaker = "" if entry.get("speaker") in (None, "?") else plain(str(entry["speaker"]))
    return Cue(float(start), float(start) + _LONGEST_SECONDS if end is None else float(end), text, speaker)
