"""Two people who were taken for one, and who are both heard in another part of the same interview."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from xemo.diarisation.matching import Centres, matches
from xemo.diarisation.turns import Diarised


def lone_voices(found: Mapping[int, Diarised], speakers: Sequence[str]) -> Iterator[tuple[int, Diarised]]:
    """Yield each recording in which one voice was found, with a conversation of the same participant."""
    conversations = {
        speakers[at]: each for at, each in found.items() if speakers[at] and len(each.speech) > 1
    }
    for at, each in found.items():
        if len(each.speech) == 1 and speakers[at] in conversations:
            yield at, conversations[speakers[at]]


def are_heard_in(split: Diarised, conversation: Diarised) -> bool:
    """Return whether two voices match two different people of another conversation."""
    if len(split.speech) != 2:
        return False
    theirs, own = (Centres.of(list(each.speech.values())) for each in (conversation, split))
    one_file = np.zeros(len(conversation.speech), np.intp)
    return (
        len({match for voice in (0, 1) for match in matches(theirs.distances(own, voice), one_file).tolist()})
        == 2
    )
