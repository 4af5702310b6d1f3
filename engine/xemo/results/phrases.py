"""Finding a phrase in what was said, whoever said it."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from xemo.annotations.transcripts.cues import words_in
from xemo.results.reading import Line, RecordingText
from xemo.text.spelling import folded

_NEAR_START_SECONDS = 1.0
"""A phrase that seems to begin this soon after its utterance is taken to begin with it."""


@dataclass(frozen=True)
class Hit:
    """One place where a phrase is said."""

    lines: tuple[Line, ...]
    """The utterances that hold the phrase."""
    start: float
    """The time at which a section that begins or ends with this phrase has its edge."""

    @property
    def text(self) -> str:
        return " ".join(each.text for each in self.lines)


class PhraseFinder:
    """Searches one recording for whole words, without regard to case, accents or punctuation."""

    def __init__(self, text: RecordingText) -> None:
        self._lines = [each for each in text.lines if each.text]
        words = [_searchable(each.text) for each in self._lines]
        self._words = "".join(words) + " "
        self._starts = list(accumulate(map(len, words), initial=0))

    def hits(self, phrase: str) -> Iterator[Hit]:
        """Yield the hits in order of time. A phrase may run over several utterances."""
        wanted, reached = _searchable(phrase), 0
        while wanted and (at := self._words.find(f"{wanted} ", reached)) >= 0:
            reached = at + len(wanted)
            first, last = (bisect_right(self._starts, each) - 1 for each in (at, reached - 1))
            share = (at - self._starts[first]) / (self._starts[first + 1] - self._starts[first])
            yield Hit(tuple(self._lines[first : last + 1]), _section_edge(self._lines[first], share))


def _searchable(text: str) -> str:
    """Return the words in a plain spelling, each after one space."""
    letters = (" " if unicodedata.category(each).startswith("P") else each for each in folded(text))
    return "".join(f" {word.strip()}" for word in words_in("".join(letters)))


def _section_edge(line: Line, share: float) -> float:
    """Return the time of a section's edge for a phrase that begins after this share of a line's letters.

    The interviewer's utterance goes whole to the section that it opens. The participant's words before the
    phrase belong to the section before.
    """
    voice = line.row.segment.voice if line.row else None
    seconds = share * (line.end - line.start)
    is_participants = line.counts and (voice is None or voice.is_main)
    return round(line.start + seconds, 2) if is_participants and seconds > _NEAR_START_SECONDS else line.start
