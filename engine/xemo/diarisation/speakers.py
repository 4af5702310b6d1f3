"""From the voices of several recordings to people: which are the same, their names, and who is left out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xemo.corpus.clips import Recording
from xemo.data.arrays import Indices, Matrix, Names
from xemo.diarisation.embeddings import Embeddings
from xemo.diarisation.main_voice import Candidate, MainVoices, main_voices
from xemo.diarisation.matching import FEWEST_STRETCHES, SURELY_SAME, Centres, matches
from xemo.diarisation.track_names import parties_of
from xemo.diarisation.turns import Diarised
from xemo.segments.speaker_names import titles_of
from xemo.segments.voices import Diarisation, Voice, VoiceChoice

_FEWEST_PARTICIPANTS = 3
_FAR = 100
_SAME_PERSON = 0.25
"""One person in two recordings lies within this share of the usual distance between voices."""
_FURTHEST_ALONE = 0.4
"""A recording's only voice is not taken for someone who is further off, however unlike all others it is."""
_MOST_CANDIDATES = 40
_MOST_SAMPLE_ROWS = 30


@dataclass(frozen=True)
class Conversation:
    """A recording, its key in `VoiceSettings`, and the voices that were found in it."""

    recording: Recording
    key: str
    found: Diarised


@dataclass(frozen=True, order=True)
class SharedVoice:
    """Someone who talks with several participants, as an interviewer does."""

    spread: float
    """This is the usual distance between the voice and its matches."""
    places: list[int]
    """These are its places in the `VoiceList`, for the recordings in which it talks with someone."""
    people: int
    """This is the number of participants that it talks with."""
    alone: list[int]
    """These are the places at which it is a recording's only voice."""


