"""Reading ratings of valence and arousal from a corpus's columns, as numbers from -1 to 1."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from xemo.annotations.tier_files import OWN_TIERS
from xemo.corpus.clips import Clip, Corpus
from xemo.corpus.labels import USUAL_SCALES, scale_spanned_by
from xemo.data.tasks import Dimension
from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.tables.headings import is_heading_for, rank_as
from xemo.text.numbers import parse_number
from xemo.text.spelling import folded

RatingScale = tuple[float, float]
"""A scale is given by the two ratings that stand for -1 and for 1."""

_END = r"([-+−–]?\d+(?:[.,]\d+)?)"
_STATED_SCALE = re.compile(rf"[(\[]\s*{_END}\s*(?:to|\.{{2,3}}|[-–—…:])\s*{_END}\s*[)\]]")
_SCALES = (*USUAL_SCALES, (0, 100))


@dataclass(frozen=True)
class RatingColumn:
    """The column that holds the ratings of one dimension, and their scale."""

    headings: tuple[str, ...]
    """The column's headings. It may have several if the corpus has several tables."""
    scale: RatingScale

    def of(self, clip: Clip) -> float | None:
        """Return a clip's rating as a number from -1 to 1, or None if it has none."""
        number, (low, high) = _number(clip, self.headings), self.scale
        return None if number is None else 2 * (number - low) / (high - low) - 1


@dataclass(frozen=True)
class CorpusRatings:
    """The usable ratings of a corpus, by dimension."""

    columns: dict[Dimension, RatingColumn] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    """The notes say how each column was read, or why it was not used."""


def read_ratings(corpus: Corpus) -> CorpusRatings:
    """Find the columns of ratings and their scales. Ratings whose scale is in doubt are not used."""
    # A participant's own rating of their mood is not a label of their speech.
    of_people = corpus.manifest.sheet_headings
    names = [name for name in corpus.columns if name not in of_people]
    headings = {each: _headings(corpus, names, each) for each in Dimension}
    numbers = {
        each: {number for clip in corpus.clips if (number := _number(clip, own)) is not None}
        for each, own in headings.items()
        if own
    }
    columns, notes = {}, []
    for dimension, own in numbers.items():
        # Only two values of valence are codes for classes. As ratings, they would put calm speech at one end.
        if len(own) < (3 if dimension is Dimension.VALENCE else 2):
            continue
        named = some_of([f"“{each}”" for each in headings[dimension]])
        try:
            if any(sum(name in clip.columns for name in headings[dimension]) > 1 for clip in corpus.clips):
                raise XemoError(tr("Leave only one of these columns."))
            others = [each for other, each in numbers.items() if other is not dimension and each]
            scale = _scale(corpus, dimension, headings[dimension][0], own, others)
        except XemoError as error:
            note = tr("The numbers under {} in “{}” are not used as ratings. {}")
            notes.append(note.format(named, corpus.name, error))
        else:
            columns[dimension] = RatingColumn(headings[dimension], scale)
            note = tr("The ratings under {} in “{}” are read on a scale from {:g} to {:g}.")
            notes.append(note.format(named, corpus.name, *scale))
            cells = {clip.columns.get(name, "") for clip in corpus.clips for name in headings[dimension]}
            if unread := sorted(f"“{cell}”" for cell in cells if cell and parse_number(cell) is None):
                notes.append(tr("These are not numbers, and are left out: {}.").format(some_of(unread)))
    return CorpusRatings(columns, tuple(notes))


def _headings(corpus: Corpus, names: Sequence[str], dimension: Dimension) -> tuple[str, ...]:
    """Return the headings of the dimension's ratings: the one that the user chose, or the most usual."""
    is_valence = dimension is Dimension.VALENCE
    if is_valence and (chosen := corpus.settings.columns.valence) is not None:
        return tuple(name for name in names if chosen and folded(name) == folded(chosen))
    ranks = {
        name: rank
        for name in names
        if (rank := rank_as(dimension, name)) is not None
        # A `rating` may be of anything, unless it gave the classes.
        and (not is_heading_for(name, "vague") or corpus.report.ratings)
    }
    return tuple(name for name, rank in ranks.items() if rank == min(ranks.values()))


def _number(clip: Clip, headings: Sequence[str]) -> float | None:
    """Return a clip's rating from the first of these columns that it has, or None if that is no number."""
    if OWN_TIERS in clip.columns.get("model", ""):  # XEmo's own scores are not ratings.
        return None
    return next((parse_number(clip.columns[name]) for name in headings if name in clip.columns), None)


def _scale(
    corpus: Corpus, dimension: Dimension, heading: str, numbers: set[float], others: list[set[float]]
) -> RatingScale:
    """Return the ratings' scale, or raise XemoError if it is in doubt.

    `others` holds the ratings of the other dimension, which most often are on the same scale.
    """
    lowest, highest = min(numbers), max(numbers)
    if stated := _STATED_SCALE.search(heading):
        low, high = (parse_number(end) or 0 for end in stated.groups())
        if min(low, high) <= lowest and highest <= max(low, high):
            return low, high
        raise XemoError(tr("They run from {:g} to {:g}, beyond the scale.").format(lowest, highest))
    possible = [(low, high) for low, high in _SCALES if low <= lowest and highest <= high]
    if dimension is Dimension.VALENCE and (cuts := corpus.settings.thresholds):
        centred = [each for each in possible if cuts.negative_below <= sum(each) / 2 <= cuts.positive_above]
        if len(centred) == 1:  # The user has said where the middle is.
            return centred[0]
    shared = {each for other in others if (each := scale_spanned_by(other, _SCALES)) and each in possible}
    if spanned := scale_spanned_by(numbers, _SCALES):
        # Beside ratings from 1 to 9, those from 1 to 5 may be the lower half of that scale.
        likely: set[RatingScale] = {spanned, *(each for each in shared if each[0] == spanned[0])}
    else:
        around: set[RatingScale] = {each for each in possible if lowest < sum(each) / 2 < highest}
        likely = around & shared or around.intersection(USUAL_SCALES)
    if len(likely) == 1:
        return likely.pop()
    problem = tr(
        "They run from {:g} to {:g}, which leaves their scale open. Put it in the heading: “{} (1-7)”."
    )
    raise XemoError(problem.format(lowest, highest, heading))
