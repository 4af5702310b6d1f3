"""What the user should know about how a folder was read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from xemo.corpus.clips import Clip
from xemo.corpus.listing import Listing
from xemo.corpus.names import Named
from xemo.corpus.report import LoadReport
from xemo.corpus.sources.label_tables.rows import Tabled
from xemo.corpus.spellings import speaker_key
from xemo.language import some_of, tr, trn


def about_files(listing: Listing) -> Iterator[str]:
    if closed := listing.closed:
        yield trn(
            "XEmo may not open {:,} folder: {}.", "XEmo may not open {:,} folders: {}.", len(closed)
        ).format(len(closed), some_of(closed))
    by_reason = defaultdict(list)
    for name, reason in listing.passed_over.items():
        by_reason[reason].append(name)
    for reason, names in by_reason.items():
        yield tr("Left out: {} ({}).").format(some_of(names, 10), reason)


def about_tables(tabled: Tabled, named: Named, clips: Sequence[Clip], report: LoadReport) -> Iterator[str]:
    for table in tabled.tables[:1]:
        yield from table.remarks
    # A table of groups or visits is not expected to have labels.
    is_for_labels = tabled.tables and not any(each.grid.has("group", "visit") for each in tabled.tables)
    if is_for_labels and not any(clip.emotion or clip.valence for clip in clips) and not report.questions:
        yield tr("The table has no column with emotions or valences in it.")
    if tabled.adds_to_names and _regroups(tabled, named):
        table = next(table for table in tabled.tables if "speaker" in table.roles)
        yield tr("The speakers are from “{}” in {}, and are others than the names give.").format(
            table.grid.headings[table.roles["speaker"]], table.grid.sheet.name
        )
    if rows := report.unmatched_rows:
        yield trn(
            "No recording was found for {:,} row of the table, such as {}.",
            "No recording was found for {:,} rows of the table, such as {}.",
            len(rows),
        ).format(len(rows), rows[0])
    if files := report.unmatched_files:
        yield trn(
            "The table has no row for {:,} file, such as {}.",
            "The table has no row for {:,} files, such as {}.",
            len(files),
        ).format(len(files), files[0])
    yield from tabled.notes


def about_gaps(clips: Sequence[Clip], explained: Sequence[int]) -> Iterator[str]:
    """Clips that lack what others have, unless another note gives the same count."""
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


def _regroups(tabled: Tabled, named: Named) -> bool:
    """Whether the table's speakers are more than other names for those of the paths."""
    pairs = {
        (speaker_key(row.speaker), named.readings[place].speaker)
        for place, rows in tabled.readings.items()
        for row in rows.values()
        if row.speaker and named.readings[place].speaker
    }
    return any(len(set(side)) < len(pairs) for side in zip(*pairs, strict=True))
