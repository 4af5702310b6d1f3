"""The whole name of each path's visit, so that two visits are never pooled, and one is never split.

What a single participant has decides. If `P01` comes with both `post1` and `post2`, or with both `day-1` and
`day1`, those are two visits. If nobody has both `T2` and `session 2`, they are spellings of one.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from xemo.corpus.sources.name_parts import PREFIX, HeadedParts, Kind, NameColumn, NameParts
from xemo.corpus.sources.visits import visit_key, visit_meaning
from xemo.corpus.spellings import in_commonest_spelling
from xemo.corpus.suggest.evidence import values_by
from xemo.language import some_of, tr
from xemo.questions import Answer, Question

_MOST_VARIANTS = 6
"""More numbers than this after one visit, or more unknown words in the visit's place, count clips."""


class VisitNames:
    """Reads the visits, given the heading and the key of each part that is a known word for one."""

    def __init__(self, names: NameParts, known: Collection[tuple[str, str]]) -> None:
        self._paths = names.paths
        self._places = [
            [at for at, (heading, part) in enumerate(path) if (heading, part.key) in known]
            for path in names.paths
        ]
        self._people = _likely_people(names, {heading for heading, _ in known}, self._places)
        self._owners = self._people.keys if self._people else [" "] * len(names.paths)
        self.unknown_parts: set[tuple[str, str]] = set()
        """The heading and the key of each part that is a visit only by where it stands."""
        self._stems = self._known_visits()
        self._endings = self._telling_endings()
        self._add_unknown_visits()

    def values(self) -> list[str]:
        """Return each path's visit as most paths spell it, or an empty string."""
        pairs = zip(self._stems, self._endings, strict=True)
        texts = [stem + _written(ending) if ending else stem for stem, ending in pairs]
        return in_commonest_spelling(texts, visit_key)

    def question(self, values: Sequence[str]) -> Question | None:
        """Ask where several visits have the same endings, since `pre1` and `post1` may be first takes."""
        stems = values_by([_written(each) if each else "" for each in self._endings], self._stems)
        if sum(len(own) > 1 for own in stems.values()) < 2:
            return None
        place = next(place for place, ending in enumerate(self._endings) if ending)
        own = [self._paths[place][at][0] for at in self._places[place]]
        whole = [*own, *(heading for heading, _ in self._endings[place])]
        apart, together = (
            Answer(
                tr("The visits are {}").format(some_of(sorted(set(each) - {""}))),
                "visit_column",
                "+".join(by),
            )
            for each, by in ((values, whole), (self._stems, own))
        )
        alike = {value for value, stem in zip(values, self._stems, strict=True) if stem == self._stems[place]}
        text = tr("Are {} different visits, or takes at one visit? For now they are different visits.")
        text = text.format(some_of([f"“{each}”" for each in sorted(alike)]))
        return Question("visit_column", text, (apart, together))

    def _known_visits(self) -> list[str]:
        """Return the known words of each path, in one spelling for each visit."""
        words = [
            tuple(path[at][1].text for at in own) for path, own in zip(self._paths, self._places, strict=True)
        ]
        counts = Counter(words)
        # `visit1/P01_session1` names its visit twice, unless another path has `visit1/P01_session2`.
        key = visit_meaning if all(len(set(map(visit_meaning, own))) < 2 for own in counts) else visit_key
        texts = {own: " ".join({key(word): word for word in own}.values()) for own in counts}
        seen: dict[tuple[str, object], set[str]] = defaultdict(set)
        for owner, own in set(zip(self._owners, words, strict=True)):
            seen[owner, visit_meaning(texts[own])].add(visit_key(texts[own]))
        ambiguous = {meaning for (owner, meaning), keys in seen.items() if owner and len(keys) > 1}
        commonest: dict[object, str] = {}
        for own, _ in counts.most_common():
            meaning = visit_meaning(text := texts[own])
            texts[own] = commonest.setdefault(visit_key(text) if meaning in ambiguous else meaning, text)
        return [texts[own] for own in words]

    def _telling_endings(self) -> list[HeadedParts]:
        """Return the parts after each path's visit that make it one of its own, like `post_3m`."""
        endings = [
            self._ending(path, own[-1]) if own else ()
            for path, own in zip(self._paths, self._places, strict=True)
        ]
        if not any(endings):
            return endings
        by_visit: dict[str, dict[str, set[HeadedParts]]] = defaultdict(lambda: defaultdict(set))
        for stem, owner, ending in zip(self._stems, self._owners, endings, strict=True):
            if stem:
                by_visit[stem][owner].add(ending)
        has_a_bare_visit = any(all(own == {()} for own in owners.values()) for owners in by_visit.values())
        telling = set()
        for stem, owners in by_visit.items():
            distinct = set().union(*owners.values())
            with_several = sum(len(own) > 1 for own in owners.values())
            # A number that stands apart is a take, unless most participants have it, and only at some visits.
            is_by_design = has_a_bare_visit and with_several > max(1, len(owners) / 2)
            if with_several and len(distinct) <= _MOST_VARIANTS:
                telling |= {(stem, each) for each in distinct if each and (is_by_design or _is_no_take(each))}
        return [
            each if (stem, each) in telling else () for stem, each in zip(self._stems, endings, strict=True)
        ]

    def _ending(self, path: HeadedParts, at: int) -> HeadedParts:
        """Return the number or letter that follows a visit's part, with any unit after that."""
        end = at + 1
        for heading, part in path[end:]:
            is_first = end == at + 1
            # Dots are no decimal points in a name such as `P01.T1.2`, and `01` counts clips.
            is_number = part.kind is Kind.NUMBER and is_first and part.text[0] != "0"
            is_number = is_number and part.gap != "/" and not part.gap == path[at][1].gap == "."
            is_letter = (
                part.kind is Kind.WORD and not part.gap and (not is_first or part.key in tuple("abcd"))
            )
            if not (is_number or is_letter) or (self._people and heading == self._people.heading):
                break
            end += 1
        return path[at + 1 : end]

    def _add_unknown_visits(self) -> None:
        """Take a word for a visit if it stands where the known ones do, and never beside one: `BL`, `M3`."""
        if not self._people or all(self._places):
            return
        people = [
            next((at for at, (heading, _) in enumerate(path) if heading == self._people.heading), None)
            for path in self._paths
        ]
        cases = list(zip(self._paths, self._places, people, strict=True))
        steps = Counter(own[0] - at for _, own, at in cases if own and at is not None)
        beside = {part.key for path, own, _ in cases if own for _, part in path}
        found, bearers = {}, defaultdict(set)
        for step, _ in steps.most_common(1):
            for place, (path, own, at) in enumerate(cases):
                if not own and at is not None and 0 <= at + step < len(path):
                    heading, part = path[at + step]
                    if part.kind in (Kind.WORD, Kind.COMMON_WORD, Kind.CODE) and part.key not in beside:
                        found[place] = heading, part
                        # The people of `P01-001_M3` and `P01-002_M3` share a code.
                        bearers[part.key].add(tuple(each.key for _, each in path[at : at + max(step, 1)]))
        usual = {key for key, own in bearers.items() if len(own) > max(1, len(set(self._owners)) / 3)}
        spellings: dict[str, str] = {}
        for place, (heading, part) in found.items() if len(usual) <= _MOST_VARIANTS else ():
            if part.key in usual:
                self._stems[place] = spellings.setdefault(part.key, part.text)
                self.unknown_parts.add((heading, part.key))


