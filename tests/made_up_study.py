"""A study's data with scores that a test dictates."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from xemo.corpus.clips import Corpus, Recording
from xemo.data.tasks import Task
from xemo.features.extract import Features
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.model.starter import load_starter
from xemo.results.predictions import Predictions
from xemo.segments.segment import Segment, Segments
from xemo.segments.selection import EVERYTHING
from xemo.study.analysis import Study
from xemo.study.data import ByEar, StudyData
from xemo.study.design import StudyDesign

_starter = cache(load_starter)


def data_of(rows, sadness=None):
    """Make utterances of two seconds from rows of (speaker, group, visit, valence score).

    A row may end with a dictionary of further columns. `sadness` has a sadness score for each row.
    """
    segments = Segments(
        Segment(
            Recording(Path(f"{speaker} {visit}.wav"), speaker, span=(3.0 * at, 3.0 * at + 2)),
            columns={
                "group": group,
                "visit": visit,
                **{name: str(cell) for more in others for name, cell in more.items()},
            },
        )
        for at, (speaker, group, visit, _, *others) in enumerate(rows)
    )
    scores = np.array([[row[3]] for row in rows], float)
    outputs = {Task.VALENCE: np.hstack([1 - scores, 1 + scores]) / 2, "valence_score": scores}
    if sadness is not None:
        outputs["sadness_score"] = np.array(sadness)[:, None]
    features = Features(segments, np.zeros((len(rows), 1)))
    predictions = Predictions(_starter(), features, outputs, Task.VALENCE)
    return StudyData.of(Corpus("study", Path(), "", tuple(segments)), EVERYTHING, predictions)


def heard(data, valences, check=None, chances=None, is_blind=None):
    """Give these utterances, by their places, a label by ear. `chances` has one for every utterance."""
    labels = {
        at: HumanLabel(
            Purpose.CHECK, "", "", "", 0, 0, "", each, None if chances is None else chances[at], is_blind
        )
        for at, each in valences.items()
    }
    return replace(data, by_ear=ByEar(labels, check))


def random_trial(seed=0, sizes=(7, 5), visits=("week 0", "week 4", "week 12"), missed=0.0, utterances=8):
    """Return the rows of a trial with a questionnaire, ages and sites, and each utterance's true valence."""
    random, rows, truths = np.random.default_rng(seed), [], []
    for group, size in zip(("control", "treated", "waiting"), sizes, strict=False):
        for number in range(size):
            mood, age, usual = random.normal(0, 0.4), random.integers(20, 70), random.integers(5, 20)
            for at, visit in enumerate(visits):
                if at and random.random() < missed:
                    continue
                more = {"PHQ-9": usual + random.integers(-4, 5), "age": age, "site": "abc"[number % 3]}
                level = mood + 0.3 * at * (group == "treated") - 0.06 * (more["PHQ-9"] - 12)
                for sound in random.normal(level, 0.8, random.integers(utterances, 2 * utterances)):
                    rows.append(
                        (f"{group} {number}", group, visit, np.tanh(0.5 * random.normal(sound, 0.6)), more)
                    )
                    truths.append("neutral" if abs(sound) < 0.4 else "positive" if sound > 0 else "negative")
    return rows, truths


def study_of(data, *by, **design):
    return Study.of(data if isinstance(data, StudyData) else data_of(data), StudyDesign(by=by, **design))
