"""Recordings in which the voice that a study counts may not be the participant's, or not all of it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from xemo.language import some_of, tr
from xemo.results.predictions import Prediction
from xemo.segments.voices import SECONDS_FOR_TWO_VOICES, Voice

_MUCH = 0.2
"""An unknown voice raises a doubt if it speaks for more than this share of the participant's time."""


def about_voices(predictions: Sequence[Prediction]) -> Iterator[str]:
    """Yield a note for each kind of doubt about the participant's voice, naming its recordings."""
    files: dict[Path, list[Voice]] = defaultdict(list)
    for voice in filter(None, {each.segment.voice for each in predictions}):
        files[voice.path].append(voice)
    doubts: dict[str, list[str]] = defaultdict(list)
    are_interviews = 4 * sum(len(each) > 1 for each in files.values()) >= len(files)
    if files and are_interviews:
        doubts[_only_one_voice()] += [each.name for each in _kept_whole(predictions)]
    for path, voices in sorted(files.items()):
        if doubt := _doubt(voices, are_interviews):
            doubts[doubt].append(path.name)
    return (doubt.format(some_of(names)) for doubt, names in doubts.items() if names)


def _kept_whole(predictions: Sequence[Prediction]) -> list[Path]:
    """Return the recordings that were long enough for two voices, but count as a single row."""
    counts = Counter(each.recording.path for each in predictions)
    return sorted(
        each.recording.path
        for each in predictions
        if each.row is not None and not each.segment.voice and counts[each.recording.path] == 1
        if (span := each.recording.span) and span[1] - span[0] >= SECONDS_FOR_TWO_VOICES
    )


def _only_one_voice() -> str:
    """Return the doubt about an interview with a single voice, with {} in place of its name."""
    return tr(
        "Only one voice was found in {}, unlike in other recordings. Listen to them: "
        "an interviewer would count as the participant there, until you set the number of voices."
    )


def _doubt(voices: Sequence[Voice], are_interviews: bool) -> str:
    """Return the doubt about one recording's voices, with {} in place of its name, or "" if there is none."""
    if not (main := next((each for each in voices if each.is_main), None)):
        alone = tr(
            "Only the interviewer's voice was found in {}, so nothing there counts. Listen to them: "
            "if the participant speaks too, set the number of voices."
        )
        return "" if any(each.diarisation.choices for each in voices) else alone
    if main.diarisation.on_tracks:
        guess = tr(
            "Nothing says for certain which of the separate tracks of {} is the participant’s. "
            "Listen to them, and leave out the interviewer."
        )
        return "" if main.is_known else guess
    if len(voices) == 1 and are_interviews:
        return _only_one_voice()
    found, seconds = main.diarisation, main.diarisation.seconds
    named = {*found.names, *found.choices}
    unknown = [each for each in voices if not (each.number in named or each.recurs or each.left_out)]
    if not any(seconds[each.number] > _MUCH * seconds[main.number] for each in unknown if each is not main):
        return ""
    if len({each.speaker for each in voices}) > 2:
        return tr(
            "More than two voices were found in {}, and only the main one counts. Listen to them: "
            "if the participant was taken for two people, set the number of voices."
        )
    guess = tr(
        "In {} the voice that says more was taken for the participant's. "
        "Listen to them, and leave out the interviewer."
    )
    return guess if main in unknown else ""
