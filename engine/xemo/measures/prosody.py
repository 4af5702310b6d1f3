"""The measures of one utterance, or of many together. docs/recordings.md defines them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from xemo.data.arrays import Vector
from xemo.measures.contours import FRAME_SECONDS, SHORTEST_PAUSE_SECONDS, Contours

_REFERENCE_HZ = 100
_FEWEST_VOICED_FRAMES = 5


@dataclass(frozen=True, slots=True)
class Measures:
    """The pitch, loudness, rate and pauses of some speech. The fields' names are the tables' headings.

    A field is None if it could not be measured, such as the pitch of a whisper.
    """

    pitch_median_st: float | None = None
    pitch_range_st: float | None = None
    loudness_dbfs: float | None = None
    speaking_rate_syll_per_s: float | None = None
    articulation_rate_syll_per_s: float | None = None
    pauses: int | None = None
    pauses_per_min: float | None = None
    pause_mean_s: float | None = None

    @classmethod
    def of(cls, contours: Sequence[Contours], between: Sequence[float] = ()) -> "Measures":
        """Measure utterances together, by pooling their frames and counts.

        `between` has the silences between the utterances, in seconds.
        """
        return cls.pooled([Tally.of(contours, between)] if contours else [])

    @classmethod
    def pooled(cls, tallies: Sequence["Tally"]) -> "Measures":
        """Compute the measures of all the speech in these tallies together."""
        if not tallies:
            return cls()
        semitones = np.concatenate([each.semitones for each in tallies])
        pauses = np.concatenate([each.pauses for each in tallies])
        talking, syllables = sum(each.talking for each in tallies), sum(each.syllables for each in tallies)
        power = sum(each.energy for each in tallies) / max(sum(each.frames for each in tallies), 1)
        seconds, median, spread = talking + float(pauses.sum()), None, None
        if len(semitones) >= _FEWEST_VOICED_FRAMES:
            low, median, high = np.percentile(semitones, [10, 50, 90]).tolist()
            spread = high - low
        return cls(
            median,
            spread,
            float(10 * np.log10(max(power, 1e-12))),
            syllables / seconds if syllables else None,
            syllables / talking if syllables else None,
            len(pauses),
            60 * len(pauses) / seconds,
            float(pauses.mean()) if len(pauses) else None,
        )

    @property
    def cells(self) -> list[float | None]:
        """The values in the order of `HEADINGS`, rounded for a table."""
        values = (getattr(self, name) for name in HEADINGS)
        return [None if value is None else round(value, 2) for value in values]


HEADINGS = tuple(each.name for each in fields(Measures))


@dataclass(frozen=True, slots=True, eq=False)
class Tally:
    """The raw material for the measures of some utterances, kept so that pooling them anew is quick."""

    semitones: Vector
    """The pitch of each voiced frame, in semitones above 100 Hz."""
    pauses: Vector
    """The length of each pause, in seconds."""
    energy: float
    """The sum of the power of the frames of speech, whose number is `frames`."""
    frames: int
    talking: float
    """The seconds of speech, including gaps that are too short to be pauses."""
    syllables: int

    @classmethod
    def of(cls, contours: Sequence[Contours], between: Sequence[float]) -> "Tally":
        """Tally the utterances' contours, and the silences `between` them in seconds."""
        powers, gaps = np.concatenate([each.powers for each in contours]), np.array(between, float)
        inner = [np.diff(each.stretches.ravel())[1::2] for each in contours]
        return cls(
            12 * np.log2(np.concatenate([each.pitches for each in contours]) / _REFERENCE_HZ),
            np.concatenate([*inner, gaps[gaps >= SHORTEST_PAUSE_SECONDS]]),
            float(powers.sum(dtype=float)),
            len(powers),
            len(powers) * FRAME_SECONDS + float(gaps[gaps < SHORTEST_PAUSE_SECONDS].sum()),
            sum(each.syllables for each in contours),
        )


@dataclass(frozen=True, slots=True)
class Prosody:
    """The contours and measures of one utterance, and the silence before it."""

    contours: Contours
    measures: Measures
    gap_before: float
    """The seconds since its speaker last spoke, where nobody else has spoken since; otherwise 0."""
