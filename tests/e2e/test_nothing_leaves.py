"""The main job, with every model, makes no connection and leaves no file outside XEmo's own folders."""

import os
import shutil
import socket
import subprocess
import sys

import pytest

from made_up import xemo
from xemo.system.paths import data_dir
from xemo_resources import ROOT

PREDICT_IN_PYTHON = "import sys, xemo; xemo.predict(None, xemo.load_corpus(sys.argv[1]))"


@pytest.fixture
def proxy():
    """A listening socket on loopback. Connections wait in its queue, where the test looks for them."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


@pytest.mark.skipif(sys.platform != "linux", reason="it knows where Linux keeps a user's files")
def test_the_main_job_connects_to_nothing_and_keeps_to_its_folders(interviews, small_model, proxy, tmp_path):
    home, scratch, talks = (tmp_path / name for name in ("home", "scratch", "talks"))
    own_folders = home / ".local/share/XEmo", home / ".cache/XEmo"
    shutil.copytree(data_dir() / "encoder", own_folders[0] / "encoder")
    scratch.mkdir()
    talks.mkdir()
    for number, path in enumerate(list(interviews)[:2], 1):
        shutil.copyfile(path, talks / f"P0{number}_before.wav")
    (talks / "people.csv").write_text("ID,group\nP01,a\nP02,b\n")
    address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
    # Nothing else is inherited, since ONNX Runtime keeps quiet by itself where it sees the variable `CI`.
    environment = {
        "HOME": str(home),
        "TMPDIR": str(scratch),
        **{name: value for name in ("PATH", "PYTHONPATH") if (value := os.environ.get(name))},
        **{f"{kind}_proxy": address for kind in ("http", "https", "all")},
    }

    runs = [
        xemo("study", talks, "--by", "group", "--report", tmp_path / "report.html", env=environment),
        xemo("predict", talks, "--model", ROOT / "starter/starter-0.1.0.xemo", env=environment),
        xemo("predict", talks, "--model", small_model, env=environment),
        subprocess.run([sys.executable, "-c", PREDICT_IN_PYTHON, talks], env=environment, check=False),
    ]

    assert [run.returncode for run in runs] == [0] * len(runs), [run.stderr for run in runs]
    files = [path for folder in (home, scratch) for path in folder.rglob("*") if path.is_file()]
    assert [path for path in files if not any(map(path.is_relative_to, own_folders))] == []
    with pytest.raises(BlockingIOError):
        proxy.accept()
