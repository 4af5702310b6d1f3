"""The Debian package in a clean Debian 12, for an ordinary user with no network. The tests go in order."""

import subprocess
from contextlib import contextmanager

import pytest

from installers import trial, upgrade
from installers.debian_system import DebianSystem, bootstrapped
from xemo.project.database import SUFFIX as PROJECT_SUFFIX

pytestmark = pytest.mark.slow
XEMO = ["xemo"]
PYTHON = ["/opt/xemo/bin/python3.11"]
DATA = ".local/share/XEmo"


@contextmanager
def debian_with(package, corpora, folder, **others):
    """Give a clean system with this package installed. It finds the others as /media/NAME.deb."""
    shared = {f"/media/{name}.deb": path for name, path in {"xemo": package, **others}.items()}
    base = bootstrapped("bookworm", "bookworm")
    with DebianSystem(base, folder, {"/media/corpora": corpora, **shared}) as system:
        system.as_root("apt-get", "update")
        install(system, "xemo")
        yield system


def install(system, name):
    system.as_root("apt-get", "install", "--yes", "--no-install-recommends", f"/media/{name}.deb")


@pytest.fixture(scope="module")
def system(corpora, tmp_path_factory):
    whole, lesser = trial.installer("deb"), trial.installer("deb", "--without-opensmile")
    with debian_with(whole, corpora, tmp_path_factory.mktemp("debian"), no_opensmile=lesser) as system:
        yield system


def test_the_doctor_finds_everything_in_order(system):
    assert set(trial.doctor(system, XEMO).values()) == {"ok"}


def test_nothing_that_the_app_loads_was_left_out(system):
    assert "works" in system.run(*PYTHON, "/media/smoke_test.py")


def test_the_package_depends_on_every_library_that_it_links_to(system):
    # The wheels' private libraries find one another through whatever loads them; GTK's theme is for GNOME.
    files = "find /opt/xemo -name '*.so*' -not -path '*.libs/*' -not -name 'libqgtk3.so'"
    linked = system.run("sh", "-c", f"{files} | xargs ldd 2>&1 || true")
    assert "libQt6Core" in linked
    assert {line.split()[0] for line in linked.splitlines() if "not found" in line} == set()


def test_the_users_own_python_packages_are_ignored(system):
    for folder in (system.home / ".local/lib/python3.11/site-packages", system.home / "mine"):
        folder.mkdir(parents=True)
        for name in ("numpy", "sounddevice"):
            (folder / f"{name}.py").write_text("raise SystemExit('the wrong one')")
    assert "default" in system.run("env", "-C", "mine", "PYTHONPATH=/home/user/mine", "xemo", "devices")


def test_the_menu_entry_and_file_types_are_valid(system):
    share = system.root / "usr/share"
    subprocess.run(["desktop-file-validate", share / "applications/xemo.desktop"], check=True)
    subprocess.run(["appstreamcli", "validate", "--no-net", *share.glob("metainfo/*xemo*")], check=True)
    types = (share / "mime/packages/xemo.xml").read_text()
    assert all(f'"*{suffix}"' in types for suffix in trial.FILE_TYPES)
    assert (share / "icons/hicolor/scalable/apps/xemo.svg").exists()
    assert "non-commercial" in system.run("dpkg-query", "--status", "xemo")


def test_it_trains_and_predicts(system):
    trial.train_and_predict(system, XEMO)


class TestEverydayWork(trial.EverydayWork):
    xemo, python = XEMO, PYTHON


def test_the_window_listens(system, microphone, speech, tmp_path):
    settings = system.home / DATA / "settings.ini"
    trial.listen_in_the_window(system, ["xemo-gui"], settings, microphone, speech[0], tmp_path / "screen.png")


def test_the_build_without_opensmile_does_the_main_job(system):
    system.as_root("dpkg", "--install", "/media/no_opensmile.deb")
    assert list((system.root / "opt/xemo").rglob("*SMILE*")) == []
    states = trial.doctor(system, XEMO)
    assert states.pop("openSMILE") == "absent"
    assert set(states.values()) == {"ok"}
    trial.train_and_predict(system, XEMO)


def test_that_build_compares_methods_and_writes_a_report(system):
    corpora = ("/media/corpora/tess", "/media/corpora/turev")
    methods = ("--method", "direct-c", "--method", "kmm", "--features", "whisper")
    system.run("xemo", "compare", *corpora, *methods, "--report", "report.html")
    assert "svg" in (system.home / "report.html").read_text()


def test_removing_it_leaves_only_the_users_work(system):
    system.as_root("xemo", "doctor", "--help")
    system.as_root("apt-get", "remove", "--yes", "xemo")
    assert not (system.root / "opt/xemo").exists()
    assert not (system.root / "usr/bin/xemo").exists()
    assert list((system.home / DATA).rglob(f"*{PROJECT_SUFFIX}"))


class TestUpgrade(upgrade.Upgrade):
    xemo, python = XEMO, PYTHON

    @pytest.fixture(scope="class")
    @classmethod
    def system(cls, corpora, tmp_path_factory):
        previous, new = trial.previous_installer("deb"), trial.installer("deb")
        with debian_with(previous, corpora, tmp_path_factory.mktemp("upgrade"), new=new) as system:
            yield system

    @classmethod
    def install(cls, system):
        install(system, "new")

    @classmethod
    def remove(cls, system):
        system.as_root("apt-get", "remove", "--yes", "xemo")

    @classmethod
    def installed(cls, system):
        outside = {path: path.is_file() and path.read_bytes() for path in system.root.glob("usr/**/*xemo*")}
        return upgrade.checksums(system.root / "opt/xemo") | outside
