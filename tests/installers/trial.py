"""What a user does with any installed XEmo. `xemo` is the command, as a list, inside `system`."""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from functools import cache
from pathlib import Path

from installers.debian_system import CACHE, CHECKOUT
from xemo import __version__
from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo.model.file import SUFFIX as MODEL_SUFFIX
from xemo.progress import SILENT
from xemo.project.contents import Contents
from xemo.project.database import SUFFIX as PROJECT_SUFFIX
from xemo.project.database import Database
from xemo.project.hand_over import SUFFIX as HAND_OVER_SUFFIX
from xemo.project.hand_over.inventory import take_inventory
from xemo.project.hand_over.pack import pack
from xemo.project.hand_over.receive import differences, unpack
from xemo.project.hand_over.withholding import Extras
from xemo.project.store import Store

FILE_TYPES = {MODEL_SUFFIX: "model", PROJECT_SUFFIX: "project", HAND_OVER_SUFFIX: "handover"}
PREVIOUS_VERSION, PREVIOUS_COMMIT = "0.1.0", "b3a4c0bc933a0a2f55adb66a221d98e59c1df716"
_FILE_NAMES = {"deb": "xemo_{}_amd64.deb", "windows": "XEmo-{}-setup.exe"}
_HAND_BACK = """
from pathlib import Path
from xemo.progress import SILENT
from xemo.project.database import Database
from xemo.project.hand_over import inventory, pack, receive, withholding
from xemo.project.store import Store

project = receive.unpack(Path("sent.xemohandover"), Path(), SILENT)
contents = Store(Database.open(project)).read()
assert not receive.differences(project.parent, contents.corpora)
files = inventory.take_inventory(contents, SILENT)
pack.pack(Path("back.xemohandover"), files, [], {}, withholding.Extras([contents.target], True), SILENT)
"""


@cache
def installer(system, *options):
    """Built now, unless XEMO_INSTALLERS names a folder of finished ones, as for a release."""
    folder = os.environ.get("XEMO_INSTALLERS")
    if not folder:
        _build(CHECKOUT, system, *options)
    edition = __version__ + ("-no-opensmile" if options else "")
    return Path(folder or CHECKOUT / "dist", _FILE_NAMES[system].format(edition)).resolve(strict=True)


def previous_installer(system):
    """Return the installer of the release before this one, which is built from its commit once and kept."""
    folder = CACHE / f"release-{PREVIOUS_COMMIT[:7]}"
    kept = folder / _FILE_NAMES[system].format(PREVIOUS_VERSION)
    if not kept.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            source = Path(scratch, "source")
            subprocess.run(["git", "clone", "--quiet", "--no-checkout", CHECKOUT, source], check=True)
            subprocess.run(["git", "-C", source, "checkout", "--quiet", PREVIOUS_COMMIT], check=True)
            # In the usual cache, its steps would take the place of this release's.
            _build(source, system, XEMO_BUILD_CACHE=str(Path(scratch, "cache")))
            (source / "dist" / kept.name).rename(kept)
    return kept


def _build(checkout, system, *options, **variables):
    command = [sys.executable, checkout / "packaging/build", system, "--quick", *options]
    subprocess.run(command, check=True, env={**os.environ, **variables})


def doctor(system, xemo):
    """Each part's state."""
    lines = system.run(*xemo, "doctor").splitlines()[1:]
    return {line[7:].partition(":")[0]: line.split()[0] for line in lines}


def statuses(table):
    return [row["status"] for row in csv.DictReader(table.splitlines())]


def train(system, xemo, *options):
    corpora = ("--source", "/media/corpora/tess", "--target", "/media/corpora/turev")
    system.run(*xemo, "train", *corpora, *options, "-o", "mine.xemo")


def train_and_predict(system, xemo, *options):
    train(system, xemo, *options)
    assert (
        statuses(system.run(*xemo, "predict", "/media/corpora/turev/Sad", "--model", "mine.xemo"))
        == ["ok"] * 65
    )


def _bring(interviews, folder):
    """Gives the folder of recordings, and their participant sheet."""
    shutil.copytree(next(iter(interviews)).parent, folder / "interviews", dirs_exist_ok=True)
    rows = [f"{path.stem},{('control', 'treated')[number % 2]}" for number, path in enumerate(interviews)]
    (folder / "sheet.csv").write_text("\n".join(["participant,group", *rows]))
    return folder / "interviews", folder / "sheet.csv"


