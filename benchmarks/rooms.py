"""What a room or a telephone costs, and how much of that the correction for rooms gives back.

python benchmarks/rooms.py [--development] [PART...]
"""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from common import Targets
from speakers_in_rooms import as_recorded, line, room, through
from trials import (
    ALL,
    RECIPE,
    Folder,
    adapted,
    adapted_to,
    alone,
    predicted,
    run,
    show,
    starter_without,
    without,
)
from xemo.data.arrays import Mask, Vector, groups
from xemo.data.tasks import NEGATIVE, NEUTRAL, SADNESS
from xemo.model.file import save_model
from xemo.model.model import Model
from xemo.model.starter import MODEL_FILE
from xemo.results.predictions import Predictions
from xemo.train import adapt_starter

WAYS = {
    "valence": (NEGATIVE, "happiness"),
    "sadness": (NEUTRAL, SADNESS),
    "arousal": (SADNESS, "happiness"),
}
"""A shift in each score is given as a share of the way from the first kind of speech to the second."""


def losses(targets: Targets) -> None:
    """Measure the UAR that a room and a telephone line cost, adapted and with each clip alone."""
    for score in (adapted, alone):
        clean = np.array([score(name, as_recorded(name)).uar for name in ALL])
        for channel in (room, line):
            title = f"loss, {channel.__name__}, {score.__name__}"
            loss = show(title, list(clean - [score(name, through(channel, name)).uar for name in ALL]))
            if channel is room and score is adapted:
                targets.at_most(title, loss, 3)
    clean, heard = (
        np.array([predicted(_adapted_without_correction(name, clips(name)), clips(name)).uar for name in ALL])
        for clips in (as_recorded, partial(through, room))
    )
    show("loss, room, adapted but not corrected", list(clean - heard))


def shifts(targets: Targets) -> None:
    """Compare each speaker's mean in a room with the same clips as recorded. Each folder is adapted to."""
    folders = {name: (as_recorded(name), through(room, name)) for name in ALL}
    for title, adapt in (("corrected", adapted_to), ("not corrected", _adapted_without_correction)):
        models = {name: [adapt(name, clips) for clips in folders[name]] for name in ALL}
        for score in WAYS:
            found = [_shifts(score, folders[name], models[name]) for name in ALL]
            size = show(f"{score}, {title}: size", [np.abs(each).mean() for each in found])
            everyone = show("  with its sign", [each.mean() for each in found])
            show("  worst speaker", [np.abs(each).max() for each in found])
            if (score, title) == ("valence", "corrected"):
                targets.at_most("shift of a speaker's mean valence", size, 6, "%")
                targets.at_most("everyone's shift, either way", abs(everyone), 2, "%")


def real_changes(targets: Targets) -> None:
    """Give each speaker a visit in each mood, so that the correction could take the mood for a room."""
    for place, clips_of in (("as recorded", as_recorded), ("in a room", partial(through, room))):
        folders = {name: _with_a_visit_for_each_mood(clips_of(name)) for name in ALL}
        ways_to_adapt = adapted_to, _adapted_without_correction
        models = {name: [adapt(name, folders[name]) for adapt in ways_to_adapt] for name in ALL}
        for score, *way in (*((each, *own) for each, own in WAYS.items()), ("valence", NEGATIVE, NEUTRAL)):
            corrected, plain = np.transpose(
                [
                    [
                        _way(folders[name], _scores(score, model, folders[name]), *way)
                        for model in models[name]
                    ]
                    for name in ALL
                ]
            )
            title = f"{score} from {' to '.join(way)}, {place}"
            show(f"{title}: corrected", list(corrected), 2)
            show("  not corrected", list(plain), 2)
            targets.at_least(f"kept of {title}", 100 * corrected.mean() / plain.mean(), 90, "%")


def _adapted_without_correction(name: str, clips: Folder) -> Model:
    with TemporaryDirectory() as scratch:
        folder, model = Path(shutil.copytree(starter_without(name), f"{scratch}/starter")), without(name)
        save_model(replace(model, pipeline=replace(model.pipeline, front=())), folder / MODEL_FILE)
        return adapt_starter(clips.features.unlabelled(), RECIPE, folder=folder)


def _with_a_visit_for_each_mood(clips: Folder) -> Folder:
    return clips.recorded_at(np.where(clips.valences == NEGATIVE, NEGATIVE, clips.emotions))


def _scores(score: str, model: Model, clips: Folder) -> Vector:
    return np.array(getattr(Predictions.of(model, clips.features), f"{score}_scores"))


def _way(clips: Folder, scores: Vector, start: str, end: str) -> float:
    """Return how much higher one kind of speech scores than another. A kind is an emotion or a valence."""

    def of_kind(kind: str) -> Mask:
        return np.asarray((clips.emotions == kind) | (clips.valences == kind))

    return float(scores[of_kind(end)].mean() - scores[of_kind(start)].mean())


def _shifts(score: str, folders: tuple[Folder, Folder], models: list[Model]) -> Vector:
    """Return how far each speaker's mean moves from the first folder to the second, in percent of the way."""
    scores = [_scores(score, model, clips) for model, clips in zip(models, folders, strict=True)]
    before, after = (
        {speaker: own[rows].mean() for speaker, rows in groups(clips.speakers)}
        for clips, own in zip(folders, scores, strict=True)
    )
    moves = np.array([after[speaker] - before[speaker] for speaker in after])
    return 100 * moves / _way(folders[0], scores[0], *WAYS[score])


if __name__ == "__main__":
    run(losses, shifts, real_changes)
