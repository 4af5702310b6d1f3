"""A corpus's table, made ready in a worker thread so that showing it takes no time."""

from collections import Counter
from dataclasses import dataclass

from xemo.corpus.clips import Clip, Corpus
from xemo.corpus.manifest import Heading, Role, Row, RowKey
from xemo.corpus.overview import Mark, Overview, overview_of
from xemo.language import tr, trn
from xemo.progress import Progress
from xemo.study.levels import in_natural_order
from xemo_gui.widgets.table_view import natural_key
from xemo_gui.wording import clock


@dataclass(frozen=True, slots=True)
class Line:
    """One row of the manifest, as the list of recordings shows it."""

    key: RowKey
    row: Row
    clip: Clip | None
    """The row's clip, or None for a row that is left out."""
    number: int
    """The clip's place in the corpus, or -1 if there is no clip."""
    mark: Mark
    words: str
    """All that a search looks through, in lower case."""

    def value(self, heading: Heading) -> str:
        """Return a cell's text. A label is shown as the emotion and valence that it stands for."""
        if self.clip and heading in (Role.LABEL, Role.VALENCE):
            return self.clip.emotion if heading is Role.LABEL else self.clip.valence
        return self.row.value(heading)


@dataclass(frozen=True)
class TableContents:
    corpus: Corpus
    lines: list[Line]
    overview: Overview
    participants: list[str]
    visits: list[str]
    headings: list[Heading]
    """The columns that have something to show, in the order in which they are shown."""
    counts: str
    """One line that counts the participants, the recordings and whatever deserves a look."""
    has_notes: bool
    """Whether any recording is left out, is a double or has no row in the sheet."""

    @property
    def is_labelled(self) -> bool:
        return Role.LABEL in self.headings or Role.VALENCE in self.headings

    def title_of(self, heading: Heading) -> str:
        """Return the title that the table shows for a column."""
        titles: dict[Heading, str] = {
            Role.SPEAKER: tr("Speaker") if self.is_labelled else tr("Participant"),
            Role.LABEL: tr("Emotion"),
            Role.VALENCE: tr("Valence"),
            Role.SHEET_ROW: tr("Row of the sheet"),
        }
        return titles.get(heading) or str(heading)


def contents_of(corpus: Corpus, progress: Progress) -> TableContents:
    """Work out everything that the table shows of a corpus."""
    overview = overview_of(corpus.manifest)
    lines = _lines(corpus, overview, progress)
    participants = sorted(overview.participants, key=lambda name: (not name, natural_key(name)))
    visits = [*in_natural_order(filter(None, overview.visits)), *([""] if "" in overview.visits else [])]
    headings = _headings(corpus, overview.visit_heading, lines)
    has_notes = any(line.clip is None or line.mark is not Mark.NONE for line in lines)
    counts = _counts(overview, lines)
    return TableContents(corpus, lines, overview, participants, visits, headings, counts, has_notes)


def name_of(row: Row) -> str:
    """Return a row's file, followed by its start and channel if it is only a part of the file."""
    span, channel = row.stretch
    start = [clock(span[0])] if span else []
    return " · ".join(
        [row.file, *start, *([] if channel is None else [tr("channel {}").format(channel + 1)])]
    )


def _lines(corpus: Corpus, overview: Overview, progress: Progress) -> list[Line]:
    """Make a line for each row of the manifest, with its clip and its mark."""
    clips, unmatched, lines = enumerate(corpus.clips), set(corpus.manifest.unmatched_files), []
    for row in corpus.manifest.rows:
        progress.check()
        number, clip = next(clips) if row.counts else (-1, None)
        mark = Mark.NONE
        if clip and row.file in unmatched:
            mark = Mark.NO_ROW
        elif clip and overview.mark(clip.recording.speaker, row.value(overview.visit_heading)) is Mark.DOUBLE:
            mark = Mark.DOUBLE
        labels = (clip.emotion, clip.valence) if clip else (tr("left out"),)
        words = "\n".join([row.file, *labels, *(cell.value for cell in row.cells.values())]).casefold()
        lines.append(Line(row.key, row, clip, number, mark, words))
    return sorted(lines, key=lambda line: natural_key(line.row.file))


def _headings(corpus: Corpus, visit: str, lines: list[Line]) -> list[Heading]:
    """List the columns that are worth showing."""
    manifest = corpus.manifest
    # The sheet's column of IDs is not shown where it only repeats the participant.
    repeats = {
        sheet.id_heading
        for sheet in manifest.sheets
        if all(row.value(sheet.id_heading) in ("", row.value(Role.SPEAKER)) for row in manifest.rows)
    }
    own = sorted(manifest.headings, key=lambda heading: heading in manifest.spare_parts)
    ordered: list[Heading] = [visit, Role.LABEL, Role.VALENCE, *own, Role.SHEET_ROW]
    filled = (each for each in dict.fromkeys(ordered) if any(line.value(each) for line in lines))
    return [Role.SPEAKER, *(each for each in filled if each not in repeats)]


def _counts(overview: Overview, lines: list[Line]) -> str:
    """Say in one line how many participants, visits and recordings there are, and what needs a look."""
    marks = Counter(overview.mark(name, visit) for name in overview.participants for visit in overview.visits)
    people = len({name for name, _ in overview.rows if name})
    visits = len(set(overview.visits) - {""})
    files = len({line.row.file for line in lines if line.clip})
    unmatched = len({line.row.file for line in lines if line.mark is Mark.NO_ROW})
    unnamed = len({row.file for (name, _), rows in overview.rows.items() if not name for row in rows})
    left_out = sum(line.clip is None for line in lines)
    gaps, doubles = marks[Mark.GAP], marks[Mark.DOUBLE]
    counts = [
        (trn("{:,} participant", "{:,} participants", people), people),
        (trn("{:,} visit", "{:,} visits", visits), visits),
        (trn("{:,} recording", "{:,} recordings", files), files),
        (trn("{:,} missing", "{:,} missing", gaps), gaps),
        (trn("{:,} double", "{:,} doubles", doubles), doubles),
        (trn("{:,} not in the sheet", "{:,} not in the sheet", unmatched), unmatched),
        (trn("{:,} with no participant", "{:,} with no participant", unnamed), unnamed),
        (trn("{:,} left out", "{:,} left out", left_out), left_out),
    ]
    return " · ".join(text.format(count) for text, count in counts if count)
