"""Voting among raters, in tables that have a row for each rater's judgement, as Label Studio's do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from xemo.annotations.intervals import Interval, Tier, agreed, merged
from xemo.audio.decode import Span
from xemo.corpus.reading import Reading
from xemo.corpus.sources.label_tables.claims import Claim
from xemo.data.tasks import Dimension
from xemo.tables.headings import is_heading_for
from xemo.text.emotions import meaning_of
from xemo.text.numbers import parse_number

_ALL: Span = (0, 1)
"""This span stands for a whole recording, which is compared only with other whole recordings."""


def after_voting(claims: list[Claim]) -> list[Claim]:
    """Replace the claims that raters make about each clip by the one that wins their vote."""
    by_file = defaultdict(list)
    for claim in claims:
        if claim.rater:
            by_file[claim.name, *claim.files].append(claim)
    voted = [winner for own in by_file.values() for winner in _voted(own)]
    return [claim for claim in claims if not claim.rater] + voted


def _voted(claims: Sequence[Claim]) -> Iterator[Claim]:
    """Yield one claim for each stretch of a recording that the raters marked."""
    alike: dict[object, dict[tuple[str, str], list[Interval]]] = defaultdict(lambda: defaultdict(list))
    for position, claim in enumerate(claims):
        span, channel = claim.stretch
        interval = Interval(*(span or _ALL), str(position))
        alike[channel, span is None][claim.rater, claim.reading.speaker].append(interval)
    for by_rater in alike.values():
        tiers = [Tier(rater, sorted(marked), speaker) for (rater, speaker), marked in by_rater.items()]
        for mark in merged(tiers):
            readings = [claims[int(position)].reading for position in mark.texts]
            labels = [each.label for each in readings if each.label]
            valences = [each.valence for each in readings if each.valence]
            label, valence = agreed(labels, meaning_of), _valence(valences)
            columns = {
                name: _shared(name, [each.columns[name] for each in readings if name in each.columns])
                for reading in readings
                for name in reading.columns
            }
            tied = not label if labels else bool(valences and not valence)
            first = claims[int(mark.interval.text)]
            yield first._replace(
                reading=Reading(mark.participant, label, valence, columns, first.where), is_tied=tied
            )


def _valence(texts: list[str]) -> str:
    """Return the mean of ratings, or the valence that most raters name."""
    ratings = [number for text in texts if (number := parse_number(text)) is not None]
    return f"{fmean(ratings):g}" if len(ratings) == len(texts) > 1 else agreed(texts, meaning_of)


def _shared(heading: str, cells: list[str]) -> str:
    """Combine the raters' cells in another column: ratings give their mean, and other values are listed."""
    ratings = [number for cell in cells if (number := parse_number(cell)) is not None]
    if ratings and is_heading_for(heading, *Dimension):
        return f"{fmean(ratings):g}"
    return ", ".join(dict.fromkeys(cells))
