"""Saving a table so that this computer's spreadsheet opens it rightly."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QLocale

from xemo.export.spreadsheet import CsvTable, save_csv
from xemo.language import tr
from xemo.progress import Progress
from xemo_gui.widgets.file_dialogs import ask_save_path
from xemo_gui.widgets.job_bar import JobBar


def export_table(job: JobBar, suggestion: str, table: Callable[[], CsvTable], kind: str = "") -> None:
    """Ask where to save a table, then make and write it in the job's thread.

    Unless `kind` says what kind of output it is, the suggested name does.
    """
    path = ask_save_path(job, tr("Export a table"), suggestion, tr("Spreadsheets") + " (*.csv)")
    if path is None:
        return
    marks = {"decimal_comma": QLocale().decimalPoint() == ",", "byte_order_mark": True}

    def rows(progress: Progress) -> CsvTable:
        for cells in table():
            progress.check()
            yield cells

    job.save(path, lambda progress: save_csv(rows(progress), path, kind or Path(suggestion).stem, **marks))
