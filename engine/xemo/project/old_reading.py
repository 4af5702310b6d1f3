"""Reading an earlier project's folder with the files and speakers that its release found there.

This happens once, when the folder is first read. The outcome is stored in the corpus's settings and table.
"""

from collections import defaultdict

from xemo.corpus import revise
from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.corpus.manifest import Origin, Role
from xemo.corpus.suggest.formats import are_as_long, find_namesakes, is_systematic
from xemo.language import tr
from xemo.progress import Progress


def as_released(corpus: Corpus, format_: int, progress: Progress) -> Corpus:
    """Return the corpus as the release of that format read it. Mostly that is the corpus as it is."""
    return (
        _with_speakers_of_format_1(corpus, progress)
        if format_ == 1
        else _with_files_of_format_2(corpus, progress)
    )


def _with_speakers_of_format_1(corpus: Corpus, progress: Progress) -> Corpus:
    """Return the corpus without its sheet if that changes who spoke, as 0.1.0 took only its columns."""
    if not corpus.report.sheet:
        return corpus
    bare = load_corpus(corpus.root, corpus.settings.changed(sheet=""), progress)
    return corpus if _clips_by_speaker(corpus) == _clips_by_speaker(bare) else bare


def _clips_by_speaker(corpus: Corpus) -> list[list[int]]:
    """Group the positions of a corpus's clips by their speaker."""
    places = defaultdict(list)
    for place, recording in enumerate(corpus.recordings):
        places[recording.speaker].append(place)
    return list(places.values())


def _with_files_of_format_2(corpus: Corpus, progress: Progress) -> Corpus:
    """Count a meeting's tracks and copies one by one, since corrections and labels may rest on any."""
    copies = {
        row.file
        for row in corpus.manifest.rows
        if (cell := row.cells.get(Role.LEFT_OUT)) and cell.origin is Origin.SOUND
    }
    if not copies or copies == (spare := _spare_formats(corpus)):
        return corpus
    whole = load_corpus(corpus.root, corpus.settings.changed(formats="all"), progress)
    rows = [row.key for row in whole.manifest.rows if row.file in spare]
    return revise.edited(whole, rows, {Role.LEFT_OUT: tr("another format of a file that counts")})


def _spare_formats(corpus: Corpus) -> set[str]:
    """Return the files that format 2 left out, because a file of the same name had a better format."""
    groups = find_namesakes(dict.fromkeys(row.file for row in corpus.manifest.rows))
    if groups and (corpus.settings.formats or (are_as_long(corpus.root, groups) and is_systematic(groups))):
        return {name for _, *rest in groups for name in rest}
    return set()
