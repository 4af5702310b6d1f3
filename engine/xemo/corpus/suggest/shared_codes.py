"""Noticing where one code may stand for several people, as in `P01_mother` and `P01_child`."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from string import ascii_lowercase

from xemo.corpus.sources.name_parts import PREFIX, Kind, NameColumn
from xemo.corpus.suggest.evidence import determines, say_the_same, values_by
from xemo.corpus.suggest.names import Names
from xemo.corpus.suggest.sheet_match import SheetMatch
from xemo.corpus.suggest.speakers import Basis, Speakers
from xemo.corpus.vocabulary import kind_of
from xemo.language import some_of, tr
from xemo.questions import Answer, Question

_MOST_PEOPLE_WITH_ONE_CODE = 6
_LONGEST_INITIALS = 3
_ROMAN_NUMBERS = {"i", "ii", "iii", "iv", "v", "vi"}


class _Verdict(Enum):
    """What XEmo makes of a part that varies among one speaker's recordings."""

    ONE_PERSON = auto()
    PERHAPS_ONE_PERSON = auto()
    PERHAPS_SEVERAL = auto()


@dataclass(frozen=True)
class SharedCodes:
    """The evidence on whether the proposed speakers are single people."""

    speakers: Speakers
    names: Names
    sheet: SheetMatch | None
    """The main participant sheet, if one was joined."""

    @property
    def explained_parts(self) -> Collection[str]:
        """The headings of the parts by which the sheet tells one participant's rows apart."""
        return self.sheet.key_parts if self.sheet else ()

    @property
    def _are_listed(self) -> bool:
        """Whether a sheet or a folder for each says that these speakers are the participants."""
        return self.speakers.basis in (Basis.SHEET, Basis.FOLDERS)

    def question(self, settled: Collection[NameColumn]) -> Question | None:
        """Ask about the parts that may tell apart people who share a code, except the `settled` ones."""
        columns = [column for column in self.names.parts.columns.values() if column not in settled]
        verdicts = {column: self._verdict(column) for column in columns}
        doubtful = [column for column, verdict in verdicts.items() if verdict is not _Verdict.ONE_PERSON]
        if not doubtful:
            return None
        likely = [column for column in doubtful if verdicts[column] is _Verdict.PERHAPS_SEVERAL]
        options = dict.fromkeys([*([tuple(likely)] if likely else []), *((each,) for each in doubtful)])
        answers = [
            Answer(
                tr("Different people: {}").format(self._examples(columns)),
                "split_by",
                "+".join(column.heading for column in columns),
            )
            for columns in options
        ]
        same = Answer(tr("One person"), "split_by", "")
        text = (
            tr("Are {} different people, or one person? For now they are different people.")
            if likely
            else tr("Are {} different people, or one person? For now they are one person.")
        )
        text = text.format(self._examples(likely or doubtful[:1]))
        return Question("split_by", text, (*answers, same), proposed=answers[0] if likely else same)

    def split(self, columns: Sequence[NameColumn]) -> list[str]:
        """Return the speakers with their values in these columns, in the order that the names have them."""
        before = [column.values for column in columns if column.position < self.position]
        after = [column.values for column in columns if column.position >= self.position]
        # A part that the speakers were found in holds them already.
        stems = (
            [] if any(column.heading in self.speakers.parts for column in columns) else [self.speakers.names]
        )
        return [
            _joined(own) if speaker else ""
            for speaker, *own in zip(self.speakers.names, *before, *stems, *after, strict=True)
        ]

    def leading_parts(self) -> list[NameColumn]:
        """Return the parts that stand before the speakers, except for roles such as `mother`."""
        columns = self.names.parts.columns.values()
        return [each for each in columns if each.position < self.position and not each.is_mostly(Kind.ROLE)]

    def dividing_groups(self) -> list[str]:
        """Return the headings of the groups and words before the speakers that tell some of them apart."""
        return [
            column.heading
            for column in self.leading_parts()
            if column.is_mostly(Kind.GROUP, Kind.WORD) and not determines(self.speakers.names, column.keys)
        ]

    @property
    def position(self) -> float:
        """The position in the paths of the first part that names the speaker."""
        return min((self.names.parts.columns[heading].position for heading in self.speakers.parts), default=0)

    def _examples(self, columns: Sequence[NameColumn]) -> str:
        """List a few of the people that one code would become if it were split by these columns."""
        people = values_by(self.speakers.names, self.split(columns))
        most = max(sorted(people), key=lambda speaker: len(people[speaker]))
        return some_of([f"“{name}”" for name in sorted(people[most])])

    def _verdict(self, column: NameColumn) -> _Verdict:
        """Decide whether a part of the names may show that one code stands for several people."""
        if column.heading == PREFIX or not column.varies or not any(self.speakers.names):
            return _Verdict.ONE_PERSON
        if column.heading in self.speakers.parts:
            # The sheet's `Anna` is found in both `Anna K` and `Anna M`, but a task would follow every name.
            words = values_by(
                self.speakers.names, column.keys if column.is_mostly(Kind.WORD) else self.speakers.names
            )
            is_rare = 0 < 2 * sum(len(own) > 1 for own in words.values()) <= len(words)
            return _Verdict.PERHAPS_ONE_PERSON if is_rare else _Verdict.ONE_PERSON
        if any(part.kind is Kind.ROLE for part in column.counts):
            # `P01.wav` may be the child of `P01_mother.wav`, so having no role counts as one.
            roles = [part.key if part and part.kind is not Kind.COMMON_WORD else " " for part in column.parts]
            return _Verdict.ONE_PERSON if determines(self.speakers.names, roles) else _Verdict.PERHAPS_SEVERAL
        is_visit = any((column.heading, part.key) in self.names.visits.parts for part in column.counts)
        comes_first = column.position < self.position
        if is_visit:
            return _Verdict.ONE_PERSON
        if determines(self.speakers.names, column.keys):
            return _Verdict.PERHAPS_ONE_PERSON if self._repeats_a_series(column) else _Verdict.ONE_PERSON
        is_numbered_role = any(part.code and kind_of(part.code.prefix, "roles") for part in column.counts)
        is_doubtful = self.sheet and column.heading in self.sheet.doubtful_parts
        if is_doubtful or column.has_personal_codes or is_numbered_role:
            return _Verdict.PERHAPS_SEVERAL
        if column.is_mostly(Kind.GROUP) or (
            self.names.groups and say_the_same(column.keys, self.names.groups)
        ):
            if comes_first or not column.heading.startswith("word"):
                return _Verdict.PERHAPS_SEVERAL
            # `P01_placebo` and `P01_treatment` are most likely one person's, and the sheet may say so.
            is_explained = column.heading in self.explained_parts
            return _Verdict.ONE_PERSON if is_explained else _Verdict.PERHAPS_ONE_PERSON
        return self._verdict_on_unknown(column, comes_first)

    def _verdict_on_unknown(self, column: NameColumn, comes_first: bool) -> _Verdict:
        """Weigh a word, code or number whose meaning XEmo does not know."""
        most_in_one_visit = max(map(len, values_by(self._occasions, column.keys).values()), default=0)
        # A sheet with the very codes shows where a code ends.
        is_exact = self.sheet and self.sheet.is_exact
        may_end_the_code = column.is_mostly(Kind.NUMBER) and not (comes_first or is_exact)
        repeats_the_visit = self.names.visits.vary and determines(self.names.visits.values, column.keys)
        if may_end_the_code and not repeats_the_visit and self._ends_the_code(column):
            return _Verdict.PERHAPS_SEVERAL
        if most_in_one_visit < 2 or not column.is_mostly(Kind.WORD, Kind.CODE, Kind.NUMBER):
            return _Verdict.ONE_PERSON
        # Words that never recur are titles, unless a sheet makes this a study, where they may be names.
        recurs = column.counts.total() > len(set(column.keys) - {""})
        if not (recurs or (self.sheet and column.is_mostly(Kind.WORD))):
            return _Verdict.ONE_PERSON
        # Many words after a code are what was said. Many before it, in a study, may be its sites.
        may_be_sites = comes_first and (self.names.visits.vary or self._are_listed)
        if most_in_one_visit > _MOST_PEOPLE_WITH_ONE_CODE and not may_be_sites:
            return _Verdict.ONE_PERSON
        # A number before a code may be a site's, but one before a name is a day or a count.
        are_names = all(
            self.names.parts.columns[heading].is_mostly(Kind.WORD) for heading in self.speakers.parts
        )
        if comes_first and not (are_names and column.is_mostly(Kind.NUMBER)):
            return _Verdict.PERHAPS_SEVERAL if column.is_mostly(Kind.CODE) else _Verdict.PERHAPS_ONE_PERSON
        if not column.is_mostly(Kind.WORD) or (self._are_listed and self._may_be_tasks(column)):
            return _Verdict.ONE_PERSON
        return _Verdict.PERHAPS_ONE_PERSON

    def _may_be_tasks(self, column: NameColumn) -> bool:
        """Tell whether unknown words beside a listed participant can pass for tasks or takes.

        Initials such as `M` and `C` cannot, and neither can words that each come with one participant only.
        """
        words = set(column.keys) - {""}
        own = (self.names.parts.columns[heading] for heading in self.speakers.parts)
        is_a_study = self.names.visits.vary or not all(map(self.names.parts.is_in_folders, own))
        are_takes = words == set(ascii_lowercase[: len(words)]) or words <= _ROMAN_NUMBERS
        if column.heading in self.explained_parts or are_takes or not is_a_study:
            return True
        are_initials = all(len(word) <= _LONGEST_INITIALS for word in words)
        return not (
            are_initials
            or (len(set(self.speakers.names)) > 1 and determines(column.keys, self.speakers.names))
        )

    def _repeats_a_series(self, column: NameColumn) -> bool:
        """Tell whether an unknown word marks a second recording at several of one speaker's visits.

        `P01b_pre` and `P01b_post`, beside `P01_pre` and `P01_post`, may be those of somebody else.
        """
        if not (self.names.visits.vary and column.is_mostly(Kind.WORD)):
            return False
        cases = set(zip(self.speakers.names, self.names.visits.values, column.keys, strict=True))
        doubled = Counter(who for who, visit, word in cases if who and word and (who, visit, "") in cases)
        # A word that most speakers have is a task.
        return 0 < 2 * sum(count > 1 for count in doubled.values()) <= len(set(self.speakers.names))

    @cached_property
    def _occasions(self) -> list[str]:
        """Each row's speaker and visit together."""
        pairs = zip(self.speakers.names, self.names.visits.values, strict=True)
        return [who and f"{who}/{when}" for who, when in pairs]

    def _ends_the_code(self, column: NameColumn) -> bool:
        """Tell whether a number looks like the end of a longer code, as in `P01-001`, and not like a take."""
        count, has_one_speaker = 0, len(set(self.speakers.names) - {""}) == 1
        for path in self.names.parts.paths:
            for at, (heading, part) in enumerate(path):
                if (
                    heading == column.heading
                    and at
                    and path[at - 1][0] in self.speakers.parts
                    and part.gap != "/"
                ):
                    has_visit_after = any(
                        (name, later.key) in self.names.visits.parts for name, later in path[at:]
                    )
                    is_tied = len(part.text) > 1 and (part.gap in ("-", ".") or has_one_speaker)
                    count += has_visit_after or is_tied
        return 2 * count > column.counts.total()


def _joined(parts: Sequence[str]) -> str:
    """Join the parts of a speaker's name. A code that the path has twice, as in `P01/P01`, is said once."""
    return " ".join(
        part for at, part in enumerate(parts) if part and (part.isdigit() or part not in parts[:at])
    )
