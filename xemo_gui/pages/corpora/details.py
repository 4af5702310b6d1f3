"""One corpus: its counts, its class balance, and its clips to listen to."""

from collections import Counter

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from xemo.corpus.clips import Corpus, Recording
from xemo.corpus.status import OK
from xemo.language import tr
from xemo.tasks import Task
from xemo_gui.theme import look, marked
from xemo_gui.widgets.bars import Bar, Bars
from xemo_gui.widgets.basics import STRETCH, card, column, label, row
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.player import PlayButton
from xemo_gui.widgets.table import Column, Table

MOST_BARS = 8


class CorpusDetails(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._corpus: Corpus | None = None
        self._statuses: list[str] | None = None
        self._name, self.summary, self._folder = label(kind="heading"), label(), label(kind="muted")
        self.valences, self.emotions = Bars(tr("Clips of each valence")), Bars(tr("Clips of each emotion"))
        self.notice = Notice()
        self.clips = Table(tr("Clips"))
        self.play_button = PlayButton(self._chosen_recording, self.notice)
        self.only_skipped = QCheckBox(tr("Skipped only"))
        search = QLineEdit(placeholderText=tr("Search the clips"), clearButtonEnabled=True)
        search.setAccessibleName(tr("Search the clips"))

        about = column(self._name, self.summary, self._folder, self.valences, STRETCH, spacing=4)
        overview = card(row((about, 1), (column(self.emotions, STRETCH), 1), spacing=28))
        tools = row(self.play_button, (search, 1), self.only_skipped)
        self.setLayout(column(overview, self.notice, tools, (self.clips, 1)))

        search.textChanged.connect(self.clips.set_search)
        self.only_skipped.toggled.connect(self._filter)
        self.clips.triggered.connect(self.play_button.play)
        self.clips.chosen.connect(lambda number: self.play_button.setEnabled(number is not None))
        self.play_button.setEnabled(False)

    def show_corpus(self, corpus: Corpus, statuses: list[str] | None) -> None:
        """`statuses` is None until the audio has been checked."""
        self._corpus, self._statuses = corpus, statuses
        skipped = len(statuses) - statuses.count(OK) if statuses else 0
        counts = tr("{:,} clips · {:,} speakers").format(len(corpus.clips), len(corpus.speakers))
        self._name.setText(corpus.name)
        self.summary.setText(counts + (tr(" · {:,} skipped").format(skipped) if skipped else ""))
        self._folder.setText(tr("Read as: {}").format(corpus.layout))
        self.valences.set_bars(_balance(corpus, Task.VALENCE))
        self.emotions.set_bars(_balance(corpus, Task.EMOTION))
        self.notice.say("\n".join(corpus.notes))
        self.clips.set_items(())
        self.clips.set_columns(self._columns(corpus))
        self.only_skipped.setChecked(False)
        self.only_skipped.setVisible(skipped > 0)
        self.clips.set_items(range(len(corpus.clips)))
        self.clips.selectRow(0)

    def _columns(self, corpus: Corpus) -> list[Column]:
        clips, depth = corpus.clips, len(corpus.root.parts)
        return [
            Column(tr("File"), lambda number: "/".join(clips[number].recording.path.parts[depth:])),
            Column(tr("Speaker"), lambda number: clips[number].recording.speaker, 90),
            Column(tr("Emotion"), lambda number: clips[number].emotion, 100),
            Column(
                tr("Valence"),
                lambda number: marked(clips[number].label(Task.VALENCE)),
                100,
                colour=lambda number: look.colours.of_class(clips[number].label(Task.VALENCE)),
            ),
            Column(tr("Status"), lambda number: self._statuses[number] if self._statuses else "…", 220),
        ]

    def _filter(self, only_skipped: bool) -> None:
        statuses = self._statuses
        self.clips.set_filter((lambda number: statuses[number] != OK) if only_skipped and statuses else None)

    def _chosen_recording(self) -> Recording | None:
        number = self.clips.current
        return None if self._corpus is None or number is None else self._corpus.clips[number].recording


def _balance(corpus: Corpus, task: Task) -> list[Bar]:
    counts = Counter(name for clip in corpus.clips if (name := clip.label(task))).most_common(MOST_BARS)
    return [Bar(name, count / counts[0][1], f"{count:,}") for name, count in sorted(counts)]
