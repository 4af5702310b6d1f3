"""One corpus: its counts, its class balance, its clips to listen to, and what needs attention."""

from collections import Counter
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QMenu, QPushButton, QTabWidget, QWidget

from xemo.corpus.clips import Corpus, Recording
from xemo.data.tasks import Task
from xemo.language import tr, trn
from xemo.questions import Answer
from xemo.segments.health import Finding
from xemo.segments.segment import OK
from xemo_gui.pages.corpora.audio_check import AudioCheck, Durations
from xemo_gui.pages.corpora.clip_table import in_order, show_clips
from xemo_gui.pages.corpora.unmatched import unmatched_in, unmatched_table
from xemo_gui.widgets.bars import Bar, Bars
from xemo_gui.widgets.basics import STRETCH, button, card, column, label, panel, row, with_menu
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.player import PlayButton
from xemo_gui.widgets.table import Column, TableView
from xemo_gui.wording import clock, duration_in_words
from xemo_gui.workspace.project import is_labelled

MOST_BARS = 8
MOST_ANSWER_LETTERS = 60
"""Answers that are longer together go into a menu."""
CLIPS, HEALTH, UNMATCHED = range(3)


class CorpusDetails(QWidget):
    edit_asked = Signal(str)
    """With the name of the setting to change."""
    answered = Signal(object)
    """With the `Answer`."""

    def __init__(self) -> None:
        super().__init__()
        self.corpus: Corpus | None = None
        self.audio_check: AudioCheck | None = None
        self._durations: Durations | None = None
        self._name, self.summary, self._read_as = label(kind="heading"), label(), label(kind="muted")
        self.valences, self.emotions = (
            Bars(tr("Clips of each valence (how negative or positive)")),
            Bars(tr("Clips of each emotion")),
        )
        self.edit_buttons = {
            setting: button(text, icon, partial(self.edit_asked.emit, setting))
            for setting, text, icon in (
                ("sheet", tr("Participants…"), "account-multiple-outline"),
                ("table", tr("Label table…"), "table"),
                ("pattern", tr("Parts of the names…"), "form-textbox"),
                ("labels", tr("Labels and valence…"), "tag-outline"),
                ("layout", tr("Which corpus…"), "help-circle-outline"),
            )
        }
        self.question, self.notice = Notice(), Notice()
        self.clips = TableView(tr("Clips"))
        self.play_button = PlayButton(self._chosen_recording, self.notice)
        self.search = QLineEdit(placeholderText=tr("Search the clips"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search the clips"))
        self.all_button = button(tr("Show all clips"), "filter-off-outline", partial(self._show_only, None))
        self.export_button = button(tr("Export…"), "export")
        self.health = QListWidget()
        self.health.setWordWrap(True)
        self.health.setAccessibleName(tr("Health check"))
        self._findings: list[Finding] = []
        self.show_button = button(tr("Show these clips"), "filter-outline", self._show_finding)
        self.unmatched = unmatched_table()

        about = column(self._name, self.summary, self._read_as, self.valences, STRETCH, spacing=4)
        overview = card(row((about, 1), (column(self.emotions, STRETCH), 1), spacing=28))
        tools = row(self.play_button, (self.search, 1), self.all_button, self.export_button)
        self.tabs = QTabWidget()
        for layout in (
            column(self.notice, tools, (self.clips, 1)),
            column((self.health, 1), row(STRETCH, self.show_button)),
            column(self.unmatched),
        ):
            layout.setContentsMargins(0, 8, 0, 0)
            self.tabs.addTab(panel(layout), tr("Clips"))
        edits = row(*self.edit_buttons.values(), STRETCH)
        self.setLayout(column(overview, edits, self.question, (self.tabs, 1)))

        self.search.textChanged.connect(self.clips.set_search)
        self.clips.triggered.connect(self.play_button.play)
        self.clips.chosen.connect(lambda number: self.play_button.setEnabled(number is not None))
        self.health.itemActivated.connect(self._show_finding)
        self.health.currentRowChanged.connect(lambda: self.show_button.setEnabled(bool(self._chosen_clips())))

    def show_corpus(self, corpus: Corpus) -> None:
        self.corpus, report = corpus, corpus.report
        self._name.setText(corpus.name)
        self._read_as.setText(tr("Read as: {}").format(corpus.layout))
        self.valences.set_bars(_balance(corpus, Task.VALENCE))
        self.emotions.set_bars(_balance(corpus, Task.EMOTION))
        self.edit_buttons["labels"].setEnabled(bool(report.labels or report.ratings))
        self.notice.clear()
        self._ask(corpus)
        self.show_audio_check(None)
        duration = Column(
            tr("Duration"), lambda number: clock(self._seconds(number) or None), 90, self._seconds
        )
        show_clips(self.clips, corpus, Task.VALENCE, [duration, Column(tr("Status"), self._status, 150)])
        self._show_only(None)
        unmatched = unmatched_in(report)
        self.unmatched.set_items(unmatched)
        self.tabs.setTabText(UNMATCHED, tr("Unmatched ({:,})").format(len(unmatched)))
        self.tabs.setTabVisible(UNMATCHED, bool(unmatched))

    def show_audio_check(self, found: Durations | None) -> None:
        """First nothing is known, then the durations that the files state, then all."""
        assert self.corpus
        self._durations = found
        self.audio_check = audio_check = found if isinstance(found, AudioCheck) else None
        clips, speakers = len(self.corpus.clips), len(self.corpus.speakers)
        skipped = len(audio_check.statuses) - audio_check.statuses.count(OK) if audio_check else 0
        seconds = sum(found.seconds) if found else 0
        counts = [trn("{:,} clip", "{:,} clips", clips).format(clips)]
        counts += [trn("{:,} speaker", "{:,} speakers", speakers).format(speakers)] if speakers else []
        counts += [tr("{} in all").format(duration_in_words(seconds))] if seconds else []
        counts += [trn("{:,} skipped", "{:,} skipped", skipped).format(skipped)] if skipped else []
        self.summary.setText(" · ".join(counts))
        self.export_button.setEnabled(audio_check is not None)
        self.clips.viewport().update()
        chosen = max(self.health.currentRow(), 0) if audio_check else 0
        self._findings = [
            *(audio_check.findings if audio_check else ()),
            *(Finding(note, ()) for note in self.corpus.notes),
        ]
        placeholder = (
            tr("Nothing is wrong with this corpus.") if audio_check else tr("The audio is not checked yet.")
        )
        self.health.clear()
        self.health.addItems([each.text for each in self._findings] or [placeholder])
        self.health.setCurrentRow(chosen)
        count = len(self._findings)
        self.tabs.setTabText(HEALTH, tr("Health check ({:,})").format(count) if count else tr("Health check"))

    def _ask(self, corpus: Corpus) -> None:
        """One question at a time; answering it brings the next."""
        for question in corpus.report.questions:
            self.answer_buttons = self._buttons_for(question.answers)
            title = tr("More…") if question.answers else tr("Answer…")
            self.answer_button = button(
                title, "pencil-outline", partial(self.edit_asked.emit, question.topic)
            )
            self.question.say(question.text, *self.answer_buttons, self.answer_button, problem=True)
            return
        advice = tr(
            "No labels were found, and your own recordings need none. "
            "If there are some, choose their table or the parts of the names."
        )
        self.question.say(" ".join(corpus.notes[:2]) or ("" if is_labelled(corpus) else advice))

    def _buttons_for(self, answers: tuple[Answer, ...]) -> list[QPushButton]:
        # In a button or a menu, `&` would mark a key.
        actions = [
            (each.title[:80].replace("&", "&&"), partial(self.answered.emit, each)) for each in answers
        ]
        if sum(len(each.title) for each in answers) <= MOST_ANSWER_LETTERS:
            return [button(title, "chevron-right", action) for title, action in actions]
        chooser = button(tr("Choose"), "chevron-right")
        menu = QMenu(chooser)
        for title, action in actions:
            menu.addAction(title, action)
        return [with_menu(chooser, menu)]

    def _status(self, number: int) -> str:
        return self.audio_check.statuses[number] if self.audio_check else "…"

    def _seconds(self, number: int) -> float:
        return self._durations.seconds[number] if self._durations else 0

    def _chosen_clips(self) -> tuple[int, ...]:
        number = self.health.currentRow()
        return self._findings[number].positions if 0 <= number < len(self._findings) else ()

    def _show_finding(self) -> None:
        if positions := self._chosen_clips():
            self.search.clear()
            self._show_only(positions)
            self.tabs.setCurrentIndex(CLIPS)
            self.clips.setFocus()

    def _show_only(self, positions: tuple[int, ...] | None) -> None:
        assert self.corpus
        self.clips.set_items(positions or in_order(self.corpus))
        self.clips.selectRow(0)
        self.all_button.setVisible(positions is not None)

    def _chosen_recording(self) -> Recording | None:
        number = self.clips.current
        return None if self.corpus is None or number is None else self.corpus.clips[number].recording


def _balance(corpus: Corpus, task: Task) -> list[Bar]:
    counts = Counter(name for clip in corpus.clips if (name := clip.label(task))).most_common(MOST_BARS)
    return [Bar(name, count / counts[0][1], f"{count:,}") for name, count in sorted(counts)]
