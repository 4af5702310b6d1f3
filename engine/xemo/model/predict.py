"""The one path from audio files to predictions."""

from collections.abc import Iterator, Sequence

from xemo.corpus.clips import Clip, Corpus, Recording
from xemo.data.tasks import Task
from xemo.diarisation.diarise import diarise_and_extract
from xemo.language import tr
from xemo.model.model import Model
from xemo.model.starter import load_starter
from xemo.progress import SILENT, Progress
from xemo.results.predictions import Predictions
from xemo.segments.batches import leading_batches
from xemo.segments.selection import EVERYTHING, Selection


def predict(
    model: Model | None,
    speech: Corpus | Sequence[Clip | Recording],
    task: Task | str | None = None,
    adapt: bool = True,
    progress: Progress = SILENT,
    selection: Selection = EVERYTHING,
) -> Predictions:
    """Analyse each short recording, and each utterance of a long one.

    Args:
        model: A model from `train_model` or `load_model`. None stands for the starter model.
        speech: A corpus, or some of its clips or recordings.
        task: "valence", "valence3" or "emotion"; by default the model's own.
        adapt: Whether the model may use who is speaking. Without it, each segment is analysed alone.
        progress: Hears how far the work is, and can cancel it.
        selection: One channel, one tier of the annotations beside the recordings, which voices,
            and the sections that become columns.

    Returns:
        A row for each segment. `outputs[task]` is shaped (usable segments, classes).

    Example:
        for row in xemo.predict(None, xemo.load_corpus("my-recordings")):
            print(row.recording.path, row.start, row.label, row.valence_score, row.arousal_score)
    """
    model = model or load_starter()
    task = model.task_for(task)
    uncut = selection.of(speech.clips_to_analyse if isinstance(speech, Corpus) else speech, progress)
    listening = progress.part(0, 0.95, tr("Listening"))
    features = diarise_and_extract(uncut, model.feature_set, selection.voices, listening, selection.sections)
    return Predictions.of(model, features, adapt and selection.adapt).for_task(task)


def early_predictions(
    model: Model, clips: Sequence[Clip | Recording], selection: Selection, progress: Progress
) -> Iterator[Predictions]:
    """Yield preliminary rows for one recording after another, except for the last.

    They can differ from those of `predict`, which compares voices and speakers across all the recordings.
    What is slow to work out goes into the cache, so `predict` afterwards has only the last recording to do.
    """
    listening = progress.part(0, 1, tr("Listening"))
    for uncut, part in leading_batches(selection.of(clips, progress.part(0, 0)), listening):
        features = diarise_and_extract(
            uncut, model.feature_set, selection.voices, _as_one_stage(part), selection.sections
        )
        yield Predictions.of(model, features, selection.adapt)


def _as_one_stage(progress: Progress) -> Progress:
    """Hide the stages within one recording, so that the time left is estimated from the pace of all."""

    def report(share: float, message: str) -> None:
        progress.update(share, "" if message == tr("Finding the voices") else message)

    return Progress(report, progress.cancel)