def _likely_people(
    names: NameParts, of_visits: Collection[str], places: Sequence[list[int]]
) -> NameColumn | None:
    """Return the part that most likely says whose a recording is, before anybody has decided that.

    It stands beside most of the known visits. `places` says where in each path those are.
    """
    marked = [place for place, own in enumerate(places) if own]
    columns = [
        column
        for heading, column in names.columns.items()
        if heading not in (*of_visits, PREFIX, "letter")
        and 2 * sum(bool(column.keys[at]) for at in marked) > len(marked)
    ]
    codes = [column for column in columns if column.is_mostly(Kind.CODE)]
    if codes:
        return max(codes, key=lambda column: (column.varies, column.has_personal_codes))
    others = [column for column in columns if column.is_mostly(Kind.WORD, Kind.NUMBER) and column.varies]
    return max(others, key=lambda column: len(set(column.keys)), default=None)


def _is_no_take(ending: HeadedParts) -> bool:
    """Tell whether an ending touches its visit, as in `post2` and `T1.5`, or has a unit, as in `post_3m`."""
    return ending[0][1].gap in ("", ".", ",") or len(ending) > 1


def _written(ending: HeadedParts) -> str:
    """Join parts of a name as they were written, with their separators."""
    return "".join(part.gap + part.text for _, part in ending)
