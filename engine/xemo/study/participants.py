"""Whose speech a study is about, and what each of them is called."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from xemo.corpus.clips import Corpus, Recording
from xemo.corpus.roles import names_an_interviewer
from xemo.language import tr
from xemo.results.predictions import Prediction, of_main_voices
from xemo.segments.speaker_names import titles_of


def of_participants(predictions: Iterable[Prediction]) -> list[Prediction]:
    """Keep the analysed utterances of the participants, without interviewers and other voices.

    A table's row is about one person, so others who speak in their recording are not of their group.
    """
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
    """Return the speakers' names for each file in which a table or a tier names several."""
    speakers = _speakers_by_file(each.recording for each in rows if not each.segment.voice)
    return {path: names for path, names in speakers.items() if len(names) > 1}


def participant_names(corpus: Corpus, rows: Sequence[Prediction]) -> list[str]:
    """Return the name of each row's participant.

    A long recording that names nobody counts as one person, and all such short clips together as another.
    """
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
