"""Help > Check this computer: `xemo doctor` in a dialog."""

from PySide6.QtWidgets import QWidget

from xemo.doctor import Diagnosis, State, examine, report
from xemo.language import tr
from xemo_gui.help.dialog import TextDialog
from xemo_gui.widgets.job_bar import JobBar


class DoctorDialog(TextDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Check this computer"), tr("Report"))
        self.job, self.copy_button = JobBar(), self.make_copy_button()
        self.copy_button.setEnabled(False)
        self.lay_out_text(self.job, (self.text, 1), buttons=(self.copy_button,))
        self.job.cancel_button.clicked.connect(self.reject)
        self.job.runner.start(examine, self._show)

    def _show(self, findings: list[Diagnosis]) -> None:
        """Show the report on this computer, and name the parts that do not work."""
        self.text.setPlainText(report(findings))
        self.copy_button.setEnabled(True)
        if failed := [each.part for each in findings if each.state is State.FAILED]:
            advice = tr("These do not work: {}. If you ask for help, send this report along.")
            self.job.notice.say(advice.format(", ".join(failed)), problem=True)
        else:
            self.job.notice.say(tr("No fault was found."))
