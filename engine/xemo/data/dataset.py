"""Feature rows as methods see them. A target is `Unlabelled`, so its labels cannot reach training."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from xemo.data.arrays import Digests, Indices, Mask, Matrix, Names, Vector, groups
from xemo.data.tasks import Dimension, Task


@dataclass(frozen=True)
class SpeakerIds:
    """Who spoke each row."""

    speakers: Names
    """Each row's speaker as `<origin>/<name>`, so that namesakes in two corpora stay apart.

    The name is empty where the speaker is unknown.
    """
    digests: Digests
    """A hash of each row's audio: the same sound has the same digest under any file name."""
    known: Names | None = None
    """The emotion or valence of rows that a speaker at the microphone has labelled; empty for the others."""
    setups: Indices | None = None
    """Rows of one speaker that have the same number here were recorded in one room, in one way."""

    @property
    def named(self) -> Mask:
        """A mask of the rows whose speaker is known."""
        return ~np.char.endswith(self.speakers, "/")

    @property
    def named_speakers(self) -> set[str]:
        """The distinct speakers who have a name."""
        return set(self.speakers[self.named].tolist())

    def take(self, rows: Indices | Mask) -> "SpeakerIds":
        """Return the ids of these rows only."""
        known = None if self.known is None else self.known[rows]
        setups = None if self.setups is None else self.setups[rows]
        return SpeakerIds(self.speakers[rows], self.digests[rows], known, setups)

    def by_setup(self) -> Iterator[Indices]:
        """Yield the rows of each speaker in each setup. Without `setups`, a speaker has only one."""
        for _, rows in groups(self.speakers):
            if self.setups is None:
                yield rows
            else:
                yield from (rows[members] for _, members in groups(self.setups[rows]))


@dataclass(frozen=True)
class Windows:
    """The stretches of speech in which utterances are analysed. An utterance's windows are adjacent."""

    rows: Matrix
    """The features of each window."""
    seconds: Vector
    """The length of each window."""
    counts: Indices
    """How many windows each utterance has."""

    @classmethod
    def whole(cls, rows: Matrix) -> "Windows":
        """Treat each row as an utterance of a single window."""
        return cls(rows, np.ones(len(rows)), np.ones(len(rows), np.intp))

    @classmethod
    def joined(cls, parts: Sequence["Windows"]) -> "Windows":
        """Concatenate the windows of several sets of utterances."""
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    @property
    def owners(self) -> Indices:
        """The index of the utterance that each window is from."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def means(self, values: Matrix) -> Matrix:
        """Average a row of values for each window into one for each utterance, weighting by length."""
        if len(values) == len(self.counts):
            return values
        starts = self.counts.cumsum() - self.counts
        shares = self.seconds / np.add.reduceat(self.seconds, starts)[self.owners]
        return np.add.reduceat(values * shares[:, None].astype(values.dtype), starts)

    def take(self, utterances: Indices | Mask) -> "Windows":
        """Return the windows of these utterances only."""
        counts = self.counts[utterances]
        moves = self.counts.cumsum()[utterances] - counts.cumsum()
        windows = np.arange(counts.sum()) + np.repeat(moves, counts)
        return Windows(self.rows[windows], self.seconds[windows], counts)


@dataclass(frozen=True)
class Unlabelled:
    """Feature rows and who spoke them, without any labels."""

    rows: Matrix
    speaker_ids: SpeakerIds
    windows: Windows | None = None
    """The windows that the rows are means of. This is None where each row is one window."""
    fingerprints: Mapping[int, bytes] = field(default_factory=dict)
    """Each row's fingerprint, by digest. They show which rows are copies of the starter's clips."""

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: Indices | Mask) -> "Unlabelled":
        """Return these rows only, with their speakers and windows."""
        windows = self.windows and self.windows.take(rows)
        return Unlabelled(self.rows[rows], self.speaker_ids.take(rows), windows, self.fingerprints)

    def by_window(self) -> "Unlabelled":
        """Return the same speech with a row for each window."""
        return (
            Unlabelled(self.windows.rows, self.speaker_ids.take(self.windows.owners))
            if self.windows
            else self
        )


@dataclass(frozen=True)
class Scatter:
    """The covariance of a corpus's clips about the rows that stand in for them, and that of their copies."""

    rows: Matrix
    copies: Matrix


@dataclass(frozen=True)
class Labelled:
    """Feature rows from labelled corpora, with their speakers, classes and ratings."""

    rows: Matrix
    speaker_ids: SpeakerIds
    corpora: Indices
    """The number of the corpus that each row is from."""
    emotions: Names
    """Each row's emotion. It is empty where a clip has only a valence."""
    valences: Names
    """Each row's valence: negative, neutral or positive. It is empty where an emotion has no valence."""
    copies: Unlabelled | None = None
    """The windows of degraded copies of the clips, each under its original's digest.

    A copy is learned from only if its original is among the rows.
    """
    windows: Windows | None = None
    """The windows that the rows are means of. This is None where each row is one window."""
    calm: Vector | None = None
    """The mean row of calm reading, where XEmo has one for these features."""
    fingerprints: Mapping[int, bytes] = field(default_factory=dict)
    """Each row's fingerprint, by digest."""
    ratings: Mapping[Dimension, Vector] = field(default_factory=dict)
    """Each row's ratings from -1 to 1, or NaN where it has none. A row with a rating may have no class."""
    intensities: Vector | None = None
    """How strongly each emotion was acted: -1 is weak, 1 strong, and 0 medium or unknown."""
    scatters: Mapping[int, Scatter] = field(default_factory=dict)
    """The scatter of each corpus, by number, whose rows only stand in for its clips.

    No method but `auto` can learn from such rows.
    """

    def __len__(self) -> int:
        return len(self.rows)

    def labels(self, task: Task) -> Names:
        """Return each row's class in this task, or an empty string where it has none."""
        return np.array(list(map(task.label, self.emotions.tolist(), self.valences.tolist())), dtype=str)

    def take(self, rows: Indices | Mask) -> "Labelled":
        """Return these rows only, with their labels and windows. All the degraded copies are kept."""
        return replace(
            self,
            rows=self.rows[rows],
            speaker_ids=self.speaker_ids.take(rows),
            corpora=self.corpora[rows],
            emotions=self.emotions[rows],
            valences=self.valences[rows],
            ratings={dimension: each[rows] for dimension, each in self.ratings.items()},
            intensities=None if self.intensities is None else self.intensities[rows],
            windows=self.windows and self.windows.take(rows),
        )

    def by_window(self) -> "Labelled":
        """Return the same speech with a row for each window, which has its utterance's labels."""
        single = replace(self, windows=None)
        return replace(single.take(self.windows.owners), rows=self.windows.rows) if self.windows else single

    def without_labels(self) -> Unlabelled:
        return Unlabelled(self.rows, self.speaker_ids, self.windows, self.fingerprints)
