"""What is different on a share: its paths, its locks, and that it goes away."""

import errno
import json
import ntpath
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from made_up import folder_of
from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo.errors import XemoError
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.project import paths
from xemo.project.connection import drive_refuses_locks, uri
from xemo.project.contents import Contents
from xemo.project.database import Database
from xemo.project.label_log import add_label, read_labels
from xemo.project.store import Store

REFUSING_LOCKS = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
static int refusing(const char *name, int file, int command, struct flock *lock) {
    if ((command == F_SETLK || command == F_GETLK) && (WHEN)) return errno = ERROR, -1;
    return ((int (*)(int, int, void *))dlsym(RTLD_NEXT, name))(file, command, lock);
}
int in_place(int, int, void *) __asm__("fcntl");
int in_place(int file, int command, void *lock) { return refusing("fcntl", file, command, lock); }
int in_place64(int, int, void *) __asm__("fcntl64");
int in_place64(int file, int command, void *lock) { return refusing("fcntl64", file, command, lock); }
"""
WRITER = """
import os, sys
from pathlib import Path
from xemo.project.database import Database

database, name = Database.open(Path(sys.argv[1])), sys.argv[2]
for number in range(30):
    with database.transaction("save") as connection:
        connection.execute("INSERT INTO entries VALUES (?, '')", [f"{name}{number}"])
        if name == "killed":
            connection.execute("INSERT INTO models VALUES (1, '', '', '', randomblob(9000000))")
            os._exit(9)
