"""Failures that the user can understand and act on."""

from xemo.language import tr


class XemoError(Exception):
    """Its message is shown as it is, so it names the cause in plain words."""


class Cancelled(Exception):
    """The user stopped the work."""


def explain(error: XemoError | OSError) -> str:
    if isinstance(error, OSError) and error.filename:
        return tr("Cannot use {}: {}.").format(error.filename, error.strerror)
    return str(error)
