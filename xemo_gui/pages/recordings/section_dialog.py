"""The dialog that searches all the transcripts for a phrase, and turns its hits into a section."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from xemo.corpus.clips import Recording
from xemo.errors import XemoError
from xemo.language import some_of, tr, trn
from xemo.results.phrases import Hit
from xemo.results.section_search import Ending, Outcome, ProposedSections, SectionRule, SectionSearch
from xemo.segments.section_edits import checked_name
from xemo_gui.pages.recordings.columns import file_title
from xemo_gui.pages.recordings.findings import Findings
from xemo_gui.runner import Runner
from xemo_gui.theme import look
from xemo_gui.widgets.basics import STRETCH, button, choice, fill, label, relabel, row
from xemo_gui.widgets.dialog import Dialog
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.player import PlayButton
from xemo_gui.widgets.table_view import Column, TableView
from xemo_gui.wording import clock
from xemo_gui.workspace.project import Project

ENDINGS = [
    (tr("at the next section, or with the recording"), Ending.NEXT_SECTION.value),
    (tr("at a second phrase"), Ending.PHRASE.value),
    (tr("when the one who asked speaks again"), Ending.ANSWER.value),
]


def _stretch(outcome: Outcome) -> str:
    section = outcome.section
    return f"{clock(section.start)} – {clock(section.end)}" if section else outcome.reason


def _colour(outcome: Outcome) -> str | None:
    return None if outcome.section else look.colours.muted


_COLUMNS = [
    Column(tr("File"), lambda each: file_title(each.path), 170),
    Column(
        tr("Time"),
        lambda each: clock(each.hit and each.hit.start),
        70,
        key=lambda each: each.hit.start if each.hit else -1,
    ),
    Column(tr("Speaker"), lambda each: each.hit.lines[0].recording.speaker if each.hit else "", 120),
    Column(tr("Words"), lambda each: each.hit.text if each.hit else "", colour=_colour),
    Column(tr("Section"), _stretch, 180, colour=_colour),
]


class SectionDialog(Dialog):
    def __init__(self, parent: QWidget, project: Project, found: Findings, phrase: str) -> None:
        super().__init__(parent, tr("Mark a section by searching"))
        self._project, self._search = project, SectionSearch(list(found.texts.values()), found.keys)
        self._passed_over: frozenset[Hit] = frozenset()
        self.proposed: ProposedSections | None = None
        """What the fields would mark. It is None while that is being worked out."""
        self.runner, notice = Runner(self), Notice()
        self.phrase = QLineEdit(
            phrase, placeholderText=tr("Whole words that anyone says, the interviewer too")
        )
        self.name = QLineEdit(placeholderText=tr("Such as: question 3"))
        self.ending, self.end_phrase = (
            choice(tr("It ends"), 34),
            QLineEdit(placeholderText=tr("The second phrase")),
        )
        self.end_phrase.setAccessibleName(tr("The second phrase"))
        fill(self.ending, ENDINGS, None)
        self.every_hit = QCheckBox(tr("Use every hit, and not only the first in each recording"))
        self.table, self.summary = TableView(tr("Hits"), _COLUMNS), label()
        self.play_button = PlayButton(self._chosen_sound, notice)
        self.pass_button = button(tr("Pass over this hit"), "debug-step-over", self._pass_over)
        self.mark_button = button(tr("Mark"), "check", self._mark, primary=True)
        self.mark_button.setDefault(True)
        self.phrase.setAccessibleName(tr("The phrase at which it starts"))
        self.name.setAccessibleName(tr("Its name"))
        form = QGridLayout()
        for number, (title, fields) in enumerate(
            [
                (tr("It starts at"), row(self.phrase)),
                (tr("It ends"), row(self.ending, (self.end_phrase, 1))),
                (tr("Its name"), row(self.name)),
            ]
        ):
            form.addWidget(label(title, wrap=False), number, 0)
            form.addLayout(fields, number, 1)
        form.setColumnStretch(1, 1)
        tools = row(self.play_button, self.pass_button, STRETCH, self.every_hit)
        buttons = row((self.summary, 1), button(tr("Cancel"), "close", self.reject), self.mark_button)
        self.lay_out(form, (self.table, 1), tools, notice, buttons)
        self.resize(920, 580)

        for field in (self.phrase, self.end_phrase, self.name):
            field.textChanged.connect(self._propose)
        self.ending.currentIndexChanged.connect(self._propose)
        self.every_hit.toggled.connect(self._propose)
        self.table.chosen.connect(self._offer)
        self.table.triggered.connect(self.play_button.play)
        self.runner.failed.connect(notice.fail)
        self._propose()

    @property
    def _hit(self) -> Hit | None:
        outcome: Outcome | None = self.table.current
        return outcome.hit if outcome else None

    @property
    def _name(self) -> str:
        """The tidied name that was typed for the section, or "" if there is none."""
        try:
            return checked_name(self.name.text(), self._project.sections.names)
        except XemoError:
            return ""

    def _chosen_sound(self) -> Recording | None:
        if not (hit := self._hit):
            return None
        return replace(hit.lines[0].recording, span=(hit.lines[0].start, hit.lines[-1].end))

    def _propose(self) -> None:
        """Start a search for the sections that the typed phrase would mark."""
        ending = Ending(self.ending.currentData())
        self.end_phrase.setVisible(ending is Ending.PHRASE)
        self.proposed = None
        if phrase := self.phrase.text().strip():
            every_hit, end_phrase = self.every_hit.isChecked(), self.end_phrase.text()
            rule = SectionRule(phrase, self._name, ending, end_phrase, every_hit, self._passed_over)
            self.runner.start(partial(self._search.propose, rule, self._project.sections), self._show)
        else:
            self.runner.cancel()
            self.table.set_items(())
            self.summary.clear()
        self._offer()

    def _show(self, proposed: ProposedSections) -> None:
        """List the search's hits, and say which recordings would get the section."""
        self.proposed, was = proposed, self._hit
        outcomes = sorted(proposed.outcomes, key=lambda each: each.hit is None)
        self.table.replace_items(
            outcomes, next((each for each in outcomes if each.hit == was), None) if was else None
        )
        count = len(proposed.marks)
        lines = [
            trn("{:,} recording gets the section.", "{:,} recordings get the section.", count).format(count)
        ]
        if proposed.already_marked:
            lines.append(tr("Already marked, and kept as it is: {}.").format(_named(proposed.already_marked)))
        if proposed.lacking:
            lines.append(tr("None in {}.").format(_named(proposed.lacking)))
        if proposed.lacking and proposed.shortened:
            earlier = some_of([f"“{name}”" for name in sorted(proposed.shortened)])
            lines.append(tr("There, {} may run on for too long.").format(earlier))
        if count and not self._name:
            lines.append(tr("Give it a name."))
        self.summary.setText(" ".join(lines))
        self._offer()

    def _offer(self) -> None:
        """Enable and name the buttons to suit the chosen hit and the proposal."""
        for each in (self.play_button, self.pass_button):
            each.setEnabled(self._hit is not None)
        text = tr("Use this hit") if self._hit in self._passed_over else tr("Pass over this hit")
        relabel(self.pass_button, text, "debug-step-over")
        self.mark_button.setEnabled(bool(self.proposed and self.proposed.marks and self._name))

    def _pass_over(self) -> None:
        if hit := self._hit:
            self._passed_over ^= {hit}
            self._propose()

    def _mark(self) -> None:
        """Put the proposed sections into the project, and close the dialog."""
        if self.proposed:
            marked = self._project.sections.with_marks(self.proposed.marks)
            self._project.change_sections(tr("the new section"), marked)
            self.accept()


def _named(paths: list[Path]) -> str:
    return some_of([path.name for path in paths], 5)
