"""Runs the tests, setting up first if need be.

Arguments go to pytest. Without any, the end-to-end tests run beside the others, which nearly halves the time.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryFile

from prepare import ROOT, prepare


def pytest_command(python: Path, arguments: list[str], first_display: int = 99) -> list[str | Path]:
    """Return the command that runs pytest, with a screen and a microphone of its own where possible."""
    command: list[str | Path] = [python, "-m", "pytest", *arguments]
    virtual_microphone = ROOT.parent / "shared" / "with-virtual-mic"
    if virtual_microphone.exists() and shutil.which("pulseaudio"):
        command = ["bash", virtual_microphone, *command]
    if shutil.which("xvfb-run"):
        screen = [f"--server-num={first_display}", "--auto-servernum", "--server-args=-screen 0 1280x720x24"]
        command = ["env", "QT_QPA_PLATFORM=xcb", "xvfb-run", *screen, *command]
    return command


def run_in_halves(python: Path) -> int:
    """Run the end-to-end tests beside the others, and return a failing status if either half fails."""
    with TemporaryFile("w+", errors="replace") as output:
        command = pytest_command(python, ["tests/e2e"], first_display=199)
        with subprocess.Popen(command, cwd=ROOT, stdout=output, stderr=subprocess.STDOUT) as end_to_end:
            status = subprocess.call(pytest_command(python, ["--ignore=tests/e2e"]), cwd=ROOT)
        output.seek(0)
        print(output.read())
    return status or end_to_end.returncode


python = prepare(for_tests=True)
# On one shared screen, the halves' windows would take the keyboard from each other.
if not sys.argv[1:] and shutil.which("xvfb-run") and (os.cpu_count() or 1) > 1:
    sys.exit(run_in_halves(python))
sys.exit(subprocess.call(pytest_command(python, sys.argv[1:]), cwd=ROOT))