class EverydayWork:
    """The tests that are the same on every system. A subclass gives the commands `xemo` and `python`."""

    def test_it_judges_an_m4a_file(self, system, speech):
        subprocess.run(
            ["ffmpeg", "-v", "error", "-y", "-i", speech[0], system.home / "Grüße.m4a"], check=True
        )
        assert statuses(system.run(*self.xemo, "predict", "Grüße.m4a")) == ["ok"]

    def test_it_finds_the_voices_in_a_long_recording(self, system, interviews):
        _bring(interviews, system.home)
        rows = list(csv.DictReader(system.run(*self.xemo, "predict", "interviews/P1.wav").splitlines()))
        assert len({row["speaker"] for row in rows if row["status"] == "ok"}) == 2
        assert not any(row["audio_note"] for row in rows)

    def test_it_runs_a_study_and_writes_every_kind_of_report(self, system, interviews):
        _bring(interviews, system.home)
        study = (*self.xemo, "study", "interviews", "--sheet", "sheet.csv", "--by", "group")
        assert "treated" in system.run(*study, "--report", "study.html", "--xlsx", "study.xlsx")
        system.run(*study, "--report", "study.docx", "--figures", "figures")
        assert "svg" in (system.home / "study.html").read_text("utf-8")
        with (
            zipfile.ZipFile(system.home / "study.docx") as word,
            zipfile.ZipFile(system.home / "study.xlsx") as book,
        ):
            assert b"treated" in word.read("word/document.xml")
            assert any(name.endswith(".png") for name in word.namelist())
            assert b"treated" in b"".join(map(book.read, book.namelist()))
        assert {path.suffix for path in (system.home / "figures").iterdir()} == {".svg", ".png"}

    def test_the_window_analyses_recordings_and_shows_every_page_and_help(self, system, interviews, tmp_path):
        """It leaves a picture of each."""
        _bring(interviews, system.home)
        assert "works" in system.run(*self.python, "/media/smoke_test.py", "interviews", "sheet.csv")
        for picture in system.home.glob("*.png"):
            shutil.copy(picture, tmp_path)

    def test_a_hand_over_goes_there_and_back(self, system, interviews, tmp_path):
        root, sheet = _bring(interviews, tmp_path)
        root = root.rename(tmp_path / "Größe: 1")
        sent = Contents((load_corpus(root, CorpusSettings(sheet=str(sheet))),), target=root)
        pack(
            tmp_path / "sent.xemohandover", take_inventory(sent, SILENT), [], {}, Extras([root], True), SILENT
        )
        shutil.copy(tmp_path / "sent.xemohandover", system.home)
        system.run(*self.python, "-c", _HAND_BACK)
        project = unpack(system.home / "back.xemohandover", tmp_path, SILENT)
        (corpus,) = Store(Database.open(project)).read().corpora
        assert [each.columns for each in corpus.clips] == [each.columns for each in sent.corpora[0].clips]
        assert differences(project.parent, [corpus]) == []
        assert b"home" not in project.read_bytes().replace(bytes(tmp_path), b"")

    def test_it_listens(self, system, microphone, speech):
        with system.start(*self.xemo, "live", "--jsonl", "--seconds", "15") as live:
            assert json.loads(live.stdout.readline() or "null") == {"event": "listening"}, live.stderr.read()
            microphone.speak(speech[0])
            events = [json.loads(line) for line in live.stdout]
        assert live.returncode == 0
        assert {event["event"] for event in events} == {"utterance"}
        assert events[0]["label"] in {"negative", "positive"}


def listen_in_the_window(system, start, settings, microphone, clip, picture):
    """Presses the keys that a user would, and leaves a picture of the screen."""
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text("[General]\nmicrophone-notice=read\n")
    system.as_root("chown", "-R", "user:", "/home/user")
    app = system.start(*start)
    window = wait_for(lambda: _tool("xdotool", "search", "--onlyvisible", "--name", "XEmo$")).split()[0]
    time.sleep(5)
    _tool("xdotool", "windowfocus", "--sync", window, "sleep", "1", "key", "ctrl+l")
    wait_for(lambda: _tool("pactl", "list", "short", "source-outputs"))
    time.sleep(2)
    microphone.speak(clip).wait()
    time.sleep(5)
    _tool("ffmpeg", "-y", "-f", "x11grab", "-i", os.environ["DISPLAY"], "-frames:v", "1", picture)
    _tool("xdotool", "key", "ctrl+q")
    wait_for(lambda: not _tool("xdotool", "search", "--onlyvisible", "--name", "XEmo$"))
    wait_for(lambda: not _tool("pactl", "list", "short", "source-outputs"))
    errors = app.communicate(timeout=120)[1]
    assert app.returncode == 0, errors
    log = settings.with_name("errors.log")
    assert not log.exists(), log.read_text()


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.5)
    return result


def _tool(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout
