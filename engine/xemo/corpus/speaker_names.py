"""Who speaks, where names such as `P01_before` and `P01_after` are all that says so."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from xemo.corpus.atoms import atoms_of, composed, is_date, is_personal, key_of
from xemo.corpus.folder_words import is_impersonal, kind_of
from xemo.corpus.spellings import is_nobody, speaker_key
from xemo.corpus.visits import LETTERS, occasions_in
from xemo.language import some_of, tr
from xemo.progress import Progress
from xemo.questions import Answer, Question
from xemo.text.emotions import is_emotion
from xemo.text.file_names import stem_of

TOPIC = "speaker_names"


@dataclass(frozen=True)
class SpeakersByName:
    speakers: list[str]
    """Empty where the names are not taken for speakers."""
    question: Question

    @property
    def notes(self) -> tuple[str, ...]:
        note = tr("Names that differ only by the visit were read as one speaker: {}.")
        return (note.format(_listed(self.speakers)),) if self.speakers and not self.question.is_open else ()


class _Piece(NamedTuple):
    """A word, a number, or a word with its number."""

    text: str
    word: str
    number: str

    @property
    def key(self) -> str:
        return self.word + self.number

    @property
    def is_code(self) -> bool:
        # `Voice 001` is also what telephones call a recording.
        return bool(self.number) and is_personal(self.word) and self.word != "voice"


_NO_PIECE = _Piece("", "", "")


def speakers_by_name(
    names: Sequence[str],
    from_folders: Sequence[str],
    visits: Sequence[str],
    groups: Sequence[str],
    chosen: str | None,
    progress: Progress,
) -> SpeakersByName | None:
    """None where the folders are people already, or no name comes again at another visit.

    A code such as `P01` is a person. A word may be one, and is taken until the user says otherwise. Any other
    number may count one person's clips, so it waits for the user's word.
    """
    groups, pieces = groups or [""] * len(names), []
    for name, folder, visit, group in zip(names, from_folders, visits, groups, strict=True):
        progress.check()
        if visit and folder not in ("", group) and not any(occasions_in(folder)):
            return None
        in_folder = _pieces(folder, visit) if folder != group else ()
        pieces.append(in_folder or _pieces(stem_of(name).rpartition("/")[2], visit))
    people, leads = _people(pieces, visits)
    visits_by_person = defaultdict(set)
    for person, visit in zip(people, visits, strict=True):
        if person.key and visit:
            visits_by_person[person.key].add(visit)
    found = {each for each in people if each.key}
    has_codes, again = (
        any(each.is_code for each in found),
        sum(len(own) > 1 for own in visits_by_person.values()),
    )
    if not again or (not has_codes and 3 * again < len(visits_by_person)):
        return None

    # `control/P01` and `patients/P01` may be one person or two.
    options = {"alone": _spelt([each.text for each in people])}
    within = [
        person and " ".join(filter(None, (group, lead, person)))
        for person, group, lead in zip(options["alone"], groups, leads, strict=True)
    ]
    if len(set(within := _spelt(within))) > len(set(options["alone"])):
        options["grouped"] = within
    is_sure = all(each.is_code for each in found) and "grouped" not in options
    is_likely = has_codes or not any(each.number for each in found)
    is_grouped = any(groups) or any(kind_of(key_of(lead), "groups", "controls") for lead in set(leads))
    guess = ("grouped" if is_grouped else "alone") if is_likely else ""
    taken = guess if chosen is None else chosen
    speakers = options.get(taken, options["alone"]) if taken else []

    text = (
        tr("Are {} the speakers, each recorded at several visits? For now they are.")
        if speakers
        else tr("Are {} the speakers, or the numbers of clips? Until you say, they are not speakers.")
    ).format(_listed(speakers or options["alone"]))
    answers = [
        Answer(tr("Speakers: {}").format(_listed(own)), TOPIC, value) for value, own in options.items()
    ]
    none = Answer(tr("The names give no speaker"), TOPIC, "")
    return SpeakersByName(speakers, Question(TOPIC, text, (*answers, none), chosen is None and not is_sure))


def _people(pieces: Sequence[Sequence[_Piece]], visits: Sequence[str]) -> tuple[list[_Piece], list[str]]:
    """Each name's code, or else the first piece that sets it apart; and the words before a code."""
    counts = Counter(
        key for own, visit in zip(pieces, visits, strict=True) if visit for key in {each.key for each in own}
    )
    everywhere = sum(map(bool, visits))
    varying = [[each for each in own if counts[each.key] < everywhere] for own in pieces]
    codes = [next((each for each in own if each.is_code), None) for own in pieces]
    firsts, seconds = ([own[at] if own[at:] else _NO_PIECE for own in varying] for at in (0, 1))
    if any(codes):
        # Beside `P01`, `C01` is somebody too, but `sound check` is not.
        people = [
            code or (first if visit and first.word and first.number else _NO_PIECE)
            for code, first, visit in zip(codes, firsts, visits, strict=True)
        ]
        leads = [
            " ".join(each.text for each in own[: own.index(code)] if not each.number) if code in own else ""
            for code, own in zip(codes, varying, strict=True)
        ]
        return people, leads
    # A surname goes with its first name, where a task comes with everyone's.
    pairs = {(first.key, second.key) for first, second in zip(firsts, seconds, strict=True)}
    are_words = not any(each.number for each in (*firsts, *seconds))
    if are_words and len(pairs) < 1.5 * max(len(set(side)) for side in zip(*pairs, strict=True)):
        firsts = [
            _Piece(f"{first.text} {second.text}".strip(), first.word + second.word, "")
            for first, second in zip(firsts, seconds, strict=True)
        ]
    visited = {each.key for each, visit in zip(firsts, visits, strict=True) if visit}
    return [each if each.key in visited else _NO_PIECE for each in firsts], [""] * len(pieces)


