"""Setting a model's predictions against a corpus's labels."""

from collections.abc import Sequence

from xemo.corpus.clips import Corpus
from xemo.data.tasks import Task
from xemo.evaluate.metrics import Score, score
from xemo.language import tr
from xemo.model.model import Model
from xemo.model.predict import Prediction, predict
from xemo.progress import SILENT, Progress
from xemo.segments.segment import OK


def evaluate(
    model: Model, corpus: Corpus, task: Task | None = None, adapt: bool = True, progress: Progress = SILENT
) -> Score | None:
    """None where the corpus has no label that the model can be held to."""
    if not corpus.classes(model.task_for(task)):
        return None
    return score_predictions(model, corpus, predict(model, corpus.recordings, task, adapt, progress), task)


def score_predictions(
    model: Model, corpus: Corpus, predictions: Sequence[Prediction], task: Task | None = None
) -> Score | None:
    task, classes = model.task_for(task), model.classes(task)
    truths = [clip.label(task) for clip in corpus.clips]
    labelled = [each for each in predictions if each.status == OK and truths[each.position]]
    known = [each for each in labelled if truths[each.position] in classes]
    unseen = [each for each in known if not model.learned_from(each.recording, each.digest)]
    if not unseen:
        return None
    notes = []
    if foreign := sorted({truths[each.position] for each in labelled} - set(classes)):
        notes.append(
            tr("Scored on {}. {} clips are left out, since the sources have no {}.").format(
                ", ".join(classes), len(labelled) - len(known), ", ".join(foreign)
            )
        )
    if len(unseen) < len(known):
        notes.append(
            tr("{} clips are left out, since the model learned from them.").format(len(known) - len(unseen))
        )
    return score(
        classes,
        [truths[each.position] for each in unseen],
        [each.label for each in unseen],
        [each.recording.speaker for each in unseen],
        notes,
    )
