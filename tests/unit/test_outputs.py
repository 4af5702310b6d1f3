"""An output replaces only an untouched earlier output of its kind."""

import csv
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from made_up import folder_of
from xemo.cli import app
from xemo.corpus.load import load_corpus
from xemo.errors import XemoError
from xemo.project.database import Database
from xemo.system.outputs import output_draft, write_output


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def work_done_in(home):
    """Name what is cached, apart from the files' lengths, which merely listing a folder notes."""
    return {each.name for each in home.glob("cache/*")} - {"meetings"}


@pytest.fixture
def folder(speech, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = [
        f"{who}/{emotion}/{who}{emotion[0]}.flac"
        for who in ("ann", "bob")
        for emotion in ("anger", "joy", "neutral")
    ]
    return folder_of(tmp_path / "ml", names, speech)


def test_only_an_untouched_output_of_the_same_kind_is_replaced(tmp_path):
    (path := tmp_path / "out.csv").touch()
    write_output(path, "files", b"first")
    write_output(path, "files", b"second")
    with pytest.raises(XemoError, match="will not replace"):
        write_output(path, "speakers", b"third")
    path.write_bytes(b"second, corrected")
    with pytest.raises(XemoError, match="will not replace"):
        write_output(path, "files", b"third")
    assert path.read_bytes() == b"second, corrected"


@pytest.mark.parametrize("theirs", ["ml/ann/anger/anna.flac", "ml/people.csv", "p.xemoproject"])
@pytest.mark.parametrize(
    "command",
    [
        *(f"predict ml --{option}" for option in ("csv", "files-csv", "speakers-csv", "features-csv")),
        "train --target ml -o",
        "corpus ml --csv",
        *(f"compare ml --method direct --{option}" for option in ("csv", "report", "latex")),
    ],
)
def test_a_users_file_is_refused_before_the_work_starts(folder, command, theirs, tmp_path, monkeypatch):
    monkeypatch.setenv("XEMO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (folder / "people.csv").write_text("speaker,age\nann,30\n")
    Database.create(tmp_path / "p.xemoproject").close()
    before = (tmp_path / theirs).read_bytes()
    assert "will not replace" in str(run(*command.split(), theirs).exception)
    assert (tmp_path / theirs).read_bytes() == before
    assert not work_done_in(tmp_path / "home")


def test_a_command_can_be_run_again_but_not_with_one_name_twice(folder, small_model):
    for _ in range(2):
        assert (
            run("predict", folder, "--model", small_model, "--csv", "a.csv", "--files-csv", "b.csv").exit_code
            == 0
        )
        assert run("train", "--source", folder, "--method", "direct-c", "-o", "m.xemo").exit_code == 0
    assert "cannot both be" in str(
        run("predict", folder, "--csv", "c.csv", "--files-csv", "./c.csv").exception
    )


def test_a_closed_standard_error_stops_nothing(folder, small_model, tmp_path):
    command = [
        sys.executable,
        "-m",
        "xemo",
        "predict",
        folder,
        "--model",
        small_model,
        "--csv",
        "out.csv",
        "--elan",
        "e",
    ]
    result = subprocess.run(["sh", "-c", '"$@" 2>&-', "sh", *command], capture_output=True)
    assert (result.returncode, result.stdout) == (0, b"")
    assert (tmp_path / "out.csv").read_text().count(",ok,") == 6


@pytest.mark.parametrize("options", [(), ("--labels", "ml/labels.csv")])
@pytest.mark.parametrize(
    ("correction", "expected"),
    [("happiness,negative", ("happiness", "positive")), ("anger,positive", ("anger", "positive"))],
)
def test_a_correction_in_a_listing_counts_and_is_kept(folder, options, correction, expected):
    listing = folder / "labels.csv"
    assert run("corpus", "ml", "--csv", listing).exit_code == 0
    assert not load_corpus(folder).report.tables
    listing.write_text(corrected := listing.read_text().replace("ann,anger,negative", f"ann,{correction}"))
    rows = list(csv.DictReader(run("corpus", "ml", *options).stdout.splitlines()))
    assert [(row["emotion"], row["valence"]) for row in rows] == [
        expected,
        *[("happiness", "positive"), ("neutral", "positive")],
        *[("anger", "negative"), ("happiness", "positive"), ("neutral", "positive")],
    ]
    assert load_corpus(folder).clips[2].valence == "neutral"
    assert run("corpus", "ml", *options, "--csv", listing).exit_code == 1
    assert listing.read_text() == corrected


def test_a_listing_is_still_one_with_its_columns_moved(folder):
    (folder / "labels.csv").write_text("Status,Valence,Emotion,File\nok,negative,happiness,anna.flac\n")
    assert load_corpus(folder).clips[0].valence == "positive"


def test_a_changed_listing_beside_a_label_table_is_named_and_not_used(folder):
    (folder / "labels.csv").write_text(
        "file,emotion\n" + "".join(f"{path.name},fear\n" for path in folder.rglob("*.flac"))
    )
    run("corpus", "ml", "--csv", listing := folder / "clips.csv")
    listing.write_text(listing.read_text().replace("fear", "anger", 1))
    corpus = load_corpus(folder)
    assert {clip.emotion for clip in corpus.clips} == {"fear"}
    assert "clips.csv is a listing" in corpus.questions[0]


def test_a_corrected_listing_stays_the_users_when_another_output_has_its_bytes(folder, tmp_path):
    run("corpus", "ml", "--csv", listing := folder / "labels.csv")
    listing.write_text(corrected := listing.read_text().replace("ann,anger", "ann,fear"))
    run("corpus", "ml", "--csv", "check.csv")
    assert (tmp_path / "check.csv").read_text() == corrected
    assert load_corpus(folder).clips[0].emotion == "fear"
    assert run("corpus", "ml", "--csv", listing).exit_code == 1


def test_a_change_back_to_an_earlier_output_is_a_change(tmp_path):
    for content in b"first", b"second":
        write_output(path := tmp_path / "out.csv", "files", content)
    path.write_bytes(b"first")
    with pytest.raises(XemoError, match="will not replace"):
        write_output(path, "files", b"third")


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        ("frustration,positive", ("frustration", "")),
        (",positive", ("", "")),
        ("frustration,negative", ("frustration", "negative")),
    ],
)
def test_an_emotion_with_no_valence_does_not_keep_that_of_the_one_it_replaced(folder, correction, expected):
    run("corpus", "ml", "--csv", listing := folder / "labels.csv")
    listing.write_text(listing.read_text().replace("ann,happiness,positive", f"ann,{correction}"))
    clip = load_corpus(folder).clips[1]
    assert (clip.emotion, clip.valence) == expected


