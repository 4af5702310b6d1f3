"""What the user should know about a folder and its manifest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from xemo.corpus.clips import Clip
from xemo.corpus.listing import Listing
from xemo.corpus.manifest import Manifest, Origin, Role
from xemo.corpus.settings import CorpusSettings
from xemo.language import some_of, tr, trn


def about_files(listing: Listing) -> Iterator[str]:
    """Name the folders that could not be opened, and the files that could not be read."""
    if closed := listing.closed:
        yield trn(
            "XEmo may not open {:,} folder: {}.", "XEmo may not open {:,} folders: {}.", len(closed)
        ).format(len(closed), some_of(closed))
    by_reason = defaultdict(list)
    for name, reason in listing.passed_over.items():
        by_reason[reason].append(name)
    for reason, names in by_reason.items():
        yield tr("Left out: {} ({}).").format(some_of(names, 10), reason)


def about_sheet(manifest: Manifest, settings: CorpusSettings) -> Iterator[str]:
    """Name the recordings and the rows of the participant sheet that found no partner."""
    # People often keep only a part of a public corpus, beside its whole list of actors.
    if manifest.public_corpus and not settings.sheet:
        return
    if files := manifest.unmatched_files:
        yield trn(
            "The participant sheet has no row for {:,} recording: {}.",
            "The participant sheet has no row for {:,} recordings: {}.",
            len(files),
        ).format(len(files), some_of(files))
    if entries := manifest.unmatched_entries:
        yield trn(
            "No recording was found for {:,} row of the participant sheet: {}.",
            "No recording was found for {:,} rows of the participant sheet, such as {}.",
            len(entries),
        ).format(len(entries), f"{entries[0].where}: {entries[0].title}")


def about_gaps(clips: Sequence[Clip], explained: Sequence[int]) -> Iterator[str]:
    """Name the clips that lack a label or a speaker, unless another note has given the same count."""
    unlabelled = [clip for clip in clips if not (clip.emotion or clip.valence)]
    unnamed = [clip for clip in clips if not clip.recording.speaker]
    no_label = trn(
        "{} of {} clips have no label, such as {}.",
        "{} of {} clips have no label, such as {}.",
        len(unlabelled),
    )
    no_speaker = trn(
        "{} of {} clips have no speaker, such as {}.",
        "{} of {} clips have no speaker, such as {}.",
        len(unnamed),
    )
    for lacking, note in ((unlabelled, no_label), (unnamed, no_speaker)):
        if 0 < len(lacking) < len(clips) and len(lacking) not in explained:
            yield note.format(len(lacking), len(clips), Path(*lacking[0].recording.path.parts[-2:]))


def about_corrections(manifest: Manifest) -> Iterator[str]:
    """Say what a corrected list changed. An old list would otherwise hide later changes to the sheet."""
    changed = [
        (heading, cell)
        for row in manifest.rows
        for heading, cell in row.cells.items()
        if cell.origin is Origin.CORRECTION
    ]
    if changed:
        headings = dict.fromkeys(each.value if isinstance(each, Role) else each for each, _ in changed)
        yield trn(
            "The corrected list changes {:,} value, under {}: see {}.",
            "The corrected list changes {:,} values, under {}: see {}, for example.",
            len(changed),
        ).format(len(changed), some_of([f"“{each}”" for each in headings]), changed[0][1].where)
