"""Tables with a row for each rater's judgement, as Label Studio exports them. Raters vote as coders do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from xemo.annotations.intervals import Interval, Tier, agreed, merged
from xemo.audio.decode import Span
from xemo.corpus.reading import Reading, Stretch
from xemo.data.tasks import Dimension
from xemo.tables.headings import rank_as
from xemo.text.emotions import meaning_of
from xemo.text.numbers import parse_number

Judgement = tuple[str, Stretch, Reading]
"""A rater, and what they say of a part of one recording."""
_ALL: Span = (0, 1)
"""Stands for a whole recording, which is compared only with other whole ones."""


def voted(judgements: Sequence[Judgement]) -> Iterator[tuple[int, Reading, bool]]:
    """For each stretch: its first judgement's position, the raters' one reading, and whether they tied."""
    alike: dict[object, dict[tuple[str, str], list[Interval]]] = defaultdict(lambda: defaultdict(list))
    for position, (rater, part, reading) in enumerate(judgements):
        interval = Interval(*(part.span or _ALL), str(position))
        alike[part.channel, part.span is None][rater, reading.speaker].append(interval)
    for by_rater in alike.values():
        tiers = [Tier(rater, sorted(marked), speaker) for (rater, speaker), marked in by_rater.items()]
        for mark in merged(tiers):
            readings = [judgements[int(position)][2] for position in mark.texts]
            labels = [each.label for each in readings if each.label]
            valences = [each.valence for each in readings if each.valence]
            label, valence = agreed(labels, meaning_of), _valence(valences)
            columns = {
                name: _shared(name, [each.columns[name] for each in readings if name in each.columns])
                for reading in readings
                for name in reading.columns
            }
            tied = not label if labels else bool(valences and not valence)
            yield int(mark.interval.text), Reading(mark.participant, label, valence, columns), tied


def _valence(texts: list[str]) -> str:
    """Ratings give their mean."""
    ratings = [number for text in texts if (number := parse_number(text)) is not None]
    return f"{fmean(ratings):g}" if len(ratings) == len(texts) > 1 else agreed(texts, meaning_of)


def _shared(heading: str, cells: list[str]) -> str:
    ratings = [number for cell in cells if (number := parse_number(cell)) is not None]
    if ratings and any(rank_as(each, heading) is not None for each in Dimension):
        return f"{fmean(ratings):g}"
    return ", ".join(dict.fromkeys(cells))
