"""Valence by the groups in a column of the user's table."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QScrollArea, QWidget

from xemo.language import tr
from xemo.progress import Progress
from xemo.results.predictions import Predictions
from xemo.study.groups import (
    MOST_GROUPS,
    ConfidenceInterval,
    Group,
    against,
    group_columns,
    group_table,
    valence_by_group,
    varies_within_speakers,
)
from xemo_gui.widgets.basics import STRETCH, button, card, choice, column, fill, label, panel, row
from xemo_gui.widgets.empty_state import EmptyOr, EmptyState
from xemo_gui.widgets.encoder_help import offer_encoder_help
from xemo_gui.widgets.intervals import ErrorBar, Intervals, Tick
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.lazy import Refresher
from xemo_gui.widgets.spreadsheet import export_table
from xemo_gui.widgets.table import Column, TableView
from xemo_gui.wording import selected
from xemo_gui.workspace.project import Project

_ADAPTED = tr(
    "Each speaker is heard against their own usual voice. That suits conditions which every speaker goes "
    "through, but it hides differences between people."
)
_ALONE = tr(
    "Each clip is judged alone. That suits groups of different people, but the model may take a kind of "
    "voice, or a microphone, for a mood."
)


class GroupsTab(QWidget):
    go_to = Signal(str)

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self._groups: list[Group] = []
        self.job, self._advice = JobBar(), label(kind="muted")
        self.corpus, self.column = choice(tr("Corpus"), 12), choice(tr("Column that gives the groups"), 12)
        self.reference = choice(tr("Group to compare the others with"), 10)
        self.adapt = QCheckBox(tr("Allow for each speaker's usual voice"))
        self.export_button = button(tr("Export…"), "table-arrow-right", self._export)
        self.picture = Intervals(
            tr("Valence of each group"), Tick(-1, tr("−1 negative")), Tick(1, tr("positive +1"))
        )
        columns = [
            Column(tr("Group"), lambda each: each.group.name),
            Column(tr("Speakers"), lambda each: f"{len(each.group.speakers):,}", 90),
            Column(tr("Clips"), lambda each: f"{each.group.clips:,}", 80),
            Column(tr("Valence (95% interval)"), lambda each: _written(each.group.mean, each.interval), 260),
            Column(tr("Difference (95% interval)"), lambda each: _written(each.gap, each.gap_interval), 260),
        ]
        self.table = TableView(tr("Valence of each group"), columns, sortable=False)
        empty = EmptyState(
            "account-group-outline",
            tr("No groups to compare yet"),
            tr(
                "Give a corpus a table, under Corpora, with columns for the file, the speaker, and more "
                "such as condition, group or sex. Then you can see here how the groups' valence differs. "
                "A column can have up to {} groups."
            ).format(MOST_GROUPS),
            button(tr("Go to Corpora"), "arrow-left", lambda: self.go_to.emit("corpora"), primary=True),
        )
        scrolled = QScrollArea(widgetResizable=True)
        scrolled.setAccessibleName(tr("Picture of the groups"))
        scrolled.setWidget(card(STRETCH, self.picture, STRETCH))
        by, beside = label(tr("by"), wrap=False), label(tr("compared with"), wrap=False)
        top = row(
            self.corpus, by, self.column, beside, self.reference, self.adapt, STRETCH, self.export_button
        )
        self._body = EmptyOr(
            empty, panel(column(top, self.job, (scrolled, 1), (self.table, 1), self._advice))
        )
        self.setLayout(column(self._body))

        offer_encoder_help(self.job, self._run)
        self.corpus.activated.connect(lambda: self._ask(corpus=self.corpus.currentData()))
        self.column.activated.connect(
            lambda: self._ask(corpus=self.corpus.currentData(), column=self.column.currentText())
        )
        self.adapt.clicked.connect(self._run)
        self.reference.activated.connect(self._choose_reference)
        Refresher(self, project.predictions_changed, self.job.runner, self._ask_as_kept)

    def _ask_as_kept(self) -> None:
        self._ask(**self._project.kept("groups") or {})

    def _ask(
        self, corpus: str = "", column: str = "", adapt: bool | None = None, reference: str = ""
    ) -> None:
        project = self._project
        columns = {root: group_columns(each) for root, each in project.corpora.items()}
        offered = {str(root): each for root, each in project.corpora.items() if columns[root]}
        self._body.set_filled(bool(offered))
        if not offered:
            return
        titles = [
            (selected(project.title_of(each), project.selection_of(each)), root)
            for root, each in offered.items()
        ]
        fill(self.corpus, titles, corpus if corpus in offered else str(project.target_root))
        chosen = offered[self.corpus.currentData()]
        fill(self.column, [(name, name) for name in columns[chosen.root]], column)
        fill(self.reference, [(reference, reference)], reference)
        if adapt is None or (corpus, column) != (self.corpus.currentData(), self.column.currentText()):
            adapt = varies_within_speakers(chosen, self.column.currentText())
        self.adapt.setChecked(adapt)
        self._run()

    def _keep(self) -> None:
        asked = {"corpus": self.corpus.currentData(), "column": self.column.currentText()}
        self._project.keep(
            "groups", asked | {"adapt": self.adapt.isChecked(), "reference": self.reference.currentText()}
        )

    def _run(self) -> None:
        corpus, adapt = self._project.corpora[Path(self.corpus.currentData())], self.adapt.isChecked()
        self._keep()
        self._groups = []
        self._show()
        predicting = self._project.predicting(corpus)
        self.job.runner.start(partial(_groups, predicting, self.column.currentText(), adapt), self._land)

    def _land(self, groups: list[Group]) -> None:
        self._groups = groups
        fill(self.reference, [(each.name, each.name) for each in groups], self.reference.currentText())
        self._show()

    def _choose_reference(self) -> None:
        self._keep()
        self._show()

    def _show(self) -> None:
        rows = against(self._groups, self.reference.currentText()) if self._groups else []
        self.table.set_items(rows)
        self.picture.set_spans(
            [ErrorBar(each.group.mean, each.interval, each.group.name) for each in rows], Tick(0, "0")
        )
        self.export_button.setEnabled(bool(rows))
        about = tr("These are the model's judgements, averaged over speakers: check it by ear first.")
        self._advice.setText(f"{about} {_ADAPTED if self.adapt.isChecked() else _ALONE}")

    def _export(self) -> None:
        signature, adapt = self._project.model_in_use.card.signature, self.adapt.isChecked()
        table = partial(group_table, self.table.shown, self.column.currentText(), adapt, signature)
        export_table(self.job, "groups.csv", table)


def _groups(
    predicting: Callable[[Progress], Predictions], name: str, adapt: bool, progress: Progress
) -> list[Group]:
    found = predicting(progress)
    groups = valence_by_group(
        found if adapt else Predictions.of(found.model, found.features, adapt=False), name
    )
    # The first interval imports SciPy, which the window's thread should not wait for.
    against(groups, "")
    return groups


def _written(value: float | None, interval: ConfidenceInterval | None) -> str:
    if value is None:
        return ""
    if interval is None:
        return tr("{:+.2f} (needs two named speakers)").format(value)
    return tr("{:+.2f} ({:+.2f} to {:+.2f})").format(value, *interval)
