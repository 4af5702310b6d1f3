import csv
import io
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from made_up import folder_of, xemo
from xemo.cli.options import recipe_from
from xemo.errors import XemoError


def table_of(result):
    assert result.returncode == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.fixture
def study(tmp_path, speech):
    """Twelve clips, and beside their folder a table in which one label is unknown."""
    folder_of(tmp_path / "study", [f"{number:02}.flac" for number in range(12)], speech)
    rows = [f"{n};p{n % 3};{('grumpy', 'joy')[n % 2]};=A{n};-{n},5;done" for n in range(12)]
    (tmp_path / "labels.csv").write_text(
        "\n".join(["file;speaker;emotion;group;shift;Status", *rows, "99;p1;joy"])
    )
    return tmp_path


def test_corpus_lists_labels_and_columns_and_asks(study, speech):
    subprocess.run(["ffmpeg", "-v", "error", "-i", speech[20], study / "study/phone.m4a"], check=True)
    (study / "study/empty.wav").touch()
    result = xemo("corpus", "study", "--labels", "labels.csv", cwd=study)
    rows = table_of(result)
    assert rows[1] == {
        "file": "study/01.flac",
        "speaker": "p1",
        "emotion": "happiness",
        "valence": "positive",
        "status": "ok",
        "group": "'=A1",
        "shift": "-1.5",
        "table_Status": "done",
    }
    assert [row["status"] for row in rows[-2:]] == ["empty", "ok"]
    for told in ("“grumpy” (6 clips)", "row 14: 99", "no row for 2 files", "skipped (empty)"):
        assert told in result.stderr


def test_a_recipe_reads_the_source_and_predict_picks_up_the_folders_table(study):
    recipe = '[corpora."*"]\nlabels = { grumpy = "anger" }\n[corpora.study]\ntable = "labels.csv"\n'
    (study / "recipe.toml").write_text(f'method = "direct"\nfeatures = "is09"\n{recipe}')
    trained = xemo(
        "train", "--source", study / "study", "--recipe", study / "recipe.toml", "-o", study / "m.xemo"
    )
    assert trained.returncode == 0, trained.stderr
    (study / "labels.csv").rename(study / "study/labels.csv")
    rows = table_of(xemo("predict", study / "study", "--model", study / "m.xemo"))
    assert [(row["speaker"], row["group"]) for row in rows[:2]] == [("p0", "'=A0"), ("p1", "'=A1")]
    assert "XEmo" in rows[0]["model"]


def test_the_option_that_a_question_shows_answers_it(tmp_path, speech):
    folder_of(tmp_path / "study", ["a.flac"], speech)
    table = "Speaker;Emotion;File\nŁódź 1;anger;a\n"
    (tmp_path / "study/t.csv").write_bytes(table.encode("cp1250"))
    asked = xemo("corpus", "study", cwd=tmp_path).stderr
    lines = re.findall(r"(--answer .*)  \(“Łódź 1”", asked)
    result = xemo("corpus", "study", *shlex.split(" ".join(lines)), cwd=tmp_path)
    assert [(row["speaker"], row["emotion"]) for row in table_of(result)] == [("Łódź 1", "anger")]
    assert "--answer" not in result.stderr


def test_an_answer_counts_over_the_recipe_for_its_folder_or_for_all(tmp_path):
    recipe = tmp_path / "recipe.toml"
    recipe.write_text('[corpora.one]\nencoding = "gbk"\nspeaker_folders = 1\n')
    told = recipe_from(
        recipe, ["encoding=cp1250", "two:speaker_folders=1+2", "labels.a:b=anger", "thresholds=2:4"]
    )
    one, two = (told.settings_for(Path(name)) for name in ("one", "two"))
    assert (one.encoding, one.speaker_folders, two.speaker_folders) == ("cp1250", "1", "1+2")
    assert (two.labels, two.thresholds.positive_above) == ({"a:b": "anger"}, 4)
    for wrong in ("encoding", "colour=red", "speaker_folders=two", "thresholds=4:2", "columns.who=x"):
        with pytest.raises(XemoError, match=wrong.partition("=")[0]):
            recipe_from(recipe, [wrong])


def test_a_study_stops_at_an_open_question_and_a_listing_goes_on(tmp_path, speech):
    root = folder_of(tmp_path / "talks", [f"P0{n}_pre.flac" for n in (1, 2, 3)], speech)
    (root / "people.csv").write_text("No,Code,Group\n1,3,a\n2,1,b\n3,2,b\n")
    stopped, listed = xemo("study", root, "--by", "Group"), xemo("corpus", root, "--origins")
    assert (stopped.returncode, stopped.stdout) == (1, "")
    for result in (stopped, listed):
        assert result.stderr.count("--answer sheet_columns.participant=No ") == 1
    assert "Group: the participant sheet (people.csv, row 3)" in table_of(listed)[0]["origins"]
    told = xemo("corpus", root, "--answer", "sheet_columns.participant=No")
    assert (table_of(told)[0]["Group"], "--answer" in told.stderr) == ("a", False)
