"""The parts of paths, as columns.

A path is cut into parts by its own text alone, so renaming one file never changes how another is read.
`site1/P01_mother_pre_2.wav` gives these, and a second part of one kind gets a heading such as "code 2":

    site   code  role    visit  number
    site1  P01   mother  pre    2
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple

from xemo.corpus.sources.atoms import Atom, Code, atoms_of, composed, is_date, joined_key
from xemo.corpus.sources.visits import LETTERS, occasion_at, visit_key
from xemo.corpus.spellings import is_nobody
from xemo.corpus.vocabulary import is_personal, kind_of
from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.progress import Progress
from xemo.text.emotions import meaning_of

PREFIX = "prefix"
"""The heading of the column that holds the letters of the codes."""

_LONGEST_INITIALS = 4


class Kind(Enum):
    """What a part's own text says that it is."""

    DATE = auto()
    VISIT = auto()
    TAKE = auto()
    """A count of clips, or of the parts of one interview: `take 2`, `part1`, `ZOOM0003`."""
    GROUP = auto()
    """A group or a place: `control`, `site1`."""
    ROLE = auto()
    """Somebody's place in a family or a conversation: `mother`."""
    CODE = auto()
    """Letters with a number: `P01`."""
    NUMBER = auto()
    WORD = auto()
    """A word that XEmo does not know, which may be a person's name."""
    COMMON_WORD = auto()
    """A word that is nobody's name: `interview`, `final`, `angry`."""

    # Enum's own hash is a Python function, which would be called for every part of every path.
    __hash__ = object.__hash__


KINDS_OF_ID = (Kind.CODE, Kind.NUMBER, Kind.WORD)
"""The kinds of part that can identify somebody."""


class Part(NamedTuple):
    """One piece of a path, such as a code, a word or a number, with its kind and its key for comparison."""

    text: str
    kind: Kind
    heading: str
    """The heading of its column, before parts of one kind are numbered."""
    atoms: tuple[str, ...]
    key: str
    """The key by which it is compared, which is the same for all its spellings."""
    code: Code | None
    """The letters and the number that it consists of, if it does."""
    gap: str
    """The signs between this part and the one before it, or a slash at the start of a name."""


HeadedParts = tuple[tuple[str, Part], ...]
"""The parts of one path in their order, each with the heading of its column."""


@dataclass(frozen=True, eq=False)
class NameColumn:
    """One part of the paths. A path that lacks the part has None."""

    heading: str
    parts: Sequence[Part | None]
    position: float
    """How many parts stand before this one in a path, on average."""

    @cached_property
    def counts(self) -> Counter[Part]:
        return Counter(filter(None, self.parts))

    @cached_property
    def keys(self) -> list[str]:
        return [part.key if part else "" for part in self.parts]

    @cached_property
    def values(self) -> list[str]:
        """Each path's part in its commonest spelling, so that `p1` is shown as `P01` among many of those."""
        spellings: dict[str, str] = {"": ""}
        for part, _ in self.counts.most_common():
            spellings.setdefault(part.key, part.text)
        return [spellings[key] for key in self.keys]

    @cached_property
    def varies(self) -> bool:
        return len(set(self.keys)) > 1

    @cached_property
    def has_personal_codes(self) -> bool:
        """Whether a third or more of the parts are codes such as `P01`. `C01` may stand beside those."""
        personal = (
            count
            for part, count in self.counts.items()
            if part.kind is Kind.CODE and part.code and is_personal(part.code.prefix)
        )
        return 3 * sum(personal) >= max(self.counts.total(), 1)

    @property
    def examples(self) -> str:
        return some_of(sorted(set(self.values) - {""}))

    def is_mostly(self, *kinds: Kind) -> bool:
        """Tell whether more than half of the column's parts are of these kinds."""
        return (
            2 * sum(count for part, count in self.counts.items() if part.kind in kinds) > self.counts.total()
        )


@dataclass(frozen=True)
class NameParts:
    """The parts of many paths, by path and by column."""

    paths: Sequence[HeadedParts]
    columns: dict[str, NameColumn]

    @classmethod
    def of(cls, paths: Sequence[str], progress: Progress) -> "NameParts":
        """Cut paths that have forward slashes and no extension."""
        headed = []
        for path in paths:
            progress.check()
            folder, _, name = path.rpartition("/")
            headings, of_folders = _headed_folders(folder)
            headed.append(of_folders + _headed(parts_of(name), headings))
        return cls._in_columns(headed)

    def with_visits(self, keys: Collection[str]) -> "NameParts":
        """Take the codes that have these keys for visits, which renumbers the codes after them."""

        def as_meant(part: Part) -> Part:
            return part._replace(kind=Kind.VISIT, heading="visit") if part.key in keys else part

        return self._in_columns(
            [_headed(tuple(as_meant(part) for _, part in path), ()) for path in self.paths]
        )

    @classmethod
    def _in_columns(cls, paths: Sequence[HeadedParts]) -> "NameParts":
        """Arrange the paths' parts in columns by heading, with one more for codes' prefixes if they vary."""
        parts: dict[str, list[Part | None]] = {}
        positions: dict[str, int] = {}
        for place, path in enumerate(paths):
            for position, (heading, part) in enumerate(path):
                if heading not in parts:
                    parts[heading], positions[heading] = [None] * len(paths), 0
                parts[heading][place] = part
                positions[heading] += position
        columns = [
            NameColumn(heading, own, positions[heading] / (len(own) - own.count(None)))
            for heading, own in parts.items()
        ]
        prefixes = [_prefixes(column) for column in columns if column.heading == "code"]
        columns += [column for column in prefixes if len({part.key for part in column.counts}) > 1]
        return cls(paths, {each.heading: each for each in sorted(columns, key=lambda each: each.position)})

    def take(self, places: Sequence[int]) -> "NameParts":
        """Return the parts of the paths at these places, where a path may come several times."""
        columns = {
            heading: NameColumn(heading, [column.parts[place] for place in places], column.position)
            for heading, column in self.columns.items()
        }
        return NameParts([self.paths[place] for place in places], columns)

    def is_in_folders(self, column: NameColumn) -> bool:
        """Tell whether a part lies in the folders' names, and not in the files' own, in most paths."""
        in_folders = sum(
            any(part.gap == "/" for _, part in path[at + 1 :])
            for path in self.paths
            for at, (heading, _) in enumerate(path)
            if heading == column.heading
        )
        return 2 * in_folders > column.counts.total()

    def named(self, headings: str) -> list[NameColumn]:
        """Return the columns that a setting such as "site+code" names."""
        wanted = [heading.strip().lower() for heading in headings.split("+") if heading.strip()]
        if unknown := [heading for heading in wanted if heading not in self.columns]:
            known = [f"“{name}” ({column.examples})" for name, column in self.columns.items()]
            problem = tr("The names have no part “{}”. Their parts are {}.")
            raise XemoError(problem.format(unknown[0], some_of(known, 12)))
        return [self.columns[heading] for heading in wanted]


def joined_values(columns: Sequence[NameColumn]) -> list[str]:
    """Return each path's values in these columns, with spaces between them."""
    return [" ".join(filter(None, own)) for own in zip(*(column.values for column in columns), strict=True)]


def _prefixes(codes: NameColumn) -> NameColumn:
    """Return the letters of the codes as a column, since `HC01` and `PD01` often stand for two groups."""
    letters = {
        part: Part(
            part.text.rstrip("0123456789 _-.#"), Kind.WORD, PREFIX, (), part.code.prefix, None, part.gap
        )
        for part in codes.counts
        if part.code
    }
    return NameColumn(PREFIX, [letters.get(part) if part else None for part in codes.parts], codes.position)


@lru_cache(4096)
def parts_of(name: str) -> tuple[Part, ...]:
    """Cut the name of one file or folder, or a sheet's cell, into parts."""
    atoms, name = atoms_of(name), composed(name)
    parts, at = [], 0
    while at < len(atoms):
        kind, heading, length = _part_at(atoms, at, name)
        keys = tuple(atom.key for atom in atoms[at : at + length])
        text = name[atoms[at].start : atoms[at + length - 1].end]
        key = visit_key(text) if kind is Kind.VISIT else joined_key(keys)
        code = Code("".join(keys[:-1]), keys[-1]) if keys[-1].isdigit() else None
        gap = name[atoms[at - 1].end : atoms[at].start] if at else "/"
        parts.append(Part(text, kind, heading, keys, key, code, gap))
        at += length
    return tuple(parts)


@lru_cache(4096)
def _headed_folders(folders: str) -> tuple[tuple[str, ...], HeadedParts]:
    """Return the plain headings of the parts of a path's folders, and the parts under numbered headings."""
    headings: tuple[str, ...] = ()
    headed: HeadedParts = ()
    for folder in folders.split("/"):
        headed += _headed(parts_of(folder), headings)
        headings += tuple(part.heading for part in parts_of(folder))
    return headings, headed


