"""Packing what the sender's computer measured, so that the receiver's gives exactly the same numbers.

Only utterances that count have features. Of speech that is left out, no more travels than its times and its
speaker's name. `xemo.features.received` and `xemo.diarisation.received_voices` read these files.
"""

import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from xemo.corpus.clips import Recording
from xemo.data.arrays import chunks
from xemo.diarisation.diarise import NOT_LOOKED_FOR
from xemo.diarisation.embeddings import windows_of
from xemo.diarisation.received_voices import (
    VOICES,
    FoundInRecording,
    FoundVoice,
    FoundVoices,
    recording_name,
    settings_digest,
)
from xemo.features.received import ABOUT, ROWS, WINDOW, WINDOWS, place_of
from xemo.features.sound_kinds import NOT_SPEECH, WHISPERED
from xemo.progress import Progress
from xemo.results.predictions import Predictions
from xemo.segments.segment import Segment
from xemo.segments.voices import VoiceSettings

_ROWS_AT_A_TIME = 1024


def measurements_size(predictions: Predictions) -> int:
    """Return about how many bytes the measurements take."""
    features = predictions.features
    return (features.windows or features).rows.nbytes


def pack_features(
    archive: zipfile.ZipFile, folder: str, predictions: Predictions, progress: Progress
) -> None:
    """Write the features of the utterances that count, and which were whispers or no speech."""
    usable, windows = predictions.features.segments.usable, windows_of(predictions.features)
    utterances = np.zeros(len(usable), WINDOW)
    for at, each in enumerate(usable):
        progress.check()
        utterances[at] = at, each.digest, place_of(each.recording), 0
    records = utterances[windows.owners]
    records["seconds"] = windows.seconds
    np.save(content := io.BytesIO(), records, allow_pickle=False)
    archive.writestr(f"{folder}/{WINDOWS}", content.getvalue())
    chosen = predictions.model.feature_set
    about = {"name": chosen.name, "version": chosen.version, "width": windows.rows.shape[1]}
    refused = (each for each in predictions.features.segments if each.status in (WHISPERED, NOT_SPEECH))
    reasons = {place_of(each.recording): each.status for each in refused}
    archive.writestr(f"{folder}/{ABOUT}", json.dumps(about | ({"reasons": reasons} if reasons else {})))
    # A bare ZipInfo is stored without compression, which would gain little on these numbers.
    with archive.open(zipfile.ZipInfo(f"{folder}/{ROWS}"), "w", force_zip64=True) as file:
        for part in chunks(len(windows.rows), _ROWS_AT_A_TIME):
            progress.check()
            file.write(windows.rows[part].astype("<f4").tobytes())


def pack_voices(
    archive: zipfile.ZipFile,
    folder: str,
    wholes: Iterable[Recording],
    predictions: Predictions,
    settings: VoiceSettings,
    progress: Progress,
) -> None:
    """Write who was found to speak when in these whole recordings. `settings` are the receiver's."""
    by_file: dict[Path, list[Segment]] = defaultdict(list)
    for each in predictions.features.segments:
        by_file[each.recording.path].append(each)
    recordings = {}
    for whole in wholes:
        progress.check()
        with suppress(OSError):  # A file that cannot be read has no voices.
            recordings[recording_name(whole)] = _found_in(by_file[whole.path])
    found = FoundVoices(settings=settings_digest(settings), recordings=recordings)
    # Pydantic's own JSON mode refuses names whose bytes are not text.
    archive.writestr(f"{folder}/{VOICES}", json.dumps(found.model_dump(exclude_defaults=True)))


def _found_in(segments: Sequence[Segment]) -> FoundInRecording:
    """Gather the voices that were found in one recording, without the voiceprints of the user's choices."""
    if not (voices := list(dict.fromkeys(each.voice for each in segments if each.voice))):
        notes = (each.audio_note for each in segments if NOT_LOOKED_FOR in each.audio_note)
        return FoundInRecording(audio_note=next(notes, ""))
    diarisation = voices[0].diarisation
    choices = {number: replace(each, voiceprint=()) for number, each in diarisation.choices.items()}
    return FoundInRecording(
        diarisation=replace(diarisation, choices=choices),
        voices={each.number: FoundVoice.model_validate(each, from_attributes=True) for each in voices},
    )
