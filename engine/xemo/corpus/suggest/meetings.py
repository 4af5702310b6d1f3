"""Counting each meeting once, however many files hold it.

Long recordings are known by their sound: as copies of one another, or as the separate tracks of a meeting.
Short clips in several formats are known by their names.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from xemo.annotations.pairing import is_annotation
from xemo.annotations.transcripts.formats import is_transcript_by_name
from xemo.audio.long_file import LongFile
from xemo.corpus.listing import Listing
from xemo.corpus.suggest.copies import find_contradictions, find_copies, originals_first
from xemo.corpus.suggest.formats import are_as_long, find_namesakes, is_systematic
from xemo.corpus.suggest.long_files import MOST_LONG_FILES, find_long_files
from xemo.corpus.suggest.tracks import TrackSet, find_mixes, gather_tracks, without_tracks
from xemo.language import some_of, tr, trn
from xemo.progress import Progress
from xemo.questions import Answer, Question
from xemo.text.file_names import stem_of

_MOST_NAMED = 10


@dataclass(frozen=True)
class Meetings:
    """Which files of a folder do not count by themselves. Names are paths from the folder."""

    left_out: Mapping[str, str] = field(default_factory=dict)
    """Each file that does not count by itself, with the reason in words."""
    tracks: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The separate tracks of each file that counts. Without a mixed file, the first track stands for all."""
    notes: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()
    counted_as: Mapping[str, str] = field(default_factory=dict)
    """The file that counts in place of each one that does not."""
    named_otherwise: tuple[str, ...] = ()
    """The copies whose paths name another participant or visit than the file that counts."""


def find_meetings(listing: Listing, formats: str | None, progress: Progress) -> Meetings:
    """Find the files that repeat another's sound. `formats` is the user's answer: "one", "all" or none."""
    if formats == "all":
        return Meetings(questions=(_question(tr("Every file counts, even if it repeats another."), "all"),))
    files = find_long_files(listing, progress)
    groups, track_sets = _by_sound(listing, files, progress) if files else ([], [])
    copies = [group for group in groups if group[1:]]
    # Unrelated recordings with long pauses can take turns by chance, so that alone joins nothing.
    doubtful = [each for each in track_sets if not (each.is_sure or formats)]
    track_sets = [each for each in track_sets if each not in doubtful]
    left_out, tracks = _left_out(copies, track_sets)
    counted_as = {name: kept for kept, *rest in copies for name in rest}
    counted_as |= {name: each.counted for each in track_sets for name in each.tracks if name != each.counted}
    notes = [*_about_copies(copies), *_about_annotations(copies, listing.others), *_about_tracks(track_sets)]
    if files is None:
        limit = tr("There are over {:,} long recordings, too many to compare. A copy counts again.")
        notes.append(limit.format(MOST_LONG_FILES))
    question = _question(" ".join(notes), "one") if left_out else None
    if doubtful:
        doubt = tr(
            "{} and {} are equally long, and one speaks while the other is silent. Are they the tracks "
            "of one meeting with one participant? For now, each is a recording of its own."
        )
        question = _question(doubt.format(*doubtful[0].tracks[:2]), None, is_open=True)

    # The sound has decided about the long files, unless the user says that namesakes are one recording.
    decided = {*left_out, *tracks} if formats else {*left_out, *(files or ())}
    namesakes = find_namesakes([name for name in listing.audio if name not in decided])
    if namesakes:
        found = trn(
            "{:,} recording seems to be there in several formats, such as {} and {}.",
            "{:,} recordings seem to be there in several formats, such as {} and {}.",
            len(namesakes),
        ).format(len(namesakes), *namesakes[0][:2])
        alike = bool(formats) or are_as_long(listing.root, namesakes)
        if formats or (alike and is_systematic(namesakes)):
            reason = tr("{} in another format")
            left_out |= {name: reason.format(best) for best, *rest in namesakes for name in rest}
            counted_as |= {name: best for best, *rest in namesakes for name in rest}
            notes.append(f"{found} {tr('Each counts once.')}")
            question = question or _question(notes[-1], "one")
        elif alike or not question:
            question = _question(f"{found} {tr('For now, both files count.')}", "all", is_open=alike)
    if contradictions := find_contradictions(groups):
        if formats:
            notes.append(_about_contradictions(contradictions))
        else:
            question = _question_about_contradictions(contradictions, question)
    questions, named_otherwise = tuple(filter(None, [question])), tuple(name for _, name in contradictions)
    return Meetings(left_out, tracks, tuple(notes), questions, counted_as, named_otherwise)


