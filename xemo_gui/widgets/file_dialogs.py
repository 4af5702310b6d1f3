"""Asking for files and folders, starting where the user last was."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from xemo_gui.preferences import recall, remember


def ask_folder(parent: QWidget, title: str) -> Path | None:
    return _remembered(QFileDialog.getExistingDirectory(parent, title, recall("folder")))


def ask_file(parent: QWidget, title: str, kinds: str) -> Path | None:
    return _remembered(QFileDialog.getOpenFileName(parent, title, recall("folder"), kinds)[0])


def ask_files(parent: QWidget, title: str, kinds: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, recall("folder"), kinds)
    _remembered(names[0] if names else "")
    return list(map(Path, names))


def ask_save_path(parent: QWidget, title: str, suggestion: str, kinds: str) -> Path | None:
    # The dialog adds the suffix itself, so that it also asks before replacing that file.
    dialog = QFileDialog(parent, title, recall("folder"), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(suggestion).suffix)
    dialog.selectFile(suggestion)
    return _remembered(dialog.selectedFiles()[0] if dialog.exec() else "")


def _remembered(name: str) -> Path | None:
    """Return a chosen path, or None for none, and remember its folder for the next dialog."""
    if not name:
        return None
    remember("folder", str(Path(name).parent))
    return Path(name)
