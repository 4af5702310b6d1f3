"""Conversations of people of one sex and corpus, in mixed emotions, heard on axes that never met them."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.signal import fftconvolve

from trials import LEARNED_SOUNDS, SCORED_SOUNDS, SOURCES, corpus, starter_sources

# isort: split
from build_voices import spread_of_sounds, write_space
from interviews import Interview, spoken_part
from xemo.audio.signal import RATE
from xemo.corpus.clips import Recording
from xemo.diarisation.diarise import diarise
from xemo.diarisation.embeddings import SPACE, VoiceSpace
from xemo.features.extract import cut_and_extract
from xemo.segments.pauses import cut_each
from xemo.segments.segment import Segments
from xemo.segments.selection import EVERYTHING
from xemo.segments.voices import VoiceSettings

PARTICIPANT_SECONDS, INTERVIEWER_SECONDS, SAMPLE_SECONDS = 60, (20, 50), 15
_MEN_BELOW_SEMITONES = 31
_TEMPORARY = TemporaryDirectory()
FOLDER = Path(_TEMPORARY.name)


@dataclass(frozen=True, eq=False)
class Conversation:
    """Party 0 is the interviewer, unless there is only one."""

    interview: Interview
    path: Path
    sample: Path | None


@cache
def space_without(name: str) -> VoiceSpace:
    if name not in SOURCES:
        return SPACE
    whole, path = starter_sources(SOURCES), FOLDER / f"{name}.npz"
    write_space(whole.take(whole.corpora != SOURCES.index(name)), spread_of_sounds(LEARNED_SOUNDS), path)
    return VoiceSpace(path)


@cache
def speakers_by_sex(name: str) -> list[list[list[Path]]]:
    """Each speaker's clips. The sex is told by the pitch of their calmest speech."""
    sexes: list[list[list[Path]]] = [[], []]
    for speaker in corpus(name).speakers:
        clips = [clip for clip in corpus(name).clips if clip.recording.speaker == speaker]
        if len(clips) >= 25:
            calm = sorted(clips, key=lambda clip: (clip.emotion != "neutral", clip.emotion != "sadness"))[:4]
            pitch = np.median(cut_and_extract(EVERYTHING.of(calm), "egemaps").rows[:, 3])
            sexes[int(pitch > _MEN_BELOW_SEMITONES)].append([clip.recording.path for clip in clips])
    return sexes


def people(name: str, count: int, seed: int) -> list[list[Path]]:
    """Of one sex, each with their clips in a random order; none where the corpus has too few."""
    random = np.random.default_rng([count, seed])
    sexes = [each for each in speakers_by_sex(name) if len(each) >= count]
    chosen = sexes[seed % len(sexes)] if sexes else []
    return [list(random.permutation(chosen[at])) for at in random.permutation(len(chosen))[:count]]


def conversation(parties: list[list[Path]], title: str, seed: int, room: int | None = None) -> Conversation:
    """The sample is of other clips than the interviewer's in it, in the same room."""
    random, parties = np.random.default_rng(seed), list(map(list, parties))
    sample = _take(parties[0], SAMPLE_SECONDS) if parties[1:] else []
    seconds = [*random.uniform(*INTERVIEWER_SECONDS, len(parties) - 1), PARTICIPANT_SECONDS]

    def save(interview: Interview, file: str) -> Path:
        if room is not None:
            response = SCORED_SOUNDS.rooms[room % len(SCORED_SOUNDS.rooms)]
            interview = replace(
                interview, sound=fftconvolve(interview.sound, response)[: len(interview.sound)]
            )
        return interview.save(FOLDER / file)

    interview = Interview.of(list(map(_take, parties, seconds)), seed)
    sample_path = save(Interview.of([sample], seed), f"{title} sample.wav") if sample else None
    return Conversation(interview, save(interview, f"{title}.wav"), sample_path)


def in_three_moods(name: str, seed: int) -> Conversation:
    """One person who is calm, then angry, then sad, as far as they have such clips."""
    [own], emotions = (
        people(name, 1, seed),
        {clip.recording.path: clip.emotion for clip in corpus(name).clips},
    )
    moods = [[each for each in own if emotions[each] == mood] for mood in ("neutral", "anger", "sadness")]
    interview = Interview.of(
        [[each for clips in moods for each in _take(clips, PARTICIPANT_SECONDS / 3)]], seed
    )
    # Silence takes it past the 30 s from which voices are looked for.
    interview = replace(interview, sound=np.pad(interview.sound, (0, 30 * RATE)))
    return Conversation(interview, interview.save(FOLDER / f"{name} moods {seed}.wav"), None)


def diarised(name: str, recordings: list[Recording], settings: VoiceSettings) -> Segments:
    uncut = EVERYTHING.of(recordings)
    return diarise(uncut, cut_each(uncut), settings, space=space_without(name))


def _take(clips: list[Path], seconds: float) -> list[Path]:
    taken = []
    while clips and seconds > 0:
        seconds -= len(spoken_part(clips[-1])) / RATE
        taken.append(clips.pop())
    return taken
