"""A corpus's clips as rows. Its items are their positions."""

from collections.abc import Sequence

from xemo.corpus.clips import Corpus
from xemo.data.tasks import Task
from xemo.language import tr
from xemo_gui.widgets.table import MOST_SORTED_NATURALLY, Column, TableView, class_column, natural_key
from xemo_gui.wording import clock


def show_clips(table: TableView, corpus: Corpus, task: Task, more: Sequence[Column] = ()) -> None:
    """Columns that would be empty are left out."""
    clips, depth = corpus.clips, len(corpus.root.parts)

    def file(number: int) -> str:
        recording = clips[number].recording
        start = f" · {clock(recording.span[0])}" if recording.span else ""
        return "/".join(recording.path.parts[depth:]) + start

    def own(name: str) -> Column:
        return Column(name, lambda number: clips[number].columns.get(name, ""), 100)

    speaker = Column(tr("Speaker"), lambda number: clips[number].recording.speaker, 90)
    emotion = Column(tr("Emotion"), lambda number: clips[number].emotion, 100)
    valence = class_column(tr("Valence"), lambda number: clips[number].label(task), 100)
    labels = {(clip.emotion, clip.valence) for clip in clips}
    is_filled = {
        speaker: any(clip.recording.speaker for clip in clips),
        emotion: any(name for name, _ in labels),
        valence: any(task.label(*pair) for pair in labels),
    }
    # One that was just made from the names must not be out of sight behind a sheet's.
    names = sorted(corpus.columns, key=lambda name: name not in corpus.settings.name_columns)
    columns = [own(name) for name in names if any(clip.columns.get(name) for clip in clips)]
    files = Column(tr("File"), file, 260 if columns[1:] else 0)
    table.set_items(in_order(corpus), [files, *filter(is_filled.get, is_filled), *more, *columns])


def in_order(corpus: Corpus) -> Sequence[int]:
    """The positions of its clips, with take2 before take10."""
    places = range(len(corpus.clips))
    if len(places) > MOST_SORTED_NATURALLY:
        return places
    return sorted(places, key=lambda number: natural_key(str(corpus.clips[number].recording.path)))
