"""What a user does with any installed XEmo. `xemo` is the command, as a list, inside `system`."""

import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from installers.debian_system import CHECKOUT


def installer(system, *options):
    """Built now, unless XEMO_INSTALLERS names a folder of finished ones, as for a release."""
    pattern = {"deb": "xemo_*{}_amd64.deb", "windows": "XEmo-*{}-setup.exe"}[system]
    pattern = pattern.format("-no-opensmile" if options else "[0-9]")
    folder = os.environ.get("XEMO_INSTALLERS")
    if not folder:
        subprocess.run(
            [sys.executable, CHECKOUT / "packaging/build", system, "--quick", *options], check=True
        )
    return max(Path(folder or CHECKOUT / "dist").resolve().glob(pattern), key=os.path.getmtime)


def doctor(system, xemo):
    """Each part's state."""
    lines = system.run(*xemo, "doctor").splitlines()[1:]
    return {line[7:].partition(":")[0]: line.split()[0] for line in lines}


def statuses(table):
    return [row["status"] for row in csv.DictReader(table.splitlines())]


def train_and_predict(system, xemo, *options):
    corpora = ("--source", "/media/corpora/tess", "--target", "/media/corpora/turev")
    system.run(*xemo, "train", *corpora, *options, "-o", "mine.xemo")
    assert (
        statuses(system.run(*xemo, "predict", "/media/corpora/turev/Sad", "--model", "mine.xemo"))
        == ["ok"] * 65
    )


def judge_an_m4a_file(system, xemo, clip):
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", clip, system.home / "Grüße.m4a"], check=True)
    assert statuses(system.run(*xemo, "predict", "Grüße.m4a")) == ["ok"]


def listen(system, xemo, microphone, clip):
    with system.start(*xemo, "live", "--jsonl", "--seconds", "15") as live:
        assert json.loads(live.stdout.readline() or "null") == {"event": "listening"}, live.stderr.read()
        microphone.speak(clip)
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
