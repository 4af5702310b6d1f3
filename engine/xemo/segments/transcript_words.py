"""Putting a transcript's words beside the utterances that they were said in."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from xemo.annotations.transcripts.cues import Cue, words_in
from xemo.annotations.transcripts.files import transcripts_of
from xemo.audio.decode import Span
from xemo.progress import Progress
from xemo.segments.segment import Segment, Segments

SLIVER_SECONDS = 0.6
"""A cue can overlap a neighbouring utterance by this much without any of its words being said there."""
_NEAR_SECONDS = 0.5


def with_words(segments: Segments, progress: Progress) -> Segments:
    """Add the words to segments that have no text yet, and any notes on the transcript to `audio_note`."""
    places: dict[Path, list[int]] = defaultdict(list)
    for at, each in enumerate(segments):
        if each.recording.span and not each.text:
            places[each.recording.path].append(at)
    found = list(segments)
    tracks = {path: segments[own[0]].recording.tracks for path, own in places.items()}
    for path, transcript in transcripts_of(tracks, progress):
        in_file = sorted(places[path], key=lambda at: segments[at].recording.span or ())
        texts = _Utterances([segments[at] for at in in_file], transcript.words).texts()
        for at, text in zip(in_file, texts, strict=True):
            note = "; ".join(filter(None, [segments[at].audio_note, *transcript.notes]))
            found[at] = replace(segments[at], text=text, audio_note=note)
    return Segments(found)


class _Utterances:
    """Shares a transcript's words out among the utterances of one recording, which are in order of time."""

    def __init__(self, segments: list[Segment], cues: list[Cue]) -> None:
        self._cues = cues
        self._spans = [each.recording.span or (0, 0) for each in segments]
        self._starts = [start for start, _ in self._spans]
        self._reached = list(accumulate((end for _, end in self._spans), max))
        # Each voice is matched with the transcript's speaker with whom it shares the most time.
        voices = [(each.recording.speaker, each.turn and each.turn.voice) for each in segments]
        seconds: dict[object, dict[str, float]] = defaultdict(Counter)  # type: ignore[arg-type]
        for cue in cues:
            for at, shared in self._shared(cue, 0).items():
                seconds[voices[at]][cue.speaker] += shared
        mostly = {voice: max(shares, key=shares.__getitem__) for voice, shares in seconds.items()}
        self._speakers = [mostly.get(voice) for voice in voices]

    def texts(self) -> list[str]:
        """Return the words that were said in each utterance, joined into one text."""
        words: list[list[str]] = [[] for _ in self._spans]
        for cue in self._cues:
            for part in cue.words or [cue]:
                for at, word in self._placed(part, [part.text] if cue.words else words_in(cue.text)):
                    words[at].append(word)
        return ["".join(each).strip() for each in words]

    def _shared(self, cue: Cue, reach: float) -> dict[int, float]:
        """Return each nearby utterance's overlap with the cue, in seconds. A gap counts as negative."""
        near = range(
            bisect_right(self._reached, cue.start - reach), bisect_left(self._starts, cue.end + reach)
        )
        shared = {at: _overlap(self._spans[at], (cue.start, cue.end)) for at in near}
        return {at: seconds for at, seconds in shared.items() if seconds > -reach}

    def _placed(self, cue: Cue, words: list[str]) -> Iterator[tuple[int, str]]:
        """Yield each word with its utterance, spreading the words over the cue's speech by their letters."""
        if not (shared := self._shared(cue, _NEAR_SECONDS)):
            return
        seconds = cue.end - cue.start
        own = [at for at in shared if cue.speaker and self._speakers[at] == cue.speaker and shared[at] > 0]
        likely = [at for at in shared if not own or at in own or self._may_be_misheard(at, shared[at], own)]
        chosen = [at for at in likely if shared[at] > min(SLIVER_SECONDS, _length(self._spans[at]) / 2)]
        if len(words) == 1 or not chosen:
            chosen = [best := max(likely, key=shared.__getitem__)]
            # The cue may have been said on another channel, or outside what a table has marked.
            is_astray = self._speakers[best] not in (cue.speaker, None) or (len(words) > 1 and seconds > 1)
            if is_astray and shared[best] < min(seconds, _length(self._spans[best]), 2 * SLIVER_SECONDS) / 2:
                return
        ends = list(accumulate(shared[at] for at in chosen))
        letters = list(accumulate(map(len, words)))
        for word, reached in zip(words, letters, strict=True):
            middle = (reached - len(word) / 2) / letters[-1] * ends[-1]
            yield chosen[bisect_left(ends, middle, hi=len(ends) - 1)], word

    def _may_be_misheard(self, at: int, shared: float, own: list[int]) -> bool:
        """Say whether another voice's utterance lies in the cue, clear of `own`, and may hold its words."""
        span = self._spans[at]
        is_alone = all(_overlap(span, self._spans[other]) < _length(span) / 2 for other in own)
        return is_alone and shared > _length(span) / 2


def _overlap(one: Span, other: Span) -> float:
    """Return the seconds that two spans share. A gap between them counts as negative."""
    return min(one[1], other[1]) - max(one[0], other[0])


def _length(span: Span) -> float:
    return span[1] - span[0]