"""


@pytest.fixture
def share(tmp_path):
    (tmp_path / "share").mkdir()
    Database.create(tmp_path / "share" / "work.xemoproject").close()
    return tmp_path / "share"


def reopened(share):
    """Opened and saved, as the window does."""
    with closing(Database.open(share / "work.xemoproject")) as database:
        kept = Store(database)
        kept.save(contents := kept.read())
    return contents


def entries(share):
    with closing(sqlite3.connect(share / "work.xemoproject")) as connection:
        return dict(connection.execute("SELECT name, value FROM entries"))


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (r"\\server\share\a b#.xemoproject", "file:////server/share/a%20b%23.xemoproject?mode=rw"),
        (r"Z:\a.xemoproject", "file:///Z:/a.xemoproject?mode=rw"),
    ],
)
def test_shares_and_mapped_drives_get_an_address_that_sqlite_takes(path, address):
    assert uri(PureWindowsPath(path)) == address


def test_sqlite_opens_such_an_address_and_needs_no_shared_memory(share):
    as_a_share = PureWindowsPath(f"/{share.as_posix()}/work.xemoproject") if os.name == "posix" else None
    with closing(sqlite3.connect(uri(as_a_share or share / "work.xemoproject"), uri=True)) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("delete",)


@pytest.mark.parametrize(
    ("corpus", "project", "way"),
    [
        (r"\\lab\data\study\talks", r"\\LAB\Data\study\a.xemoproject", "talks"),
        (r"\\lab\data\talks", r"\\lab\data\anna\a.xemoproject", "../talks"),
        (r"\\lab\data\talks", r"\\lab\home\a.xemoproject", None),
        (r"\\lab\data\talks", r"C:\a.xemoproject", None),
        (r"Z:\talks", r"C:\a.xemoproject", None),
    ],
)
def test_the_way_to_a_corpus_leads_within_a_drive_only(monkeypatch, corpus, project, way):
    monkeypatch.setattr(paths, "os", SimpleNamespace(path=ntpath))
    monkeypatch.setattr(paths, "Path", PureWindowsPath)
    assert paths.relative_to_project(PureWindowsPath(corpus), PureWindowsPath(project)) == way


@pytest.mark.parametrize("study", ["\\\\lab\\data\\study\\", "Z:\\study\\", "/Volumes/data/study/"])
@pytest.mark.parametrize("corpus_comes_late", [False, True])
def test_a_project_from_another_computer_finds_its_corpus_table_and_files(
    share, speech, study, corpus_comes_late
):
    settings = {"table": f"{study}labels.csv".replace("\\", "/")}
    corpus = {"folder": f"{study}talks", "from_project": "talks", "settings": settings, "clips": 1}
    saved = {
        f"corpus:{json.dumps(corpus['folder'])}": corpus | {"role": "target"},
        "state:recordings": {"paths": [f"{study}talks{study[-1]}one.flac"]},
    }
    with closing(sqlite3.connect(share / "work.xemoproject")) as connection, connection:
        connection.executemany(
            "INSERT INTO entries VALUES (?, ?)", [(k, json.dumps(v)) for k, v in saved.items()]
        )
    if corpus_comes_late:
        assert len(reopened(share).missing) == 1
    talks = folder_of(share / "talks", ["one.flac"], speech)
    (share / "labels.csv").write_text("file,emotion\none.flac,anger\n")
    for contents in (reopened(share), reopened(share)):
        assert (contents.missing, contents.target) == ((), talks)
        assert contents.corpora == (
            load_corpus(talks, CorpusSettings().with_table(share / "labels.csv", talks)),
        )
        assert contents.corpora[0].clips[0].emotion == "anger"
        assert contents.state.recordings.paths == (talks / "one.flac",)


def test_saving_goes_on_when_a_drive_comes_back(share, tmp_path):
    label = HumanLabel(Purpose.CHECK, "sound", "", "", 0, 1, "", "negative")
    with closing(Database.open(share / "work.xemoproject")) as database:
        Store(database).save(Contents())
        # Its files come back as others, as they do after a new connection.
        server = shutil.copytree(share, tmp_path / "server")
        shutil.rmtree(share)
        with pytest.raises(XemoError, match="its drive is away"):
            add_label(database, label)
        server.rename(share)
        add_label(database, label)
    with closing(Database.open(share / "work.xemoproject")) as database:
        assert list(read_labels(database).values()) == [label]


def test_a_project_is_made_on_a_drive_that_cannot_be_told_to_flush(share, monkeypatch):
    def unsupported(_):
        raise OSError(errno.ENOTSUP, "Operation not supported")

    monkeypatch.setattr(os, "fsync", unsupported)
    Database.create(share / "new.xemoproject").close()
    assert (share / "new.xemoproject").read_bytes() == (share / "work.xemoproject").read_bytes()


def test_a_busy_project_is_not_taken_for_a_drive_without_locks(share):
    with closing(sqlite3.connect(share / "work.xemoproject")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert not drive_refuses_locks(share / "work.xemoproject")
    assert [path.name for path in share.iterdir()] == ["work.xemoproject"]


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs Linux and a C compiler")
@pytest.mark.parametrize(
    ("when", "error"), [("lock->l_type == F_WRLCK", "EACCES"), ("1", "ENOLCK"), ("1", "ENOTSUP")]
)
def test_where_locks_are_refused_two_copies_and_a_kill_lose_nothing(share, tmp_path, when, error):
    build = [
        "cc",
        "-shared",
        "-fPIC",
        f"-DWHEN={when}",
        f"-DERROR={error}",
        "-o",
        tmp_path / "no.so",
        "-xc",
        "-",
    ]
    subprocess.run(build, input=REFUSING_LOCKS, text=True, check=True)
    environment = os.environ | {"LD_PRELOAD": str(tmp_path / "no.so")}

    def writer(name):
        return subprocess.Popen(
            [sys.executable, "-c", WRITER, share / "work.xemoproject", name], env=environment
        )

    assert writer("killed").wait() == 9
    assert {path.suffix for path in share.iterdir()} == {".xemoproject", ".xemoproject-journal", ".lock"}
    assert [each.wait() for each in (writer("a"), writer("b"))] == [0, 0]
    assert [path.name for path in share.iterdir()] == ["work.xemoproject"]
    assert set(entries(share)) == {f"{name}{number}" for name in "ab" for number in range(30)}
