"""Whether unlike setups are noticed, and like ones are left alone. docs/benchmarks.md has the method.

Name any of the parts at the bottom to run only those. Only `false_findings` needs the encoder.
"""

import math
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.random import Generator
from scipy import stats

from common import Targets
from recorded_setups import Setup, noises, speakers, turns
from setup_pools import FEW_CLIPS, MANY_CLIPS, Pool, Sitting
from trials import KEPT_ASIDE, SCORED_SOUNDS, corpus, run, show

# isort: split
from xemo.corpus.clips import Clip
from xemo.data.arrays import Indices, Matrix, Vector
from xemo.measures.contours import Contours
from xemo.measures.prosody import HEADINGS, Measures

NAMES = ("cremad", "emodb", "nemo", "ravdess", *KEPT_ASIDE)
STUDIES = 2000
"""A row has at least this many, divided evenly among the corpora."""
STUDIES_OF_AN_ANALYSED_POOL = 20
"""These share their participants and one adapted model, since adapting takes most of the time."""
STUDIO = Setup()

Mood = Callable[[Clip], float]
"""A mood says how likely a clip is to be drawn, against the speaker's others."""


def any_mood(_: Clip) -> float:
    return 1


def negative(share: float) -> Mood:
    """Return a mood that weighs negative clips by `share`, and the others by the rest."""
    return lambda clip: share if clip.valence == "negative" else 1 - share


def only(emotion: str) -> Mood:
    """Return a mood that draws clips of this emotion alone."""
    return lambda clip: clip.emotion == emotion


@dataclass(frozen=True)
class Design:
    """A kind of study with two sides, which are visits or groups."""

    setups: Callable[[int, Generator], tuple[Setup, Setup]]
    """This takes the corpus's number and a generator, and gives one participant's setup on each side."""
    moods: tuple[Mood, Mood] = (any_mood, any_mood)
    groups: str = ""
    """This is "random" or "by sex" for two groups, and empty for two visits."""
    clips_of_a_kind: int = FEW_CLIPS

    def suits(self, name: str) -> bool:
        """Say whether that corpus has clips in both moods."""
        return all(any(map(mood, corpus(name).clips)) for mood in self.moods)


@dataclass(frozen=True)
class Study:
    """One drawn study.

    Each side has a row for each participant, with their utterances' places in the pool.
    """

    pool: Pool
    one: Indices
    other: Indices

    @property
    def is_withheld(self) -> bool:
        return bool(self.pool.setups.difference(self.one.ravel(), self.other.ravel()))


def p_values(one: Matrix, other: Matrix, is_paired: bool) -> Vector:
    """Test each measure, from a row of means for each participant on each side."""
    test = stats.ttest_rel(one, other) if is_paired else stats.ttest_ind(one, other, equal_var=False)
    return np.asarray(test.pvalue)


def studies(name: str, title: str, design: Design, is_analysed: bool = False) -> Iterator[Study]:
    """Draw studies of 6 to 12 participants, with 8 to 30 utterances on each of their sides."""
    random = np.random.default_rng(zlib.crc32(f"{name} {title}".encode()))
    pool_of, repeats = (Pool.analysed, STUDIES_OF_AN_ANALYSED_POOL) if is_analysed else (Pool.measured, 1)
    for _ in range(math.ceil(STUDIES / sum(map(design.suits, NAMES)) / repeats)):
        people = _participants(name, design, random)
        setups = {each: design.setups(NAMES.index(name), random) for each in sorted({*people[0], *people[1]})}
        sides = [
            [Sitting(name, each, setups[each][side], design.clips_of_a_kind) for each in own]
            for side, own in enumerate(people)
        ]
        pool = pool_of([*sides[0], *sides[1]])
        chances = [
            {each: own for each in side if (own := np.array([mood(turn[0]) for turn in each.turns])).any()}
            for side, mood in zip(sides, design.moods, strict=True)
        ]
        for count in random.integers(8, 31, repeats):
            one, other = (
                np.array([random.choice(pool.places[each], count, p=own / own.sum()) for each, own in side])
                for side in map(dict.items, chances)
            )
            yield Study(pool, one, other)


