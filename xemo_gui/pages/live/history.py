"""What the Live page has heard and predicted so far. No widget is involved."""

import math
from collections import deque
from dataclasses import dataclass

from xemo.audio.envelope import RecentEnvelope
from xemo.export.spreadsheet import CsvTable
from xemo.live.predictor import LivePrediction, LiveUtterance
from xemo.results.predictions import rounded
from xemo.results.valence import likeliest

AUDIO_SECONDS = 300
"""The seconds of speech that stay in memory to be replayed."""
SHOWN_SECONDS = 30
TRAIL_POINTS = 12


@dataclass(eq=False)
class LiveEntry:
    """One utterance in the list, with its prediction and any correction by the user."""

    number: int
    start: float
    end: float
    prediction: LivePrediction
    made_by: str
    """The signature of the model that made the prediction."""
    speech: LiveUtterance | None
    """The utterance with its audio, or None once it is older than `AUDIO_SECONDS`."""
    correction: str = ""

    @property
    def label(self) -> str:
        return likeliest(self.prediction.valences)


class LiveHistory:
    """All the utterances so far, and the recent sound and scores that the plots draw."""

    def __init__(self) -> None:
        self.entries: deque[LiveEntry] = deque()
        """The utterances, with the newest first."""
        self.sound = RecentEnvelope(SHOWN_SECONDS)
        self.trace: deque[tuple[float, float]] = deque(maxlen=4 * SHOWN_SECONDS)
        """The recent (time, valence) points. A valence of NaN marks the end of an utterance."""
        self.trail: deque[tuple[float, float]] = deque(maxlen=TRAIL_POINTS)
        """The recent (valence, arousal) points, with the newest last."""
        self._with_audio: deque[LiveEntry] = deque()

    def add_interim(self, time: float, prediction: LivePrediction) -> None:
        """Add a prediction to the plots, but not to the list of utterances."""
        self.trace.append((time, prediction.valence_score or 0))
        if prediction.valence_score is None or prediction.arousal_score is None:
            self.trail.clear()
        else:
            self.trail.append((prediction.valence_score, prediction.arousal_score))

    def add_utterance(self, speech: LiveUtterance, offset: float, made_by: str) -> LiveEntry:
        """Add a finished utterance, whose times count from `offset`, and drop the audio of old ones."""
        start, end = offset + speech.utterance.start, offset + speech.utterance.end
        entry = LiveEntry(len(self.entries) + 1, start, end, speech.prediction, made_by, speech)
        self.entries.appendleft(entry)
        self._with_audio.append(entry)
        self.add_interim(end, speech.prediction)
        self.trace.append((end, math.nan))
        while end - self._with_audio[0].end > AUDIO_SECONDS:
            self._with_audio.popleft().speech = None
        return entry

    @property
    def latest(self) -> list[LiveEntry]:
        """The utterances that are recent enough to be on the timeline."""
        return [entry for entry in self._with_audio if entry.end > self.sound.end - SHOWN_SECONDS]


def history_table(entries: list[LiveEntry]) -> CsvTable:
    """Yield the headings of the list's CSV file, and then a row for each utterance."""
    classes = sorted({name for entry in entries for name in entry.prediction.valences})
    yield (
        "start",
        "end",
        "label",
        *(f"p_{name}" for name in classes),
        "emotion",
        "corrected_to",
        "valence_score",
        "arousal_score",
        "model",
        "sadness_score",
    )
    for entry in entries:
        shares = entry.prediction.valences
        yield (
            round(entry.start, 3),
            round(entry.end, 3),
            entry.label,
            *(round(shares[name], 6) if name in shares else None for name in classes),
            entry.prediction.emotion,
            entry.correction,
            rounded(entry.prediction.valence_score, 6),
            rounded(entry.prediction.arousal_score, 6),
            entry.made_by,
            rounded(entry.prediction.sadness_score, 6),
        )
