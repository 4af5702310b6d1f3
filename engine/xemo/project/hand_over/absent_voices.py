"""Taking out what a project holds about the voices in recordings that are not handed over.

Such a recording may belong to someone who has withdrawn. Its turns, names and voiceprints stay behind. The
exception is a choice that changes the recordings which count, as when the interviewer is left out everywhere.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from xemo.audio.signal import UnusableAudio
from xemo.diarisation.diarise import diarise
from xemo.progress import Progress
from xemo.project.contents import Contents
from xemo.segments.pauses import cut_each
from xemo.segments.recording_keys import RecordingKey, content_key
from xemo.segments.segment import Segment
from xemo.segments.voices import Diarisation, VoiceChoice, VoiceSettings

_DIGITS_FOR_ORDER = 8


def without_absent_voices(contents: Contents, progress: Progress) -> Contents:
    """Return the contents with only those voices and corrections that the corpora's numbers need."""
    voices, declined = contents.voices, contents.state.not_interviewers
    absent = absent_keys(contents, [*voices.keys, *(key for key, _ in declined)], progress)
    present = voices.changed(
        kept={key: each for key, each in voices.kept.items() if key not in absent},
        counts={key: each for key, each in voices.counts.items() if key not in absent},
        transcribed={key: each for key, each in voices.transcribed.items() if key not in absent},
    )
    shared = [
        (key, choice)
        for key in sorted(absent & voices.kept.keys())
        for choice in voices.kept[key].choices.values()
        if choice.everywhere and choice.voiceprint
    ]
    # These keys fit no recording. They sort as the true ones do, since the first of two rival choices wins.
    choices = {f"{key[:_DIGITS_FOR_ORDER]}{at:04}": choice for at, (key, choice) in enumerate(shared)}
    return replace(
        contents,
        voices=_with_needed(present, choices, contents, progress) if choices else present,
        state=replace(
            contents.state, not_interviewers=tuple(each for each in declined if each[0] not in absent)
        ),
    )


def absent_keys(contents: Contents, keys: Iterable[str], progress: Progress) -> set[str]:
    """Return the keys that fit no recording that counts. Files are decoded only if bytes leave some open."""
    absent = {key: RecordingKey.parse(key) for key in keys}
    paths = dict.fromkeys(each.path for corpus in contents.corpora for each in corpus.recordings)
    for path in paths if absent else ():
        progress.check()
        with suppress(OSError):
            content = content_key(path)
            absent = {key: each for key, each in absent.items() if each.content != content}
    for channel in {each.channel for each in absent.values() if each.sound}:
        for path in paths:
            progress.check()
            with suppress(OSError, UnusableAudio):
                own = RecordingKey.of(path, channel, progress)
                absent = {key: each for key, each in absent.items() if not own.matches(key)}
    return set(absent)


def _with_needed(
    present: VoiceSettings, choices: dict[str, VoiceChoice], contents: Contents, progress: Progress
) -> VoiceSettings:
    """Add those choices without which some utterance would be cut, named or counted differently."""

    def with_choices(wanted: dict[str, VoiceChoice]) -> VoiceSettings:
        bare = {key: Diarisation((), choices={1: choice}) for key, choice in wanted.items()}
        return present.changed(kept={**present.kept, **bare})

    def outcome(wanted: dict[str, VoiceChoice]) -> list[tuple[object, ...]]:
        return [
            (each.recording, each.status, each.voice and each.voice.is_main)
            for each in _utterances(contents, with_choices(wanted), progress)
        ]

    senders = outcome(choices)
    for key, choice in list(choices.items()):
        without = {other: each for other, each in choices.items() if other != key}
        unnamed = choices | {key: replace(choice, name="")}
        choices = next((each for each in (without, unnamed) if outcome(each) == senders), choices)
    return with_choices(choices)


def _utterances(contents: Contents, voices: VoiceSettings, progress: Progress) -> Iterable[Segment]:
    """Yield the segments of all the project's corpora, with their voices found."""
    for corpus in contents.corpora:
        uncut = contents.selection_of(corpus).of(corpus.clips_to_analyse, progress)
        yield from diarise(uncut, cut_each(uncut, progress), voices, progress)
