"""The health check, which says in plain words what is wrong with a corpus's files and labels."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from xemo.audio.decode import native_blocks, to_mono_blocks
from xemo.audio.fingerprint import copies, fingerprint
from xemo.audio.losses import Losses
from xemo.audio.signal import UnusableAudio
from xemo.corpus.clips import Corpus, Recording
from xemo.data.arrays import Samples
from xemo.language import some_of, tr, trn
from xemo.progress import SILENT, Progress
from xemo.segments.durations import part_durations
from xemo.segments.passes import FilePass, map_files
from xemo.segments.segment import OK

_FULL_SCALE = 0.999
_CLIPPED_SHARE = 0.001
_FEWEST_CLASS_CLIPS = 10


@dataclass(frozen=True, slots=True)
class Condition:
    """The state of one recording's audio."""

    status: str
    fingerprints: tuple[bytes, ...] = ()
    """The fingerprint of each of its utterances, by which copies are recognised."""
    clipped: bool = False
    truncated: bool = False
    has_dropouts: bool = False
    seconds: float = 0


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong with a corpus, as a sentence for the user."""

    text: str
    positions: tuple[int, ...]
    """The positions in the corpus of the clips that it is about."""


class Examiner:
    """Examines audio files, and remembers the result for each until the file changes.

    New labels or an interruption therefore cost no second pass over the audio.
    """

    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], dict[int, Condition]] = {}

    def examine(self, recordings: Sequence[Recording], progress: Progress = SILENT) -> list[Condition]:
        """Return the condition of each recording's audio."""
        checking = progress.part(0, 1, progress.message or tr("Checking the audio"))
        found = map_files(self._recall, recordings, checking)
        return [Condition(each) if isinstance(each, str) else each for each in found]

    def _recall(self, file: FilePass, progress: Progress) -> dict[int, Condition]:
        """Return the conditions of a file's parts, examining it only if it is new or has changed."""
        try:
            state = file.path.stat()
        except OSError:
            return _examine_file(file, progress)
        key = file.path, file.channel, file.spans, state.st_size, state.st_mtime_ns
        if key not in self._known:
            self._known[key] = _examine_file(file, progress)
        return self._known[key]


def diagnose(
    corpus: Corpus,
    conditions: Sequence[Condition],
    others: Sequence[tuple[Corpus, Sequence[Condition]]] = (),
    progress: Progress = SILENT,
) -> list[Finding]:
    """Return what is wrong with a corpus: faulty audio, copies of recordings, and unbalanced labels.

    `conditions` has an entry for each clip. `others` are further corpora, each with its conditions, in which
    to look for the same recordings.
    """
    findings = [
        *_faults(conditions),
        *_duplicates(corpus, conditions, progress),
        *(_shared(conditions, *other, progress) for other in others),
        *_imbalances(corpus, conditions),
    ]
    return [finding for finding in findings if finding.positions]


def _examine_file(file: FilePass, progress: Progress) -> dict[int, Condition]:
    """Decode a file once, and return the condition of each of its spans, or of the whole, by index."""
    frames = flat_tops = 0
    seconds, losses = 0.0, Losses()

    def measured() -> Iterator[tuple[int, Samples]]:
        """Pass the file's blocks on, while counting its length and its clipped frames."""
        nonlocal frames, flat_tops, seconds
        for rate, block in native_blocks(file.path, losses):
            # A recording that was merely normalised touches full scale, but does not stay there.
            at_top = (np.abs(block[1:]) >= _FULL_SCALE) & (block[1:] == block[:-1])
            frames, flat_tops = frames + len(block), flat_tops + int(at_top.any(axis=1).sum())
            seconds += len(block) / rate
            yield rate, block

    conditions: dict[int, Condition] = {}
    try:
        for part, found in file.read(progress, to_mono_blocks(measured(), file.channel)):
            if isinstance(found, str):
                conditions[part] = Condition(found)
            else:
                so_far = conditions.get(part, Condition(OK)).fingerprints
                conditions[part] = Condition(OK, (*so_far, fingerprint(found.samples)))
    except UnusableAudio as reason:
        conditions = dict.fromkeys(range(len(file.positions)), Condition(str(reason)))
    clipped = flat_tops > _CLIPPED_SHARE * frames
    truncated, has_dropouts = losses.cut_at is not None, bool(losses.dropouts or losses.jump_at)
    lengths = part_durations(file, seconds)
    return {
        part: replace(
            each, clipped=clipped, truncated=truncated, has_dropouts=has_dropouts, seconds=lengths[part]
        )
        for part, each in conditions.items()
    }