@lru_cache(4096)
def _headed(parts: tuple[Part, ...], earlier: tuple[str, ...]) -> HeadedParts:
    """Give each part of a name its column's heading. `earlier` has the headings of the parts before it."""
    headed = []
    for part in parts:
        earlier += (part.heading,)
        count = earlier.count(part.heading)
        headed.append((part.heading if count == 1 else f"{part.heading} {count}", part))
    return tuple(headed)


def _part_at(atoms: Sequence[Atom], at: int, name: str) -> tuple[Kind, str, int]:
    """Return the kind and the heading of the part that begins with this atom, and how many atoms it has."""
    word = atoms[at].key
    if is_date(word):
        return Kind.DATE, "date", 1
    if (occasion := occasion_at(atoms, at, name)) and occasion.kind not in LETTERS:
        return Kind.VISIT, "visit", occasion.length
    if word.isdigit():
        return Kind.NUMBER, "number", 1
    following = atoms[at + 1].key if at + 1 < len(atoms) else ""
    # The `b` of `T1b_2` belongs to the number before it, but the `T` of `P01T2` begins a part.
    if len(word) == 1 and _touches_a_number(atoms, at, -1) and not _touches_a_number(atoms, at, 1):
        return Kind.WORD, "letter", 1
    is_lettered = len(following) == 1 and not (
        at + 2 < len(atoms) and atoms[at + 2].start == atoms[at + 1].end
    )
    if kind_of(word, "places") and (following.isdigit() or is_lettered):
        return Kind.GROUP, word, 2
    # The 6 of `A_6months` belongs to the visit.
    has_number = following.isdigit() and (
        atoms[at].end == atoms[at + 1].start or not occasion_at(atoms, at + 1, name)
    )
    if has_number and (numbered := _numbered_word(atoms[at], atoms[at + 1], name)):
        return *numbered, 2
    if (kind := _kind_of_word(word)) is not Kind.WORD:
        return kind, "role" if kind is Kind.ROLE else "word", 1
    # `Anna Smith` and `Anna-Maria` are one name each.
    end = at + 1
    while end < len(atoms) and name[atoms[end - 1].end : atoms[end].start] in ("", " ", "-"):
        if atoms[end].key[0].isdigit() or _part_at(atoms[: end + 2], end, name)[0] is not Kind.WORD:
            break
        end += 1
    return Kind.WORD, "word", end - at


def _touches_a_number(atoms: Sequence[Atom], at: int, step: int) -> bool:
    """Tell whether the atom before or after this one is a number, with no sign between them."""
    if not 0 <= at + step < len(atoms):
        return False
    own, other = atoms[at], atoms[at + step]
    return other.key.isdigit() and (other.end == own.start or own.end == other.start)


def _numbered_word(word: Atom, number: Atom, name: str) -> tuple[Kind, str] | None:
    """Return the kind and the heading of a word and its number, or None where they are two parts."""
    text, digits = name[word.start : word.end], number.end - number.start
    # `K01` and `CD01` are codes, whatever else those letters can mean. `MP3` is none.
    if len(text) == 1 or (text.isupper() and len(text) == 2 <= digits):
        return Kind.CODE, "code"
    if kind_of(word.key, "parts"):
        return Kind.TAKE, "part"
    # `Voice 001` is what telephones call a recording.
    if kind_of(word.key, "clips") or word.key == "voice":
        return Kind.TAKE, "take"
    if kind_of(word.key, "tasks"):
        return None
    touches = word.end == number.start
    if kind_of(word.key, "storage", "occasions") and not is_personal(word.key):
        return (Kind.COMMON_WORD, "word") if touches else None
    are_initials = text.isupper() and len(text) <= _LONGEST_INITIALS
    is_code = touches or are_initials or kind_of(word.key, "people", "codes", "groups", "controls")
    return (Kind.CODE, "code") if is_code else None


@lru_cache(4096)
def _kind_of_word(word: str) -> Kind:
    """Classify a word as a role, a group, a common word such as a task, or an unknown word."""
    if kind_of(word, "roles"):
        return Kind.ROLE
    if kind_of(word, "groups", "controls") or word == "patient":
        return Kind.GROUP
    is_emotion = meaning_of(word) is not None and not kind_of(word, "names")
    is_common = kind_of(word, "tasks", "storage", "occasions", "clips", "people") or is_nobody(word)
    return Kind.COMMON_WORD if is_emotion or is_common else Kind.WORD
