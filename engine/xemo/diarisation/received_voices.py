"""The voices that the sender of a hand-over found, which are used in place of a new search.

A search on another computer can move the turns, and with them a study's numbers. The sender's outcome holds
for as long as the receiver changes nothing that it rests on: the voices' settings, the corrections, and whose
each recording is. The file has times and names, and nothing of how any voice sounds.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from pydantic import BaseModel, TypeAdapter

from xemo.corpus.clips import Recording
from xemo.data.arrays import Matrix
from xemo.data.dataset import Windows
from xemo.diarisation.embeddings import FEATURES
from xemo.diarisation.long_recording import LongRecording
from xemo.features.received import damage_explained, measured_folders, received_windows
from xemo.progress import Progress
from xemo.segments.recording_keys import content_key
from xemo.segments.segment import Segment, Segments
from xemo.segments.voices import Diarisation, Voice, VoiceSettings

VOICES = "voices.json"
_MOST_VOICEPRINT_ROWS = 30


class FoundVoice(BaseModel):
    """These are the fields of a `Voice` that were worked out by comparing voices."""

    speaker: str
    group: int
    left_out: bool
    recurs: bool
    is_main: bool
    owner: str
    is_known: bool


class FoundInRecording(BaseModel):
    diarisation: Diarisation | None = None
    """None stands for a recording that was only cut at its pauses."""
    voices: dict[int, FoundVoice] = {}
    audio_note: str = ""
    """The sender's note on a recording whose voices were not looked for."""


class FoundVoices(BaseModel):
    settings: str
    """This is the `settings_digest` of the settings that the voices were found with."""
    recordings: dict[str, FoundInRecording]
    """Each whole recording is here, under its `recording_name`."""


def recording_name(whole: Recording) -> str:
    """Identify a whole recording and its speaker in the same way on every computer."""
    return f"{content_key(whole.path)} {whole.channel} {whole.speaker}"


def settings_digest(settings: VoiceSettings) -> str:
    """Hash the settings in a way that survives saving them, and moving their samples to another folder."""
    adapter, samples = TypeAdapter(VoiceSettings), tuple(Path(content_key(each)) for each in settings.without)
    as_saved = adapter.validate_python(adapter.dump_python(settings.changed(without=samples)))
    values = adapter.dump_python(as_saved, exclude_defaults=True)
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()


def with_received_voices(
    uncut: Segments,
    cut: Iterable[list[Segment]],
    searched: Mapping[int, LongRecording],
    settings: VoiceSettings,
    progress: Progress,
) -> Segments | None:
    """Return the segments as the sender had them, or None if the voices have to be searched for.

    `cut` has the utterances of each of `uncut`, and `searched` the recordings that may hold several voices.
    """
    if (found := _found_in(uncut, settings)) is None or not searched.keys() <= found.keys():
        return None
    segments: list[Segment] = []
    for at, utterances in enumerate(cut):
        own = found.get(at, FoundInRecording())
        if own.audio_note:
            segments += (replace(each, audio_note=own.audio_note) for each in utterances)
        elif own.diarisation and at in searched:
            segments += _segments(searched[at], own, progress.item(at, len(uncut)))
        else:
            segments += utterances
    return Segments(segments)


def _found_in(uncut: Segments, settings: VoiceSettings) -> dict[int, FoundInRecording] | None:
    """Return what the sender found, by the place in `uncut`, if all of those are of one received corpus."""
    paths = {each.recording.path for each in uncut}
    folders = measured_folders(paths)
    if len(folders) < len(paths) or len(set(folders.values())) != 1:
        return None
    with damage_explained(folder := next(iter(folders.values()))):
        sent = FoundVoices.model_validate(json.loads((folder / VOICES).read_bytes()))
    try:
        if sent.settings != settings_digest(settings):
            return None
        wholes = {at: each.recording for at, each in enumerate(uncut) if each.recording.span is None}
        names = {at: recording_name(each) for at, each in wholes.items()}
    except OSError:  # The search then gives the reason.
        return None
    return {at: sent.recordings[name] for at, name in names.items() if name in sent.recordings}


def _segments(long: LongRecording, found: FoundInRecording, progress: Progress) -> list[Segment]:
    assert found.diarisation
    diarisation, path = long.settings.kept.get(long.key, found.diarisation), long.whole.recording.path
    voices = {
        number: Voice(path, long.key, diarisation, number, **each.model_dump())
        for number, each in found.voices.items()
    }
    segments = Segments(long.segments(diarisation, voices, progress))
    known = {
        each: replace(each, voiceprint=_voiceprint(each, segments, long, progress))
        for each in voices.values()
    }
    return [replace(each, voice=known[each.voice]) if each.voice else each for each in segments]


def _voiceprint(voice: Voice, segments: Segments, long: LongRecording, progress: Progress) -> Matrix | None:
    """Make a voiceprint from what was handed over, so that the receiver can choose the voice everywhere."""
    if (choice := voice.diarisation.choices.get(voice.number)) and choice.voiceprint:
        return np.array(choice.voiceprint)
    own = [each for each in segments.usable if each.voice is voice]
    windows = received_windows(own[:: 1 + len(own) // _MOST_VOICEPRINT_ROWS], FEATURES, progress)
    return long.source.models.space.embed(Windows.joined([*windows.values()])).rows if windows else None
