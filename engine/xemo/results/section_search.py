"""Proposing a section in every recording, from the places where a phrase is said."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from pathlib import Path

from xemo.language import tr
from xemo.progress import Progress
from xemo.results.phrases import Hit, PhraseFinder
from xemo.results.reading import RecordingText
from xemo.segments.section_edits import SHORTEST_SECTION_SECONDS, next_start
from xemo.segments.sections import Marks, Section, Sections, laid_over

_LONGEST_MURMUR_SECONDS = 1.0
"""An utterance of the asker that is no longer than this, such as "mm-hm", does not end the answer."""


class Ending(StrEnum):
    """Where a section ends that begins at a hit."""

    NEXT_SECTION = auto()
    """It ends where the next section starts, or else with the recording."""
    PHRASE = auto()
    """It ends where a second phrase is next said."""
    ANSWER = auto()
    """It ends where the one who said the phrase speaks again, after someone else."""


@dataclass(frozen=True)
class SectionRule:
    """The user's rule for marking a section: the phrase that opens it, its name, and where it ends."""

    phrase: str
    name: str = ""
    ending: Ending = Ending.NEXT_SECTION
    end_phrase: str = ""
    every_hit: bool = False
    """Whether each hit in a recording starts a section. Otherwise only the first does."""
    passed_over: frozenset[Hit] = frozenset()
    """The hits that the user has chosen to skip."""


@dataclass(frozen=True, eq=False)
class Outcome:
    """What becomes of one hit, or of a recording that has none."""

    path: Path
    hit: Hit | None
    section: Section | None = None
    reason: str = ""
    """The reason why there is no section, if there is none."""


@dataclass
class ProposedSections:
    """What a rule would mark in the recordings, for the user to accept or reject."""

    outcomes: list[Outcome] = field(default_factory=list)
    marks: dict[str, Marks] = field(default_factory=dict)
    """All the marks of each recording that gets the section, by key."""
    already_marked: list[Path] = field(default_factory=list)
    """The recordings that have a section of this name. They keep it, since it may have been corrected."""
    lacking: list[Path] = field(default_factory=list)
    """The recordings that would still be without the section."""
    shortened: set[str] = field(default_factory=set)
    """The names of the sections that the new one cuts short. Where it is lacking, they run on."""


class SectionSearch:
    """Searches some recordings. Each one's words are prepared once, for all the searches that follow."""

    def __init__(self, texts: Sequence[RecordingText], keys: Mapping[Path, str]) -> None:
        """Set up a search. `keys` must have the key of each readable recording that has words."""
        self._texts, self._keys = texts, keys
        self._finders: dict[Path, PhraseFinder] = {}

    def propose(self, rule: SectionRule, sections: Sections, progress: Progress) -> ProposedSections:
        """Work out what a rule would mark. Nothing is changed."""
        proposed = ProposedSections()
        for done, text in enumerate(self._texts):
            progress.update(done / len(self._texts), tr("Searching"))
            key = self._keys.get(text.path, "")
            marks = sections.marks.get(key, ())
            outcomes = list(self._outcomes(text, rule, marks))
            if any(each.name == rule.name for each in marks):
                proposed.already_marked.append(text.path)
                outcomes = [replace(each, section=None, reason=tr("has it already")) for each in outcomes]
            elif key and (new := [each.section for each in outcomes if each.section]):
                proposed.marks[key] = laid_over(marks, new)
                proposed.shortened |= {each.name for each in marks if each not in proposed.marks[key]}
            else:
                proposed.lacking.append(text.path)
            proposed.outcomes += outcomes
        return proposed

    def _outcomes(self, text: RecordingText, rule: SectionRule, marks: Marks) -> Iterator[Outcome]:
        """Yield what becomes of each hit in one recording, or the reason why it has no hit."""
        if not text.has_words:
            yield Outcome(text.path, None, reason=tr("no transcript"))
            return
        if text.path not in self._finders:
            self._finders[text.path] = PhraseFinder(text)
        finder, is_marked = self._finders[text.path], False
        if not (hits := list(finder.hits(rule.phrase))):
            yield Outcome(text.path, None, reason=tr("not found"))
        closing = [each.start for each in finder.hits(rule.end_phrase)]
        for hit in hits:
            if hit in rule.passed_over:
                yield Outcome(text.path, hit, reason=tr("passed over"))
            elif is_marked and not rule.every_hit:
                yield Outcome(text.path, hit, reason=tr("a later hit"))
            elif isinstance(end := _end_of(hit, text, rule.ending, marks, closing), str):
                yield Outcome(text.path, hit, reason=end)
            elif end - hit.start < SHORTEST_SECTION_SECONDS:
                yield Outcome(text.path, hit, reason=tr("too short"))
            else:
                is_marked = True
                yield Outcome(text.path, hit, Section(hit.start, end, rule.name))


def _end_of(hit: Hit, text: RecordingText, ending: Ending, marks: Marks, closing: list[float]) -> float | str:
    """Return the time at which the hit's section ends, or the reason why it has no end."""
    last_word = max(each.end for each in text.lines)
    if ending is Ending.NEXT_SECTION:
        return next_start(marks, hit.start, last_word)
    if ending is Ending.PHRASE:
        return next((time for time in closing if time > hit.start), tr("no second phrase follows"))
    asker, is_answered = hit.lines[0].recording.speaker, False
    for line in text.lines[text.lines.index(hit.lines[-1]) + 1 :]:
        if line.recording.speaker != asker:
            is_answered = True
        elif is_answered and line.end - line.start > _LONGEST_MURMUR_SECONDS:
            return line.start
    return last_word if is_answered else tr("nobody answers")
