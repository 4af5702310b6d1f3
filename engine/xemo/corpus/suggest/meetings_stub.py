"""Which files hold the same meeting as another."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from xemo.corpus.listing import Listing
from xemo.corpus.suggest.meetings import without_twins
from xemo.language import tr
from xemo.progress import Progress
from xemo.questions import Question


@dataclass(frozen=True)
class Meetings:
    left_out: Mapping[str, str] = field(default_factory=dict)
    tracks: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()


def find_meetings(listing: Listing, formats: str | None, progress: Progress) -> Meetings:
    twins = without_twins(listing, formats, True)
    spare = set(listing.audio).difference(twins.listing.audio)
    return Meetings(
        dict.fromkeys(spare, tr("it is there in another format")), {}, twins.notes, twins.questions
    )
