"""Conversations of people of one sex and corpus, in mixed emotions, heard on axes that never met them."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.signal import fftconvolve

from common import SHARED
from trials import LEARNED_SOUNDS, SCORED_SOUNDS, SOURCES, corpus, others, starter_sources

# isort: split
from build_timbre import timbre_axes
from build_voices import spread_of_sounds, write_space
from interviews import Interview, spoken_part
from xemo.audio.decode import read_audio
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
_STEADY_NOISES = ("rain", "sea-waves", "fire-crackling", "helicopter", "clock-tick")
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
    np.save(timbres := path.with_suffix(".npy"), timbre_axes(list(map(corpus, others(name))), LEARNED_SOUNDS))
    return VoiceSpace(path, timbres)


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


def readers(count: int, seed: int) -> list[list[Path]]:
    """Choose calm readers of either sex, each with their sentences in a random order."""
    random, sentences = np.random.default_rng([count, seed]), defaultdict(list)
    for each in SCORED_SOUNDS.read_speech:
        sentences[each.speaker].append(each.path)
    enough = [own for own in sentences.values() if len(own) > 1]
    return [list(random.permutation(enough[at])) for at in random.permutation(len(enough))[:count]]


def lively(parties: list[list[Path]], title: str, seed: int) -> Conversation:
    """Join a conversation with short answers, interruptions and unequal levels, in a noisy room."""
    random, parties = np.random.default_rng([seed, len(title)]), list(map(list, parties))
    seconds = [*random.uniform(*INTERVIEWER_SECONDS, len(parties) - 1), PARTICIPANT_SECONDS]
    left = [list(map(spoken_part, _take(*each))) for each in zip(parties, seconds, strict=True)]
    gains = [10 ** (random.uniform(-4, 4) / 20) / np.concatenate(each).std() for each in left]
    sound, turns, party, end = np.zeros(300 * RATE), [], -1, 0
    while any(left):
        party = random.choice([at for at, clips in enumerate(left) if clips and at != party] or [party])
        is_short = random.random() < 0.3
        count = 1 if is_short else 1 + random.binomial(2, len(left[party]) / sum(map(len, left)))
        for number, clip in enumerate(left[party][:count]):
            speech = clip[: round(random.uniform(0.5, 1.2) * RATE)] if is_short else clip
            pause = random.uniform(0.1, 0.9) if number or len(left) == 1 else random.uniform(-0.5, 0.9)
            start = max(0, end + round(pause * RATE))
            sound[start : start + len(speech)] += gains[party] * speech
            turns.append((start / RATE, (start + len(speech)) / RATE, int(party)))
            end = max(end, start + len(speech))
        del left[party][:count]
    room = SCORED_SOUNDS.rooms[random.integers(len(SCORED_SOUNDS.rooms))]
    sound = fftconvolve(sound[:end], room)[:end]
    noises = [each for kind in _STEADY_NOISES for each in SCORED_SOUNDS.noises[kind]]
    noise = np.resize(np.trim_zeros(noises[random.integers(len(noises))]), end)
    sound += noise * sound.std() / noise.std() * 10 ** (-random.uniform(15, 25) / 20)
    interview = Interview(sound, turns)
    return Conversation(interview, interview.save(FOLDER / f"{title}.wav"), None)


def real_meetings() -> list[Conversation]:
    """Read the excerpts of real meetings, with their annotators' turns."""
    found = []
    for path in sorted((SHARED / "sounds" / "meetings").glob("*.opus")):
        lines = [line.split() for line in path.with_suffix(".rttm").read_text("utf-8").splitlines()]
        names = sorted({each[7] for each in lines})
        turns = [(float(each[3]), float(each[3]) + float(each[4]), names.index(each[7])) for each in lines]
        # A short recording of one voice would stay whole, and its silences would then count as speech.
        meeting = Interview(np.pad(read_audio(path), (0, RATE)), turns)
        found.append(Conversation(meeting, meeting.save(FOLDER / f"{path.stem}.wav"), None))
    return found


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
