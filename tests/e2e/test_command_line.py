import csv
import io
import os

import numpy as np
import pytest
import soundfile

from made_up import folder_of, xemo
from sounds import joined


def rows(result):
    assert result.returncode == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_train_shows_the_score_that_predict_gets(corpora, tmp_path):
    target, model = corpora / "turev", tmp_path / "model.xemo"
    trained = xemo(
        "train", "--source", corpora / "tess", "--target", target, "--method", "kcca-rbf", "-o", model
    )
    truths = {row["file"]: row["valence"] for row in rows(xemo("corpus", target))}
    predicted = rows(xemo("predict", target, "--model", model))
    assert list(predicted[0])[:8] == [
        "file",
        "start",
        "end",
        "speaker",
        "label",
        "p_negative",
        "p_positive",
        "status",
    ]
    recalls = [
        np.mean([row["label"] == name for row in predicted if truths[row["file"]] == name])
        for name in ("negative", "positive")
    ]
    assert trained.stdout.startswith(f"UAR {100 * np.mean(recalls):.1f} ")


def test_predict_gives_rows_for_short_long_and_bad_files_in_any_locale(small_model, speech, tmp_path):
    folder = folder_of(tmp_path / "in", ["Zoë/short.flac"], speech)
    soundfile.write(folder / "long.wav", joined(speech[:13])[0], 16000)
    (folder / "broken.wav").write_text("not audio")
    options = ("--model", small_model, "--task", "valence3", "--textgrid", tmp_path / "grids")
    found = rows(
        xemo("predict", folder, *options, env=os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"})
    )
    assert [row["status"] == "ok" for row in found] == [False] + [True] * 14
    assert (found[0]["label"], found[0]["status"][:10], found[-1]["speaker"]) == ("", "unreadable", "Zoë")
    for row in found[1:]:
        assert row["label"] == max(
            ("negative", "neutral", "positive"), key=lambda name: float(row[f"p_{name}"])
        )
    assert sorted(path.name for path in (tmp_path / "grids").rglob("*.*")) == [
        "long.TextGrid",
        "short.TextGrid",
    ]


def test_a_folder_of_long_recordings_can_be_the_target(corpora, speech, tmp_path):
    (tmp_path / "talks").mkdir()
    soundfile.write(tmp_path / "talks" / "one.wav", joined(speech[:13])[0], 16000)
    folders = ("--source", corpora / "tess", "--target", tmp_path / "talks")
    assert xemo("train", *folders, "--method", "kcca-linear", "-o", tmp_path / "m.xemo").returncode == 0
    assert len(rows(xemo("predict", tmp_path / "talks", "--model", tmp_path / "m.xemo"))) == 13


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("corpus empty", "no audio files"),
        ("corpus nowhere", "no folder"),
        ("train --source angry --target angry --method kcca-rbf -o out.xemo", "only one class"),
        ("train --source angry -o nowhere/out.xemo", "does not exist"),
        ("predict angry --model bad.xemo", "damaged"),
        ("predict angry --model nowhere.xemo", "No such file"),
        ("predict empty --csv nowhere/out.csv", "does not exist"),
        ("predict empty --textgrid bad.xemo", "it is a file"),
    ],
)
def test_a_failure_is_one_plain_message(speech, tmp_path, arguments, message):
    folder_of(tmp_path / "angry", [f"anger/{number}.flac" for number in range(6)], speech)
    (tmp_path / "empty").mkdir()
    (tmp_path / "bad.xemo").write_text("not a model")
    result = xemo(*arguments.split(), cwd=tmp_path)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert message in result.stderr
    assert not (tmp_path / "out.xemo").exists()
