"""Recording which parts of a file's sound are missing, and describing that to the user."""

import math
from bisect import bisect_right
from dataclasses import dataclass, field

_MOST_NAMED = 3


@dataclass
class Losses:
    """The sound that is missing from a file. It is filled in while the file is read."""

    dropouts: list[tuple[float, float]] = field(default_factory=list)
    """The start and end of each gap in which sound was lost."""
    cut_at: float | None = None
    """The time at which the sound stops, if the file was cut short."""
    jump_at: float | None = None
    """The first time at which sound of unknown length was lost, if any was."""
    track: str = ""
    """A note that says which sound track is analysed, where others hold speech too."""
    _silences: list[tuple[float, float]] = field(default_factory=list)

    def add_silence(self, start: float, end: float, missing: bool) -> None:
        """Record that a gap was filled with silence. It is a dropout if sound is `missing` there."""
        self._silences.append((start, self.silence_before(start) + end - start))
        if missing:
            self.dropouts.append((start, end))

    def silence_before(self, time: float) -> float:
        """Return how many seconds of silence were filled in before this time, to keep the times true."""
        count = bisect_right(self._silences, (time, math.inf))
        return self._silences[count - 1][1] if count else 0.0

    def note(self, span: tuple[float, float] | None = None) -> str:
        """Describe what is missing from the whole file, or from one span of it. Return "" if nothing is."""
        first, last = span or (0, math.inf)
        notes = [self.track]
        if gaps := [(start, end) for start, end in self.dropouts if start < last and end > first]:
            named = ", ".join(f"{start:.1f} to {end:.1f} s" for start, end in gaps[:_MOST_NAMED])
            more = f" and in {len(gaps) - _MOST_NAMED} more places" if gaps[_MOST_NAMED:] else ""
            notes.append(f"dropout: sound is missing from {named}{more}")
        if self.jump_at is not None and self.jump_at < last:
            notes.append(
                f"gap: sound is missing at {self.jump_at:.1f} s, for a time that the file does not tell"
            )
        if self.cut_at is not None and self.cut_at < last:
            notes.append(f"cut short: sound is missing after {self.cut_at:.1f} s")
        return "; ".join(filter(None, notes))
