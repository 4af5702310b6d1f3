"""Makes the manual's pictures by using the app as a new user does.

xvfb-run -a ../shared/with-virtual-mic .venv/bin/python scripts/screenshots.py [--dark] [--into FOLDER]

Set QT_SCALE_FACTOR=2 to look at the pages at 200%.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import soundfile
from PySide6.QtWidgets import QApplication

from xemo_gui import preferences, theme
from xemo_gui.app import prepare
from xemo_gui.preferences import remember
from xemo_gui.runner import Runner
from xemo_gui.window import MainWindow
from xemo_gui.workspace import recent
from xemo_gui.workspace.project import Project

ROOT = Path(__file__).resolve().parents[1]
CORPORA = ROOT.parent / "shared" / "corpora"
sys.path.append(str(ROOT / "tests"))


def wait(condition) -> None:
    """Keep the window running until the condition holds."""
    while not condition():
        QApplication.processEvents()
        time.sleep(0.01)


def main(into: Path, dark: bool, scratch: Path) -> None:
    from interviews import Interview
    from planted_study import MISNAMED, awkward_study
    from sounds import joined

    # The pictures must show none of the user's own projects, and must leave their settings alone.
    preferences.data_dir = recent.data_dir = lambda: scratch
    app = QApplication([])
    prepare(app)
    theme.apply(app, theme.DARK if dark else theme.LIGHT)
    window = MainWindow(Project())
    window.controller.new(scratch / "Mood study.xemoproject")
    window.resize(1280, 690)
    window.show()

    def picture(name: str, busy: Runner | None = None) -> None:
        """Save a picture of the window, once all work but that of `busy` has ended."""
        wait(lambda: not any(runner.busy for runner in window.findChildren(Runner) if runner is not busy))
        due = time.monotonic() + 0.3
        wait(lambda: time.monotonic() > due)
        window.grab().save(str(into / f"{name}.png"))

    picture("start")
    window.page("start").show_example()
    wait(lambda: window.page("start").example and window.page("start").example.study)
    picture("example")
    window.page("start").example.back_button.click()
    window.open_paths([CORPORA / "ravdess", CORPORA / "emodb"])
    picture("corpora")
    train = window.show_page("train")
    picture("train")
    train.train()
    picture("results")

    her, him = (sorted((CORPORA / "emodb" / "wav").glob(f"{speaker}*")) for speaker in ("08", "03"))
    window.open_paths(
        [Interview.of([him[:8], her[:16]]).save(scratch / "Interviews" / "first interview.wav")]
    )
    picture("recordings")

    start = window.show_page("start")
    window.open_paths(list(awkward_study(CORPORA / "nemo", scratch / "Study")))
    picture("who-is-who")
    reviser = start.review.editor.reviser
    manifest = reviser.corpus.manifest
    reviser.match(
        [row for row in manifest.rows if row.file == MISNAMED], *manifest.sheets[0].entries_of("P05")
    )
    wait(lambda: start.review.editor.is_ready)
    start.review.confirm_button.click()
    wait(lambda: window.current_page == "study" and window.page("study").study)
    window.page("study").view.figure.moved_to.emit(1)
    picture("study")

    soundfile.write(spoken := scratch / "spoken.wav", joined(her[:22])[0], 16000)
    remember("microphone-notice", "read")
    live = window.show_page("live")
    live.toggle_listening()
    wait(lambda: live.status.text() == "Listening.")
    with subprocess.Popen(["paplay", spoken]) as speaker:
        wait(lambda: len(live.display.history.entries) == 8)
        picture("live", live.listener)
        speaker.kill()
    window.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--into", type=Path, default=ROOT / "docs" / "images")
    options = parser.parse_args()
    options.into.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        main(options.into, options.dark, Path(folder))
