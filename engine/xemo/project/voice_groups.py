"""The voices of a project as the user meets them, one line to a person, and the choices made on them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import count

from xemo.language import tr
from xemo.results.predictions import Prediction
from xemo.segments.voices import OK, Voice, VoiceChoice, VoiceSettings

INTERVIEWER = tr("Interviewer")


@dataclass(frozen=True, eq=False)
class VoiceGroup:
    """One person's voice, in each recording that it was matched in."""

    samples: dict[Voice, Prediction]
    """Each of its voices with that voice's longest clean utterance. The first is the most typical."""
    seconds: float

    @property
    def voice(self) -> Voice:
        """The voice that is played as the group's sample, and that holds a choice for the others."""
        return next(iter(self.samples))

    @property
    def sample(self) -> Prediction:
        return self.samples[self.voice]

    @property
    def recordings(self) -> int:
        return len({each.path for each in self.samples})

    def voice_in(self, key: str) -> Voice | None:
        """Return the group's voice in the recording with this key, if it speaks there."""
        return next((each for each in self.samples if each.key == key), None)


def group_voices(rows: Sequence[Prediction], voices: VoiceSettings) -> list[VoiceGroup]:
    """Group the voices by person, and list those in the most recordings first.

    A name that the user gave joins voices of different corpora.
    """
    names = _chosen_names(voices)
    found: dict[Hashable, dict[Voice, list[Prediction]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if voice := row.segment.voice:
            who = voice.speaker if voice.speaker in names else (id(row.among.features), voice.group)
            found[who, voice.left_out][voice].append(row)
    groups = []
    for members in found.values():
        seconds = {voice: sum(map(_seconds, own)) for voice, own in members.items()}
        # A participant who was matched by mistake is likely to be at one end.
        typical = sorted(members, key=seconds.__getitem__)[(len(members) - 1) // 2]
        samples = {voice: max(members[voice], key=_rank_as_sample) for voice in (typical, *members)}
        groups.append(VoiceGroup(samples, sum(seconds.values())))
    return sorted(groups, key=lambda each: -each.recordings)


def likely_interviewer(groups: Sequence[VoiceGroup]) -> VoiceGroup | None:
    """Return the first voice that recurs in several recordings and is not left out yet, if any."""
    recurring = [each for each in groups if any(voice.recurs for voice in each.samples)]
    shared = [each for each in recurring if each.recordings > 1]
    return next((each for each in shared if not each.voice.left_out), None)


def named(voices: VoiceSettings, group: VoiceGroup, name: str) -> VoiceSettings:
    """Return the settings with this name given to a group. An empty name restores the one that was found."""
    name = " ".join(name.split()) or (_unused_name(voices) if group.voice.left_out else "")
    return _changed(voices, group, lambda choice: replace(choice, name=name))


def left_out_everywhere(voices: VoiceSettings, group: VoiceGroup) -> VoiceSettings:
    """Return the settings with a group's voices left out, named as an interviewer unless named already."""
    name = group.voice.speaker if group.voice.speaker in _chosen_names(voices) else _unused_name(voices)
    return _changed(voices, group, lambda _: VoiceChoice(name, left_out=True))


def taken_back(voices: VoiceSettings, group: VoiceGroup) -> VoiceSettings:
    """Return the settings with a group's voices counting again, and no longer named as an interviewer."""

    def change(choice: VoiceChoice) -> VoiceChoice:
        is_role = choice.name.rstrip("0123456789 ") == INTERVIEWER
        return VoiceChoice("" if is_role else choice.name, everywhere=choice.everywhere)

    return _changed(voices, group, change)


def chosen_here(voices: VoiceSettings, group: VoiceGroup, voice: Voice, left_out: bool) -> VoiceSettings:
    """Return the settings with a voice left out, or taken back, in its own recording alone."""
    if len(group.samples) == 1 and not left_out and _choice_of(voices, voice):
        return taken_back(voices, group)
    name = voice.speaker if left_out and voice.speaker in _chosen_names(voices) else ""
    return _handed_on(voices, group, voice.key).choosing(voice, VoiceChoice(name, left_out, False))


def found_again(
    voices: VoiceSettings, groups: Sequence[VoiceGroup], key: str, number: int | None
) -> VoiceSettings:
    """Return the settings without a recording's corrections, so that its voices are found anew.

    `number` is its own number of voices. With None, the setting for all recordings holds.
    """
    for group in groups:
        voices = _handed_on(voices, group, key)
    kept = {each: found for each, found in voices.kept.items() if each != key}
    counts = {each: given for each, given in {**voices.counts, key: number}.items() if given}
    return voices.changed(kept=kept, counts=counts)


def _changed(
    voices: VoiceSettings, group: VoiceGroup, change: Callable[[VoiceChoice], VoiceChoice]
) -> VoiceSettings:
    """Return the settings with `change` applied to the choices that a group rests on, wherever made.

    If the group rests on none, its first choice is made.
    """
    first, members = group.voice, {(each.key, each.number): each for each in group.samples}
    held = [
        (key, number, choice)
        for key, kept in voices.kept.items()
        for number, choice in kept.choices.items()
        if (key, number) in members
        or (choice.name and (choice.name, choice.left_out) == (first.speaker, first.left_out))
    ]
    for key, number, choice in held:
        kept, voice = voices.kept[key], members.get((key, number), first)
        new = _with_voiceprint(change(choice), voice, choice)
        choices = {each: own for each, own in kept.choices.items() if each != number}
        # An empty choice would shield the voice from others. That is wanted only against a sample.
        if new.name or new.left_out or voices.without:
            choices[number] = new
        voices = voices.keeping(key, replace(kept, choices=choices))
    if not held:
        # What a sample leaves out yields only to a voice's own choice.
        for voice in group.samples if first.left_out else [first]:
            choice = change(VoiceChoice(left_out=first.left_out, everywhere=not first.left_out))
            voices = voices.choosing(voice, _with_voiceprint(choice, voice, choice))
    return voices


def _with_voiceprint(choice: VoiceChoice, voice: Voice, before: VoiceChoice) -> VoiceChoice:
    """Return a choice with the voiceprint by which its voice is known in other recordings, if it may be.

    None is stored for one participant's name, since the name could pass to a stranger who sounds alike.
    """
    is_shared = choice.left_out or (choice.name and (voice.recurs or before.voiceprint))
    if not (choice.everywhere and is_shared) or voice.voiceprint is None:
        return replace(choice, voiceprint=())
    own = tuple(map(tuple, voice.voiceprint.astype(float).round(3).tolist()))
    return replace(choice, voiceprint=before.voiceprint or own)


def _handed_on(voices: VoiceSettings, group: VoiceGroup, key: str) -> VoiceSettings:
    """Pass a choice that holds everywhere to another recording, before this one loses its choices."""
    own, heir = group.voice_in(key), next((each for each in group.samples if each.key != key), None)
    if own and heir and (choice := _choice_of(voices, own)) and choice.everywhere:
        return voices.choosing(heir, _with_voiceprint(choice, heir, VoiceChoice()))
    return voices


def _choice_of(voices: VoiceSettings, voice: Voice) -> VoiceChoice | None:
    """Return what the user has chosen for this voice, if anything."""
    kept = voices.kept.get(voice.key)
    return kept.choices.get(voice.number) if kept else None


def _chosen_names(voices: VoiceSettings) -> set[str]:
    """Return all the names that the user has given to voices."""
    return {each.name for kept in voices.kept.values() for each in kept.choices.values()} - {""}


def _unused_name(voices: VoiceSettings) -> str:
    """Return the first name for an interviewer, numbered if need be, that is not taken."""
    taken = _chosen_names(voices)
    names = (f"{INTERVIEWER} {number}" if number > 1 else INTERVIEWER for number in count(1))
    return next(name for name in names if name not in taken)


def _seconds(row: Prediction) -> float:
    return (row.end or 0) - (row.start or 0)


def _rank_as_sample(row: Prediction) -> tuple[bool, float]:
    """Rank an utterance as a sample of its voice: usable turns come first, and then longer ones."""
    return bool(row.segment.turn and row.segment.turn.status == OK), _seconds(row)
