"""Adds golden models for the named methods, with their answers. Those that exist are never remade.

PYTHONPATH=tests:scripts .venv/bin/python tests/golden/add_model.py METHOD...
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from made_up import labelled
from made_up_rooms import random_setups
from room_correction import learn_correction
from xemo.model.file import FORMAT, save_model
from xemo.recipe import Recipe
from xemo.train import fit

FOLDER = Path(__file__).parent / f"model-{FORMAT}"

for method in sys.argv[1:]:
    path = FOLDER / f"{method}.xemo"
    if path.exists():
        sys.exit(f"{path} exists")
    target = labelled(48, 8, 3, seed=1).without_labels()
    model = fit(labelled(48, 8, 3), target, Recipe(method=method, task="emotion"))
    if method == "auto":
        front = (learn_correction(random_setups(8), np.eye(8)),)
        model = replace(model, pipeline=replace(model.pipeline, front=front))
    FOLDER.mkdir(exist_ok=True)
    save_model(model, path)
    answers = {
        f"{task} {manner}": found
        for manner, speaker_ids in (("adapted", target.speaker_ids), ("alone", None))
        for task, found in model.pipeline.probabilities(target.rows, speaker_ids).items()
    }
    speaker_ids = {"speakers": target.speaker_ids.speakers, "digests": target.speaker_ids.digests}
    np.savez_compressed(path.with_suffix(".npz"), rows=target.rows, **speaker_ids, **answers)
