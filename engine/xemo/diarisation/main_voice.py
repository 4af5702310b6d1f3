"""Which voice of each recording is the participant's, and keeping to that person in all their recordings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from xemo.corpus.roles import names_an_interviewer, names_the_participant
from xemo.diarisation.track_names import Party
from xemo.segments.voices import VoiceChoice

_MOST_COMPARED = 40
_ABOUT_AS_MUCH = 0.8
"""Someone who says this share of what another says is no less likely to be the participant."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """One voice of one recording, with all that bears on whether it is the participant's."""

    place: int
    """This is its position in the list of all voices."""
    recording: int
    participant: str
    """The recordings of one participant share this text. It is empty where nobody is named."""
    owner: str
    """This is the name that the recording's main voice goes by."""
    name: str
    """This is what the user or a transcript calls the voice."""
    choice: VoiceChoice
    seconds: float
    speaks_first: bool
    recurs: bool
    """Whether it is in most participants' recordings."""
    is_shared: bool
    """Whether it is heard with at least one other participant."""
    party: Party | None
    """This is what the name of its track says, if it has a track."""


class MainVoices(NamedTuple):
    """The places of the voices that count as the participants'."""

    places: set[int]
    known: set[int]
    """A name or another recording singles these out, so that they are more than a guess."""


def main_voices(voices: Sequence[Candidate], same_as: Callable[[int], Collection[int]]) -> MainVoices:
    """Choose the participant's voice in each recording. The voices are given recording by recording.

    `same_as` gives the places of all the voices that sound like the one at a place, including that one.
    """
    mains, named, known = set(), set(), set()
    conversations = defaultdict(list)
    for _, group in groupby(voices, lambda each: each.recording):
        heard = list(group)
        if not (ranked := _ranked(heard)):
            continue
        named.update(own_named := _named(ranked))
        mains.add(main := (own_named or ranked)[-1])
        rivals = [each for each in ranked if each is not main and not _are_one_party(each, main)]
        if own_named or all(_evidence(each) < _evidence(main) for each in rivals):
            known.add(main)
        if main.participant and heard[1:]:
            conversations[main.participant].append(ranked)
    for own in conversations.values():
        mains = mains.difference(*own) | _one_person_throughout(own, mains, known, same_as)
    by_recording = {each.recording: each for each in mains}
    mains |= {
        each
        for each in voices
        if not each.choice.left_out and _are_one_party(each, by_recording.get(each.recording, each))
    }
    # Someone who mostly speaks beside a participant does not stand in for one who is left out.
    recurring = {each for each in voices if each.recurs} - named
    beside = [each for each in recurring - mains if not each.choice.left_out]
    stand_ins = {each for each in recurring & mains if each.choice.everywhere}
    mains -= stand_ins if len(beside) > len(stand_ins) else set()
    mains -= _visitors_alone(voices, mains, same_as) - named
    return MainVoices({each.place for each in mains}, {each.place for each in known & mains})


def _visitors_alone(
    voices: Sequence[Candidate], mains: Collection[Candidate], same_as: Callable[[int], Collection[int]]
) -> set[Candidate]:
    """Return the voices that have a recording to themselves, but mostly speak beside other participants."""
    counts, main_places = Counter(each.recording for each in voices), {each.place for each in mains}
    talking = {each.place for each in voices if counts[each.recording] > 1}
    found = set()
    for each in voices:
        if each.is_shared and each.choice.everywhere and each.place not in talking:
            elsewhere = talking.intersection(same_as(each.place))
            if len(elsewhere - main_places) > len(elsewhere & main_places):
                found.add(each)
    return found


def _ranked(voices: Sequence[Candidate]) -> list[Candidate]:
    """Return the voices of a recording that could be the participant's, with the likeliest last."""
    others = [each for each in voices if not names_an_interviewer(each.name)] or voices
    return sorted(
        (each for each in others if not each.choice.left_out),
        key=lambda each: (_evidence(each), not (each.party and each.party.is_first), each.seconds),
    )


def _evidence(voice: Candidate) -> tuple[int, bool, bool, bool]:
    """Return what speaks for a voice as the participant's, with the weightiest reason first."""
    if not voice.party:
        return 0, not voice.recurs, True, True
    # A track holds one person alone, so there even a match with one other interview can be trusted.
    return voice.party.role, not voice.recurs, not voice.party.meets_others, not voice.is_shared


def _named(ranked: Sequence[Candidate]) -> list[Candidate]:
    """Return the voices of a recording that the user or a transcript names as the participant."""
    # To give a voice the name that the main one goes by is to join the two.
    if not ranked[-1].name and any(each.choice.name == each.owner for each in ranked):
        return []
    return [each for each in ranked if names_the_participant(each.name, each.owner)]


def _are_one_party(one: Candidate, other: Candidate) -> bool:
    """Return whether two tracks have one name, as when someone loses the connection and joins again."""
    if not (one.party and other.party and one.party.name):
        return False
    return one.party.name == other.party.name and one.party.track != other.party.track


def _one_person_throughout(
    recordings: Sequence[list[Candidate]],
    mains: Collection[Candidate],
    known: Collection[Candidate],
    same_as: Callable[[int], Collection[int]],
) -> set[Candidate]:
    """Return a main voice for each recording of one participant. Each is given as its ranked voices."""
    voices = {each.place: each for own in recordings for each in own}

    def person(voice: Candidate) -> list[Candidate]:
        return [voices[place] for place in same_as(voice.place) if place in voices]

    own_mains = [each for each in voices.values() if each in mains]
    people = {each: person(each) for each in own_mains[:_MOST_COMPARED] if recordings[1:]}
    # Nothing changes unless somebody is the main voice in one recording, and not in another.
    if all(each in mains for own in people.values() for each in own):
        return set(own_mains)
    chosen = _likeliest(people, known)
    beside = [each for each in voices.values() if each.recording == chosen.recording and each is not chosen]
    others = {each for voice in beside for each in person(voice)}

    def fit(voice: Candidate) -> tuple[bool, ...]:
        # A calm participant may sound more like the interviewer than like their own angry self.
        return voice in known, not voice.recurs, voice in people[chosen], voice not in others

    return {max(reversed(own), key=fit) for own in recordings}


def _likeliest(people: Mapping[Candidate, list[Candidate]], known: Collection[Candidate]) -> Candidate:
    """Choose the participant among people, each of whom is given by one voice and its matches.

    It is who is known to be; or else who meets no other participant, is in most recordings, and says most.
    Of two who say about as much, it is the one who answers, since an interviewer opens the conversation.
    """
    ranks = {
        voice: (any(each in known for each in own), not any(each.is_shared for each in own), len(own))
        for voice, own in people.items()
    }
    best = [voice for voice in people if ranks[voice] == max(ranks.values())]
    seconds = {voice: sum(each.seconds for each in people[voice]) for voice in best}
    return min(
        (voice for voice in best if seconds[voice] >= _ABOUT_AS_MUCH * max(seconds.values())),
        key=lambda voice: (sum(each.speaks_first for each in people[voice]), -seconds[voice]),
    )
