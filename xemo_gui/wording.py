"""Words that several pages share."""

from PySide6.QtCore import QLocale

from xemo.data.tasks import Task
from xemo.labelling.labels import Purpose
from xemo.language import tr, trn
from xemo.model.model import STARTER, Card, Model
from xemo.project.model_list import ModelSummary
from xemo.results.arousal import gives_arousal
from xemo.results.valence import gives_valence, is_sure
from xemo.segments.selection import Selection

TASK_TITLES = {
    Task.VALENCE: tr("Negative or positive"),
    Task.VALENCE3: tr("Negative, neutral or positive"),
    Task.EMOTION: tr("Emotions"),
}
TASK_CHOICES = [(title, task.value) for task, title in TASK_TITLES.items()]
PURPOSE_TITLES = {Purpose.CHECK: tr("Check"), Purpose.SECOND: tr("Second rater"), Purpose.TEACH: tr("Teach")}
SCALES_MEANING = tr(
    "Valence runs from negative (−1) to positive (+1), and arousal from calm (−1) to excited (+1)."
)
NEUTRAL_AS_POSITIVE = tr("This model has two classes, and counts calm speech as positive.")
SETTINGS_MEANING = tr(
    "Features are the numbers measured from each clip, by a neural network (w2v-BERT, Whisper) or as "
    "standard acoustic measures (openSMILE). The classifier turns them into an answer."
)


def scales_meaning(model: Model) -> str:
    """Explain the scores that this model gives, and no others."""
    if gives_arousal(model):
        return SCALES_MEANING
    return tr("Valence runs from negative (−1) to positive (+1).") if gives_valence(model) else ""


def model_in_words(card: Card | ModelSummary) -> str:
    """Describe a model by what it learned from, what it was adapted to, and what it was taught by ear."""
    if card.sources == (STARTER,):
        parts = [tr("The starter model")]
    elif card.sources[:1] == (STARTER,):
        parts = [tr("The starter model plus {}").format(" + ".join(card.sources[1:]))]
    else:
        parts = [tr("Trained on {}").format(" + ".join(card.sources))]
    if card.target:
        parts.append(tr("adapted to “{}”").format(card.target))
    if taught := card.taught_by_ear:
        parts.append(trn("taught {} clip by ear", "taught {} clips by ear", taught).format(taught))
    return ", ".join(parts)


def speaker_in_words(name: str) -> str:
    """Return a speaker's name, with "Speaker" before it if it is a bare number, as IDs often are."""
    return tr("Speaker {}").format(name) if name.isdigit() else name


def duration_in_words(seconds: float) -> str:
    """Format a length of time as in "45 s", "3 min 20 s" or "2 h 5 min"."""
    if round(seconds) < 3600:
        minutes, rest = divmod(round(seconds), 60)
        return tr("{} min {} s").format(minutes, rest) if minutes else tr("{} s").format(rest)
    return tr("{:,} h {} min").format(*divmod(round(seconds / 60), 60))


def clock(seconds: float | None, tenths: bool = True) -> str:
    """Format a time in a recording as in "1:05.3", or "1:01:05.3" past an hour. None gives ""."""
    if seconds is None:
        return ""
    minutes, rest = divmod(round(seconds, int(tenths)), 60)
    hours, minutes = divmod(int(minutes), 60)
    tail = f"{rest:04.1f}" if tenths else f"{rest:02.0f}"
    return f"{hours}:{minutes:02}:{tail}" if hours else f"{minutes}:{tail}"


def data_size(size: int) -> str:
    """Format a number of bytes as in "1.2 MB"."""
    return QLocale().formattedDataSize(size, 1, QLocale.DataSizeFormat.DataSizeSIFormat)


def confidence_in_words(probabilities: dict[str, float]) -> str:
    """Format the likeliest class's probability, adding "not sure" if it has no clear lead."""
    share = f"{min(max(probabilities.values()), 0.99):.0%}"
    return share if is_sure(probabilities) else tr("not sure ({})").format(share)


def selected(title: str, selection: Selection) -> str:
    """Return a corpus's title, followed by the channel and the tier that are analysed, if any are chosen."""
    channel = [] if selection.channel is None else [tr("channel {}").format(selection.channel + 1)]
    tier = [] if selection.tier is None else [tr("tier {}").format(selection.tier)]
    return ", ".join([title, *channel, *tier])


def no_class_note(reason: str) -> str:
    """Say why the sound that the microphone has just heard gets no class."""
    return tr("The last sound got no class: it was {}.").format(reason)
