"""Reading recordings file by file, so that many stretches of one long file cost one pass over it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from xemo.audio.decode import Span, cut_spans, stream_audio
from xemo.audio.signal import RATE, UnusableAudio, Utterance
from xemo.audio.utterances import find_utterances
from xemo.corpus.clips import Recording
from xemo.data.arrays import Samples
from xemo.progress import Progress


@dataclass(frozen=True)
class FilePass:
    path: Path
    channel: int | None
    spans: tuple[Span, ...]
    """Empty where the whole file is meant."""
    positions: tuple[int, ...]
    """Where each span, or the whole file, stands among the recordings that were asked for."""

    def read(
        self, progress: Progress, blocks: Iterator[Samples] | None = None
    ) -> Iterator[tuple[int, Utterance | str]]:
        """An index into `positions`, with an utterance or the reason why a span has none.

        Raises UnusableAudio where the file as a whole gives nothing. `blocks` stand in for the file's own.
        """
        blocks = blocks or stream_audio(self.path, self.channel)
        if not self.spans:
            yield from ((0, utterance) for utterance in find_utterances(blocks, 0.0, progress))
        for part, samples in cut_spans(blocks, self.spans):
            progress.check()
            try:
                # On a whole sample, so that each utterance's span leads to the very same samples again.
                start = max(0, round(self.spans[part][0] * RATE)) / RATE
                for utterance in find_utterances([samples], start, progress):
                    yield part, utterance
            except UnusableAudio as reason:
                yield part, str(reason)


def plan_passes(recordings: Sequence[Recording]) -> list[FilePass]:
    passes = []
    spanned: dict[tuple[Path, int | None], dict[int, Span]] = defaultdict(dict)
    for position, recording in enumerate(recordings):
        if recording.span:
            spanned[recording.path, recording.channel][position] = recording.span
        else:
            passes.append(FilePass(recording.path, recording.channel, (), (position,)))
    return passes + [FilePass(*file, tuple(spans.values()), tuple(spans)) for file, spans in spanned.items()]
