"""The Windows setup under Wine 10, for a user whose name is not ASCII. The tests go in order."""

from contextlib import contextmanager

import pytest

from installers import trial, upgrade
from installers.debian_system import DebianSystem, bootstrapped
from xemo import __version__
from xemo.model.file import SUFFIX as MODEL_SUFFIX
from xemo.project.database import SUFFIX as PROJECT_SUFFIX

pytestmark = pytest.mark.slow
# Within Latin-1, which is all that Wine's shortcuts can hold.
USER = "José Núñez"
PROFILE = f".wine/drive_c/users/{USER}"
FOLDER = f"{PROFILE}/AppData/Local/Programs/XEmo"
DATA = f"{PROFILE}/AppData/Local/XEmo"
SHORTCUT = f"{PROFILE}/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/XEmo.lnk"
APP = rf"C:\users\{USER}\AppData\Local\Programs\XEmo\xemo-app"
XEMO = ["wine", rf"{APP}\bin\xemo.exe"]
PYTHON = ["wine", rf"{APP}\python.exe"]
LISTING = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\XEmo"


@contextmanager
def windows_with(setup, corpora, folder, **others):
    """Give a clean Wine in which this setup has run. It finds the others as /media/NAME.exe."""
    base = bootstrapped("wine", "trixie", ["wine", "wine64", "fonts-liberation", "libpulse0"])
    shared = {f"/media/{name}.exe": path for name, path in {"setup": setup, **others}.items()}
    with DebianSystem(base, folder, {"/media/corpora": corpora, **shared}) as system:
        system.environment |= {
            "USER": USER,
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree=;mshtml=;winedbg.exe=d;winemenubuilder.exe=d;ucrtbase=n,b",
        }
        # Wine's lasting processes would otherwise hold a command's pipes open.
        system.run("sh", "-c", "exec >/dev/null 2>&1; mkdir .wine && wineserver -p && wine wineboot --init")
        system.run("wine", "reg", "add", r"HKCU\Environment", "/v", "Path", "/d", "C:\\" + "x" * 2000, "/f")
        system.run("wine", "/media/setup.exe", "/S")
        yield system


@pytest.fixture(scope="module")
def system(corpora, tmp_path_factory):
    with windows_with(trial.installer("windows"), corpora, tmp_path_factory.mktemp("wine")) as system:
        yield system


def uninstall(system):
    system.run("wine", f"/home/user/{FOLDER}/Uninstall XEmo.exe", "/S")
    trial.wait_for(lambda: "XEmo" not in registry(system, r"HKCU\Software\Microsoft\Windows\CurrentVersion"))


def registry(system, key, status=0):
    return system.run("wine", "reg", "query", key, "/s", status=status)


def test_the_doctor_finds_everything_in_order(system):
    assert set(trial.doctor(system, XEMO).values()) == {"ok"}


def test_nothing_that_the_app_loads_was_left_out(system):
    assert "works" in system.run(*PYTHON, "/media/smoke_test.py")


def test_it_is_in_the_start_menu_and_opens_its_files_with_no_console(system):
    assert (system.home / SHORTCUT).exists()
    assert __version__ in registry(system, LISTING)
    for suffix, kind in trial.FILE_TYPES.items():
        name = f"XEmo.{kind}"
        assert name in registry(system, rf"HKCU\Software\Classes\{suffix}")
        assert 'pythonw.exe" -m xemo_gui "%1"' in registry(system, rf"HKCU\Software\Classes\{name}")


def test_it_trains_and_predicts(system):
    trial.train_and_predict(system, XEMO)


def test_opensmile_works_under_this_users_name(system):
    trial.train_and_predict(system, XEMO, "--method", "kcca-rbf")


class TestEverydayWork(trial.EverydayWork):
    xemo, python = XEMO, PYTHON


def test_it_plays_a_sound_to_its_end_with_no_console(system):
    # Noise holds every byte, so a pipe in text mode would end it early.
    script = (
        "import numpy; from xemo.audio.playback import play; from xemo.progress import Progress;"
        "shares = []; noise = numpy.random.default_rng(0).normal(0, 0.1, 48000).astype('f4');"
        "play(noise, Progress(lambda share, _: shares.append(share))); assert shares[-1] > 0.9"
    )
    system.run("wine", rf"{APP}\pythonw.exe", "-c", script)


@pytest.mark.parametrize(
    "start",
    [["wine", "start", "/unix", f"/home/user/{SHORTCUT}"], ["wine", rf"{APP}\bin\xemo-gui.exe"]],
    ids=["Start menu", "command"],
)
def test_the_window_listens(system, microphone, speech, tmp_path, start):
    settings = system.home / DATA / "settings.ini"
    trial.listen_in_the_window(system, start, settings, microphone, speech[0], tmp_path / "screen.png")


def test_setup_will_not_pull_the_app_from_under_a_running_one(system):
    with system.start(*PYTHON, "-c", "print(flush=True); input()") as running:
        running.stdout.readline()
        system.run("wine", "/media/setup.exe", "/S", status=2)
    assert system.run(*XEMO, "--version").strip() == __version__


def test_an_upgrade_replaces_the_app_and_adds_to_the_path_once(system):
    system.run("touch", f"{FOLDER}/xemo-app/Lib/of_the_old_version.py")
    system.run("wine", "/media/setup.exe", "/S")
    assert not (system.home / FOLDER / "xemo-app/Lib/of_the_old_version.py").exists()
    assert system.run(*XEMO, "--version").strip() == __version__
    assert registry(system, r"HKCU\Environment").count(r"xemo-app\bin") == 1


def test_the_uninstaller_leaves_only_the_users_work(system):
    system.run("touch", f"{FOLDER}/saved here{PROJECT_SUFFIX}")
    uninstall(system)
    assert [path.name for path in (system.home / FOLDER).iterdir()] == [f"saved here{PROJECT_SUFFIX}"]
    assert not (system.home / SHORTCUT).exists()
    assert list((system.home / PROFILE).rglob("*.ttf")) == []
    registry(system, rf"HKCU\Software\Classes\{MODEL_SUFFIX}", status=1)
    environment = registry(system, r"HKCU\Environment")
    assert "xemo-app" not in environment
    assert "x" * 2000 in environment
    assert list((system.home / DATA).rglob(f"*{PROJECT_SUFFIX}"))


class TestUpgrade(upgrade.Upgrade):
    xemo, python = XEMO, PYTHON

    @pytest.fixture(scope="class")
    @classmethod
    def system(cls, corpora, tmp_path_factory):
        previous, new = trial.previous_installer("windows"), trial.installer("windows")
        with windows_with(previous, corpora, tmp_path_factory.mktemp("upgrade"), new=new) as system:
            yield system

    @classmethod
    def install(cls, system):
        system.run("wine", "/media/new.exe", "/S")
        assert __version__ in registry(system, LISTING)
        assert registry(system, r"HKCU\Environment").count(r"xemo-app\bin") == 1

    @classmethod
    def remove(cls, system):
        uninstall(system)

    @classmethod
    def installed(cls, system):
        return upgrade.checksums(system.home / FOLDER)
