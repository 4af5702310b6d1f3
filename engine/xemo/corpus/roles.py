"""Telling from a name whether its bearer is the interviewer or the participant."""

import re

from xemo.corpus.spellings import speaker_key

_INTERVIEWER = re.compile(
    r"(?<![^\W_])(?:in[tv]|(?:interviewer|therapist|clinician|researcher|investigator|experimenter|examiner|assessor"
    r"|moderator|therapeut|entrevistador|enquêteur|enquêtrice|intervistat(?:ore|rice))(?:in|a)?[\W\d_]*)$",
    re.IGNORECASE,
)
_PARTICIPANT = re.compile(
    r"(?<![^\W_])(?:par|(?:participant|interviewee|respondent|patient|client|subject|proband|teilnehmer|befragter?"
    r"|paciente|entrevistad[oa]|enquêté|intervistat[oa])(?:in|e)?[\W\d_]*)$",
    re.IGNORECASE,
)


def names_an_interviewer(name: str) -> bool:
    """Say whether the name ends in an interviewer's role. A recording's owner or title may precede it."""
    return bool(_INTERVIEWER.search(name))


def names_the_participant(name: str, owner: str) -> bool:
    """Say whether the name is a participant's role, or the name of the recording's owner."""
    return bool(_PARTICIPANT.search(name)) or speaker_key(name) == speaker_key(owner)
