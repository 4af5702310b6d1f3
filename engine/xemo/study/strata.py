"""The strata of a study's check by ear: one for each participant at each visit."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from xemo.corpus.clips import Corpus
from xemo.labelling.turns import Stratum
from xemo.results.predictions import Prediction, Predictions
from xemo.study.columns import MOST_LEVELS
from xemo.study.participants import of_participants, participant_names
from xemo.tables.headings import is_heading_for
from xemo.text.numbers import parse_number

_MOST_GROUPS, _FEWEST_PEERS = 8, 4
"""A further column divides the groups only while they stay this few, and this large on average."""
_FEWEST_UTTERANCES = 3
_MOST_UNNAMED_VISITS = 4
_SECONDS_OF_A_VISIT = 60


@dataclass
class _Speech:
    """One participant's utterances in one file that have the same values in all columns."""

    participant: str
    path: Path
    values: Mapping[str, str]
    rows: list[int]
    seconds: float = 0.0


def strata_of(corpus: Corpus, predictions: Predictions) -> dict[int, Stratum] | None:
    """Give each row of the participants' speech its stratum. Return None if the corpus has nothing to study.

    Filters play no part, since a sample that was drawn for one question would be lopsided for the next.
    """
    if not any(_can_be_studied(corpus, name) for name in _own_columns(corpus)):
        return None
    speech = _gathered(corpus, of_participants(predictions))
    columns = sorted(
        (name for name in _own_columns(corpus) if _describes_whole_recordings(speech, name)),
        key=lambda name: (
            name != corpus.manifest.visit,
            not _names_the_design(name),
            _count_levels(speech, name),
        ),
    )
    groups = list(_group_columns(speech, [name for name in columns if _is_lasting(speech, name)]))
    dividing = list(_dividing_columns(speech, [name for name in columns if name not in groups], corpus))
    visit = [name for name in dividing if _count_levels(speech, name) <= MOST_LEVELS][:1]
    strata: dict[int, Stratum] = {}
    for each in speech:
        fields = (tuple(each.values[name] for name in names) for names in (groups, visit, dividing))
        strata |= dict.fromkeys(each.rows, Stratum(each.participant, *fields))
    return strata


def _own_columns(corpus: Corpus) -> list[str]:
    """List the columns other than takes, and other than the participants' own IDs."""
    manifest = corpus.manifest
    spare = {*manifest.spare_parts, *(sheet.id_heading for sheet in manifest.sheets)}
    return [name for name in corpus.columns if name not in spare]


def _can_be_studied(corpus: Corpus, name: str) -> bool:
    """Tell whether a column has a few levels to compare, or numbers to relate the speech to."""
    if all(clip.columns.get(name, "") in ("", clip.recording.speaker) for clip in corpus.clips):
        return False
    values = set(map(_plain, {clip.columns.get(name, "") for clip in corpus.clips})) - {""}
    if len(values) <= MOST_LEVELS:
        return len(values) > 1
    return 2 * sum(parse_number(each) is not None for each in values) > len(values)


def _gathered(corpus: Corpus, rows: Sequence[Prediction]) -> list[_Speech]:
    """Group the utterances by participant, file and the values of the corpus's own columns."""
    names, speech = _own_columns(corpus), dict[Hashable, _Speech]()
    for each, participant in zip(rows, participant_names(corpus, rows), strict=True):
        path, values = each.recording.path, tuple(map(each.segment.columns.get, names))
        if (own := speech.get(key := (participant, path, values))) is None:
            plain = {name: _plain(value or "") for name, value in zip(names, values, strict=True)}
            own = speech[key] = _Speech(_plain(participant), path, plain, [])
        assert each.row is not None
        own.rows.append(each.row)
        own.seconds += (each.end or 0) - (each.start or 0)
    return list(speech.values())


def _describes_whole_recordings(speech: Sequence[_Speech], name: str) -> bool:
    """Tell whether a participant keeps one value throughout each file, unlike a section of an interview."""
    values: dict[tuple[str, Path], str] = {}
    return all(
        values.setdefault((each.participant, each.path), each.values[name]) == each.values[name]
        for each in speech
    )


def _is_lasting(speech: Sequence[_Speech], name: str) -> bool:
    """Tell whether each participant has one value in a column. A group may be missing at some visits."""
    values = {(each.participant, each.values[name]) for each in speech}
    if is_heading_for(name, "group"):
        values = {(participant, value) for participant, value in values if value}
    return len(values) == len(dict(values))


def _group_columns(speech: Sequence[_Speech], names: Sequence[str]) -> Iterator[str]:
    """Choose the columns that put participants in groups, and not those such as an age, which few share."""
    people, chosen = len({each.participant for each in speech}), list[str]()
    for name in names:
        few_enough = _count_levels(speech, *chosen, name) <= min(_MOST_GROUPS, people / _FEWEST_PEERS)
        if few_enough or (not chosen and _names_the_design(name)):
            chosen.append(name)
            yield name


def _dividing_columns(speech: Sequence[_Speech], names: Sequence[str], corpus: Corpus) -> Iterator[str]:
    """Choose the columns that divide a participant's speech into visits, and not into single clips."""
    strata: list[Hashable] = [each.participant for each in speech]
    for name in names:
        parts = [(whole, each.values[name]) for whole, each in zip(strata, speech, strict=True)]
        if len(set(parts)) == len(set(strata)):
            continue
        is_named = _names_the_design(name) and _count_levels(speech, name) <= MOST_LEVELS
        if name == corpus.manifest.visit or is_named or _are_like_visits(speech, parts):
            strata = list(parts)
            yield name


def _are_like_visits(speech: Sequence[_Speech], parts: Sequence[tuple[Hashable, str]]) -> bool:
    """Tell whether the parts into which a column divides strata have several utterances, and are few or long.

    `parts` has the undivided stratum and the column's value for each item of `speech`.
    """
    utterances: dict[Hashable, Counter[str]] = defaultdict(Counter)
    seconds: dict[Hashable, float] = defaultdict(float)
    for (whole, value), each in zip(parts, speech, strict=True):
        utterances[whole][value] += len(each.rows)
        seconds[whole, value] += each.seconds
    divided = [counts.values() for counts in utterances.values() if len(counts) > 1]
    are_few = median(map(len, divided)) <= _MOST_UNNAMED_VISITS
    are_long = median(seconds.values()) >= _SECONDS_OF_A_VISIT
    return median(map(min, divided)) >= _FEWEST_UTTERANCES and (are_few or are_long)


def _count_levels(speech: Sequence[_Speech], *names: str) -> int:
    """Count the different combinations of values that these columns have."""
    return len({tuple(each.values[name] for name in names) for each in speech})


def _names_the_design(name: str) -> bool:
    """Tell whether a heading means a group or a visit."""
    return is_heading_for(name, "group", "visit")


def _plain(value: str) -> str:
    """Return a value without case or spare spaces."""
    return " ".join(value.casefold().split())
