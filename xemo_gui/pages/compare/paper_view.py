"""Our figures beside the paper's."""

from html import escape

from PySide6.QtWidgets import QTextBrowser

from xemo.compare.publish.sheets import ReportTable
from xemo.language import tr


class PaperView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Our figures beside the paper's"))
        self.document().setDocumentMargin(12)

    def set_sheets(self, sheets: list[ReportTable]) -> None:
        position = self.verticalScrollBar().value()
        self.setHtml("".join(map(_html, sheets)))
        self.verticalScrollBar().setValue(position)


def _html(sheet: ReportTable) -> str:
    """Return a table of the report as HTML, with its title and caption."""

    def line(cells: list[str], style: str) -> str:
        written = (f'<td style="padding: 2px 22px 2px 0; {style}">{escape(cell)}</td>' for cell in cells)
        return f"<tr>{''.join(written)}</tr>"

    rows = (line(row, "font-style: italic" if row[0].startswith(" ") else "") for row in sheet.rows)
    table = f"<table>{line(sheet.header, 'font-weight: 600')}{''.join(rows)}</table>"
    return f"<h3>{escape(sheet.title)}</h3>{table}<p>{escape(sheet.caption)}</p>"
