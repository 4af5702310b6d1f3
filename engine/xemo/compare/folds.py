"""The trainings that make up one cell: what each learns from, adapts to, and is tested on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from xemo.compare.plan import Trial
from xemo.corpus.clips import Corpus
from xemo.data.arrays import Mask, groups
from xemo.data.dataset import SpeakerIds
from xemo.errors import XemoError
from xemo.language import some_of, tr, trn

SPEAKER_FOLDS = 5


@dataclass(frozen=True)
class Fold:
    """One training: the rows that it learns from, adapts to and is tested on."""

    trained: Mask
    """A mask over the source's rows. `adapted` and `tested` are masks over the target's."""
    adapted: Mask
    tested: Mask
    seed: int


def folds_of(trial: Trial, source: SpeakerIds, target: SpeakerIds, first_seed: int) -> Iterator[Fold]:
    """Yield the folds of all the trial's rounds.

    Only speakers and digests are seen here, so no label can decide where a clip goes.
    """
    whole_source, whole_target = np.ones(len(source.digests), bool), np.ones(len(target.digests), bool)
    for number in range(trial.rounds):
        seed = (first_seed + number) % 2**31
        if trial.split.within:
            for held_out in _speaker_groups(target, seed):
                tested = np.isin(target.speakers, held_out)
                yield Fold(source.named & ~np.isin(source.speakers, held_out), tested, tested, seed)
        elif trial.target_parts > 1:
            parts = np.empty(len(whole_target), np.intp)
            by_sound = np.argsort(target.digests, kind="stable")
            parts[by_sound] = np.random.default_rng(seed).permutation(len(parts)) % trial.target_parts
            for part in range(trial.target_parts):
                yield Fold(whole_source, parts != part, parts == part, seed)
        else:
            yield Fold(whole_source, whole_target, whole_target, seed)


def fold_count(trial: Trial) -> int:
    """Return the most folds that a trial can have. A corpus with few speakers gives fewer."""
    return trial.rounds * (SPEAKER_FOLDS if trial.split.within else trial.target_parts)


def check_speakers(corpus: Corpus) -> None:
    """Raise `XemoError` while a question about who is who is open, since speakers cannot then be left out."""
    for question in corpus.report.questions:
        if question.is_about_people:
            problem = tr("Testing within “{}” needs its speakers, so answer this first. {}")
            raise XemoError(problem.format(corpus.name, question.text))


def speaker_notes(corpus: Corpus) -> list[str]:
    """Return the warnings about guessed or missing speakers that a score within this corpus needs."""
    notes = []
    if corpus.report.guessed_speakers:
        note = tr(
            "The speakers are guessed from names: {}. If two of them are one person, the score is too high."
        )
        notes.append(note.format(some_of(corpus.speakers)))
    if unnamed := sum(not clip.recording.speaker for clip in corpus.clips):
        note = trn(
            "{:,} clip has no speaker, and is left out.",
            "{:,} clips have no speaker, and are left out.",
            unnamed,
        )
        notes.append(note.format(unnamed))
    return notes


def speakers_by_sound(speaker_ids: SpeakerIds) -> list[str]:
    """Return the speakers in the order of their audio's hashes, so that their names have no effect."""
    firsts = {str(speaker): speaker_ids.digests[rows].min() for speaker, rows in groups(speaker_ids.speakers)}
    return sorted(firsts, key=firsts.__getitem__)


def _speaker_groups(speaker_ids: SpeakerIds, seed: int) -> list[list[str]]:
    """Deal the named speakers at random into the groups that are held out in turn."""
    speakers = speakers_by_sound(speaker_ids.take(speaker_ids.named))
    if len(speakers) < 2:
        raise XemoError(tr("Testing within a corpus needs at least two known speakers."))
    shuffled = np.random.default_rng(seed).permutation(speakers)
    return [shuffled[first::SPEAKER_FOLDS].tolist() for first in range(min(SPEAKER_FOLDS, len(speakers)))]
