"""How often a study's tests find what is not there, and what is. docs/benchmarks.md has the method.

Name `false_findings` or `power` to run only that part. `--seed=N` draws other studies.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.random import Generator

from common import Targets
from random_trials import POWER_TRIALS, STUDIES_IN_A_LAYOUT, Layout, Trial, layouts

# isort: split
from made_up_study import data_of, heard
from xemo.data.tasks import Task
from xemo.labelling.sample import even_order
from xemo.study.analysis import Study
from xemo.study.data import StudyData
from xemo.study.design import StudyDesign

STUDIES = 2000
SEED = next((int(each.partition("=")[2]) for each in sys.argv if each.startswith("--seed=")), 0)
RELEASED = "b3a4c0b"

UNEQUAL = Trial((30, 10), utterances=(30, 10))
NO_CHANGE = {
    "10 + 10": Trial(),
    "10 + 10, 20 labels": Trial(labels=20),
    "10 + 10, 160 labels": Trial(labels=160),
    "5 + 5, 160 labels": Trial((5, 5), labels=160),
    "30 + 10, who say a third as much": UNEQUAL,
    "The same, share of a rare class": replace(UNEQUAL, is_rare=True),
    "The same, 160 labels": replace(UNEQUAL, is_rare=True, labels=160),
    "12 at two visits, 20 labels": Trial((12,), 2, labels=20),
    "10 + 10 at three visits": Trial(visits=3),
    "10 + 10 at four visits": Trial(visits=4),
    "15 + 15 at three visits, with dropouts": Trial((15, 15), 3, dropout=0.2),
    "20 + 20 by group alone, where all improve and one group drops out": Trial(
        (20, 20), 3, dropout=0.4, ignores_visits=True
    ),
    "A slope in 20, 20 labels": Trial((20,), labels=20, has_slope=True),
    "A slope in 40, adjusted": Trial((40,), has_slope=True, has_covariates=True),
    "15 + 15, adjusted, 40 labels": Trial((15, 15), labels=40, has_covariates=True),
    "Slopes at three visits, adjusted, with dropouts, 160 labels": Trial(
        (24,), 3, labels=160, dropout=0.2, has_slope=True, has_covariates=True
    ),
}


def design_of(trial: Trial) -> StudyDesign:
    return StudyDesign(
        by=trial.by,
        against="PHQ-9" * trial.has_slope,
        adjust=("age",) * trial.has_covariates,
        measure=trial.measure,
    )


def data_for(layout: Layout) -> StudyData:
    columns = [{"PHQ-9": layout.questionnaires[at], "age": layout.ages[at]} for at in layout.recordings]
    return data_of(
        [(*row, more) for row, more in zip(layout.rows(np.zeros(len(columns))), columns, strict=True)]
    )


def scored(data: StudyData, scores: np.ndarray) -> StudyData:
    """Put new scores into the same utterances, which is much quicker than making the utterances anew."""
    outputs = {**data.predictions.outputs, Task.VALENCE: np.column_stack([1 - scores, 1 + scores]) / 2}
    values = {"valence_score": scores, "share_negative": (scores < 0).astype(float)}
    return replace(data, predictions=replace(data.predictions, outputs=outputs), values=values)


def labelled(
    data: StudyData, layout: Layout, truths: np.ndarray, is_even: bool, random: Generator
) -> StudyData:
    """Label as the window's check draws, or else a simple random sample, as earlier releases drew."""
    own, count = layout.recordings, layout.trial.labels
    if not is_even:
        return heard(data, {at: truths[at] for at in random.permutation(len(own))[:count].tolist()})
    order = even_order(own, random, layout.participants[own], layout.groups[own], layout.visits[own])
    return heard(data, {at: truths[at] for at in order[:count].tolist()}, chances=1 / layout.counts[own])


def studies(trial: Trial, labels: str, effect: float = 0.0) -> Iterator[Study]:
    """Yield studies whose labels are "even", "random" or "none", unless they are too few to correct it."""
    for number, layout in enumerate(layouts(trial, STUDIES, SEED)):
        blank = data_for(layout)
        for repeat in range(STUDIES_IN_A_LAYOUT):
            random = np.random.default_rng([SEED, number, repeat])
            # With no labels, a biased model would make a finding true of the model, so it has no bias.
            scores, truths = layout.speech(random, effect, **({"bias": 0} if labels == "none" else {}))
            data = scored(blank, scores)
            data = data if labels == "none" else labelled(data, layout, truths, labels == "even", random)
            if (study := Study.of(data, design_of(trial))).is_corrected or labels == "none":
                yield study


def false_findings(targets: Targets) -> None:
    """Measure how often each design gives a finding where nothing has changed."""
    for title, trial in NO_CHANGE.items():
        # The number of labels makes no difference where there are none.
        for labels in ("even", "random", *(["none"] if "labels" not in title or trial.has_slope else [])):
            found = np.array([_findings(each) for each in studies(trial, labels)])
            primary, secondary, either = 100 * found.mean(axis=0)
            name = f"{title}; labels: {labels}; {len(found)} studies"
            targets.at_most(f"{name}; primary", primary, 7, "%")
            if len(trial.by) + trial.has_slope > 1:
                targets.at_most(f"{name}; any secondary (with the primary {either:.1f}%)", secondary, 7, "%")


def _findings(study: Study) -> tuple[bool, bool, bool]:
    """Tell whether the primary question, any secondary one, and either of them gave a finding."""
    primary, *secondary = (
        bool(each.best and each.best.is_found) for each in (study.primary, *study.secondary)
    )
    return primary, any(secondary), primary or any(secondary)


def power(targets: Targets) -> None:
    """Measure how often a true effect is found, against the earlier release on the same studies."""
    released = _released_power()
    for title, (trial, effect) in POWER_TRIALS.items():
        found = [each.primary.best for each in studies(trial, "even", effect)]
        old_power, old_width = released[title]
        narrower = 100 * (1 - np.mean([each.high - each.low for each in found]) / old_width)
        name = f"Power, {title} (intervals {narrower:.0f}% narrower)"
        targets.at_least(
            name, 100 * np.mean([each.is_found for each in found]), round(100 * old_power, 1), "%"
        )


def _released_power() -> dict[str, list[float]]:
    """Give the same studies to the released code, with labels drawn as it drew them."""
    here = Path(__file__).resolve().parent
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(
            ["git", "archive", RELEASED, "engine", "resources", "tests"], cwd=here.parent
        )
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        paths = os.pathsep.join(str(Path(folder, each)) for each in ("engine", "resources", "tests"))
        command = [sys.executable, here / "released_power.py", str(STUDIES), str(SEED)]
        return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": paths}))


if __name__ == "__main__":
    parts, all_targets = (false_findings, power), Targets()
    for part in [each for each in parts if each.__name__ in sys.argv] or parts:
        part(all_targets)
    all_targets.finish()
