"""The scorer that every page and command uses: which clips count, and what the reader must be told."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import mode

from xemo.corpus.clips import Corpus, Recording
from xemo.data.tasks import Task
from xemo.evaluate.metrics import Score, score_labels
from xemo.language import tr
from xemo.model.model import Model
from xemo.model.predict import predict
from xemo.progress import SILENT, Progress
from xemo.results.predictions import Predictions

_OLD_MODEL = tr(
    "This model is from XEmo 0.1.0, and may not know its own training clips. "
    "If any of them are among these, the score is too high."
)
_PICKED = tr(
    "A score on “{}” is optimistic, since this model's method or settings were picked after seeing scores "
    "there. For a fair figure, score it on other speech."
)


@dataclass(frozen=True, slots=True)
class ScoredClip:
    """One clip's true class, beside the classes that the model gave it."""

    recording: Recording
    truth: str
    labels: tuple[str, ...]
    """The class that the model gave in each round."""
    in_training: bool

    def counts(self, classes: Sequence[str]) -> bool:
        """Tell whether the clip counts in a score: the model knows its class, and did not learn from it."""
        return self.truth in classes and not self.in_training

    @property
    def share_right(self) -> float:
        """The share of the rounds in which the model was right."""
        return self.labels.count(self.truth) / len(self.labels)

    @property
    def label(self) -> str:
        """The class that the model gave most often."""
        return mode(self.labels)


def score(predictions: Predictions) -> Score | None:
    """Score predictions against the labels of the corpus that they were made for.

    Args:
        predictions: From `predict`, on a labelled corpus. They are scored for their task.

    Returns:
        UAR and accuracy in percent with 95% intervals, `confusion` shaped (true class, predicted class),
        and `notes` to read. Clips that the model learned from never count. None where no clip is left.

    Example:
        print(xemo.score(xemo.predict(None, xemo.load_corpus("my-labelled-recordings"))).uar)
    """
    model = predictions.model
    labelled = [each for each in predictions if each.label and each.segment.label(predictions.task)]
    learned = model.learned_from([each.segment for each in labelled])
    clips = [
        ScoredClip(each.recording, each.segment.label(predictions.task), (each.label,), in_training)
        for each, in_training in zip(labelled, learned, strict=True)
    ]
    unusable = len(predictions.features.segments.skipped)
    return score_clips(predictions.classes, clips, unusable, model.knows_speaker, notes_on_model(model))


def evaluate(
    model: Model, corpus: Corpus, task: Task | None = None, adapt: bool = True, progress: Progress = SILENT
) -> Score | None:
    """Predict a corpus and score the result. Return None if the corpus has no label for the task."""
    labelled = corpus.classes(model.task_for(task))
    return score(predict(model, corpus, task, adapt, progress)) if labelled else None


def score_clips(
    classes: Sequence[str],
    clips: Sequence[ScoredClip],
    unusable: int,
    speaker_in_source: Callable[[Recording], bool],
    more_notes: Sequence[str] = (),
) -> Score | None:
    """Score the clips that count, with notes on those that do not. Return None if no clip counts.

    `unusable` is the number of clips that got no prediction. `speaker_in_source` tells whether the model
    learned from a recording's speaker.
    """
    counted = [clip for clip in clips if clip.counts(classes)]
    if not counted:
        return None
    notes = _class_notes(classes, [clip.truth for clip in clips if not clip.in_training])
    learned = [clip.recording for clip in clips if clip.in_training]
    notes += notes_on_sources([clip.recording for clip in counted], learned, speaker_in_source)
    if unusable:
        notes.append(tr("{} of the clips could not be used.").format(unusable))
    answers = [(clip.truth, label, clip.recording.speaker) for clip in counted for label in clip.labels]
    truths, labels, speakers = zip(*answers, strict=True)
    return score_labels(classes, truths, labels, speakers, [*notes, *more_notes], len(counted[0].labels))


def notes_on_sources(
    counted: Sequence[Recording], learned: Sequence[Recording], speaker_in_source: Callable[[Recording], bool]
) -> list[str]:
    """Return warnings that the model learned from some of the clips, or from some of their speakers."""
    notes = []
    if learned:
        note = tr("{} clips are left out, since the model learned from them or from copies.")
        notes.append(note.format(len(learned)))
    speakers_of = {each.speaker_id: each for each in counted}
    copied = {each.speaker_id for each in learned if each.speaker}
    if shared := sum(name in copied or speaker_in_source(each) for name, each in speakers_of.items()):
        note = tr("Optimistic: the model learned from {} of these speakers, by their names or clips.")
        notes.append(note.format(shared))
    return notes


def notes_on_model(model: Model) -> list[str]:
    """Return warnings that the model was picked by its score, or is too old to know its training clips."""
    notes = [_PICKED.format(corpus)] if (corpus := model.card.picked_by_score_on) else []
    return notes if model.knows_copies else [*notes, _OLD_MODEL]


def _class_notes(classes: Sequence[str], truths: Sequence[str]) -> list[str]:
    """Return notes on the classes that only the model has, or only the corpus."""
    given, known = set(truths), set(classes)
    if given == known:
        return []
    notes = [tr("Scored on the classes that both sides have: {}.").format(", ".join(sorted(given & known)))]
    if foreign := sorted(given - known):
        count = sum(truth in foreign for truth in truths)
        notes.append(
            tr("{} clips are left out, since the model has not learned {}.").format(count, ", ".join(foreign))
        )
    if absent := sorted(known - given):
        notes.append(
            tr("The model also knows {}; such an answer is always wrong here.").format(", ".join(absent))
        )
    return notes