def _by_sound(
    listing: Listing, files: Mapping[str, LongFile], progress: Progress
) -> tuple[list[list[str]], list[TrackSet]]:
    """Return the files grouped by sound, with the one to keep first, and the tracks among the kept files."""
    comparing = progress.part(0, 1, tr("Looking for recordings of the same meeting"))
    groups = originals_first(find_copies(files, comparing.part(0, 0.6)), files, listing.others)
    mixes = find_mixes(groups, files, comparing.part(0.6, 1))
    if (parted := without_tracks(groups, files, mixes)) != groups:
        groups, mixes = parted, find_mixes(parted, files, comparing.part(1, 1))
    kept = {name: group[0] for group in groups for name in group}
    counted = [name for name in listing.audio if kept.get(name, name) == name]
    track_sets = gather_tracks(counted, files, {track: kept[mix] for track, mix in mixes.items()})
    return groups, track_sets


def _left_out(
    copies: Sequence[list[str]], track_sets: Sequence[TrackSet]
) -> tuple[dict[str, str], dict[str, tuple[str, ...]]]:
    """Return the reason for each file that is left out, and the tracks of each meeting that has them all."""
    left_out = {name: tr("the same sound as {}").format(kept) for kept, *rest in copies for name in rest}
    tracks = {}
    for each in track_sets:
        counted = each.counted
        reason = (
            tr("one party’s track of {}") if each.mix else tr("another party’s track, which counts with {}")
        )
        left_out |= {name: reason.format(counted) for name in each.tracks if name != counted}
        if each.is_complete:
            tracks[counted] = each.tracks
    return left_out, tracks


def _about_copies(copies: Sequence[list[str]]) -> list[str]:
    """Return a note that copies count once, if there are any."""
    note = trn(
        "{:,} recording is there more than once, as {} and {}. It counts once.",
        "{:,} recordings are there more than once, such as {} and {}. Each counts once.",
        len(copies),
    )
    return [note.format(len(copies), *copies[0][:2])] if copies else []


def _about_annotations(copies: Sequence[list[str]], others: Sequence[str]) -> list[str]:
    """Name the transcripts and annotations that go unused because another copy of their recording counts."""
    files = {stem_of(name): name for name in others if is_annotation(name) or is_transcript_by_name(name)}
    unused = [
        tr("{} after {}").format(files[stem_of(name)], kept)
        for kept, *rest in copies
        for name in rest
        if stem_of(name) in files and stem_of(kept) not in files
    ]
    note = tr("A transcript or annotation of a copy that does not count is not used. To use it, name {}.")
    return [note.format(some_of(unused, _MOST_NAMED))] if unused else []


def _about_contradictions(pairs: Sequence[tuple[str, str]]) -> str:
    """Return the note that one sound lies under the names of different participants or visits."""
    note = tr("The same sound is there under the names of different participants or visits: {}.")
    named = [tr("{} counts and {} does not").format(*pair) for pair in pairs]
    return note.format(some_of(named, _MOST_NAMED))


def _question_about_contradictions(pairs: Sequence[tuple[str, str]], other: Question | None) -> Question:
    """Ask whose sound it is. `other` is the question about `formats` that would be put otherwise."""
    advice = tr(
        "Is that right? To keep the other file, use Take back on it and Leave out on the first in the "
        "window's table. On the command line, remove or rename the wrong file."
    )
    text = f"{_about_contradictions(pairs)} {advice}"
    if other and other.is_open:
        # One setting answers both questions, and neither of its values gives the table as it stands.
        return _question(f"{text} {other.text}", None, is_open=True)
    return _question(text, "one", is_open=True)


def _about_tracks(track_sets: Sequence[TrackSet]) -> list[str]:
    """Return a note that a meeting with separate tracks counts once, if there is any."""
    note = trn(
        "{:,} meeting has separate tracks for its parties, such as {}. It counts once.",
        "{:,} meetings have separate tracks for their parties, such as {}. Each counts once.",
        len(track_sets),
    )
    return [note.format(len(track_sets), track_sets[0].tracks[0])] if track_sets else []


def _question(text: str, holding: str | None, is_open: bool = False) -> Question:
    """Return the question about `formats`. `holding` is the answer that holds for now, if either does."""
    answers = {
        "one": Answer(tr("Count each once"), "formats", "one"),
        "all": Answer(tr("Count every file"), "formats", "all"),
    }
    return Question("formats", text, tuple(answers.values()), is_open, answers.get(holding or ""))
