"""How soon the installed app shows its window, and how soon after its start it is listening.

Install the Debian package, then, with xdotool at hand:

    xvfb-run -a -s "-noreset -screen 0 1280x720x24" ../shared/with-virtual-mic \\
        .venv/bin/python benchmarks/installed_app.py

Without -noreset, the X server starts afresh each time that xdotool has looked for the window.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from common import Targets

COMMAND = "/usr/bin/xemo-gui"
RUNS = 5


def ask(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()


def wait_for(answer: Callable[[], str]) -> str:
    deadline = time.monotonic() + 60
    while not (given := answer()):
        if time.monotonic() > deadline:
            raise SystemExit("The app did not get there within a minute.")
        time.sleep(0.02)
    return given


def recording() -> str:
    return ask("pactl", "list", "short", "source-outputs")


def processor_seconds(process: int) -> float:
    """With that of its children, which open the microphone."""
    folder = Path("/proc", str(process))
    ticks = sum(map(int, (folder / "stat").read_text().rpartition(")")[2].split()[11:15]))
    children = (int(child) for path in folder.glob("task/*/children") for child in path.read_text().split())
    return ticks / os.sysconf("SC_CLK_TCK") + sum(map(processor_seconds, children))


def first_start(home: Path) -> tuple[float, float, float, float]:
    """Seconds until the window shows, and until the microphone is open if Listen is pressed at once.

    Each is followed by the processor's time, which other programs on the machine hardly change.
    """
    (home / "data").mkdir()
    (home / "data/settings.ini").write_text("[General]\nmicrophone-notice=read\n")
    started = time.monotonic()
    with subprocess.Popen([COMMAND], env={**os.environ, "XEMO_HOME": str(home)}) as app:
        try:
            window = wait_for(lambda: ask("xdotool", "search", "--onlyvisible", "--name", "XEmo$"))
            shown = time.monotonic() - started, processor_seconds(app.pid)
            ask("xdotool", "windowfocus", window, "sleep", "0.2", "key", "ctrl+l")
            wait_for(recording)
            return *shown, time.monotonic() - started, processor_seconds(app.pid)
        finally:
            app.terminate()


def main() -> None:
    times = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as home:
            times.append(first_start(Path(home)))
        wait_for(lambda: "" if recording() else "closed")
    shown, shown_work, listening, listening_work = map(median, zip(*times, strict=True))
    print(f"Processor time: {shown_work:.2f} s and {listening_work:.2f} s; load {os.getloadavg()[0]:.1f}")
    targets = Targets()
    targets.at_most("Window shown", shown, 1.5, " s")
    targets.at_most("Listening", listening, 4, " s")
    targets.finish()


if __name__ == "__main__":
    main()
