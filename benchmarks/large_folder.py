"""Folders of 10,000 and 100,000 clips: how long they take to list, and how smoothly their table scrolls.

Run it with a display, or under `xvfb-run -a`. Times are CPU time, so that a busy machine does not show.
"""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from common import CORPORA, Targets, seconds
from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo_gui.app import prepare
from xemo_gui.garbage import GarbageCollector
from xemo_gui.widgets.manifest.table_tab import TableTab
from xemo_gui.window import MainWindow
from xemo_gui.workspace.project import Project

SMALL, LARGE = 10_000, 100_000
PARTICIPANTS, RECORDINGS = "a scroll step among participants", "a scroll step among recordings"
EMOTIONS = ("anger", "happiness", "neutral", "sadness")
READINGS = {"by folders": CorpusSettings(table=""), "by a table": CorpusSettings(table="labels.csv")}


def make_folder(root: Path, count: int) -> Path:
    """Make a corpus of links to real clips, a hundred to a speaker, whose names recur in other folders."""
    clips = sorted((CORPORA / "emodb" / "wav").iterdir())
    rows = ["file,speaker,emotion,group"]
    for number in range(count):
        speaker, emotion = f"p{number // 100}", EMOTIONS[number % 4]
        name = f"{speaker}/{emotion}/{number % 100}.flac"
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).symlink_to(clips[number % len(clips)])
        rows.append(f"{name},{speaker},{emotion},{number // 100 % 2}")
    (root / "labels.csv").write_text("\n".join(rows))
    return root


def listing_seconds(root: Path, settings: CorpusSettings) -> float:
    return min(seconds(lambda: load_corpus(root, settings), time.process_time) for _ in range(2))


def table_seconds(app: QApplication, corpus: Corpus) -> dict[str, float]:
    """Return the main thread's longest stall in each use of the table, and a scroll's 95th percentile."""
    window = MainWindow(Project())
    window.show()
    page = window.show_page("corpora")
    editor, listed = page.details.editor, page.details.editor.recordings
    app.processEvents()

    def stall(act: Callable[[], object]) -> float:
        stalls = [seconds(act, time.thread_time), seconds(app.processEvents, time.thread_time)]
        while not editor.is_ready:
            time.sleep(0.01)
            stalls.append(seconds(app.processEvents, time.thread_time))
        return max(*stalls, seconds(app.processEvents, time.thread_time))

    def scroll_step(tab: TableTab) -> float:
        editor.tabs.setCurrentWidget(tab)
        app.processEvents()
        bar = tab.table.verticalScrollBar()
        assert bar.maximum() > len(tab.table.shown) - 100
        steps = [
            seconds(lambda at=at: (bar.setValue(at), tab.table.viewport().repaint()), time.thread_time)
            for at in np.linspace(0, bar.maximum(), 200, dtype=int).tolist()
        ]
        return float(np.percentile(steps, 95))

    found = {"showing the table": stall(lambda: window.project.put_corpus(corpus))}
    found[PARTICIPANTS], found[RECORDINGS] = scroll_step(editor.participants), scroll_step(listed)
    assert len(listed.table.shown) == len(corpus.clips)
    found["an edit"] = stall(lambda: editor.reviser.edit(corpus.manifest.rows[:1], "group", "2"))
    found["selecting every row"] = stall(listed.table.selectAll)
    found["a search"] = stall(lambda: listed.search.setText("sad"))
    window.close()
    return found


def main() -> None:
    targets = Targets()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XEMO_HOME"] = scratch
        small, large = (make_folder(Path(scratch, str(count)), count) for count in (SMALL, LARGE))
        for name, settings in READINGS.items():
            few, many = listing_seconds(small, settings), listing_seconds(large, settings)
            targets.at_most(f"listing {LARGE:,} clips {name}", many, 10, " s")
            targets.at_most(f"the same, against {SMALL:,} clips", many / few, 13, " times")
        app = QApplication([])
        prepare(app)
        GarbageCollector(app)  # as the app's `main` does
        in_small, in_large = (table_seconds(app, load_corpus(root)) for root in (small, large))
        for name, taken in in_large.items():
            if name in (PARTICIPANTS, RECORDINGS):
                targets.at_most(f"{name}, {LARGE:,} clips, 95th percentile", 1000 * taken, 33, " ms")
                targets.at_most(f"the same, against {SMALL:,} clips", taken / in_small[name], 2, " times")
            else:
                print(f"       {name}, {LARGE:,} clips, longest stall: {1000 * taken:.0f} ms")
    targets.finish()


if __name__ == "__main__":
    main()
