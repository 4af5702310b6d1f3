"""How soon the window appears, how smooth it stays in training, and how soon Cancel takes effect.

xvfb-run -a .venv/bin/python benchmarks/window.py [METHOD]
"""

import itertools
import statistics
import subprocess
import sys
import threading
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from common import CORPORA, Targets, cost_of, seconds
from encoder_speed import empty_home
from xemo.corpus.load import load_corpus
from xemo.recipe import Recipe
from xemo_gui.app import prepare, start
from xemo_gui.garbage import GarbageCollector

# The app's own `main`, ended by the first paint of its window.
UNTIL_PAINTED = """
import os
from xemo_gui import app, window
window.MainWindow.paintEvent = lambda *_: os._exit(0)
app.main()
"""


def run_until(condition) -> float:
    """Run the event loop until the condition holds, and return its longest stall in seconds."""
    loop, timer, ticks = (
        QEventLoop(),
        QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer),
        [time.monotonic()],
    )
    timer.timeout.connect(lambda: (ticks.append(time.monotonic()), condition() and loop.quit()))
    timer.start()
    loop.exec()
    return max(later - earlier for earlier, later in itertools.pairwise(ticks))


def is_idle() -> bool:
    return not any(thread.name.startswith(("xemo-job", "xemo-core")) for thread in threading.enumerate())


def main(method: str, home: Path) -> None:
    targets = Targets()
    starts = [
        seconds(lambda: subprocess.run([sys.executable, "-c", UNTIL_PAINTED], check=True)) for _ in range(5)
    ]
    targets.at_most("window appears, median of 5", statistics.median(starts), 1.5, " s")

    app = QApplication([])
    prepare(app)
    window = start([])
    GarbageCollector(app)  # as the app's `main` does
    run_until(lambda: window.project.database.path)
    page = window.show_page("train")
    for name in ("emodb", "nemo"):
        window.project.put_corpus(load_corpus(CORPORA / name))
    window.project.set_recipe(Recipe(method=method))
    run_until(is_idle)

    def train() -> float:
        window.show_page("train")
        page.train()
        return run_until(lambda: not page.job.runner.busy)

    def cancel_after(delay: float) -> float:
        window.show_page("train")
        page.train()
        due = time.monotonic() + delay
        run_until(lambda: time.monotonic() > due)
        return seconds(lambda: (page.job.runner.cancel(), run_until(is_idle)))

    waits = [cancel_after(1)]
    targets.at_most("longest stall, extracting and training", 1000 * train(), 100, " ms")
    began = time.monotonic()
    targets.at_most("longest stall, features cached", 1000 * train(), 100, " ms")
    whole = time.monotonic() - began
    waits += [cancel_after(whole * tenth / 10) for tenth in range(1, 10)]
    targets.at_most("Cancel, worst of 10 moments", max(waits), 1, " s")
    window.close()

    corpora = ("--source", CORPORA / "emodb", "--target", CORPORA / "nemo")
    cost = cost_of("train", *corpora, "--method", method, "-o", f"{home}/model.xemo")
    targets.at_most("xemo train, features cached", cost.seconds, 10, " s")
    targets.at_most("its memory", cost.megabytes, 1024, " MB")
    targets.finish()


if __name__ == "__main__":
    with empty_home() as folder:
        main(sys.argv[1] if len(sys.argv) > 1 else "kcca-rbf", folder)
