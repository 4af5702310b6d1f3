import os
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path

import platformdirs
import pytest

from virtual_microphone import VirtualMicrophone
from xemo.corpus.load import load_corpus
from xemo.features.encoders import install_all
from xemo.model.file import save_model
from xemo.recipe import Recipe
from xemo.train import Target, train

pytest.register_assert_rewrite("installers.trial", "installers.upgrade")
pytest_plugins = ["interview_fixtures", "study", "window_fixtures"]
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
def encoders(home):
    """Installs the speech encoders in the tests' home. They are downloaded once, and kept."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XEMO_HOME", str(platformdirs.user_cache_path("XEmo-tests", appauthor=False)))
        lasting = [(store, store.path) for store in install_all()]
        patch.setenv("XEMO_HOME", str(home))
        for store, path in lasting:
            store.path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, store.path)


@pytest.fixture(autouse=True)
def no_thread_left():
    before = set(threading.enumerate())
    yield
    assert [thread for thread in set(threading.enumerate()) - before if thread.name.startswith("xemo")] == []


@pytest.fixture
def microphone():
    """The virtual microphone that scripts/test.py provides."""
    shared("with-virtual-mic")
    if "VIRTUAL_MIC_PID" not in os.environ:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs ../shared/with-virtual-mic running")
    with VirtualMicrophone(int(os.environ["VIRTUAL_MIC_PID"])) as running:
        yield running


@pytest.fixture(scope="session")
def small_model(corpora, tmp_path_factory, home):
    """A model file that needs no encoder: KCCA on emotions, from TESS to TurEV."""
    sources, target = [load_corpus(corpora / "tess")], Target.of(load_corpus(corpora / "turev"))
    path = tmp_path_factory.mktemp("model") / "small.xemo"
    save_model(train(sources, target, Recipe(method="kcca-linear", task="emotion")).model, path)
    return path


@pytest.fixture
def full_disk():
    """Within `with full_disk(size)`, the system refuses this process any write past that size of file."""
    resource = pytest.importorskip("resource")

    @contextmanager
    def limited(size):
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limited