@lru_cache(4096)
def _pieces(text: str, visit: str) -> tuple[_Piece, ...]:
    """Those that could name somebody."""
    return tuple(
        each
        for part in _around_visits(composed(text), visit)
        for each in _cut(part)
        if not (kind_of(each.word, "clips", "occasions") or is_nobody(each.text))
        and not (is_emotion(each.word) and not kind_of(each.word, "names"))
        and (each.number or kind_of(each.word, "groups") or not is_impersonal(each.word))
    )


def _around_visits(text: str, visit: str) -> Iterator[str]:
    start, lettered = 0, {(each.kind, each.number) for each in occasions_in(visit)}
    for each in occasions_in(text):
        # The `T01` of `T01_pre` is no visit.
        if each.kind not in LETTERS or (
            (each.kind, each.number) in lettered and each.text.lower() in visit.lower()
        ):
            yield text[start : each.start]
            start = each.start + len(each.text)
    yield text[start:]


def _cut(text: str) -> Iterator[_Piece]:
    atoms = [each for each in atoms_of(text) if not is_date(each.key)]
    while atoms:
        first = last = atoms.pop(0)
        word, number = ("", first.key) if first.key.isdigit() else (first.key, "")
        if word and atoms and atoms[0].key.isdigit():
            takes_one = len(word) == 1 or is_personal(word) or kind_of(word, "clips", "occasions", "storage")
            if takes_one or atoms[0].start == first.end:
                number = (last := atoms.pop(0)).key
        yield _Piece(text[first.start : last.end], word, number)


def _spelt(names: Sequence[str]) -> list[str]:
    """`p1` as `P01`, if that came first."""
    first: dict[str, str] = {}
    spellings = {name: first.setdefault(key_of(name), name) for name in dict.fromkeys(names)}
    return [spellings[name] for name in names]


def _listed(speakers: Sequence[str]) -> str:
    return some_of(sorted(set(speakers) - {""}, key=speaker_key))
