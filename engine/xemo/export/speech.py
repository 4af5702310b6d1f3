"""Who speaks when in one recording, as far as the user wants it known."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from xemo.annotations.writing import Spoken
from xemo.results.predictions import Prediction
from xemo.segments.voices import OVERLAP, Voice, VoiceChoice

OVERLAP_LABEL = "overlap"


def speech_by_speaker(in_file: Sequence[Prediction]) -> dict[str, list[Spoken]]:
    """In order of time. An overlap goes to both its voices, and without words, which may be either's."""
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
            other = voices.get((voice.key, turn.other_voice)) or _unheard(voice, turn.other_voice)
            for name in dict.fromkeys(one.speaker or stem for one in (voice, other) if not one.left_out):
                speech[name].append(Spoken(start, end, OVERLAP_LABEL, ""))
    return dict(speech)


def _unheard(beside: Voice, number: int) -> Voice:
    """A voice that never speaks alone has no rows of its own."""
    diarisation = beside.diarisation
    choice = diarisation.choices.get(number, VoiceChoice())
    name = choice.name or diarisation.names.get(number) or f"{beside.path.stem} voice {number}"
    return replace(beside, number=number, speaker=name, left_out=choice.left_out or not number)
