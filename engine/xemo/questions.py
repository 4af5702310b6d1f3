"""What XEmo cannot work out about a folder, with the answers that settle it."""

import re
import shlex
from dataclasses import dataclass

_TOPICS_ABOUT_PEOPLE = (
    "speaker_folders",
    "speaker_names",
    "speaker_columns",
    "split_by",
    "visit_column",
    "sheet",
    "columns.file",
    "formats",
)


@dataclass(frozen=True)
class Answer:
    """One way to settle a question: a setting, and its value as `CorpusSettings.answered` takes them."""

    title: str
    setting: str
    value: str

    def as_option(self, prefix: str = "") -> str:
        """Return the option that gives this answer on the command line, quoted for the shell."""
        word = f"{prefix}{self.setting}={self.value}"
        if re.fullmatch(r"[\w.:=+/-]+", word):
            return f"--answer {word}"
        # Windows' prompt knows only double quotes, in which other shells would still expand a `$`.
        return f"--answer {shlex.quote(word)}" if re.search(r"""["$`!\\]""", word) else f'--answer "{word}"'


@dataclass(frozen=True)
class Question:
    """Something about a folder that the user may have to settle, such as where the speaker's name is."""

    topic: str
    """The setting that the question is about."""
    text: str
    answers: tuple[Answer, ...] = ()
    """The possible answers. There are none where they are too many to list."""
    is_open: bool = True
    """Whether it still needs an answer.

    It does not where XEmo is confident or has been told, though the user may still choose otherwise.
    """
    proposed: Answer | None = None
    """The answer that holds until the user gives one."""

    @property
    def is_about_people(self) -> bool:
        """Whether the answer decides who is who. No study runs while such a question is open."""
        return self.topic in _TOPICS_ABOUT_PEOPLE

    def with_options(self, prefix: str = "", more: tuple[Answer, ...] = ()) -> str:
        """Return the question, and a line for each command-line option that answers it."""
        options = (f"  {each.as_option(prefix)}  ({each.title})" for each in (*self.answers, *more))
        return "\n".join([self.text, *options])
