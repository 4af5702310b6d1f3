"""Small choices that are remembered between starts, such as the microphone."""

from PySide6.QtCore import QSettings

from xemo.system.paths import data_dir


def _settings() -> QSettings:
    return QSettings(str(data_dir() / "settings.ini"), QSettings.Format.IniFormat)


def recall(name: str) -> str:
    """Return the choice that is remembered under this name, or an empty text."""
    return str(_settings().value(name, ""))


def remember(name: str, value: str) -> None:
    _settings().setValue(name, value)
