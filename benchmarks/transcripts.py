"""How often the check of a transcript against the speech goes wrong.

Conversations are joined from real clips, with interruptions, in a recorded room and with noise. Each gets
transcripts in the styles of several programs, which are then shifted, swapped or left as they are.
Pass `--development` for every run that could lead to a change: it uses other corpora, rooms and seeds.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.signal import fftconvolve

from common import SHARED
from trials import DEVELOPING, KEPT_ASIDE, LARGE, SCORED_SOUNDS, corpus

# isort: split
from interviews import Interview, spoken_part
from xemo.annotations.transcripts.cues import Cue, with_missing_ends
from xemo.annotations.transcripts.fit import fit_to_speech
from xemo.annotations.transcripts.rttm import read_rttm
from xemo.annotations.transcripts.speech_times import SpeechTimes, speech_times
from xemo.audio.signal import RATE
from xemo.progress import SILENT

CORPORA = LARGE if DEVELOPING else KEPT_ASIDE
CONVERSATIONS_BY_MINUTES = {1: 24, 3: 12, 10: 6} if DEVELOPING else {1: 40, 3: 16, 10: 6}
NOISE_DECIBELS = (15, 35)
WORDS_PER_SECOND = 2.5
RANDOM = np.random.default_rng(0 if DEVELOPING else 1)
clip_sound = cache(spoken_part)


def conversation(name: str, seconds: float, path: Path) -> tuple[list[Cue], SpeechTimes]:
    """Make a recording of two people, and return its true cues with the speech that is detected in it."""
    speakers = RANDOM.choice(corpus(name).speakers, 2, replace=False)
    clips = [[each for each in corpus(name).clips if each.recording.speaker == who] for who in speakers]
    sound, cues, party, at = np.zeros(round(seconds + 60) * RATE), [], 0, RANDOM.uniform(0.2, 3)
    while at < seconds:
        for left in reversed(range(RANDOM.integers(1, 6 if party else 3))):
            speech = clip_sound(clips[party][RANDOM.integers(len(clips[party]))].recording.path)
            first, end = round(at * RATE), at + len(speech) / RATE
            sound[first : first + len(speech)] += speech / speech.std() * (1 if party else 0.5)
            words = "word " * round(WORDS_PER_SECOND * (end - at))
            cues.append(Cue(at, end, f"{words}end.", "Participant" if party else "Interviewer"))
            # About a quarter of the turns begin before the other person has finished.
            at = end + min(RANDOM.lognormal(-0.7, 0.9), 4) - (0 if left else 0.3)
        party = 1 - party
    room = SCORED_SOUNDS.rooms[RANDOM.integers(len(SCORED_SOUNDS.rooms))]
    sound = fftconvolve(sound, room)[: round((cues[-1].end + 1) * RATE)]
    sound += RANDOM.normal(0, sound.std() / 10 ** (RANDOM.uniform(*NOISE_DECIBELS) / 20), len(sound))
    return cues, speech_times([Interview(sound, []).save(path)], SILENT)


def scattered(cues: list[Cue], seconds: float, margin: float = 0) -> list[Cue]:
    """Give each edge a random error, and each cue a margin."""
    starts = [cue.start + RANDOM.normal(-margin, seconds) for cue in cues]
    return [
        cue._replace(start=start, end=max(start + 0.2, cue.end + RANDOM.normal(margin, seconds)))
        for cue, start in zip(cues, starts, strict=True)
    ]


def joined(cues: list[Cue], longest_seconds: float) -> list[Cue]:
    """Join the successive cues of each speaker, up to a length."""
    turns = cues[:1]
    for cue in cues[1:]:
        if cue.speaker == turns[-1].speaker and cue.end - turns[-1].start < longest_seconds:
            turns[-1] = turns[-1]._replace(end=cue.end, text=f"{turns[-1].text} {cue.text}")
        else:
            turns.append(cue)
    return turns


def starts_only(cues: list[Cue]) -> list[Cue]:
    turns = scattered(joined(cues, 30), 0.15)
    return with_missing_ends([cue._replace(start=math.floor(cue.start), end=math.inf) for cue in turns])


STYLES: dict[str, Callable[[list[Cue]], list[Cue]]] = {
    "each sentence": lambda cues: scattered(cues, 0.1),
    "coarse cues": lambda cues: scattered(joined(cues, 15), 0.3, 0.2),
    "starts in whole seconds": starts_only,
    "participant only": lambda cues: scattered([cue for cue in cues if cue.speaker == "Participant"], 0.15),
}


def cases(cues: list[Cue], others: list[Cue]) -> Iterator[tuple[str, list[Cue], float | None]]:
    """Yield each kind of case, with its cues and the offset that fits them, if there is one."""
    yield "right", cues, 0
    shift = RANDOM.choice([-1, 1]) * math.exp(RANDOM.uniform(math.log(2), math.log(30)))
    yield "shifted by 2 to 30 s", [cue.moved(shift) for cue in cues if cue.start + shift > 0], -shift
    yield "shifted by an hour", [cue.moved(3600) for cue in cues], -3600
    # The other transcript is cut to this one's length, so that its length does not give it away.
    yield "another recording's", [cue for cue in others if cue.end <= cues[-1].end + 1], None
    middle, gap = RANDOM.uniform(0.3, 0.7) * cues[-1].end, RANDOM.uniform(3, 20)
    yield "a passage cut out", [cue.moved(gap * (cue.start > middle)) for cue in cues], None


def outcome(cues: list[Cue], speech: SpeechTimes, right_offset: float | None) -> str:
    """Check a transcript, and say whether it was set aside, used rightly, or moved or trusted wrongly."""
    fit = fit_to_speech(sorted(cues), speech)
    if fit.reason:
        return "set aside"
    is_right = right_offset is not None and abs(fit.offset - right_offset) <= 1
    return "used rightly" if is_right else "MOVED WRONGLY" if fit.offset else "TRUSTED WRONGLY"


def meetings() -> Iterator[tuple[list[Cue], SpeechTimes]]:
    """Yield the excerpts of real meetings, with the turns that their annotators marked."""
    for path in sorted((SHARED / "sounds" / "meetings").glob("*.opus")):
        yield sorted(read_rttm(path.with_suffix(".rttm").read_text(), path)), speech_times([path], SILENT)


def main() -> None:
    counts: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)

    def count(length: str, style: str, recordings: list[tuple[list[Cue], SpeechTimes]]) -> None:
        write = STYLES.get(style, list)
        for (cues, speech), (others, _) in zip(recordings, recordings[1:] + recordings[:1], strict=True):
            for case, changed, offset in cases(write(cues), write(others)):
                if changed:
                    result = outcome(changed, speech, offset)
                    counts[case, length, style][result] += 1
                    counts[case, length, "ALL"][result] += 1

    with TemporaryDirectory() as folder:
        for minutes, number in CONVERSATIONS_BY_MINUTES.items():
            names = [CORPORA[at % len(CORPORA)] for at in range(number)]
            made = [conversation(name, 60 * minutes, Path(folder, "talk.wav")) for name in names]
            for style in STYLES:
                count(f"{minutes:2} min", style, made)
    if not DEVELOPING:
        count("meetings of 30 s", "as annotated", list(meetings()))
    for key, results in sorted(counts.items()):
        shares = ", ".join(f"{result} {n}" for result, n in sorted(results.items()))
        print(f"{' | '.join(key)}: of {results.total()}, {shares}")


if __name__ == "__main__":
    main()
