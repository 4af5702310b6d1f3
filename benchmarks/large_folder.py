"""Folders of 10,000 and 100,000 clips: how long they take to list, and how smoothly the Corpora page scrolls.

Run it with a display, or under `xvfb-run -a`. Times are CPU time, so that a busy machine does not show.
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from common import CORPORA, Targets, seconds
from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo_gui.app import prepare
from xemo_gui.window import MainWindow
from xemo_gui.workspace.project import Project

SMALL, LARGE = 10_000, 100_000
EMOTIONS = ("anger", "happiness", "neutral", "sadness")
READINGS = {"by folders": CorpusSettings(table=""), "by a table": CorpusSettings(table="labels.csv")}


def make_folder(root: Path, count: int) -> Path:
    """A hundred links to real clips for each speaker, with names that repeat from folder to folder."""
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


def page_seconds(app: QApplication, corpus: Corpus) -> tuple[float, float]:
    """The main thread's time to show the corpus, and the 95th percentile for drawing a scroll step."""
    window = MainWindow(Project())
    window.show()
    table = window.show_page("corpora").details.clips
    app.processEvents()
    showing = seconds(lambda: (window.project.put_corpus(corpus), app.processEvents()), time.thread_time)
    bar = table.verticalScrollBar()
    assert bar.maximum() > len(corpus.clips) - 100
    steps = [
        seconds(lambda at=at: (bar.setValue(at), table.viewport().repaint()), time.thread_time)
        for at in range(0, bar.maximum(), bar.maximum() // 200)
    ]
    window.close()
    return showing, float(np.percentile(steps, 95))


def main() -> None:
    targets = Targets()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XEMO_HOME"] = scratch
        small, large = (make_folder(Path(scratch, str(count)), count) for count in (SMALL, LARGE))
        for name, settings in READINGS.items():
            few, many = listing_seconds(small, settings), listing_seconds(large, settings)
            targets.at_most(f"listing {LARGE:,} clips {name}", many, 15, " s")
            targets.at_most(f"the same, against {SMALL:,} clips", many / few, 13, " times")
        app = QApplication([])
        prepare(app)
        (_, few), (showing, many) = (page_seconds(app, load_corpus(root)) for root in (small, large))
        print(f"       showing {LARGE:,} clips, once: {1000 * showing:.0f} ms")
        targets.at_most(f"a scroll step among {LARGE:,} clips, 95th percentile", 1000 * many, 33, " ms")
        targets.at_most(f"the same, against {SMALL:,} clips", many / few, 2, " times")
    targets.finish()


if __name__ == "__main__":
    main()
