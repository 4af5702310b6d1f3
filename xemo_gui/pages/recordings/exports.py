"""The Export button and its menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from xemo.annotations.writing import FORMATS
from xemo.export.intervals import save_annotations
from xemo.export.spreadsheet import CsvTable
from xemo.export.tables import feature_table, summary_table
from xemo.language import tr
from xemo.results.predictions import Prediction, prediction_table
from xemo_gui.pages.recordings.findings import Findings
from xemo_gui.widgets.basics import relabel, with_menu
from xemo_gui.widgets.file_dialogs import ask_folder
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.spreadsheet import export_table


def _table_of_wanted(rows: list[Prediction]) -> CsvTable:
    """Where all is left out, the rows say so, which an empty file would not."""
    return prediction_table([each for each in rows if not each.segment.is_left_out] or rows)


TABLES: dict[str, tuple[str, Callable[[list[Prediction]], CsvTable]]] = {
    "utterances": (tr("Utterances, as a spreadsheet…"), _table_of_wanted),
    "files": (tr("Summary of each file…"), partial(summary_table, of_files=True)),
    "speakers": (tr("Summary of each speaker…"), partial(summary_table, of_files=False)),
    "features": (tr("Features…"), feature_table),
    "all utterances": (tr("Utterances, and what is left out…"), prediction_table),
}


class ExportButton(QPushButton):
    def __init__(self, job: JobBar) -> None:
        super().__init__()
        self.findings: Findings | None = None
        self._job = job
        self.setProperty("keys", "Ctrl+E")
        relabel(self, tr("Export"), "table-arrow-right")
        with_menu(self, menu := QMenu(self))
        for name, (title, _) in TABLES.items():
            menu.addAction(title, partial(self.export_table, name))
        menu.addSeparator()
        for kind, each in FORMATS.items():
            menu.addAction(f"{each.title}…", partial(self.export_annotations, kind))

    def export_table(self, name: str) -> None:
        if self.findings:
            table = partial(TABLES[name][1], self.findings.predictions)
            export_table(self._job, f"{name}.csv", table, kind=name.removeprefix("all "))

    def export_annotations(self, kind: str) -> None:
        found = self.findings
        if found and (
            folder := ask_folder(self, tr("Choose a folder for the files, one for each recording"))
        ):
            self._job.runner.start(
                partial(save_annotations, found.predictions, kind, folder),
                lambda paths: self._job.notice.confirm(
                    tr("Files saved in {}: {}").format(folder, len(paths))
                ),
            )
