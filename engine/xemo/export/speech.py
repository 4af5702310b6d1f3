"""Who speaks when in one recording, for annotation files. Voices that the user left out are omitted."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from xemo.annotations.writing import Spoken
from xemo.results.predictions import Prediction
from xemo.segments.voices import OVERLAP, Voice, VoiceChoice

OVERLAP_LABEL = "overlap"


def speech_by_speaker(in_file: Sequence[Prediction]) -> dict[str, list[Spoken]]:
    """Return each speaker's stretches of speech in one recording, in order of time.

    Overlapping speech goes to both its voices. It has no words, since they may be either's.
    """
    voices = {(voice.key, voice.number): voice for each in in_file if (voice := each.segment.voice)}
    stem, speech = in_file[0].recording.path.stem, defaultdict(list)
    for each in sorted(in_file, key=lambda each: each.start or 0):
        start, end = round(each.start or 0, 3), round(each.end or 0, 3)
        if end <= start:
            continue
        voice, turn = each.segment.voice, each.segment.turn
        if each.label:
            speech[each.recording.speaker or stem].append(Spoken(start, end, each.label, each.text))
        elif voice and turn and turn.status == OVERLAP:
            other = voices.get((voice.key, turn.other_voice)) or _voice_without_rows(voice, turn.other_voice)
            for name in dict.fromkeys(one.speaker or stem for one in (voice, other) if not one.left_out):
                speech[name].append(Spoken(start, end, OVERLAP_LABEL, ""))
    return dict(speech)


def _voice_without_rows(beside: Voice, number: int) -> Voice:
    """Describe a voice that never speaks alone, and so has no rows. `beside` is another in its recording."""
    diarisation = beside.diarisation
    choice = diarisation.choices.get(number, VoiceChoice())
    name = choice.name or diarisation.names.get(number) or f"{beside.path.stem} voice {number}"
    return replace(beside, number=number, speaker=name, left_out=choice.left_out or not number)
