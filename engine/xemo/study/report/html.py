"""A report as one HTML file, with no script and nothing to fetch."""

from xemo.progress import Progress
from xemo.report.rendering import render
from xemo.report.templates import data_url, filled
from xemo.study.report.document import FigureBlock, StudyReport, plain


def as_html(report: StudyReport, progress: Progress) -> bytes:
    """Return the report as one HTML page, with its figures embedded."""
    pictures = {}
    for done, block in enumerate(report.blocks):
        progress.update(done / len(report.blocks))
        if isinstance(block, FigureBlock):
            pictures[block] = data_url(render(block.drawing, "svg"), "image/svg+xml")
    page = filled(
        "study.html", title=plain(report.title), blocks=report.blocks, pictures=pictures, plain=plain
    )
    return page.encode()
