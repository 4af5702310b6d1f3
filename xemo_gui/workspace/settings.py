"""The Settings dialog: dark mode, where the project is, and the cache."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from xemo.language import tr
from xemo.progress import Progress
from xemo.project.cache import cache_size, clear_cache
from xemo.report.palette import DARK
from xemo_gui.theme import choose_look, chosen_colours, look
from xemo_gui.widgets.basics import STRETCH, button, card, label, row
from xemo_gui.widgets.dialog import Dialog
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.wording import data_size


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, project: Path | None) -> None:
        super().__init__(parent, tr("Settings"))
        self.setMinimumWidth(560)
        self.job, self.size_label = JobBar(), label(tr("Measuring…"))
        self.clear_button = button(tr("Clear the cache"), "broom", self._clear)
        self.dark_mode = QCheckBox(tr("Dark mode"))
        self.dark_mode.clicked.connect(lambda is_dark: choose_look("dark" if is_dark else "light"))
        self.system_button = button(tr("Follow the system"), "theme-light-dark", lambda: choose_look(""))
        place = label(tr("It saves itself, as {}").format(project) if project else tr("It has no file."))
        place.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        about = tr(
            "Measurements of recordings, kept so that each is taken only once. Clearing them loses none "
            "of your work, but the next training takes longer."
        )
        close = button(tr("Close"), "check", self.accept, primary=True)
        self.lay_out(
            card(label(tr("Look"), "heading"), row((self.dark_mode, 1), self.system_button)),
            card(label(tr("This project"), "heading"), place),
            card(
                label(tr("Cache"), "heading"),
                label(about, "muted"),
                row((self.size_label, 1), self.clear_button),
            ),
            self.job,
            STRETCH,
            row(STRETCH, close),
            spacing=12,
            titled=False,
        )
        close.setFocus()
        look.changed.connect(self._show_look)
        self._show_look()
        self.job.runner.start(cache_size, self._show_size)

    def _show_look(self) -> None:
        self.dark_mode.setChecked(look.colours is DARK)
        self.system_button.setEnabled(chosen_colours() is not None)

    def _clear(self) -> None:
        """Clear the cache in the background, and then show its new size."""

        def clear(progress: Progress) -> int:
            clear_cache(progress)
            return cache_size(progress)

        self.job.runner.start(clear, self._show_size)

    def _show_size(self, size: int) -> None:
        self.size_label.setText(tr("It takes up {}.").format(data_size(size)) if size else tr("It is empty."))
        self.clear_button.setEnabled(size > 0)
