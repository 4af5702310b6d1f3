"""Recording a corpus: what to say, and where each take goes. The result is `speaker/emotion/01.wav`."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from xemo.audio.signal import UnusableAudio
from xemo.audio.utterances import find_utterances
from xemo.audio.wav import wav_bytes
from xemo.data.arrays import Samples
from xemo.errors import XemoError
from xemo.language import tr
from xemo.system.files import atomic_path

# What every system allows as a folder's name, and what a listing does not hide.
_FOLDER_NAME = re.compile(r'(?!(con|prn|aux|nul|com\d|lpt\d)$|[.~])[^\x00-\x1f/\\:*?"<>|]{1,60}(?<!\.)', re.I)
_SENTENCES = ".sentences.json"
_REPLACED = ".replaced"


@dataclass(frozen=True)
class Prompt:
    """One sentence to say with one emotion, and the file that its take goes to."""

    emotion: str
    sentence: str
    path: Path
    numbers: dict[str, int]
    """The number of each sentence that this prompt's speaker has been given."""

    @property
    def earlier_takes(self) -> dict[int, Path]:
        """The files of the takes that were replaced, by number. The latest has the highest."""
        paths = (self.path.parent / _REPLACED).glob(f"{self.path.stem}_*.wav")
        return {int(found[1]): path for path in paths if (found := re.fullmatch(r"\d+_(-?\d+)", path.stem))}


def plan_prompts(
    root: Path, speaker: str, emotions: Sequence[str], sentences: Sequence[str], last_used: Sequence[str] = ()
) -> list[Prompt]:
    """Plan every sentence in every emotion, so that the words say nothing about the emotion.

    A sentence keeps its number when others are added or removed. Takes of release 0.1.0 have no record of
    theirs, and are taken to follow `last_used`.
    """
    speaker, sentences = speaker.strip(), _tidied(sentences)
    if not _FOLDER_NAME.fullmatch(speaker):
        raise XemoError(tr("Give the speaker a name or a code that a folder can have, such as Anna or P01."))
    if not emotions or not sentences:
        raise XemoError(tr("Choose at least one emotion, and give at least one sentence."))
    taken = [int(path.stem) for path in (root / speaker).glob("*/*.wav") if path.stem.isdecimal()]
    numbers = _numbers(root / speaker / _SENTENCES)
    if taken and not numbers:
        numbers = {sentence: number for number, sentence in enumerate(_tidied(last_used), 1)}
    for sentence in sentences:
        numbers.setdefault(sentence, max([0, *taken, *numbers.values()]) + 1)
    return [
        Prompt(emotion, sentence, root / speaker / emotion / f"{numbers[sentence]:02}.wav", numbers)
        for emotion in emotions
        for sentence in sentences
    ]


def save_take(prompt: Prompt, samples: Samples) -> None:
    """Save a recording of a prompt, or raise `XemoError` if it holds no speech.

    A take that is replaced is kept, where the corpus does not see it.
    """
    try:
        next(find_utterances([samples]))
    except UnusableAudio as reason:
        raise XemoError(tr("That take was not kept ({}). Try again.").format(reason)) from reason
    prompt.path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_path(prompt.path.parents[1] / _SENTENCES) as draft:
        draft.write_text(json.dumps(prompt.numbers), "utf-8")
    with atomic_path(prompt.path) as draft:
        draft.write_bytes(wav_bytes(samples))
        _set_aside(prompt, max(prompt.earlier_takes, default=0) + 1)


def bring_back_take(prompt: Prompt) -> None:
    """Restore the latest earlier take of a prompt.

    The present take goes to the back, so that doing this again passes through all of them.
    """
    earlier = prompt.earlier_takes
    _set_aside(prompt, min(earlier) - 1)
    earlier[max(earlier)].rename(prompt.path)


def _set_aside(prompt: Prompt, number: int) -> None:
    """Move a prompt's present take, if it has one, among its earlier takes under this number."""
    if prompt.path.exists():
        (folder := prompt.path.parent / _REPLACED).mkdir(exist_ok=True)
        prompt.path.rename(folder / f"{prompt.path.stem}_{number}.wav")


def _tidied(sentences: Sequence[str]) -> list[str]:
    """Strip the sentences, and drop empty ones.

    A sentence that is given twice is said twice, so the second gets a trailing space to tell it apart.
    """
    tidied: list[str] = []
    for sentence in filter(None, map(str.strip, sentences)):
        tidied.append(sentence + " " * [each.strip() for each in tidied].count(sentence))
    return tidied


def _numbers(record: Path) -> dict[str, int]:
    """Read each sentence's number from a speaker's record, which may not exist yet."""
    try:
        return {str(sentence): int(number) for sentence, number in json.loads(record.read_bytes()).items()}
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise XemoError(tr("Cannot read {}, which says what each take is.").format(record)) from error
