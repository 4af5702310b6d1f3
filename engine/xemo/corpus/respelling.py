"""Keeping edits true when a sheet comes to spell its participants, visits or headings in another way."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from xemo.corpus.manifest import Cells, Heading, Manifest, Role
from xemo.text.spelling import folded


@dataclass(frozen=True)
class Respelling:
    """The new spellings, as the recordings without edits show them: `P06` may have become `6`."""

    earlier: Manifest
    later: Manifest

    def of(self, cells: Cells) -> Cells:
        """Return cells of the earlier manifest as the later one would spell them."""
        return {
            self._heading(heading): cell._replace(value=self._values.get((heading, cell.value), cell.value))
            for heading, cell in cells.items()
        }

    def _heading(self, heading: Heading) -> Heading:
        """Return the later manifest's heading for one of the earlier manifest's."""
        if isinstance(heading, Role):
            return heading
        renamed = self.later.visit if heading == self.earlier.visit else ""
        return self._later_headings.get(folded(heading), renamed or heading)

    @cached_property
    def _later_headings(self) -> dict[str, str]:
        return {folded(heading): heading for heading in self.later.headings}

    @cached_property
    def _values(self) -> dict[tuple[Heading, str], str]:
        """The successor of each participant or visit that has gone, where it has exactly one."""
        later_rows, successors = {row.key: row for row in self.later.rows}, {}
        keys = {heading for sheet in self.earlier.sheets for heading in sheet.key_headings}
        headings: set[Heading] = {Role.SPEAKER, self.earlier.visit, *keys}
        for heading in headings:
            later_heading, found = self._heading(heading), defaultdict(set)
            for row in self.earlier.rows:
                if row.key in later_rows and heading not in row.edits:
                    found[row.value(heading)].add(later_rows[row.key].value(later_heading))
            remaining = {row.value(later_heading) for row in self.later.rows}
            for old, (new, *rivals) in found.items():
                if old and new and not rivals and old not in remaining:
                    successors[heading, old] = new
        return successors
