"""The Export button and its menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from xemo.annotations.writing import FORMATS
from xemo.data.tasks import Task
from xemo.export.intervals import save_annotations
from xemo.export.spreadsheet import CsvTable
from xemo.export.tables import feature_table, summary_table
from xemo.language import tr
from xemo.results.predictions import Prediction, prediction_table
from xemo.results.shown import rows_for_task
from xemo_gui.pages.recordings.findings import Findings
from xemo_gui.widgets.basics import relabel, with_menu
from xemo_gui.widgets.file_dialogs import ask_folder
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.spreadsheet import export_table


def _exported_rows(found: Findings) -> list[Prediction]:
    return rows_for_task(found.predictions, found.exported_task)


def _table_of_counted(rows: list[Prediction]) -> CsvTable:
    """Tabulate the rows that are not left out. If all are, keep them, as an empty file explains nothing."""
    return prediction_table([each for each in rows if not each.segment.is_left_out] or rows)


TABLES: dict[str, tuple[str, Callable[[list[Prediction]], CsvTable]]] = {
    "utterances": (tr("Utterances, as a spreadsheet…"), _table_of_counted),
    "files": (tr("Summary of each file…"), partial(summary_table, of_files=True)),
    "speakers": (tr("Summary of each speaker…"), partial(summary_table, of_files=False)),
    "features": (tr("Features…"), feature_table),
    "all utterances": (tr("Utterances, and what is left out…"), prediction_table),
}


class ExportButton(QPushButton):
    """Exports the page's findings as spreadsheets, or as annotations for other programs."""

    def __init__(self, job: JobBar) -> None:
        super().__init__()
        self._found: Findings | None = None
        self._job = job
        self.setProperty("keys", "Ctrl+E")
        relabel(self, tr("Export"), "table-arrow-right")
        with_menu(self, menu := QMenu(self))
        for name, (title, _) in TABLES.items():
            menu.addAction(title, partial(self.export_table, name))
        menu.addSeparator()
        for kind, each in FORMATS.items():
            menu.addAction(f"{each.title}…", partial(self.export_annotations, kind))
        menu.addSeparator()
        self.two_classes = menu.addAction(tr("In exports, count neutral as positive"))
        self.two_classes.setCheckable(True)

    def set_findings(self, found: Findings | None) -> None:
        self._found = found
        if found:
            shown = found.predictions[0].among
            has_both = shown.task is Task.VALENCE3 and Task.VALENCE in shown.model.pipeline.heads
            self.two_classes.setVisible(has_both)
            self.two_classes.setChecked(found.exported_task is Task.VALENCE)

    def export_table(self, name: str) -> None:
        if found := self._found:
            _, table = TABLES[name]
            export_table(
                self._job, f"{name}.csv", lambda: table(_exported_rows(found)), kind=name.removeprefix("all ")
            )

    def export_annotations(self, kind: str) -> None:
        """Ask for a folder, and save an annotation file of this kind there for each recording."""
        found = self._found
        if found and (
            folder := ask_folder(self, tr("Choose a folder for the files, one for each recording"))
        ):
            self._job.runner.start(
                lambda progress: save_annotations(_exported_rows(found), kind, folder, progress),
                lambda paths: self._job.notice.confirm(
                    tr("Files saved in {}: {}").format(folder, len(paths))
                ),
            )
