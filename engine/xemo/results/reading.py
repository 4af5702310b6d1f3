"""A recording as a text to read: what everyone said, turn by turn, whether or not their speech counts."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from xemo.annotations.transcripts.cues import Cue
from xemo.annotations.transcripts.files import transcripts_of
from xemo.corpus.clips import Recording
from xemo.progress import Progress
from xemo.results.predictions import Prediction
from xemo.results.summary import Summary

_LONGEST_TURN_SECONDS = 45
"""A longer turn is shown as several, so that its valence and a click on it still mean something."""
_LONGEST_PAUSE_SECONDS = 5


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """One utterance with its words, which may be none."""

    start: float
    end: float
    recording: Recording
    text: str
    row: Prediction | None
    """The utterance's prediction, or None for a transcript's cue outside the chosen tier or channel."""

    @property
    def counts(self) -> bool:
        """Whether the line has a label, and so counts in the results."""
        return bool(self.row and self.row.label)

    def sections(self, columns: Sequence[str]) -> tuple[str, ...]:
        """Return the names of the sections that the line lies in."""
        own = self.row.segment.columns if self.row else {}
        return tuple(name for column in columns if (name := own.get(column)))


@dataclass(frozen=True, eq=False)
class ReadingTurn:
    """The lines that one person says in a row, within one section."""

    lines: tuple[Line, ...]
    sections: tuple[str, ...]

    @property
    def recording(self) -> Recording:
        """The whole turn, as a stretch to play."""
        first = self.lines[0]
        return replace(first.recording, span=(first.start, max(each.end for each in self.lines)))

    @property
    def text(self) -> str:
        # Each utterance of a tier's long interval has the whole interval's text.
        texts = [each.text for each in self.lines if each.text]
        return " ".join(text for text, last in zip(texts, ["", *texts], strict=False) if text != last)

    @property
    def valence_score(self) -> float | None:
        """The mean of its utterances' valence, as in a summary, or None if they have none."""
        scores = [score for each in self.lines if each.row and (score := each.row.valence_score) is not None]
        return sum(scores) / len(scores) if scores else None


@dataclass(frozen=True, eq=False)
class RecordingText:
    """Everything that is said in one recording."""

    rows: Sequence[Prediction]
    cues: Sequence[Cue] = ()
    """The transcript's cues, where the rows are about only a part of the recording."""

    @property
    def path(self) -> Path:
        return self.rows[0].recording.path

    @cached_property
    def has_words(self) -> bool:
        return bool(self.cues) or any(each.segment.text for each in self.rows)

    @cached_property
    def lines(self) -> list[Line]:
        """The lines in order of time."""
        own = [
            Line(*span, each.recording, each.segment.text, each)
            for each in self.rows
            if (span := each.recording.span)
        ]
        return sorted([*own, *self._lines_outside(own)], key=lambda each: each.start)

    def turns(self, columns: Sequence[str]) -> list[ReadingTurn]:
        """Join the lines into turns. `columns` are those that hold sections."""
        turns: list[tuple[list[Line], tuple[str, ...]]] = []
        for line in self.lines:
            # A line without a row has no columns, and is shown under the heading that it follows.
            sections = turns[-1][1] if turns and not line.row else line.sections(columns)
            if turns and sections == turns[-1][1] and _continues(turns[-1][0], line):
                turns[-1][0].append(line)
            else:
                turns.append(([line], sections))
        return [ReadingTurn(tuple(lines), sections) for lines, sections in turns]

    def _lines_outside(self, own: list[Line]) -> Iterator[Line]:
        """Yield a line for each of the transcript's cues that lies mostly outside the analysed lines."""
        whole = Recording(self.path, tracks=self.rows[0].recording.tracks)
        starts, ends = np.array([(each.start, each.end) for each in own]).reshape(-1, 2).T
        for start, end, text, speaker, _ in self.cues:
            shared = (np.minimum(ends, end) - np.maximum(starts, start)).clip(0).sum()
            if 2 * shared < end - start:
                yield Line(start, end, replace(whole, speaker=speaker, span=(start, end)), text, None)


def texts_of(
    files: Sequence[Summary], in_part: Collection[Path], progress: Progress
) -> dict[Path, RecordingText]:
    """Return each file's text. `in_part` names the files in which only one tier or channel was analysed."""
    rows = {each.predictions[0].recording.path: each.predictions for each in files}
    tracks = {path: own[0].recording.tracks for path, own in rows.items() if path in in_part}
    cues = {path: each.words for path, each in transcripts_of(tracks, progress)} if tracks else {}
    return {path: RecordingText(own, cues.get(path, ())) for path, own in rows.items()}


def _continues(turn: list[Line], line: Line) -> bool:
    """Tell whether a line carries on a turn: it is the same person's, soon after, and the turn has room."""
    last = turn[-1]
    return (
        (last.recording.speaker, last.counts) == (line.recording.speaker, line.counts)
        and line.start - last.end <= _LONGEST_PAUSE_SECONDS
        and line.end - turn[0].start <= _LONGEST_TURN_SECONDS
    )
