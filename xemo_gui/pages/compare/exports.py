"""The Export menu of a comparison."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from xemo.compare.comparison import Comparison
from xemo.compare.publish.report import save_latex, save_report
from xemo.compare.publish.tables import csv_table
from xemo.language import tr
from xemo.progress import Progress
from xemo_gui.widgets.file_dialogs import ask_folder, ask_save_path
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.spreadsheet import export_table

Saver = Callable[[Comparison, Path, Progress], object]


class ExportMenu(QMenu):
    def __init__(self, parent: QWidget, job: JobBar, shown: Callable[[], Comparison | None]) -> None:
        super().__init__(parent)
        self._owner, self._job, self._shown = parent, job, shown
        self.addAction(tr("Report (HTML)…"), partial(self._export_file, "html", save_report))
        self.addAction(tr("Table (CSV)…"), self._export_csv)
        self.addAction(tr("Table (LaTeX)…"), partial(self._export_file, "tex", save_latex))
        self.addAction(tr("Figures (SVG and PNG)…"), self._export_figures)

    def _export_file(self, suffix: str, save: Saver) -> None:
        if path := ask_save_path(self._owner, tr("Export"), f"comparison.{suffix}", f"*.{suffix}"):
            self._export(save, path)

    def _export_csv(self) -> None:
        if comparison := self._shown():
            export_table(self._job, "comparison.csv", partial(csv_table, comparison))

    def _export_figures(self) -> None:
        if parent := ask_folder(self._owner, tr("Choose where a folder of figures should go")):
            # A folder dialog cannot ask about replacing files, so none is replaced.
            folders = (parent / f"figures-{number}" for number in count(1))
            self._export(_save_figures, next(folder for folder in folders if not folder.exists()))

    def _export(self, save: Saver, path: Path) -> None:
        if comparison := self._shown():
            self._job.save(path, partial(save, comparison, path))


def _save_figures(comparison: Comparison, folder: Path, progress: Progress) -> None:
    from xemo.compare.publish.figures import save_figures

    save_figures(comparison, folder, progress)