class VoiceList:
    """All the voices of some recordings in one list, in which a voice is known by its place.

    After them come the voices that the user chose in recordings that are not among these.
    """

    def __init__(
        self,
        conversations: Sequence[Conversation],
        samples: Sequence[Embeddings],
        kept: Mapping[str, Diarisation],
    ) -> None:
        self._conversations, self._samples = conversations, samples
        self._places = [(at, number) for at, each in enumerate(conversations) for number in each.found.speech]
        heard = {(conversations[at].key, number) for at, number in self._places}
        absent = [
            choice
            for key, each in sorted(kept.items())
            for number, choice in each.choices.items()
            if choice.voiceprint and (key, number) not in heard
        ]
        self._owners = [each.recording.speaker for each in conversations] + [""] * len(absent)
        self._files = np.array(
            [*(at for at, _ in self._places), *range(len(conversations), len(self._owners))], np.intp
        )
        speech = [conversations[at].found.speech[number] for at, number in self._places]
        speech += [Embeddings(np.array(each.voiceprint)) for each in absent]
        self._choices = [
            *(conversations[at].found.diarisation.choices.get(number) for at, number in self._places),
            *absent,
        ]
        self._voiceprints = list(map(_voiceprint, speech, self._choices))
        # A kept recording is heard by whole turns, which may be fewer than the pieces that it was chosen by.
        speech = [max(each, key=len) for each in zip(speech, self._voiceprints, strict=True)]
        self._centres = Centres.of(speech)
        self._is_slight = np.array(list(map(len, speech))) < FEWEST_STRETCHES

    @property
    def expected(self) -> list[Embeddings]:
        """Samples of the voices that are likely to be in every recording."""
        if not self._places or len(set(self._files.tolist())) < 2:
            return []
        chosen = [at for at, each in enumerate(self._choices) if each and each.left_out and each.everywhere]
        chosen = chosen or self._recurring[:1]
        if not chosen and len(set(self._people.tolist())) >= _FEWEST_PARTICIPANTS and self._shared:
            # In the other recordings it may have been taken for the participant's.
            chosen = max(self._shared, key=lambda each: each.people).places[:1]
        return [self._voiceprints[at] for at in chosen if not self._is_slight[at]]

    def voices(self) -> list[dict[int, Voice]]:
        """Name each voice and decide whether it counts. Return each recording's voices by their numbers."""
        voices: list[dict[int, Voice]] = [{} for _ in self._conversations]
        if not self._places:
            return voices
        groups, choices = self._groups()
        for sample in self._samples:
            for at in matches(self._distances(Centres.of([sample])), self._files).tolist():
                choices[at] = self._choices[at] or VoiceChoice(left_out=True)
        recurring = set(self._recurring)
        titles = titles_of([each.recording.path for each in self._conversations])
        tracks = [track for each in self._conversations for track in each.recording.tracks]
        track_titles = dict(zip(tracks, titles_of(tracks), strict=True))
        mains, known = self._main_voices(choices, titles)
        shared = Counter(group for at, group in enumerate(groups) if at not in mains)
        numbers = {group: rank + 1 for rank, (group, _) in enumerate(shared.most_common())}
        for at, (file, number) in enumerate(self._places):
            each, choice = self._conversations[file], choices[at]
            owner, diarisation = each.recording.speaker, each.found.diarisation
            if at in mains:
                speaker = owner or (titles[file] if len(each.found.speech) > 1 else "")
            elif shared[groups[at]] > 1 and (at in recurring or choice.left_out):
                speaker = f"shared voice {numbers[groups[at]]}"
            else:
                # A voice on a track is called after that track, and not after the one that stands for all.
                sound = diarisation.sound_of(number, each.recording)
                title = titles[file] if sound.track is None else track_titles[sound.tracks[sound.track]]
                speaker = f"{title} voice {number}"
            speaker = choice.name or diarisation.names.get(number) or speaker
            voices[file][number] = Voice(
                each.recording.path,
                each.key,
                diarisation,
                number,
                speaker,
                groups[at],
                choice.left_out,
                at in recurring,
                at in mains,
                self._voiceprints[at].rows,
                owner if at in mains else "",
                at in known,
            )
        return voices

    def _distances(self, centres: Centres, at: int = 0) -> Matrix:
        """Return each voice's distance from a centre. A voice of only a turn or two is near to none."""
        return np.where(self._is_slight, _FAR, self._centres.distances(centres, at))

    def _like(self, at: int) -> Indices:
        """Return a voice's place and those that match it, measured from the centre of its best matches."""
        distances = self._distances(self._centres, at)
        found = np.union1d(matches(distances, self._files), [at])
        core = found[distances[found] <= np.median(distances[found])]
        found = matches(self._distances(self._centres.pooled(core)), self._files)
        return np.concatenate([[at], found[self._files[found] != self._files[at]]])

    @cached_property
    def _people(self) -> Names:
        """The participant of each recording, or the recording's key where nobody is named."""
        return np.array([each.recording.speaker or each.key for each in self._conversations])

    @cached_property
    def _shared(self) -> list[SharedVoice]:
        """The voices that two or more participants talk with."""
        if len(set(self._people.tolist())) < 2:
            return []
        talking, found = np.bincount(self._files)[self._files] > 1, []
        lone = np.flatnonzero(~talking[: len(self._places)])
        for at in np.flatnonzero(talking & ~self._is_slight)[:_MOST_CANDIDATES].tolist():
            like = self._like(at)
            like = like[talking[like]]
            if (people := len(set(self._people[self._files[like]].tolist()))) > 1:
                distances = self._distances(self._centres, at)
                spread = float(np.median(distances[like[1:]]))
                others = talking & (self._files != self._files[at])
                others[like] = False
                # Every recording has a nearest voice, but one person is far nearer than people who are alike.
                if spread < _SAME_PERSON * np.median(distances[others]):
                    found.append(SharedVoice(spread, like.tolist(), people, self._alone_as(like, lone)))
        return sorted(found)

    def _alone_as(self, person: Indices, lone: Indices) -> list[int]:
        """Return those `lone` voices that are far nearer to one person than to anyone they talk with.

        A participant who was not told apart from the interviewer sounds like both, and must still count.
        """
        others = np.setdiff1d(np.flatnonzero(np.isin(self._files, self._files[person])), person)
        distances = self._distances(self._centres.pooled(person))
        return [
            at
            for at in lone[distances[lone] < _FURTHEST_ALONE].tolist()
            if distances[at] < _SAME_PERSON * self._distances(self._centres, at)[others].min()
        ]

    @cached_property
    def _recurring(self) -> list[int]:
        """The places of the voice that most participants talk with, if there is one."""
        fewest = max(_FEWEST_PARTICIPANTS, len(set(self._people.tolist())) // 2 + 1)
        return next((each.places + each.alone for each in self._shared if each.people >= fewest), [])

    def _groups(self) -> tuple[list[int], list[VoiceChoice]]:
        """Group the voices by person. Return each voice's group, and the choice that holds for it."""
        groups, choices = [-1] * len(self._files), [each or VoiceChoice() for each in self._choices]
        chosen = [at for at, each in enumerate(self._choices) if each and each.everywhere]
        for at in [*chosen, *self._recurring, *range(len(groups))]:
            if groups[at] < 0:
                groups[at] = at
                for other in self._same_as(at) if choices[at].everywhere else ():
                    if groups[other] < 0 and not self._choices[other]:
                        groups[other], choices[other] = at, choices[at]
        return groups, choices

    def _same_as(self, at: int) -> list[int]:
        """Return the places of the voices for which a choice about this voice holds too."""
        if self._is_slight[at]:
            return []
        if at in self._recurring:
            return self._recurring
        if at >= len(self._places):
            like = set(self._like(at)[1:].tolist())
            # Those who are heard together are matched more surely than by a voiceprint.
            return self._recurring if 2 * len(like & {*self._recurring}) > len(like) else sorted(like)
        if (choice := self._choices[at]) and choice.left_out:
            return list(map(int, self._like(at)))
        # Two people can sound alike, so participants are matched strictly, and never against their names.
        distances, owners = self._distances(self._centres, at), self._owners
        return [
            other
            for other in matches(distances, self._files).tolist()
            if distances[other] < SURELY_SAME and owners[self._files[other]] == owners[self._files[at]]
        ]

    def _main_voices(self, choices: Sequence[VoiceChoice], titles: Sequence[str]) -> MainVoices:
        """Gather what is known of each voice, and choose the participants' voices by it."""
        recordings = [each.recording for each in self._conversations]
        parties, recurring = parties_of(recordings, self._people.tolist()), set(self._recurring)
        with_others = {
            at
            for each in self._shared
            if len({self._owners[file] for file in self._files[each.places]} - {""}) > 1
            for at in each.places + each.alone
        }
        found = [each.found.diarisation for each in self._conversations]
        seconds, candidates = [each.seconds for each in found], []
        for at, (file, number) in enumerate(self._places):
            track = found[file].sound_of(number, recordings[file]).track
            candidate = Candidate(
                place=at,
                recording=file,
                participant=recordings[file].speaker_id if self._owners[file] else "",
                owner=self._owners[file] or titles[file],
                name=choices[at].name or found[file].names.get(number, ""),
                choice=choices[at],
                seconds=seconds[file][number],
                speaks_first=found[file].turns[0].voice == number,
                recurs=at in recurring,
                is_shared=at in with_others,
                party=None if track is None else parties[file][track],
            )
            candidates.append(candidate)
        return main_voices(candidates, lambda at: [at] if self._is_slight[at] else self._like(at).tolist())


def _voiceprint(speech: Embeddings, choice: VoiceChoice | None) -> Embeddings:
    """Return a few of a voice's embeddings, by which it can be known again.

    A stored voiceprint stands, so that correcting its recording does not move the turns of all the others.
    """
    if choice and choice.voiceprint:
        return Embeddings(np.array(choice.voiceprint))
    return speech.take(np.arange(0, len(speech), 1 + len(speech) // _MOST_SAMPLE_ROWS))
