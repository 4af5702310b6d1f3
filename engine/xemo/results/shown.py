"""Which classes the window shows.

The two-class task counts calm speech as positive, as the papers do. That suits scores and exports, but it
misleads a reader, so the window keeps neutral apart wherever the model can.
"""

from collections.abc import Sequence

from xemo.data.tasks import NEGATIVE, NEUTRAL, POSITIVE, Task
from xemo.model.model import Model
from xemo.results.predictions import Prediction


def shown_task(model: Model, asked: Task | None = None) -> Task:
    """Return the task to show for the one asked, by default the model's own. Three valences replace two."""
    task = model.task_for(asked)
    return Task.VALENCE3 if task is Task.VALENCE and Task.VALENCE3 in model.pipeline.heads else task


def rows_for_task(rows: Sequence[Prediction], task: Task) -> list[Prediction]:
    """Return the same rows with the labels and probabilities of another of their model's tasks."""
    wholes = {id(each.among): each.among for each in rows}
    converted = {key: whole.for_task(task) for key, whole in wholes.items()}
    return [Prediction(each.segment, converted[id(each.among)], each.row) for each in rows]


def drawn_valence(valence: str, score: float) -> str:
    """Return the valence in whose colour to draw a score: the given one, or neutral if the two disagree.

    A two-class model calls calm speech positive, though its valence score can be a little below zero.
    """
    return NEUTRAL if (valence == POSITIVE and score < 0) or (valence == NEGATIVE and score > 0) else valence
