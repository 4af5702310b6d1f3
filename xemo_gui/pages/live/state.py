"""What the Live page has judged, apart from any widget."""

import math
from collections import deque
from dataclasses import dataclass

from xemo.audio.envelope import RecentEnvelope
from xemo.export.spreadsheet import CsvTable
from xemo.live.predictor import LivePrediction, LiveUtterance
from xemo.results.predictions import rounded
from xemo.results.valence import likeliest

AUDIO_SECONDS = 300
"""How much speech stays in memory to be replayed."""
SHOWN_SECONDS = 30
TRAIL_POINTS = 12


@dataclass(eq=False)
class LiveEntry:
    number: int
    start: float
    end: float
    prediction: LivePrediction
    made_by: str
    speech: LiveUtterance | None
    """Dropped, with its audio, once it is old."""
    correction: str = ""

    @property
    def label(self) -> str:
        return likeliest(self.prediction.valences)


class LiveHistory:
    def __init__(self) -> None:
        self.entries: deque[LiveEntry] = deque()
        """The newest first."""
        self.sound = RecentEnvelope(SHOWN_SECONDS)
        self.trace: deque[tuple[float, float]] = deque(maxlen=4 * SHOWN_SECONDS)
        self.trail: deque[tuple[float, float]] = deque(maxlen=TRAIL_POINTS)
        """Of valence and arousal, the newest last."""
        self._with_audio: deque[LiveEntry] = deque()

    def add_interim(self, time: float, prediction: LivePrediction) -> None:
        self.trace.append((time, prediction.valence_score or 0))
        if prediction.valence_score is None or prediction.arousal_score is None:
            self.trail.clear()
        else:
            self.trail.append((prediction.valence_score, prediction.arousal_score))

    def add_utterance(self, speech: LiveUtterance, offset: float, made_by: str) -> LiveEntry:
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
        return [entry for entry in self._with_audio if entry.end > self.sound.end - SHOWN_SECONDS]


def history_table(entries: list[LiveEntry]) -> CsvTable:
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
