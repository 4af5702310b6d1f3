"""XEmo's numbers against R's lme4, lmerTest, emmeans and clubSandwich, and of the exported script."""

import csv
import io
import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from made_up_study import data_of, heard, random_trial, study_of
from xemo.export.spreadsheet import to_csv
from xemo.study.report import save_r_script
from xemo.study.tables import effects_table, means_table, participant_table

EVERYTHING = {"against": "PHQ-9", "adjust": ("age", "site")}
DESIGNS = {
    "balanced": ({"sizes": (6, 6)}, ("group", "visit"), {}),
    "unbalanced": ({"sizes": (12, 4, 7)}, ("visit", "group"), {}),
    "incomplete": ({"sizes": (11, 8), "missed": 0.3}, ("group", "visit"), {}),
    "incomplete, with slopes and covariates": (
        {"sizes": (11, 8), "missed": 0.3},
        ("group", "visit"),
        EVERYTHING,
    ),
    "one visit": ({"sizes": (12, 4, 7), "visits": ("once",)}, ("group",), {}),
    "one visit, with a slope and covariates": (
        {"sizes": (9, 7), "visits": ("once",)},
        ("group",),
        EVERYTHING,
    ),
}

REFERENCE = Path(__file__).with_name("reference.R").read_text()


@pytest.fixture(scope="module")
def rscript(tmp_path_factory):
    """Runs R code, and returns what it prints."""
    if not shutil.which("Rscript"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs R")
    folder = tmp_path_factory.mktemp("r")

    def run(code, *arguments):
        (script := folder / "script.R").write_text(code)
        done = subprocess.run(["Rscript", script, *arguments], capture_output=True, text=True, cwd=folder)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


def study_for(name, labels=0, **more):
    trial, by, design = DESIGNS[name]
    rows, truths = random_trial(**trial)
    drawn = np.random.default_rng(0).permutation(len(rows))[:labels].tolist()
    return study_of(heard(data_of(rows), {at: truths[at] for at in drawn}), *by, **design, **more)


def records(table):
    return list(csv.DictReader(io.StringIO(to_csv(table).decode())))


def number(cell):
    return None if cell in ("", "NA") else pytest.approx(float(cell), rel=2e-4, abs=1e-7)


@pytest.fixture(scope="module")
def reference(rscript, tmp_path_factory):
    """R's estimate, degrees of freedom and p, by design and contrast."""
    folder = tmp_path_factory.mktemp("tables")
    for name in DESIGNS:
        (folder / name).write_bytes(to_csv(participant_table(study_for(name))))
    found = {name: {} for name in DESIGNS}
    for line in rscript(REFERENCE, *(folder / name for name in DESIGNS)).splitlines():
        design, contrast, *figures = line.split(";")
        found[design][contrast] = tuple(map(number, figures))
    return found


@pytest.mark.parametrize("name", DESIGNS)
def test_estimates_degrees_of_freedom_and_p_are_those_of_lme4_emmeans_and_clubsandwich(reference, name):
    found = {
        each.contrast.name: (each.best.estimate, each.best.degrees_of_freedom, each.best.p_unadjusted)
        for each in study_for(name).effects
        if "trend x" not in each.contrast.name
    }
    assert found == reference[name]


def test_two_complete_visits_give_lmertests_own_test(rscript, tmp_path):
    study = study_of(random_trial(visits=("after", "before"))[0], "visit")
    (table := tmp_path / "participants.csv").write_bytes(to_csv(participant_table(study)))
    code = """
    fit <- lmerTest::lmer(valence_score ~ I(visit == "after") + (1 | speaker), read.csv(commandArgs(TRUE)))
    cat(coef(summary(fit))[2, ])
    """
    found = study.primary.best
    figures = found.estimate, found.standard_error, found.degrees_of_freedom, found.statistic, found.p
    assert list(figures) == list(map(number, rscript(code, table).split()))


def assert_the_script_agrees(rscript, study, path):
    save_r_script(study, path)
    code = """
    invisible(capture.output(source(commandArgs(TRUE))))
    write.csv(effects[-1], row.names = FALSE); cat("\\n"); write.csv(means[-1], row.names = FALSE)
    """
    tables = [list(csv.DictReader(part.splitlines())) for part in rscript(code, path).split("\n\n")]
    for by_r, table in zip(tables, (effects_table, means_table), strict=True):
        own = [row for row in records(table(study)) if row["measure"] == study.measure.key]
        assert len(by_r) == len(own)
        for theirs, ours in zip(by_r, own, strict=True):
            ours |= {"observed_mean": ours.get("model_observed_mean"), "sd": ours.get("model_sd")}
            del theirs["numerator_df" if table is effects_table else "participants"]
            assert {name: float(ours[name]) if ours[name] else None for name in theirs} == {
                name: number(cell) for name, cell in theirs.items()
            }


@pytest.mark.parametrize(
    ("name", "labels", "measure"),
    [
        ("incomplete, with slopes and covariates", 0, "valence_score"),
        ("incomplete, with slopes and covariates", 120, "valence_score"),
        ("one visit", 80, "share_negative"),
    ],
)
def test_the_exported_script_gives_the_reports_numbers(rscript, tmp_path, name, labels, measure):
    study = study_for(name, labels, measure=measure)
    assert study.is_corrected == bool(labels)
    assert_the_script_agrees(rscript, study, tmp_path / "study.R")


def test_a_small_group_without_a_rare_class_gets_the_pooled_standard_error(rscript, tmp_path):
    negatives = {"control": [0, 1, 2, 0, 3, 1, 0, 2, 1, 4, 0, 1], "treated": [0, 0, 0]}
    rows = [
        (f"{group} {who}", group, "once", -0.9 if at < count else 0.9)
        for group, counts in negatives.items()
        for who, count in enumerate(counts)
        for at in range(10)
    ]
    study = study_of(rows, "group", measure="share_negative")
    pooled = stats.ttest_ind(*(np.divide(each, 10) for each in negatives.values()))
    assert study.primary.best.statistic == pytest.approx(-pooled.statistic)
    assert not study.primary.best.is_found
    assert_the_script_agrees(rscript, study, tmp_path / "study.R")


def test_users_text_stays_text_in_the_script_and_a_withheld_finding_gets_no_p(rscript, tmp_path):
    odd = {"control": '"); stop("ran"); c("\\', "treated": "日本\n`a`\udcff"}
    rows = [(who + odd[group], odd[group], *rest) for who, group, *rest in random_trial(visits=("once",))[0]]
    study = study_of(rows, "group", against="age")
    withheld = {study.effects[0].contrast: "they sound unlike"}
    study = replace(study, analysis=replace(study.analysis, setup_differences=withheld))
    assert [each.best.p is None for each in study.effects] == [True, False]
    assert_the_script_agrees(rscript, study, tmp_path / "study.R")