def _faults(conditions: Sequence[Condition]) -> Iterator[Finding]:
    """Yield the findings about clips that are unusable, cut short, clipped or have dropouts."""
    by_status = defaultdict(list)
    for position, condition in enumerate(conditions):
        by_status[condition.status].append(position)
    usable = by_status.pop(OK, [])
    for status, positions in by_status.items():
        yield Finding(
            trn("{:,} clip will be skipped ({}).", "{:,} clips will be skipped ({}).", len(positions)).format(
                len(positions), status
            ),
            tuple(positions),
        )
    cut = tuple(position for position in usable if conditions[position].truncated)
    yield Finding(
        trn(
            "{:,} clip cut short, as by a copy that was interrupted. What is there is used.",
            "{:,} clips cut short, as by a copy that was interrupted. What is there is used.",
            len(cut),
        ).format(len(cut)),
        cut,
    )
    broken = tuple(position for position in usable if conditions[position].has_dropouts)
    yield Finding(
        trn(
            "{:,} clip from a file with dropouts, where sound is missing. The rest is used.",
            "{:,} clips from files with dropouts, where sound is missing. The rest is used.",
            len(broken),
        ).format(len(broken)),
        broken,
    )
    loud = tuple(position for position in usable if conditions[position].clipped)
    yield Finding(
        trn(
            "{:,} clip recorded too loudly (clipped). The distortion can sound like anger.",
            "{:,} clips recorded too loudly (clipped). The distortion can sound like anger.",
            len(loud),
        ).format(len(loud)),
        loud,
    )


def _copies(
    some: Sequence[Condition], others: Sequence[Condition], progress: Progress
) -> list[tuple[int, int]]:
    """Return the pairs of positions at which most utterances of one of `some` are in one of `others`."""
    ours, theirs = (
        [at for at, each in enumerate(side) for _ in each.fingerprints] for side in (some, others)
    )
    sounds, their_sounds = (
        [sound for each in side for sound in each.fingerprints] for side in (some, others)
    )
    found = {(first, theirs[second]) for first, second in copies(sounds, their_sounds, progress)}
    counts = Counter((ours[first], other) for first, other in found)
    return sorted(pair for pair, count in counts.items() if 2 * count > len(some[pair[0]].fingerprints))


def _duplicates(corpus: Corpus, conditions: Sequence[Condition], progress: Progress) -> Iterator[Finding]:
    """Yield the findings about recordings that occur twice in a corpus, and about their unlike labels."""
    by_first, firsts = defaultdict(list), dict(_copies(conditions, conditions, progress)[::-1])
    for position, first in sorted(firsts.items()):
        by_first[first].append(position)
    groups = [group for group in by_first.values() if group[1:]]
    yield Finding(
        trn(
            "{:,} recording found more than once. A model is never scored on a copy of what it learned from.",
            "{:,} recordings found more than once. "
            "A model is never scored on a copy of what it learned from.",
            len(groups),
        ).format(len(groups)),
        tuple(position for group in groups for position in group),
    )
    meanings = [(clip.emotion, clip.valence) for clip in corpus.clips]
    torn = [group for group in groups if len({meanings[position] for position in group} - {("", "")}) > 1]
    yield Finding(
        trn(
            "{:,} recording with copies that have different labels. Remove the wrong copy.",
            "{:,} recordings with copies that have different labels. Remove the wrong copy.",
            len(torn),
        ).format(len(torn)),
        tuple(position for group in torn for position in group),
    )


def _shared(
    conditions: Sequence[Condition], other: Corpus, theirs: Sequence[Condition], progress: Progress
) -> Finding:
    """Return the finding about the clips that are also in another corpus."""
    positions = tuple(dict(_copies(conditions, theirs, progress)))
    return Finding(
        trn(
            "{:,} clip also in “{}”. A model that learned from the one copy is not scored on the other.",
            "{:,} clips also in “{}”. A model that learned from the one copy is not scored on the other.",
            len(positions),
        ).format(len(positions), other.name),
        positions,
    )


def _imbalances(corpus: Corpus, conditions: Sequence[Condition]) -> Iterator[Finding]:
    """Yield the findings about rare classes, and about speakers who have only one emotion."""
    labels = {
        position: clip.emotion or clip.valence
        for position, clip in enumerate(corpus.clips)
        if conditions[position].status == OK and (clip.emotion or clip.valence)
    }
    counts = Counter(labels.values())
    fewest = max(_FEWEST_CLASS_CLIPS, max(counts.values(), default=0) / 10)
    rare = {label: count for label, count in sorted(counts.items()) if count < fewest}
    yield Finding(
        tr("Few clips of {}. A rare class is hard to learn, and its score is unsure.").format(
            some_of([f"{label} ({count})" for label, count in rare.items()], 8)
        ),
        tuple(position for position, label in labels.items() if label in rare),
    )
    shown = defaultdict(set)
    for position, label in labels.items():
        shown[corpus.clips[position].recording.speaker].add(label)
    narrow = {speaker for speaker, found in shown.items() if speaker and len(found) == 1}
    yield Finding(
        trn(
            "{:,} speaker with only one emotion: {}. A model may learn the voice in place of the emotion.",
            "{:,} speakers with only one emotion: {}. A model may learn the voice in place of the emotion.",
            len(narrow),
        ).format(len(narrow), some_of(sorted(narrow))),
        tuple(position for position in labels if corpus.clips[position].recording.speaker in narrow),
    )
