"""How well voices are found, counted, matched and left out. See docs/benchmarks.md.

python benchmarks/voices.py [--development] [PART...]

The part `meetings` needs pyannote.metrics.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from common import Targets
from conversations import (
    FOLDER,
    Conversation,
    conversation,
    diarised,
    in_three_moods,
    lively,
    people,
    readers,
    real_meetings,
)
from trials import ALL, DEVELOPING, run, show

# isort: split
from interviews import Interview
from xemo.audio.signal import RATE
from xemo.corpus.clips import Recording
from xemo.segments.segment import Segments
from xemo.segments.voices import VoiceChoice, VoiceSettings

SEEDS = range(4) if DEVELOPING else range(100, 104)
"""The figures are from other conversations than the settings were chosen on."""
HEARD_SECONDS = 2
"""Someone who says less in a meeting need not be counted."""


@cache
def conversations(name: str, count: int, in_room: bool = False) -> list[Conversation]:
    return [
        conversation(parties, f"{name} {count} {seed} {in_room}", seed, seed + len(name) if in_room else None)
        for seed in SEEDS
        if (parties := people(name, count, seed))
    ]


def heard(name: str, talk: Conversation, **settings: object) -> Segments:
    return diarised(name, [Recording(talk.path)], VoiceSettings(**settings))


def each_corpus(
    title: str, count: int, measure: Callable[[str, Conversation], float], room: bool = False
) -> float:
    figures = [[100 * measure(name, each) for each in conversations(name, count, room)] for name in ALL]
    mean = show(title, [np.mean(each) if each else np.nan for each in figures])
    print(f"         the worst conversation: {min(map(min, filter(None, figures))):.0f}")
    return mean


def right_voice(targets: Targets) -> None:
    def right(name: str, talk: Conversation, **settings: object) -> float:
        return talk.interview.share_right([each.recording for each in heard(name, talk, **settings)])

    def covered(name: str, talk: Conversation) -> float:
        found = talk.interview.seconds_within(each.recording.span for each in heard(name, talk).usable)
        return found.sum() / talk.interview.seconds_within([(0, np.inf)]).sum()

    for room, title, target in ((False, "clean", 93), (True, "in a room", 88)):
        targets.at_least(f"right voice, {title}", each_corpus(title, 2, right, room), target, "%")
        each_corpus(f"{title}, told of two", 2, lambda name, talk: right(name, talk, count=2), room)
        each_corpus(f"{title}, speech that is analysed", 2, covered, room)


def counting(targets: Targets) -> None:
    def right(name: str, talk: Conversation) -> bool:
        parties = {party for *_, party in talk.interview.turns}
        return len({each.recording.speaker for each in heard(name, talk)}) == len(parties)

    means = [each_corpus(f"{count} counted rightly", count, right) for count in (1, 2, 3)]
    targets.at_least("counted rightly", float(np.mean(means)), 85, "%")
    counts = [
        [len({each.recording.speaker for each in heard(name, in_three_moods(name, seed))}) for seed in SEEDS]
        for name in ALL
    ]
    show("calm, then angry, then sad, as one voice", list(100 * np.equal(counts, 1).mean(axis=1)))


def _removed_and_kept(talk: Conversation, segments: Segments) -> tuple[float, float]:
    own = [each for each in segments if each.recording.path == talk.path]
    spoken = talk.interview.seconds_within(each.recording.span for each in own)
    kept = talk.interview.seconds_within(each.recording.span for each in own if not each.is_left_out) / spoken
    return 1 - kept[0], kept[-1]


def leaving_out(targets: Targets) -> None:
    for at, title in enumerate(("the interviewer removed", "the participant kept")):

        def share(name: str, talk: Conversation, at: int = at) -> float:
            return _removed_and_kept(talk, heard(name, talk, without=(talk.sample,)))[at]

        targets.at_least(title, each_corpus(title, 2, share), 93, "%")
        each_corpus(f"{title}, in a room", 2, share, room=True)


def _score(title: str, talks: Sequence[tuple[str, Conversation]]) -> None:
    """Print how much of the usable speech has the right voice, and how often the count is right."""
    shares, counts = [], []
    for name, talk in talks:
        if recordings := [each.recording for each in heard(name, talk).usable]:
            shares.append(100 * talk.interview.share_right(recordings))
            parties = np.count_nonzero(talk.interview.seconds_within([(0, np.inf)]) > HEARD_SECONDS)
            counts.append(len({each.speaker for each in recordings}) == max(parties, 1))
    print(
        f"       {title}: right voice {np.mean(shares):.1f}, at worst {min(shares):.0f}; "
        f"{sum(counts)} of {len(counts)} counted rightly",
        flush=True,
    )


def unlike_clean_joins(_: Targets) -> None:
    """Score real meetings, and noisy conversations with short turns and overlaps."""
    _score("real meetings", [("", each) for each in real_meetings()])
    for count in 1, 2, 3:
        talks = [("", lively(readers(count, seed), f"readers {count} {seed}", seed)) for seed in SEEDS]
        _score(f"lively, {count} of the calm readers", talks)
    acted = [(name, seed) for name in ALL for seed in SEEDS[:2]]
    _score(
        "lively, two actors of one sex",
        [(name, lively(people(name, 2, seed), f"{name} lively {seed}", seed)) for name, seed in acted],
    )


def short_recordings(_: Targets) -> None:
    """Score the first 25 s of calm readers who take turns, or who are alone."""
    for count in 1, 2:
        talks = []
        for seed in range(5 * SEEDS.start, 5 * SEEDS.stop):
            whole = Interview.of([each[:3] for each in readers(count, seed)], seed)
            turns = [(start, min(end, 25), party) for start, end, party in whole.turns if start < 25]
            short = Interview(whole.sound[: 25 * RATE], turns)
            talks.append(("", Conversation(short, short.save(FOLDER / f"short {count} {seed}.wav"), None)))
        _score(f"25 s of {count}", talks)


def long_monologues(_: Targets) -> None:
    """Score up to 100 clips of one person, in all their moods."""
    talks = [(name, Interview.of([people(name, 1, SEEDS[0])[0][:100]])) for name in ALL]
    _score(
        "one person for minutes",
        [(name, Conversation(each, each.save(FOLDER / f"{name} long.wav"), None)) for name, each in talks],
    )


def interviewer_alone(_: Targets) -> None:
    """Give a sample of the only person in a recording."""

    def removed(name: str, talk: Conversation) -> float:
        seed = SEEDS[conversations(name, 1, False).index(talk)]
        [own] = people(name, 1, seed)
        # A sample takes the last clips, and the recording has taken those already.
        sample = conversation([own[::-1], own[:1]], f"{name} alone {seed}", seed).sample
        return _removed_and_kept(talk, heard(name, talk, without=(sample,)))[0]

    each_corpus("an interviewer alone, removed", 1, removed)
    shares = []
    for seed in range(5 * SEEDS.start, 5 * SEEDS.stop):
        [own] = readers(1, seed)
        # The sample takes the last sentences, and the recording only the others.
        sample = conversation([own, own[:1]], f"reader {seed} sample", seed).sample
        talk = conversation([own[:5]], f"reader {seed} alone", seed)
        shares.append(100 * _removed_and_kept(talk, heard("", talk, without=(sample,)))[0])
    show("a calm reader alone, removed", shares)


def absent_voice(_: Targets) -> None:
    def spared(name: str, talk: Conversation) -> float:
        """Another person of the same sex gives the sample."""
        seed = SEEDS[conversations(name, 1, False).index(talk)]
        [own], pairs = people(name, 1, seed), people(name, 2, seed)
        other = next(each for each in pairs if set(each) != set(own))
        sample = conversation([other, own], f"{name} absent {seed}", seed).sample
        return _removed_and_kept(talk, heard(name, talk, without=(sample,)))[1]

    each_corpus("kept, where the sample's voice is not there", 1, spared)


def one_choice(_: Targets) -> None:
    """One interviewer and up to five participants. The suggested voice is left out, once."""
    figures = []
    for name in ALL:
        interviewer, *participants = next(
            filter(None, (people(name, each, SEEDS[0]) for each in (6, 5, 4))), [[]]
        )
        talks = [
            conversation(
                [list(np.random.default_rng(at).permutation(interviewer)), each], f"{name} study {at}", at
            )
            for at, each in enumerate(participants)
        ]
        recordings = [Recording(talk.path, f"P{at}") for at, talk in enumerate(talks)]
        voices = [
            each.voice
            for each in diarised(name, recordings, VoiceSettings())
            if each.voice and each.voice.recurs
        ]
        settings = (
            VoiceSettings().choosing(voices[0], VoiceChoice(left_out=True)) if voices else VoiceSettings()
        )
        segments = diarised(name, recordings, settings)
        shares = [_removed_and_kept(talk, segments) for talk in talks]
        figures.append(100 * np.mean(shares, axis=0) if talks else [np.nan] * 2)
    for title, column in zip(("removed", "kept"), np.transpose(figures), strict=True):
        show(f"after one choice, {title}", list(column))


def meetings(_: Targets) -> None:
    from pyannote.core import Annotation, Segment, Timeline
    from pyannote.metrics.diarization import DiarizationErrorRate

    metric, rates, talks = DiarizationErrorRate(collar=0), [], real_meetings()
    for talk in talks:
        truth, found = Annotation(), Annotation()
        for number, (start, end, party) in enumerate(talk.interview.turns):
            truth[Segment(start, end), number] = str(party)
        for each in heard("", talk):
            for voice in filter(None, (each.turn.voice, each.turn.other_voice) if each.turn else (1,)):
                if each.recording.span:
                    found[Segment(*each.recording.span), voice] = str(voice)
        rates.append(100 * metric(truth, found, uem=Timeline([Segment(0, 30)])))
    show("each meeting", rates)
    parts = {name: f"{100 * metric[name] / metric['total']:.1f}" for name in metric.components_}
    print(f"       diarisation error {100 * abs(metric):.1f}%", parts)


if __name__ == "__main__":
    run(
        right_voice,
        counting,
        unlike_clean_joins,
        short_recordings,
        long_monologues,
        leaving_out,
        interviewer_alone,
        absent_voice,
        one_choice,
        meetings,
    )
