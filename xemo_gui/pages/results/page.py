"""The Results page: the model's score, and saving, exporting and opening models."""

from functools import partial
from pathlib import Path

from xemo.errors import XemoError
from xemo.export.onnx import file as onnx_file
from xemo.export.onnx.metadata import exported_licence
from xemo.language import tr
from xemo.model import file
from xemo.model.model import Model
from xemo.model.starter import load_starter
from xemo.progress import Progress
from xemo_gui.pages.results.score_panel import ScorePanel
from xemo_gui.pages.start.analysis import show_own_results
from xemo_gui.widgets.basics import button
from xemo_gui.widgets.file_dialogs import ask_file, ask_save_path
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.page import Page
from xemo_gui.workspace.project import Project

MODEL_FILES = tr("XEmo models") + f" (*{file.SUFFIX})"
ONNX_FILES = tr("ONNX models") + f" (*{onnx_file.SUFFIX})"


class ResultsPage(Page):
    """Shows the score of the model in use, below the buttons that open, save and export a model."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.job = JobBar()
        self.scores = ScorePanel(project)
        self.open_button = button(tr("Open a model…"), "folder-open-outline", self.choose_model)
        self.save_button = button(tr("Save the model…"), "content-save-outline", self.save_model)
        self.export_button = button(tr("Export as ONNX…"), "export-variant", self.export_model)
        self.export_button.setToolTip(tr("Write the model in use as one file that other programs can run."))
        self.own_results_button = button(
            tr("See my findings"), "arrow-right", lambda: show_own_results(self), True
        )
        self.scores.go_to.connect(self.go_to)
        self.scores.check_wanted.connect(lambda: self.go_to.emit("check"))
        self.lay_out(
            tr("Results"),
            [self.open_button, self.save_button, self.export_button, self.own_results_button],
            self.job,
            (self.scores, 1),
        )
        project.model_changed.connect(self._follow_model)
        self._follow_model()

    def choose_model(self) -> None:
        if path := ask_file(self, tr("Open a model"), MODEL_FILES):
            self.open_model(path)

    def open_model(self, path: Path) -> None:
        self.job.runner.start(lambda _: file.load_model(path), self._use_opened_model)

    def save_model(self) -> None:
        if (model := self.project.model) is None:
            return
        suggestion = f"{model.card.target or 'model'}{file.SUFFIX}"
        if path := ask_save_path(self, tr("Save the model"), suggestion, MODEL_FILES):
            self.job.save(path, lambda _: file.save_model(model, path))

    def export_model(self) -> None:
        """Write the model in use, which may be the starter, as an ONNX file. A refusal comes first."""
        model = self.project.model

        def export(path: Path, progress: Progress) -> str:
            exported = model or load_starter()
            onnx_file.save_onnx(exported, path, progress=progress)
            return tr("Saved as {}. {}").format(path, exported_licence(exported))

        try:
            if model:
                onnx_file.check_exportable(model)
        except XemoError as refusal:
            close = button(tr("Close"), "close", self.job.notice.clear)
            self.job.notice.say(str(refusal), close, problem=True)
            return
        name = (model.card.target or "model") if model else "starter"
        if path := ask_save_path(self, tr("Export as ONNX"), name + onnx_file.SUFFIX, ONNX_FILES):
            self.job.runner.start(partial(export, path), self.job.notice.confirm)

    def _use_opened_model(self, model: Model) -> None:
        project, target = self.project, self.project.target
        result = project.unscored(target) if target and target.name == model.card.target else None
        project.set_model(model, result)

    def _follow_model(self) -> None:
        has_model = self.project.model is not None
        self.job.notice.clear()
        self.save_button.setEnabled(has_model)
        self.own_results_button.setVisible(has_model)
