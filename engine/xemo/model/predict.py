"""The one path from audio files to predictions."""

from collections.abc import Sequence

from xemo.corpus.clips import Clip, Corpus, Recording
from xemo.data.tasks import Task
from xemo.diarisation.diarise import diarise_and_extract
from xemo.language import tr
from xemo.model.model import Model
from xemo.model.starter import load_starter
from xemo.progress import SILENT, Progress
from xemo.results.predictions import Predictions
from xemo.segments.selection import EVERYTHING, Selection


def predict(
    model: Model | None,
    speech: Corpus | Sequence[Clip | Recording],
    task: Task | str | None = None,
    adapt: bool = True,
    progress: Progress = SILENT,
    selection: Selection = EVERYTHING,
) -> Predictions:
    """Judge each short recording, and each utterance of a long one.

    Args:
        model: From `train_model` or `load_model`; None is the starter model.
        speech: A corpus, or some of its clips or recordings.
        task: "valence", "valence3" or "emotion"; by default the model's own.
        adapt: Whether the model may use who is speaking. Without it, each segment is judged alone.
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
    uncut = selection.of(speech.clips_to_judge if isinstance(speech, Corpus) else speech, progress)
    listening = progress.part(0, 0.95, tr("Listening"))
    features = diarise_and_extract(uncut, model.feature_set, selection.voices, listening, selection.sections)
    return Predictions.of(model, features, adapt and selection.adapt).for_task(task)
