"""Whose speech a study is about, and what each of them is called."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from xemo.corpus.clips import Corpus, Recording
from xemo.language import tr
from xemo.results.predictions import Prediction, of_main_voices
from xemo.segments.transcripts.names import names_an_interviewer, titles_of
from xemo.segments.voices import Voice

_MUCH = 0.2
"""Of what the participant says."""


def of_participants(predictions: Iterable[Prediction]) -> list[Prediction]:
    """A table's row is about one person. Others who speak in their recording are not of their group."""
    rows = [each for each in predictions if each.row is not None]
    interviewers = {
        (path, name)
        for path, names in marked_speakers(rows).items()
        if not all(map(names_an_interviewer, names))
        for name in filter(names_an_interviewer, names)
    }
    return [
        each
        for each in of_main_voices(rows)
        if each.segment.voice or (each.recording.path, each.recording.speaker) not in interviewers
    ]


def marked_speakers(rows: Iterable[Prediction]) -> dict[Path, set[str]]:
    """Of the files in which a table or a tier names several."""
    speakers = _speakers_by_file(each.recording for each in rows if not each.segment.voice)
    return {path: names for path, names in speakers.items() if len(names) > 1}


def with_a_third_voice(predictions: Iterable[Prediction]) -> list[Path]:
    """The recordings in which much is said by a voice that nobody has accounted for, beside two that are.

    It counts for nothing, and yet it may be the participant in another mood.
    """
    return sorted(path for path, voices in _voices_by_file(predictions).items() if _has_a_third(voices))


def without_a_second_voice(predictions: Iterable[Prediction]) -> list[Path]:
    """The recordings of one voice, among interviews: the interviewer may pass for the participant there."""
    files = _voices_by_file(predictions)
    lone = sorted(path for path, voices in files.items() if len(voices) == 1)
    return lone if 4 * (len(files) - len(lone)) >= len(files) else []


def _voices_by_file(predictions: Iterable[Prediction]) -> dict[Path, list[Voice]]:
    files = defaultdict(list)
    for voice in filter(None, {each.segment.voice for each in predictions}):
        files[voice.path].append(voice)
    return files


def _has_a_third(voices: Sequence[Voice]) -> bool:
    main = next((each for each in voices if each.is_main), None)
    if not main or len({each.speaker for each in voices}) < 3:
        return False
    found, seconds = main.diarisation, main.diarisation.seconds
    known = {*found.names, *found.choices, main.number}
    others = [each for each in voices if not (each.number in known or each.recurs or each.left_out)]
    return any(seconds[each.number] > _MUCH * seconds[main.number] for each in others)


def participant_names(corpus: Corpus, rows: Sequence[Prediction]) -> list[str]:
    """A long recording that names nobody counts as one person, and all such clips as another."""
    # A transcript may call someone otherwise at each visit, and by their real name.
    owners = {path: min(own) for path, own in _speakers_by_file(corpus.recordings).items() if len(own) == 1}
    counts = Counter(each.recording.path for each in rows if not each.recording.speaker)
    long = [path for path, count in counts.items() if count > 1]
    titles = dict(zip(long, titles_of(long), strict=True))
    return [
        (each.segment.voice and owners.get(each.recording.path))
        or each.recording.speaker
        or titles.get(each.recording.path, tr("unnamed"))
        for each in rows
    ]


def _speakers_by_file(recordings: Iterable[Recording]) -> dict[Path, set[str]]:
    speakers = defaultdict(set)
    for each in recordings:
        speakers[each.path].add(each.speaker)
    return speakers
