"""No label that was confirmed is ever lost, and a file that is refused is never touched."""

import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from xemo.errors import XemoError
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.project.database import FORMAT, Database
from xemo.project.label_log import add_label, read_labels, set_undone

# Confirms each label on its output. Between labels it makes large writes, as saving a model does.
TYPIST = """
import sys
from pathlib import Path
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.project.label_log import add_label
from xemo.project.database import Database

database, name = Database.open(Path(sys.argv[1])), sys.argv[2]
print("ready", flush=True)
input()
for number in range(int(sys.argv[3])):
    add_label(database, HumanLabel(Purpose.CHECK, f"{name}{number}", "", "", 0, 1, "", "negative"))
    print(f"{name}{number}", flush=True)
    if name.startswith("killed"):
        with database.transaction("save") as connection:
            connection.execute("REPLACE INTO models VALUES (1, '', '', '', randomblob(3000000))")
"""


def typist(path, name, count):
    command = [sys.executable, "-c", TYPIST, path, name, str(count)]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)
    assert process.stdout.readline() == "ready\n"
    return process


def label(sound):
    return HumanLabel(Purpose.CHECK, sound, "", "zażółć \udcff.wav", 0, 1, "", "negative")


def sounds(path):
    with closing(Database.open(path)) as database:
        return [answer.sound for answer in read_labels(database).values()]


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "José's #1 100%?.xemoproject".replace("?", "" if sys.platform == "win32" else "?")
    with closing(Database.create(path)) as database:
        add_label(database, label("first"))
    return path


def test_a_kill_at_any_moment_loses_no_confirmed_label(path):
    confirmed, in_mid_write, delays = ["first"], 0, random.Random(0)
    for number in range(40):
        with typist(path, f"killed{number}-", 10**6) as process:
            process.stdin.write("\n")
            confirmed.append(process.stdout.readline().strip())
            time.sleep(delays.uniform(0, 0.08))
            process.kill()
            confirmed += process.stdout.read().split()
        in_mid_write += path.with_name(f"{path.name}-journal").exists()
        assert set(confirmed) <= set(sounds(path))
        if in_mid_write == 4:
            break
    assert in_mid_write == 4


def test_two_copies_typing_at_once_lose_nothing(path):
    with typist(path, "a", 40) as one, typist(path, "b", 40) as other:
        for process in (one, other):
            process.stdin.write("\n")
        confirmed = one.stdout.read().split() + other.stdout.read().split()
    assert len(confirmed) == 80
    assert sorted(sounds(path)) == sorted(["first", *confirmed])


def test_a_full_disk_refuses_the_label_and_keeps_the_rest(path, full_disk):
    confirmed = ["first"]
    with closing(Database.open(path)) as database:
        with full_disk(path.stat().st_size + 8192), pytest.raises(XemoError, match="disk is full"):
            for number in range(1000):
                add_label(database, label(str(number)))
                confirmed.append(str(number))
        assert len(confirmed) > 10
        assert sounds(path) == confirmed
        add_label(database, label("with room again"))
    assert sounds(path) == [*confirmed, "with room again"]


def test_a_project_that_cannot_be_made_leaves_no_file(tmp_path, full_disk):
    with full_disk(0), pytest.raises(XemoError, match="Cannot write"):
        Database.create(tmp_path / "new.xemoproject")
    assert list(tmp_path.iterdir()) == []


def test_undoing_is_saved_and_can_be_undone(path):
    with closing(Database.open(path)) as database:
        number = add_label(database, label("second"))
        set_undone(database, number, True)
        assert sounds(path) == ["first"]
        set_undone(database, number, False)
        assert list(read_labels(database).values()) == [label("first"), label("second")]


def newer(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")


def foreign(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE answers (id)")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (newer, "newer version"),
        (foreign, "not an XEmo project"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_text("file;emotion\n" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b'"check"', b'"chXck"')), "damaged"),
    ],
)
def test_a_damaged_or_newer_project_is_refused_and_left_alone(path, spoil, message):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(XemoError, match=message):
        sounds(path)
    with pytest.raises(XemoError, match="never replaces"):
        Database.create(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_copy_holds_the_labels_and_replaces_nothing(path):
    with closing(Database.open(path)) as database:
        database.copy_to(copy := path.with_stem("copy"))
        with pytest.raises(XemoError, match="never replaces"):
            database.copy_to(copy)
    assert sounds(copy) == ["first"]


def test_a_project_is_never_there_half_made(tmp_path):
    script = (
        "import os, sys, pathlib; from xemo.project.database import Database;"
        "os.fsync = lambda _: os._exit(9); Database.create(pathlib.Path(sys.argv[1]))"
    )
    path = tmp_path / "new.xemoproject"
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert not path.exists()
    Database.create(path).close()
    Database.open(path).close()
