"""Recording a corpus: what to say, and where each take goes. The result is `speaker/emotion/01.wav`."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import soundfile

from xemo.audio.signal import RATE, UnusableAudio, to_pcm16
from xemo.audio.utterances import find_utterances
from xemo.data.arrays import Samples
from xemo.errors import XemoError
from xemo.language import tr
from xemo.system.files import atomic_path

# What every system allows as a folder's name, and what a listing does not hide.
_FOLDER_NAME = re.compile(r'(?!(con|prn|aux|nul|com\d|lpt\d)$|[.~])[^\x00-\x1f/\\:*?"<>|]{1,60}(?<!\.)', re.I)


@dataclass(frozen=True)
class Prompt:
    emotion: str
    sentence: str
    path: Path


def plan_prompts(root: Path, speaker: str, emotions: Sequence[str], sentences: Sequence[str]) -> list[Prompt]:
    """Every sentence in every emotion, so that the words say nothing about the emotion."""
    speaker, sentences = speaker.strip(), [sentence.strip() for sentence in sentences if sentence.strip()]
    if not _FOLDER_NAME.fullmatch(speaker):
        raise XemoError(tr("Give the speaker a name or a code that a folder can have, such as Anna or P01."))
    if not emotions or not sentences:
        raise XemoError(tr("Choose at least one emotion, and give at least one sentence."))
    return [
        Prompt(emotion, sentence, root / speaker / emotion / f"{number:02}.wav")
        for emotion in emotions
        for number, sentence in enumerate(sentences, 1)
    ]


def save_take(prompt: Prompt, samples: Samples) -> None:
    """A take with no speech in it is refused, and the one before it stays."""
    try:
        next(find_utterances([samples]))
    except UnusableAudio as reason:
        raise XemoError(tr("That take was not kept ({}). Try again.").format(reason)) from reason
    take = io.BytesIO()
    soundfile.write(take, to_pcm16(samples), RATE, format="WAV")
    prompt.path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_path(prompt.path) as draft:
        draft.write_bytes(take.getvalue())
