"""Saving what the page shows: the report, the figure and the tables."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from xemo.export.spreadsheet import CsvTable
from xemo.language import tr
from xemo.progress import Progress
from xemo.study.analysis import Study
from xemo.study.report import save_figure, save_r_script, save_report, save_tables, study_command
from xemo.study.tables import effects_table, means_table, participant_table
from xemo_gui.widgets.basics import button, row, with_menu
from xemo_gui.widgets.file_dialogs import ask_save_path
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.spreadsheet import export_table
from xemo_gui.workspace.project import Project
from xemo_gui.workspace.steps import note_report

_TABLES: dict[str, tuple[str, Callable[[Study], CsvTable]]] = {
    "participants": (tr("Participants (CSV)…"), participant_table),
    "means": (tr("Means (CSV)…"), means_table),
    "effects": (tr("Effects (CSV)…"), effects_table),
}


class SaveButtons(QWidget):
    def __init__(self, project: Project, job: JobBar, shown: Callable[[], Study | None]) -> None:
        super().__init__()
        self._project, self._job, self._shown = project, job, shown
        self.report_button = button(
            tr("Save the report…"),
            "file-document-outline",
            partial(self._save_report, "html"),
            True,
            "Ctrl+E",
        )
        self.menu = menu = QMenu(self)
        menu.addAction(tr("Report for Word…"), partial(self._save_report, "docx"))
        menu.addSeparator()
        for suffix in ("svg", "png"):
            title = tr("Figure ({})…").format(suffix.upper())
            menu.addAction(title, partial(self._save, tr("figure"), suffix, _save_figure))
        menu.addSeparator()
        menu.addAction(tr("All tables (Excel)…"), partial(self._save, tr("tables"), "xlsx", save_tables))
        for kind, (title, _) in _TABLES.items():
            menu.addAction(title, partial(self._save_csv, kind))
        menu.addAction(tr("R script…"), partial(self._save, tr("script"), "R", _save_r_script))
        menu.addSeparator()
        menu.addAction(tr("Hand over…"), self._hand_over)
        self.setLayout(row(with_menu(button(tr("Save more"), "export-variant"), menu), self.report_button))

    def _hand_over(self) -> None:
        from xemo_gui.workspace.hand_over import HandOverDialog  # This import would slow the page's opening.

        HandOverDialog(self.window(), self._project).open()

    def _save_report(self, suffix: str) -> None:
        """Ask where to save the report, and write it with the command that repeats the study."""
        project = self._project
        if study := self._shown():
            command = ""
            if path := project.database.path:
                project.save_wanted.emit()
                named = (
                    project.title_of(study.data.corpus)
                    if len(project.corpora) + len(project.missing) > 1
                    else ""
                )
                command = study_command(
                    path, study.design, named, [("--measures", study.data.predictions.prosody is not None)]
                )
            if path := self._ask_path(study, tr("report"), suffix):
                saved = partial(note_report, project, study.data.corpus)
                self._job.save_to_open(path, partial(save_report, study, path, command), saved)

    def _ask_path(self, study: Study, name: str, suffix: str) -> Path | None:
        suggestion = f"{study.data.corpus.name} {name}.{suffix}"
        return ask_save_path(self, tr("Save the {}").format(name), suggestion, f"*.{suffix}")

    def _save(self, name: str, suffix: str, write: Callable[[Study, Path, Progress], object]) -> None:
        if (study := self._shown()) and (path := self._ask_path(study, name, suffix)):
            self._job.save(path, partial(write, study, path))

    def _save_csv(self, kind: str) -> None:
        if study := self._shown():
            export_table(
                self._job, f"{study.data.corpus.name} {kind}.csv", partial(_TABLES[kind][1], study), kind
            )


def _save_r_script(study: Study, path: Path, _: Progress) -> None:
    save_r_script(study, path)


def _save_figure(study: Study, path: Path, progress: Progress) -> None:
    progress.update(0, tr("Drawing the figure"))
    save_figure(study, path)
