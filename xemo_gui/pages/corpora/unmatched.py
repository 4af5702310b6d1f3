"""The rows of a label table that found no recording, and the recordings that found no row."""

from xemo.corpus.report import LoadReport
from xemo.language import tr
from xemo_gui.widgets.table_view import Column, TableView


def unmatched_table() -> TableView:
    columns = Column(tr("Problem"), lambda item: item[0], 220), Column(tr("Where"), lambda item: item[1])
    return TableView(tr("Unmatched rows and files"), columns)


def unmatched_in(report: LoadReport) -> list[tuple[str, str]]:
    rows = [(tr("A row with no recording"), each) for each in report.unmatched_rows]
    return rows + [(tr("A recording with no row"), each) for each in report.unmatched_files]
