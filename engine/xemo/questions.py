"""What XEmo cannot work out about a folder, with the answers that settle it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    title: str
    setting: str
    """As `CorpusSettings.answered` takes it."""
    value: str


@dataclass(frozen=True)
class Question:
    topic: str
    """The setting that it is about."""
    text: str
    answers: tuple[Answer, ...] = ()
    """Empty where they are too many to list."""
    is_open: bool = True
    """False where XEmo is sure or has been told. The user may still choose otherwise."""
