"""The sadness score, from the command line's tables to the check by ear in the real window."""

import csv
from statistics import fmean

import pytest

from made_up import folder_of, xemo
from study import first_clip, settled_page
from xemo.corpus.load import load_corpus
from xemo.model.file import load_model
from xemo.model.predict import predict


@pytest.fixture(scope="module")
def folder(corpora, tmp_path_factory):
    """Twelve participants with three clips each. Half of them sound sad throughout, and half calm."""
    clips, names, rows = [], [], ["ID,group"]
    for first, (group, emotion) in zip((1, 7), {"calm": "neutral", "low": "sad"}.items(), strict=True):
        clips += sorted((corpora / "tess").rglob(f"*_{emotion}.wav"))[::2][:18]
        names += [f"P{first + at // 3:02}/{at % 3}.wav" for at in range(18)]
        rows += [f"P{first + at:02},{group}" for at in range(6)]
    made = folder_of(tmp_path_factory.mktemp("clinic"), names, clips)
    (made / "participants.csv").write_text("\n".join(rows))
    return made


def is_sad(path):
    return int(path.parent.name[1:]) > 6


def read(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_predict_and_study_give_the_same_score_and_it_finds_the_sad_group(folder, encoders, tmp_path):
    rows, people, values, effects = (
        tmp_path / f"{name}.csv" for name in ("rows", "people", "values", "effects")
    )
    assert xemo("predict", folder, "--csv", rows, "--speakers-csv", people).returncode == 0
    options = "--by", "group", "--measure", "sadness_score", "--csv", values, "--effects-csv", effects
    result = xemo("study", folder, *options, "--report", report := tmp_path / "report.html")
    assert result.returncode == 0, result.stderr
    assert list(read(rows)[0])[-2:] == ["model", "sadness_score"]
    for person, value in zip(read(people), read(values), strict=True):
        mean = fmean(float(row["sadness_score"]) for row in read(rows) if row["speaker"] == person["speaker"])
        assert [float(person["mean_sadness"]), float(value["sadness_score"])] == pytest.approx(
            [mean] * 2, abs=1e-3
        )
    effect = next(each for each in read(effects) if each["measure"] == "sadness_score")
    assert (effect["contrast"], float(effect["estimate"]) > 0.15) == ("group: low - calm", True)
    assert "log-odds of sad speech" in report.read_text("utf-8")
    assert "no diagnosis" in report.read_text("utf-8")


def test_a_model_that_knows_no_sadness_has_no_such_column(folder, small_model):
    assert "sadness_score" not in predict(load_model(small_model), load_corpus(folder).clips[:2]).to_dict()


def test_the_answer_sad_tests_the_score_in_the_window(window, folder, encoders, played, press, click, until):
    window.project.put_corpus(load_corpus(folder))
    tab = settled_page(window, "check", until)
    click(tab.check.check_button)
    first_clip(tab, until)
    assert "sadness" in tab.panel.choices[3].text()
    while tab.candidate:
        press("4" if is_sad(tab.candidate.recording.path) else "2")
    labels = window.project.labels
    assert {(each.is_sad, each.valence) for each in labels} == {(True, "negative"), (False, "neutral")}
    assert "puts your 18 sad clips above the others" in tab.check.text.text()
    assert tab.labelling.sadness_check(labels).area.value > 85
