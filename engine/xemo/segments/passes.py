"""Reading recordings file by file, so that many stretches of one long file cost one pass over it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import TypeVar

from xemo.audio.decode import BLOCK_SECONDS, Span, cut_spans, native_blocks, stream_audio, to_mono_blocks
from xemo.audio.losses import Losses
from xemo.audio.mixing import mixed
from xemo.audio.signal import RATE, UnusableAudio, Utterance
from xemo.audio.utterances import find_utterances
from xemo.corpus.clips import Recording
from xemo.data.arrays import Samples, chunks
from xemo.progress import Progress
from xemo.system.parallel import map_on_cores

Found = TypeVar("Found")


@dataclass(frozen=True)
class FilePass:
    """One reading of an audio file, with all the stretches that are wanted from it."""

    path: Path
    channel: int | None
    spans: tuple[Span, ...]
    """The stretches that are wanted. There are none where the whole file is meant."""
    positions: tuple[int, ...]
    """Where each span, or the whole file, stands among the recordings that were asked for."""
    mixed_in: tuple[Path, ...] = ()
    """The other tracks of a meeting that has no mixed file. Their sound is added to that of `path`."""

    def blocks(self, losses: Losses | None = None) -> Iterator[Samples]:
        """Yield all the sound, at 16 kHz mono. Whatever is missing from `path` is recorded in `losses`."""
        own = to_mono_blocks(native_blocks(self.path, losses), self.channel)
        return mixed([own, *(stream_audio(each, self.channel) for each in self.mixed_in)])

    def pieces(
        self, progress: Progress, blocks: Iterator[Samples] | None = None
    ) -> Iterator[tuple[int, Samples]]:
        """Yield each span's index with its samples. `blocks`, if given, replace the file's own sound."""

        def checked() -> Iterator[Samples]:
            # Hours of audio may lie between two spans.
            for block in blocks or self.blocks():
                progress.check()
                yield block

        return cut_spans(checked(), self.spans)

    def read(
        self, progress: Progress, blocks: Iterator[Samples] | None = None
    ) -> Iterator[tuple[int, Utterance | str]]:
        """Yield each span's index with each of its utterances, or with the reason why it has none.

        A file without spans is one span, with the index 0. If it gives nothing, `UnusableAudio` is raised.
        `blocks`, if given, replace the file's own sound.
        """
        blocks = blocks or self.blocks()
        if not self.spans:
            yield from ((0, utterance) for utterance in find_utterances(blocks, 0.0, progress))
        for part, samples in self.pieces(progress, blocks):
            progress.check()
            try:
                # Start on a whole sample, so that each utterance's span leads to the same samples again.
                start = max(0, round(self.spans[part][0] * RATE)) / RATE
                # A span may last hours, which the speech detector must not get all at once.
                in_blocks = (samples[chunk] for chunk in chunks(len(samples), BLOCK_SECONDS * RATE))
                for utterance in find_utterances(in_blocks, start, progress):
                    yield part, utterance
            except UnusableAudio as reason:
                yield part, str(reason)


def map_files(
    work: Callable[[FilePass, Progress], dict[int, Found]],
    recordings: Sequence[Recording],
    progress: Progress,
) -> list[Found | str]:
    """Run `work` on the recordings' files, on all cores, and return a result for each recording.

    `work` returns its results by the index of the span. If it raises `UnusableAudio`, every recording in that
    pass gets the reason in place of a result.
    """
    found: dict[int, Found | str] = {}
    done, lock = 0.0, Lock()

    def run(file: FilePass) -> dict[int, Found | str]:
        """Run `work` on one file, and return its results by the recordings' positions."""
        reached = 0.0

        def report(share: float, _: str = "") -> None:
            nonlocal done, reached
            with lock:
                done, reached = done + (share - reached) * len(file.positions), share
                progress.update(min(1, done / len(recordings)))

        parts: Mapping[int, Found | str]
        try:
            parts = work(file, Progress(report, progress.cancel))
        except UnusableAudio as reason:
            parts = dict.fromkeys(range(len(file.positions)), str(reason))
        report(1)
        return {file.positions[part]: each for part, each in parts.items()}

    for in_file in map_on_cores(run, _plan_passes(recordings)):
        found.update(in_file)
    return [found[position] for position in range(len(recordings))]


def _plan_passes(recordings: Sequence[Recording]) -> list[FilePass]:
    """Plan a pass for each whole recording, and a shared one for all the spans of one file and channel."""
    passes = []
    spanned: dict[tuple[tuple[Path, ...], int | None], dict[int, Span]] = defaultdict(dict)
    for position, recording in enumerate(recordings):
        files = recording.sound_files
        if recording.span:
            spanned[files, recording.channel][position] = recording.span
        else:
            passes.append(FilePass(files[0], recording.channel, (), (position,), files[1:]))
    return passes + [
        FilePass(files[0], channel, tuple(spans.values()), tuple(spans), files[1:])
        for (files, channel), spans in spanned.items()
    ]
