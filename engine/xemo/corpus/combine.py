"""One reading for each clip, from its path, the tables and the annotations."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from xemo.corpus.names import Named
from xemo.corpus.participants import people
from xemo.corpus.reading import WHOLE, Reading, Readings, Stretch
from xemo.corpus.sources.label_tables.exports import is_listing
from xemo.corpus.sources.label_tables.rows import Tabled
from xemo.corpus.spellings import is_nobody
from xemo.data.tasks import Task
from xemo.text.emotions import Meaning, is_emotion

PlacedReading = tuple[int, Stretch, Reading]
"""A file's place in the listing, a part of it, and what is said of that."""


def combine(named: Named, tabled: Tabled, annotated: Readings, meaning_of: Meaning) -> list[PlacedReading]:
    """A table's word counts over an annotation's, and either over the names of files and folders."""
    if any(is_listing(table.grid) for table in tabled.tables):
        tabled = _without_stale_valences(tabled, named, meaning_of)
    found = list(_combined(named, tabled, annotated))
    return _with_roles_apart(found, _combined(named, tabled, {})) if annotated else found


def _without_stale_valences(listed: Tabled, named: Named, meaning_of: Meaning) -> Tabled:
    """A listing works each valence out from the emotion, so it is out of date where that was corrected."""

    def mended(row: Reading, name: Reading) -> Reading:
        now, before = (meaning_of(each.label) or ("", "") for each in (row, name))
        # An emotion with no valence of its own keeps one that the user gave it.
        is_left_over = before[0] and row.valence == Task.VALENCE.label(*before)
        return replace(row, valence="") if now != before and (now[1] or is_left_over) else row

    readings = {
        place: {part: mended(row, named.readings[place]) for part, row in rows.items()}
        for place, rows in listed.readings.items()
    }
    return replace(listed, readings=readings)


def _combined(named: Named, tabled: Tabled, annotated: Readings) -> Iterator[PlacedReading]:
    speakers_apart = named.by_folders and tabled.has_speakers
    labelled_apart = bool(annotated) or (tabled.has_labels and not tabled.adds_to_names)
    valences_only = not any(row.label for rows in tabled.readings.values() for row in rows.values())
    for place, name in enumerate(named.readings):
        if speakers_apart:
            name = replace(name, speaker="")
        rows = tabled.readings.get(place, {})
        if labelled_apart:
            # A valence for the whole file says nothing against the emotion in its name.
            kept = valences_only and WHOLE in rows and rows[WHOLE].valence and is_emotion(name.label)
            name = Reading(name.speaker, name.label if kept else "", columns=name.columns)
        if place in annotated:
            name = rows[WHOLE].over(name) if WHOLE in rows else name
            rows = {Stretch(span): row for span, row in annotated[place].items()}
        if not rows:
            yield place, WHOLE, _named(name)
        for part, row in rows.items():
            yield place, part, _named(row.over(name))


def _named(reading: Reading) -> Reading:
    return replace(reading, speaker="") if is_nobody(reading.speaker) else reading


def _with_roles_apart(
    found: list[PlacedReading], without_tiers: Iterable[PlacedReading]
) -> list[PlacedReading]:
    owners = {place: each.speaker for place, part, each in without_tiers if part == WHOLE}
    speakers = people([(place, owners.get(place, ""), each.speaker) for place, _, each in found])
    return [
        (place, part, replace(each, speaker=speaker))
        for (place, part, each), speaker in zip(found, speakers, strict=True)
    ]
