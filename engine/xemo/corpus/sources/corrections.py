"""Reading back the list of clips that `xemo corpus --csv` wrote, after the user has corrected it.

A cell that differs from what XEmo proposes is an edit, just like one made in the window.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

from xemo.corpus.assemble import interpret_labels
from xemo.corpus.edits import edited_row
from xemo.corpus.manifest import Cell, Heading, Manifest, Origin, Role, Row
from xemo.corpus.reading import Reading, Stretch
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.user_columns import apart_from
from xemo.data.tasks import Task
from xemo.text.numbers import parse_number

LIST_HEADINGS = ("file", "speaker", "emotion", "valence", "status")
"""The headings that every list begins with."""
ORIGINS = "origins"
RESERVED_HEADINGS = (*LIST_HEADINGS, "start", "end", "channel", ORIGINS)
"""These headings have a meaning when a list is read back, so no column of the user's may have one."""
LEFT_OUT = "left out"
"""A row whose status begins with these words does not count."""
_WORDS_FOR_LEAVING_OUT = (LEFT_OUT, "leave out", "exclude", "omit", "drop", "remove")


def list_headings(manifest: Manifest) -> list[str]:
    """Return XEmo's own headings in the list of this manifest."""
    has_spans = any(row.stretch.span for row in manifest.rows)
    has_channels = any(row.stretch.channel is not None for row in manifest.rows)
    return [*LIST_HEADINGS, *(("start", "end") if has_spans else ()), *(("channel",) if has_channels else ())]


def corrected(
    manifest: Manifest,
    listed: Mapping[str, Mapping[Stretch, Reading]],
    headings: Collection[str],
    settings: CorpusSettings,
) -> Manifest:
    """Apply a corrected list, given its headings and its readings by file. Other files stay as they are."""
    corrector = _Corrector(manifest, headings, settings)
    by_file: dict[str, dict[Stretch, Row]] = defaultdict(dict)
    for row in manifest.rows:
        by_file[row.file][row.stretch] = row
    rows: list[Row] = []
    for file, own in by_file.items():
        if file not in listed:
            rows += own.values()
        for stretch, reading in listed.get(file, {}).items():
            row = own.get(stretch) or replace(next(iter(own.values())), stretch=stretch)
            rows.append(corrector.correct(row, reading))
    return replace(manifest, rows=tuple(rows))


class _Corrector:
    """Applies the rows of a corrected list to the rows of a manifest."""

    def __init__(self, manifest: Manifest, headings: Collection[str], settings: CorpusSettings) -> None:
        self._manifest = manifest
        self._meanings = interpret_labels(list(manifest.rows), settings).meanings
        self._own = {heading.casefold(): heading for heading in headings}
        """The list's headings. A column that the user has deleted corrects nothing."""
        written = dict(zip(apart_from(manifest.headings, RESERVED_HEADINGS), manifest.headings, strict=True))
        in_any_case = {heading.casefold(): own for heading, own in written.items()}
        self._columns = {
            heading: written.get(heading) or in_any_case.get(heading.casefold(), heading)
            for heading in headings
            if heading.casefold() not in RESERVED_HEADINGS
        }

    def correct(self, row: Row, reading: Reading) -> Row:
        """Return a row with an edit for each value that the list gives differently."""

        def cells(values: Mapping[Heading, str]) -> dict[Heading, Cell]:
            return {name: Cell(value, Origin.CORRECTION, reading.where) for name, value in values.items()}

        columns: dict[Heading, str] = {
            name: reading.columns.get(heading, "") for heading, name in self._columns.items()
        }
        edits = {name: value for name, value in columns.items() if not _is_same(value, row.value(name))}
        edits |= self._labels(row, reading)
        if "speaker" in self._own and reading.speaker != row.value(Role.SPEAKER):
            edits[Role.SPEAKER] = reading.speaker
        status = reading.columns.get(self._own.get("status", ""), "").casefold()
        if status.startswith(_WORDS_FOR_LEAVING_OUT):
            edits[Role.LEFT_OUT] = status.removeprefix(LEFT_OUT).strip(": ") or reading.where
        elif "status" in self._own and not row.counts:
            edits[Role.LEFT_OUT] = ""
        row = edited_row(row, cells(edits), self._manifest)
        # A speaker whom the sheet does not know keeps the values that the list shows.
        lost = {name: value for name, value in columns.items() if value and not row.value(name)}
        return row.with_cells({**row.cells, **cells(lost)})

    def _labels(self, row: Row, reading: Reading) -> dict[Heading, str]:
        """Return the corrected labels. The listed valence was worked out from the listed emotion."""
        emotion, valence = self._meanings[row.value(Role.LABEL), row.value(Role.VALENCE)]
        is_corrected = "valence" in self._own and reading.valence != Task.VALENCE.label(emotion, valence)
        edits: dict[Heading, str] = {}
        if "emotion" in self._own and reading.label != emotion:
            edits = {Role.LABEL: reading.label, Role.VALENCE: ""}
        if is_corrected:
            edits[Role.VALENCE] = reading.valence
        return edits


def _is_same(listed: str, proposed: str) -> bool:
    """Compare two values. A spreadsheet saves 3.50 as 3,5, which is no correction."""
    number = parse_number(listed)
    return listed == proposed or (number is not None and number == parse_number(proposed))
