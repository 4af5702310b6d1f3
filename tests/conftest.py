import os
import shutil
import threading
from pathlib import Path

import platformdirs
import pytest

from xemo.features import whisper

SHARED = Path(__file__).resolve().parents[2] / "shared"


def shared(name):
    """Material that lies beside the checkout. Without it a test skips, except in CI."""
    path = SHARED / name
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs ../shared/{name}")
    return path


@pytest.fixture(scope="session")
def corpora():
    return shared("corpora")


@pytest.fixture(scope="session")
def speech(corpora):
    """Real clips of speech, to copy into made-up folders."""
    return sorted((corpora / "emodb" / "wav").iterdir())


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Tests never touch the user's own settings. They share one feature cache."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("home")
        patch.setenv("XEMO_HOME", str(folder))
        yield folder


@pytest.fixture(scope="session")
def encoder(home):
    """The Whisper extractor, also installed in the tests' home. It is downloaded once, to a lasting folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XEMO_HOME", str(platformdirs.user_cache_path("XEmo-tests", appauthor=False)))
        extractor, lasting = whisper.load(), whisper.encoder_path()
        patch.setenv("XEMO_HOME", str(home))
        whisper.encoder_path().parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(lasting, whisper.encoder_path())
    return extractor


@pytest.fixture(autouse=True)
def no_thread_left():
    before = set(threading.enumerate())
    yield
    assert [thread for thread in set(threading.enumerate()) - before if thread.name.startswith("xemo")] == []
