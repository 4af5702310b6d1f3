"""What every format of transcript comes down to: who said what, and when."""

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


class Cue(NamedTuple):
    start: float
    end: float
    text: str = ""
    speaker: str = ""
    words: tuple["Cue", ...] = ()
    """Where their times are known. Each has the space that comes before it."""

    def shared_between(self, parts: Sequence[tuple[str, str]]) -> list["Cue"]:
        """Each speaker gets as much of the time as of the letters."""
        letters = list(accumulate((len(text) for _, text in parts), initial=0))
        times = [self.start + (self.end - self.start) * each / letters[-1] for each in letters[:-1]]
        spans = pairwise([*times, self.end])
        return [Cue(*span, text, speaker) for span, (speaker, text) in zip(spans, parts, strict=True)]


def plain(text: str) -> str:
    """On one line, and with nothing that a file or a label cannot hold."""
    return " ".join(re.sub("[\0-\x1f\x7f\ud800-\udfff]", " ", text).split())


def words_in(text: str) -> list[str]:
    """Each with the space before it, so that any run of them can be joined again."""
    return _WORD.findall(f" {text}") if text else []


def with_word_times(cue: Cue, marks: Iterable[Cue]) -> Cue:
    """Marks are words or parts of words. A word that has none goes with the one before it."""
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


def is_anonymous(name: str) -> bool:
    """`SPEAKER_00` or `B`: it tells voices apart within one recording, and says no more."""
    return bool(_ANONYMOUS.fullmatch(name))
