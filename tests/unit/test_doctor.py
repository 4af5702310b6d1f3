import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from xemo import doctor
from xemo.audio import containers
from xemo.cli import app
from xemo.doctor import Finding, State, examine, report
from xemo.errors import XemoError
from xemo.features import smile, whisper
from xemo.features.whisper import store


def states():
    return {each.part: each.state for each in examine()}


@pytest.fixture
def new_home(monkeypatch, tmp_path):
    monkeypatch.setenv("XEMO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


def test_a_sound_installation_passes(encoder, microphone):
    result = CliRunner().invoke(app, ["doctor"])
    assert result.exit_code == 0, result.output
    assert {line.split()[0] for line in result.stdout.splitlines()[1:]} == {"ok"}


def test_what_may_be_missing_is_no_failure(new_home, monkeypatch):
    monkeypatch.setattr(smile, "is_installed", lambda: False)
    monkeypatch.setattr(doctor, "input_devices", list)
    absent = {part for part, state in states().items() if state is not State.OK}
    assert absent == {"Microphones", "Speech encoder", "Starter model", "openSMILE"}
    assert CliRunner().invoke(app, ["doctor"]).exit_code == 0


def test_broken_parts_are_named_and_the_rest_is_still_checked(new_home, monkeypatch):
    whisper.encoder_path().parent.mkdir(parents=True)
    whisper.encoder_path().write_bytes(b"cut short")
    containers.close_decoders()
    monkeypatch.setattr(containers, "COMMAND", ("no-such-decoder",))
    result = CliRunner().invoke(app, ["doctor"])
    assert isinstance(result.exception, XemoError)
    assert str(result.exception) == "These do not work: M4A and video, Speech encoder, Starter model."
    assert "ok     openSMILE" in result.stdout


def test_the_report_does_not_give_away_the_users_name():
    assert report([Finding("Folders", State.OK, str(Path.home() / "data"))]).endswith("Folders: ~/data")


def test_an_installers_encoder_serves_until_the_user_has_their_own(encoder, monkeypatch, tmp_path, request):
    prepared = whisper.encoder_path()
    request.getfixturevalue("new_home")
    own = whisper.encoder_path()
    monkeypatch.setattr(store, "ROOT", tmp_path)
    assert not whisper.is_installed()

    (tmp_path / "encoder").mkdir()
    bundled = shutil.copy(prepared, tmp_path / "encoder")
    whisper.install()
    assert whisper.encoder_path() == Path(bundled)
    assert store.read_graph()
    assert not own.exists()

    shutil.copy(prepared, own)
    assert whisper.encoder_path() == own
