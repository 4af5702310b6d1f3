"""The recordings and rows of a corpus that never became a participant's speech, whichever the question."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from xemo.corpus.clips import Corpus
from xemo.corpus.manifest import Role
from xemo.language import some_of, tr
from xemo.results.predictions import Prediction, Predictions
from xemo.segments.selection import NOT_ON_TIER


@dataclass(frozen=True)
class Exclusion:
    """Some recordings or rows that a study leaves out for one reason."""

    reason: str
    """The reason, as words that complete "Left out, …"."""
    names: Sequence[str]
    """The recordings, or the participants."""

    @property
    def note(self) -> str:
        return tr("Left out, {}: {}.").format(self.reason, some_of(self.names, 12))


def corpus_exclusions(
    corpus: Corpus, tier: str | None, predictions: Predictions, rows: Sequence[Prediction]
) -> list[Exclusion]:
    """List what is left out, by reason. `rows` are the utterances that count."""
    manifest, names = corpus.manifest, defaultdict(list)
    counted = {row.file for row in manifest.rows if row.counts}
    for row in manifest.rows:
        if row.file not in counted:
            names[tr("in the table of who is who ({})").format(row.value(Role.LEFT_OUT))].append(row.file)
    names[tr("as rows of the participant sheet with no recording")] += [
        entry.title for entry in manifest.unmatched_entries
    ]
    status, no_tier = NOT_ON_TIER.format(tier), tr("with nothing marked on the tier “{}”").format(tier)
    off_tier = {each.recording.path for each in predictions if each.status == status}
    heard = {each.recording.path for each in rows}
    for path in sorted({each.path for each in corpus.recordings} - heard):
        reason = no_tier if path in off_tier else tr("with no usable speech of a participant")
        names[reason].append(file_name(corpus, path))
    return [Exclusion(reason, list(dict.fromkeys(own))) for reason, own in names.items() if own]


def file_name(corpus: Corpus, path: Path) -> str:
    """Name a recording without the folders above the corpus, which could name the user."""
    return path.relative_to(corpus.root).as_posix() if corpus.root in path.parents else path.name
