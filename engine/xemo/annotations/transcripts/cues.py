"""Cues, to which every format of transcript is reduced. Each says who said what, and when."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"\s*(?:[{_UNSPACED}][^\s\w]*|[^\s{_UNSPACED}]+)")
_MOST_SKIPPED_LETTERS = 60
_ANONYMOUS = re.compile(
    r"(?:(?:speaker|spk|spkr|sp|s|voice|cluster|sprecher|locuteur|hablante|orador|说话人|話者)[ _-]*)?\d+"
    r"|(?:(?:speaker|spk|voice)[ _-]*)?[a-z]",
    re.IGNORECASE,
)


_SLOWEST_SECONDS_PER_WORD, _LONGEST_LEAD_SECONDS = 1.0, 5.0


class Cue(NamedTuple):
    """One line of a transcript, with its times in seconds. It may lack the words or the speaker."""

    start: float
    end: float
    text: str = ""
    speaker: str = ""
    words: tuple["Cue", ...] = ()
    """The single words, if their times are known. The text of each includes the space before it."""

    def moved(self, seconds: float) -> "Cue":
        """Return the cue, and its words, that many seconds later."""
        words = tuple(word.moved(seconds) for word in self.words)
        return self._replace(start=self.start + seconds, end=self.end + seconds, words=words)

    def shared_between(self, parts: Sequence[tuple[str, str]]) -> list["Cue"]:
        """Split the cue into parts, each a speaker and a text, sharing out the time by their letters."""
        letters = list(accumulate((len(text) for _, text in parts), initial=0))
        times = [self.start + (self.end - self.start) * each / letters[-1] for each in letters[:-1]]
        spans = pairwise([*times, self.end])
        return [Cue(*span, text, speaker) for span, (speaker, text) in zip(spans, parts, strict=True)]


def plain(text: str) -> str:
    """Return the text on one line, without characters that a file or a label cannot hold."""
    return " ".join(re.sub("[\0-\x1f\x7f\ud800-\udfff]", " ", text).split())


def words_in(text: str) -> list[str]:
    """Split a text into words. Each keeps the space before it, so any run of them can be joined again."""
    return _WORD.findall(f" {text}") if text else []


def with_word_times(cue: Cue, marks: Iterable[Cue]) -> Cue:
    """Give the cue's words the times of the marks, which are timed words or parts of words.

    A word without a mark is joined to the word before it.
    """
    words, text, reached = words_in(cue.text), f" {cue.text}", 0
    ends = [match.end() for match in _WORD.finditer(text)]
    times: dict[int, Cue] = {}
    for mark in marks:
        letters = plain(mark.text)
        if (
            letters
            and (at := text.find(letters, reached, reached + len(letters) + _MOST_SKIPPED_LETTERS)) >= 0
        ):
            reached, number = at + len(letters), bisect_right(ends, at)
            times[number] = times.get(number, mark)._replace(end=mark.end)
    cuts = [0, *list(times)[1:], len(words)]
    timed = (
        mark._replace(text="".join(words[first:last]), speaker=mark.speaker or cue.speaker)
        for mark, first, last in zip(times.values(), cuts, cuts[1:], strict=False)
    )
    return cue._replace(words=tuple(timed))


def with_missing_ends(cues: list[Cue]) -> list[Cue]:
    """End each cue whose end is infinite where the next one starts, or when its words must be over."""
    starts = [*sorted(cue.start for cue in cues if math.isfinite(cue.start)), math.inf]

    def end_of(cue: Cue) -> float:
        longest = _LONGEST_LEAD_SECONDS + _SLOWEST_SECONDS_PER_WORD * len(words_in(cue.text))
        return min(starts[bisect_right(starts, cue.start, hi=len(starts) - 1)], cue.start + longest)

    return [cue._replace(end=end_of(cue)) if cue.end == math.inf else cue for cue in cues]


def has_whole_seconds(cues: Sequence[Cue]) -> bool:
    """Say whether the cues' starts have been cut down to whole seconds, as in a document from Teams."""
    return len(cues) > 3 and all(float(cue.start).is_integer() for cue in cues)


def is_anonymous(name: str) -> bool:
    """Say whether a name, such as `SPEAKER_00` or `B`, only tells voices apart within one recording."""
    return bool(_ANONYMOUS.fullmatch(name))
