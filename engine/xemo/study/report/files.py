"""Saving a study. The libraries that draw and write are slow to load, and so are imported late."""

from pathlib import Path

from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import SILENT, Progress
from xemo.study.analysis import Study
from xemo.study.report.r_script import as_r_script
from xemo.system.outputs import check_output, write_output

REPORT, WORKBOOK, FIGURE, R_SCRIPT = "study report", "study tables", "figure", "R script"
_SUFFIXES = {REPORT: (".html", ".docx"), WORKBOOK: (".xlsx",), FIGURE: (".svg", ".png"), R_SCRIPT: (".R",)}
_FIGURE_NAMES = "participants", "course", "slope", "slope_within", "slope_between"


def save_report(study: Study, path: Path, command: str = "", progress: Progress = SILENT) -> None:
    """Write the report as HTML or for Word, as the suffix says. `command` is from `study_command`."""
    from xemo.study.report.content import report_of
    from xemo.study.report.html import as_html
    from xemo.study.report.word import as_word

    check_file(path, REPORT)
    writing = progress.part(0, 1, tr("Writing the report"))
    written = as_word if path.suffix.lower() == ".docx" else as_html
    write_output(path, REPORT, written(report_of(study, command), writing))


def save_figure(study: Study, path: Path) -> None:
    """Write the figure of the primary question as SVG or PNG, as the suffix says."""
    from xemo.report.rendering import render
    from xemo.study.report.content import drawings_of

    check_file(path, FIGURE)
    write_output(path, FIGURE, render(next(iter(drawings_of(study).values())), path.suffix[1:].lower()))


def save_figures(study: Study, folder: Path, progress: Progress = SILENT) -> None:
    """Write each of the study's figures into a folder, as SVG and as PNG."""
    from xemo.report.rendering import render
    from xemo.study.report.content import drawings_of

    check_figures(folder)
    drawings = drawings_of(study)
    for done, (name, drawing) in enumerate(drawings.items()):
        for suffix in _SUFFIXES[FIGURE]:
            progress.update(done / len(drawings), tr("Drawing the figures"))
            write_output(folder / f"{name}{suffix}", FIGURE, render(drawing, suffix[1:]))


def save_tables(study: Study, path: Path, progress: Progress = SILENT) -> None:
    """Write one Excel workbook, with a sheet for each table."""
    from xemo.study.report.workbook import as_workbook

    check_file(path, WORKBOOK)
    write_output(path, WORKBOOK, as_workbook(study, progress.part(0, 1, tr("Writing the tables"))))


def save_r_script(study: Study, path: Path) -> None:
    """Write a script that holds the participants' values, and recomputes the report's numbers in R."""
    check_file(path, R_SCRIPT)
    write_output(path, R_SCRIPT, as_r_script(study))


def check_file(path: Path, kind: str) -> None:
    """Raise `XemoError` if the path has the wrong suffix for this kind of output, or cannot be written."""
    if path.suffix.lower() not in map(str.lower, _SUFFIXES[kind]):
        endings = tr(" or ").join(_SUFFIXES[kind])
        raise XemoError(tr("Cannot write {}: its name must end in {}.").format(path, endings))
    check_output(path, kind)


def check_figures(folder: Path) -> None:
    """Make the folder, and check that no figure would replace a file of the user's."""
    if folder.is_file():
        raise XemoError(tr("Cannot write into {}: it is a file. Give the name of a folder.").format(folder))
    folder.mkdir(parents=True, exist_ok=True)
    for name in _FIGURE_NAMES:
        for suffix in _SUFFIXES[FIGURE]:
            check_output(folder / f"{name}{suffix}", FIGURE)
