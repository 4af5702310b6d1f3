"""`xemo doctor`."""

from xemo.cli.terminal import show, terminal_progress
from xemo.errors import XemoError


def doctor() -> None:
    """Check that everything XEmo needs works, and print a report to paste into a bug report."""
    from xemo.doctor import State, examine, report  # Other commands should not wait for its imports.

    with terminal_progress() as progress:
        findings = examine(progress)
    show(report(findings))
    if failed := [each.part for each in findings if each.state is State.FAILED]:
        raise XemoError(f"These do not work: {', '.join(failed)}.")
