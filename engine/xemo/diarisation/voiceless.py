"""Turns for the whispers, cries and coughs that the search for voices passes over.

They sound unlike anybody's voice, so the search would take them for another person.
"""

from dataclasses import replace

from xemo.diarisation.embeddings import FEATURES
from xemo.diarisation.turns import Diarised
from xemo.features.extract import extract_features
from xemo.progress import Progress
from xemo.segments.segment import Segment, Segments
from xemo.segments.voices import Turn


def with_voiceless_turns(found: Diarised, utterances: list[Segment], progress: Progress) -> Diarised:
    """Give each utterance that has no turn one of its own, with its reason and the voice nearest in time."""
    spoken = found.diarisation.turns
    starts, turns = {turn.start for turn in spoken}, list(spoken)
    passed = [each for each in utterances if (span := each.recording.span) and span[0] not in starts]
    for each in extract_features(Segments(passed), FEATURES, progress).segments:
        assert each.recording.span
        start, end = each.recording.span
        gaps = ((max(turn.start - end, start - turn.end), turn.voice) for turn in spoken)
        turns.append(Turn(start, end, min(gaps, default=(0, 1))[1], each.status))
    return replace(found, diarisation=replace(found.diarisation, turns=tuple(sorted(turns))))
