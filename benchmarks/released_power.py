"""The power of the tests in commit b3a4c0b, for `study_tests.py`, which runs this with that commit's code."""

import json
import sys

import numpy as np
from xemo.study.cells import Cells

from made_up_study import data_of, heard
from random_trials import POWER_TRIALS, STUDIES_IN_A_LAYOUT, layouts
from xemo.study.design import StudyDesign
from xemo.study.effects import effects_of

studies, seed = map(int, sys.argv[1:])
results = {}
for title, (trial, effect) in POWER_TRIALS.items():
    found = []
    for number, layout in enumerate(layouts(trial, studies, seed)):
        data = data_of(layout.rows(np.zeros(len(layout.recordings))))
        for repeat in range(STUDIES_IN_A_LAYOUT):
            scores, truths = layout.speech(random := np.random.default_rng([seed, number, repeat]), effect)
            data.values[trial.measure] = scores
            drawn = random.permutation(len(scores))[: trial.labels].tolist()
            cells = Cells.of(heard(data, {at: truths[at] for at in drawn}), StudyDesign(by=trial.by))
            effects = effects_of(cells, data.measures[trial.measure])
            # The primary question is taken unadjusted here too, which is the kindest reading of that release.
            if answer := effects[2 * (len(trial.by) - 1)].corrected:
                found.append((answer.p_unadjusted < 0.05, answer.high - answer.low))
    results[title] = np.mean(found, axis=0).tolist()
print(json.dumps(results))