def _participants(name: str, design: Design, random: Generator) -> tuple[list[int], list[int]]:
    """Choose the speakers of each side."""
    everyone = _by_pitch(name)
    count = int(random.integers(6, len(everyone) + 1))
    if design.groups == "by sex":
        lower, higher = (random.permutation(each).tolist() for each in np.array_split(everyone, 2))
        return (lower[: count // 2], higher[: count // 2])[:: random.choice([1, -1])]
    chosen = random.permutation(everyone)[:count].tolist()
    return (chosen[::2], chosen[1::2]) if design.groups else (chosen, chosen)


@cache
def _by_pitch(name: str) -> list[int]:
    """Order the speakers by the pitch of their calm speech, since not every corpus states their sex."""
    calm = [[each for each in clips if each.emotion == "neutral"] for clips in speakers(name, FEW_CLIPS)]
    contours = [[Contours.of(STUDIO.record([each])) for each in clips] for clips in calm]
    return np.argsort([Measures.of(each).pitch_median_st or 0 for each in contours]).tolist()


def _report(title: str, rates: list[float]) -> float:
    """Print each corpus's rate with the worst of them, and return their mean."""
    return show(f"{title} (worst {np.nanmax(rates):.1f})", rates)


def _withheld(title: str, design: Design) -> list[float]:
    """Return the percentage of each corpus's studies in which a difference is named.

    It is NaN for a corpus that lacks one of the design's moods.
    """
    return [
        100 * float(np.mean([each.is_withheld for each in studies(name, title, design)]))
        if design.suits(name)
        else np.nan
        for name in NAMES
    ]


def second_side(setup: Callable[[int], Setup], groups: str = "") -> Design:
    """Record the first side as the corpus has it, and the second in the setup for that corpus's number."""
    return Design(lambda number, _: (STUDIO, setup(number)), groups=groups)


def office(number: int) -> Setup:
    return Setup(room=number + 3, noise_db=15)


def false_findings(targets: Targets) -> None:
    """Measure how often unlike setups give a false finding, and how often that finding is stated."""
    cases = {
        "nothing differs": second_side(lambda _: STUDIO),
        "echo alone": second_side(lambda number: Setup(room=number)),
        "noise at 20 dB": second_side(lambda _: Setup(noise_db=20)),
        "turns twice as long": second_side(lambda _: Setup(clips_in_a_turn=2)),
        "one group with echo": second_side(lambda number: Setup(room=number), "random"),
        "one group with noise at 20 dB": second_side(lambda _: Setup(noise_db=20), "random"),
        "a telephone": second_side(lambda _: Setup(is_telephone=True)),
        "echo, and noise at 15 dB": second_side(office),
        "one group with echo, and noise at 15 dB": second_side(office, "random"),
        "another microphone": second_side(lambda number: Setup(microphone=number)),
    }
    for title, design in cases.items():
        rates = [
            100 * np.mean([_outcome(each, design) for each in studies(name, title, design, True)], 0)
            for name in NAMES
        ]
        withheld, *by_measure = np.transpose(rates).tolist()
        show(f"{title}: withheld", withheld)
        for at, measure in enumerate(("valence", "negative share")):
            _report(f"{measure}, p < 0.05", by_measure[at])
            stated = _report(f"{measure}, stated", by_measure[2 + at])
            targets.at_most(f"False findings stated, {title}, {measure}", stated, 8, "%")


def _outcome(study: Study, design: Design) -> list[bool]:
    """Return whether the study is withheld, whether each measure has p < 0.05, and whether it is stated."""
    assert study.pool.scores is not None
    one, other = (study.pool.scores[side].mean(axis=1) for side in (study.one, study.other))
    found, is_withheld = p_values(one, other, not design.groups) < 0.05, study.is_withheld
    return [is_withheld, *found, *(found & (not is_withheld))]


def one_setup(targets: Targets) -> None:
    """Count every study in which a difference is named, whether or not it had a finding to withhold."""
    changes: dict[str, tuple[tuple[Mood, Mood], str]] = {
        "no change": ((any_mood, any_mood), ""),
        "80% to 20% negative": ((negative(0.8), negative(0.2)), ""),
        "all negative to none": ((negative(1), negative(0)), ""),
        "all sad to all calm": ((only("sadness"), only("neutral")), ""),
        "all sad to all happy": ((only("sadness"), only("happiness")), ""),
        "all calm to all angry": ((only("neutral"), only("anger")), ""),
        "groups of different sex": ((any_mood, any_mood), "by sex"),
        "those, all negative against none": ((negative(1), negative(0)), "by sex"),
    }
    places = {
        "as recorded": Design(lambda *_: (STUDIO, STUDIO), clips_of_a_kind=MANY_CLIPS),
        "in one office": Design(lambda number, _: (office(number),) * 2, clips_of_a_kind=MANY_CLIPS),
    }
    for place, design in places.items():
        for change, (moods, groups) in changes.items():
            rates = _withheld(title := f"{place}, {change}", replace(design, moods=moods, groups=groups))
            targets.at_most(f"Withheld, {title}", _report("withheld", rates), 3, "%")


def own_rooms(targets: Targets) -> None:
    """Measure how often a study is withheld where each participant has a room of their own."""
    homes = [
        STUDIO,
        Setup(noise_db=20),
        Setup(is_telephone=True),
        *(Setup(room=number, noise_db=noise_db) for number, noise_db in enumerate((None, 30, 20, 10))),
    ]

    def home(random: Generator) -> Setup:
        return homes[random.integers(len(homes))]

    moods = negative(0.8), negative(0.2)
    cases = {
        "the same at both visits": Design(lambda _, random: (home(random),) * 2, moods),
        "another at each visit": Design(lambda _, random: (home(random), home(random)), moods),
        "in two groups": Design(lambda _, random: (home(random),) * 2, moods, "random"),
    }
    for title, design in cases.items():
        rate = _report("withheld", _withheld(title, design))
        targets.at_most(f"Withheld, each participant in a room of their own, {title}", rate, 3, "%")


def noticed(_: Targets) -> None:
    """Measure how often each of many setups goes unnoticed, which needs no encoder."""
    cases = {
        **{f"room {at}": Setup(room=at) for at in range(len(SCORED_SOUNDS.rooms))},
        **{f"noise {at} at 20 dB": Setup(noise_db=20, noise=at) for at in range(len(noises()))},
        "any noise at 20 dB": Setup(noise_db=20),
        "any noise at 10 dB": Setup(noise_db=10),
        "a telephone": Setup(is_telephone=True),
        "turns twice as long": Setup(clips_in_a_turn=2),
        "turns three times as long": Setup(clips_in_a_turn=3),
    }
    for title, setup in cases.items():
        rates = _withheld(title, second_side(lambda _, setup=setup: setup))
        _report(f"{title}: missed", [100 - each for each in rates])


def voice_measures(_: Targets) -> None:
    """Show how far a setup moves each voice measure, in standard deviations between a corpus's speakers."""
    cases: dict[str, Callable[[int], Setup]] = {
        "echo alone": lambda number: Setup(room=number),
        "noise at 20 dB": lambda _: Setup(noise_db=20),
        "a telephone": lambda _: Setup(is_telephone=True),
        "turns twice as long": lambda _: Setup(clips_in_a_turn=2),
    }
    plain = [_voice_measures(name, STUDIO) for name in NAMES]
    for title, setup in cases.items():
        moves = [
            np.nanmean(_voice_measures(name, setup(at)) - own, axis=0) / np.nanstd(own, axis=0, ddof=1)
            for at, (name, own) in enumerate(zip(NAMES, plain, strict=True))
        ]
        for heading, own in zip(HEADINGS, np.transpose(moves).tolist(), strict=True):
            show(f"{title}, {heading}", own, 2)


def _voice_measures(name: str, setup: Setup) -> Matrix:
    """Return a row for each speaker, under `HEADINGS`."""
    people = [turns(clips, setup) for clips in speakers(name, FEW_CLIPS)]
    return np.array(
        [Measures.of([Contours.of(setup.record(each)) for each in own]).cells for own in people], float
    )


if __name__ == "__main__":
    run(false_findings, one_setup, own_rooms, noticed, voice_measures, columns=NAMES)