def test_a_recording_that_is_added_after_a_correction_has_its_folders_labels(folder, speech):
    run("corpus", "ml", "--csv", listing := folder / "labels.csv")
    listing.write_text(listing.read_text().replace("ann,anger", "ann,fear"))
    folder_of(folder, ["cy/joy/new.flac"], speech)
    first, *_, new = load_corpus(folder).clips
    assert (first.emotion, new.recording.speaker, new.emotion) == ("fear", "cy", "happiness")


def test_a_users_figure_is_refused_before_the_work_starts(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("XEMO_HOME", str(tmp_path / "home"))
    (tmp_path / "scatter-1.png").write_bytes(b"mine")
    assert "will not replace" in str(run("compare", "ml", "--method", "direct", "--figures", ".").exception)
    assert not work_done_in(tmp_path / "home")


def test_what_a_kill_left_half_written_goes_with_the_next_file_in_its_folder(tmp_path):
    script = "import os, pathlib; from xemo.project.database import Database; "
    script += "os.fsync = lambda _: os._exit(1); Database.create(pathlib.Path('p.xemoproject'))"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path)
    (draft,) = tmp_path.iterdir()
    (theirs := tmp_path / ".download.part").touch()
    write_output(tmp_path / "a.csv", "files", b"a")
    assert draft.exists()  # Another copy of XEmo could still be writing it.
    for path in draft, theirs:
        os.utime(path, (0, 0))
    Database.create(tmp_path / "p.xemoproject").close()
    assert sorted(path.name for path in tmp_path.iterdir()) == [theirs.name, "a.csv", "p.xemoproject"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664, 0o400])
def test_an_output_that_is_written_again_keeps_its_mode_and_is_private_meanwhile(tmp_path, mode):
    write_output(path := tmp_path / "out.csv", "files", b"first")
    path.chmod(mode)
    os.utime(path, (0, 0))
    with output_draft(path, "files") as draft:
        draft.write_bytes(b"second")
        assert draft.stat().st_mode & 0o777 == 0o600
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"second", mode)
    assert path.stat().st_mtime > 0
