"""One corpus: its table of who is who, the balance of its classes, and the health of its audio."""

from collections import Counter

from PySide6.QtWidgets import QListWidget, QWidget

from xemo.corpus.clips import Corpus
from xemo.data.tasks import Task
from xemo.language import tr, trn
from xemo.segments.health import Finding
from xemo.segments.segment import OK
from xemo_gui.pages.corpora.audio_check import AudioCheck, Durations
from xemo_gui.pages.corpora.unmatched import unmatched_in, unmatched_table
from xemo_gui.widgets.bars import Bar, Bars
from xemo_gui.widgets.basics import STRETCH, button, column, label, panel, row
from xemo_gui.widgets.manifest.contents import Line
from xemo_gui.widgets.manifest.editor import ManifestEditor
from xemo_gui.widgets.table_view import Column
from xemo_gui.wording import clock, duration_in_words
from xemo_gui.workspace.project import Project

MOST_BARS = 8


class CorpusDetails(QWidget):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self.corpus: Corpus | None = None
        self.audio_check: AudioCheck | None = None
        self._durations: Durations | None = None
        self._findings: list[Finding] = []
        self._name, self.summary = label(kind="heading", wrap=False), label(kind="muted")
        self.confirm_button = button(tr("Confirm the table"), "check")
        self.confirm_button.setToolTip(tr("A study needs a confirmed table. Training does not."))
        self._is_confirmed = label(tr("The table is confirmed."), "muted", wrap=False)
        self.export_button = button(tr("Export…"), "export")
        self.editor = editor = ManifestEditor(project, self.confirm_button, asks_meanings=True)
        editor.recordings.more_columns = [
            Column(tr("Duration"), lambda line: clock(self._seconds(line) or None), 90, self._seconds),
            Column(tr("Status"), self._status, 90),
        ]
        self.valences = Bars(tr("Clips of each valence (how negative or positive)"))
        self.emotions = Bars(tr("Clips of each emotion"))
        self.labels_button = button(tr("Labels and valence…"), "tag-outline")
        self.health = QListWidget()
        self.health.setWordWrap(True)
        self.health.setAccessibleName(tr("Health check"))
        self.show_button = button(tr("Show these clips"), "filter-outline", self._show_finding)
        self.unmatched = unmatched_table()

        bars = row((column(self.valences, STRETCH), 1), (column(self.emotions, STRETCH), 1), spacing=28)
        self.labels_tab = panel(column(row(self.labels_button, STRETCH), (bars, 1), margins=(0, 8, 0, 0)))
        self.health_tab = panel(
            column((self.health, 1), row(STRETCH, self.show_button), margins=(0, 8, 0, 0))
        )
        editor.tabs.addTab(self.labels_tab, tr("Labels"))
        editor.tabs.addTab(self.health_tab, tr("Health check"))
        editor.tabs.addTab(self.unmatched, tr("Unmatched"))
        top = row(self._name, (self.summary, 1), self._is_confirmed, self.confirm_button, self.export_button)
        self.setLayout(column(top, (editor, 1), spacing=6))

        editor.shown.connect(self._show_labels)
        self.health.itemActivated.connect(self._show_finding)
        self.health.currentRowChanged.connect(lambda: self.show_button.setEnabled(bool(self._chosen_clips())))

    def show_corpus(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._name.setText(corpus.name[:40])
        self.confirm_button.setVisible(not corpus.manifest.confirmed)
        self._is_confirmed.setVisible(corpus.manifest.confirmed)
        self.editor.show_corpus(corpus.root)
        self.show_audio_check(None)

    def show_audio_check(self, found: Durations | None) -> None:
        """Show what is known of the audio: first nothing, then the files' stated durations, then all."""
        assert self.corpus
        self._durations = found
        self.audio_check = audio_check = found if isinstance(found, AudioCheck) else None
        skipped = len(audio_check.statuses) - audio_check.statuses.count(OK) if audio_check else 0
        seconds = sum(found.seconds) if found else 0
        parts = [tr("Read as: {}").format(self.corpus.layout)]
        parts += [tr("{} in all").format(duration_in_words(seconds))] if seconds else []
        parts += [trn("{:,} skipped", "{:,} skipped", skipped).format(skipped)] if skipped else []
        self.summary.setText(" · ".join(parts))
        self.export_button.setEnabled(audio_check is not None)
        self.editor.recordings.table.viewport().update()
        chosen = max(self.health.currentRow(), 0) if audio_check else 0
        self._findings = audio_check.findings if audio_check else []
        placeholder = (
            tr("Nothing is wrong with the audio.") if audio_check else tr("The audio is not checked yet.")
        )
        self.health.clear()
        self.health.addItems([each.text for each in self._findings] or [placeholder])
        self.health.setCurrentRow(chosen)
        count, tabs = len(self._findings), self.editor.tabs
        title = tr("Health check ({:,})").format(count) if count else tr("Health check")
        tabs.setTabText(tabs.indexOf(self.health_tab), title)

    def _show_labels(self) -> None:
        """Show how many clips each class has, and list the rows and recordings that were not matched."""
        assert self.editor.contents
        corpus, tabs = self.editor.contents.corpus, self.editor.tabs
        labels = Counter((clip.emotion, clip.valence) for clip in corpus.clips)
        self.valences.set_bars(_balance(labels, Task.VALENCE))
        self.emotions.set_bars(_balance(labels, Task.EMOTION))
        tabs.setTabVisible(tabs.indexOf(self.labels_tab), bool(corpus.report.labels or corpus.report.ratings))
        self.unmatched.set_items(unmatched := unmatched_in(corpus.report))
        tabs.setTabText(tabs.indexOf(self.unmatched), tr("Unmatched ({:,})").format(len(unmatched)))
        tabs.setTabVisible(tabs.indexOf(self.unmatched), bool(unmatched))

    def _is_checked(self, line: Line) -> bool:
        """Tell whether the audio check is about this line, which may be from before the last change."""
        clips = self.corpus.clips if self.corpus else ()
        return 0 <= line.number < len(clips) and clips[line.number] is line.clip

    def _status(self, line: Line) -> str:
        """Return what the audio check found for a recording, or an ellipsis while it is awaited."""
        if self.audio_check and self._is_checked(line):
            return self.audio_check.statuses[line.number]
        return "…" if line.clip else ""

    def _seconds(self, line: Line) -> float:
        return self._durations.seconds[line.number] if self._durations and self._is_checked(line) else 0

    def _chosen_clips(self) -> tuple[int, ...]:
        number = self.health.currentRow()
        return self._findings[number].positions if 0 <= number < len(self._findings) else ()

    def _show_finding(self) -> None:
        """List the recordings that the chosen finding of the health check is about."""
        if self.corpus and (positions := self._chosen_clips()):
            rows = [each for each in self.corpus.manifest.rows if each.counts]
            self.editor.list_rows([rows[number] for number in positions])


def _balance(labels: Counter[tuple[str, str]], task: Task) -> list[Bar]:
    """Return a bar for each of the commonest classes. `labels` counts the clips by emotion and valence."""
    classes = Counter[str]()
    for pair, count in labels.items():
        if name := task.label(*pair):
            classes[name] += count
    counts = classes.most_common(MOST_BARS)
    return [Bar(name, count / counts[0][1], f"{count:,}") for name, count in sorted(counts)]
