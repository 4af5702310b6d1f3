"""A sheet whose columns have their roles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.label_tables.columns import find_roles
from xemo.corpus.sources.label_tables.formats import KALDI_FILES
from xemo.language import tr
from xemo.tables.grid import Grid
from xemo.tables.headings import TIMES, rank_as, unit_in
from xemo.text.emotions import meaning_of
from xemo.text.numbers import parse_number
from xemo.text.spelling import folded

LABELS = ("emotion", "valence")

_INDEX_HEADING = re.compile(r"|unnamed: ?\d+|__index_level_\d+__", re.IGNORECASE)
_SIDES = {"a": 0, "b": 1, "l": 0, "r": 1, "left": 0, "right": 1}
# O is another emotion, and X is that the raters did not agree.
_MSP_PODCAST = {
    "A": "anger", "S": "sadness", "H": "happiness", "U": "surprise", "F": "fear", "D": "disgust",
    "C": "contempt", "N": "neutral", "O": "", "X": "",
}  # fmt: skip


@dataclass(frozen=True)
class LabelTable:
    grid: Grid
    roles: dict[str, int]
    codes: dict[str, str] = field(default_factory=dict)
    """What the letters in its column of emotions stand for."""
    channels: dict[str, int] = field(default_factory=dict)
    """The channel, counted from 0, for each value in its column of channels."""
    unit: str = ""
    """That of its times, where the headings do not decide."""

    @property
    def has_labels(self) -> bool:
        return "emotion" in self.roles or "valence" in self.roles

    @property
    def other_columns(self) -> list[int]:
        """Those that stay on the clips: ratings, channels, and all without a role but a dumped index."""
        grid, headed = self.grid, any(self.grid.given)
        used = {
            place
            for role, place in self.roles.items()
            if role != "channel" and (role != "valence" or not _is_rated(grid, place))
        }
        return [
            place
            for place, heading in enumerate(grid.given)
            if place not in used and not (headed and _INDEX_HEADING.fullmatch(heading))
        ]

    @property
    def units(self) -> dict[str, str]:
        """For each role that is a time. A heading that names none has the start's or the end's."""
        named = {role: unit_in(self.grid.given[self.roles[role]]) for role in TIMES if role in self.roles}
        shared = named.get("start") or named.get("end") or "s"
        return {role: self.unit or unit or shared for role, unit in named.items()}

    def by_role(self, cells: list[str]) -> dict[str, str]:
        return {role: cells[place] for role, place in self.roles.items()}

    def without(self, *roles: str) -> "LabelTable":
        return replace(self, roles={role: place for role, place in self.roles.items() if role not in roles})

    @property
    def remarks(self) -> Iterator[str]:
        """What the user could not tell from the headings alone."""
        grid, column = self.grid, self.roles.get("emotion")
        if column is not None and rank_as("emotion", grid.given[column]) is None:
            yield tr("The emotions are from “{}” in {}.").format(grid.headings[column], grid.sheet.name)
        if (column := self.roles.get("valence")) is not None and rank_as(
            "vague", grid.given[column]
        ) is not None:
            yield tr("The valences are from “{}” in {}.").format(grid.headings[column], grid.sheet.name)
        starts = [heading for heading in grid.given if rank_as("start", heading) is not None]
        if starts and not grid.has("end", "duration") and "start" not in self.roles:
            yield tr("{} has “{}” but no column for the end, so whole files are used.").format(
                grid.sheet.name, starts[0]
            )
        if not any(grid.given) and "speaker" not in self.roles and len(grid.given) > len(self.roles):
            yield tr("{} has no headings, so none of its columns was taken for the speaker.").format(
                grid.sheet.name
            )


def table_of(grid: Grid, file_column: int, settings: CorpusSettings) -> LabelTable:
    """Beside emotions, ratings give the valence only if asked to. Numbers as labels are codes, likewise."""
    roles = find_roles(grid, file_column, settings.columns)
    guessed = "emotion" not in roles and settings.columns.emotion is settings.columns.valence is None
    if guessed and "valence" in roles and _holds_emotions(grid, roles["valence"]):
        roles["emotion"] = roles.pop("valence")
    if "emotion" in roles and "valence" in roles:
        if _is_rated(grid, roles["valence"]) and not (settings.thresholds or settings.columns.valence):
            del roles["valence"]
    elif "emotion" in roles and settings.thresholds and _is_rated(grid, roles["emotion"]):
        roles["valence"] = roles.pop("emotion")
    channels = _channels(grid, roles, settings)
    table = LabelTable(grid, roles, _codes(grid, roles, settings), channels)
    return table if channels else table.without("channel")


def _codes(grid: Grid, roles: dict[str, int], settings: CorpusSettings) -> dict[str, str]:
    """MSP-Podcast's, known by its heading or its files. What the user has said of a letter stands."""
    if "emotion" not in roles or not set(grid.values(roles["emotion"])) <= _MSP_PODCAST.keys():
        return {}
    files = "".join(grid.values(roles["file"])[:1])
    if folded(grid.given[roles["emotion"]]) != "emoclass" and "MSP-PODCAST" not in files.upper():
        return {}
    decided = set(map(folded, [*settings.labels, *settings.valences]))
    return {letter: emotion for letter, emotion in _MSP_PODCAST.items() if folded(letter) not in decided}


def _channels(grid: Grid, roles: dict[str, int], settings: CorpusSettings) -> dict[str, int]:
    """A `channel` may be a broadcaster's, so unasked it counts only where one file has several."""
    if "channel" not in roles:
        return {}
    pairs = {
        (cells[roles["file"]], cells[roles["channel"]]) for _, cells in grid.rows if cells[roles["channel"]]
    }
    values = {value for _, value in pairs}
    first = 0 if "0" in values else 1
    known = _SIDES | {str(first + number): number for number in range(16)}
    meant = settings.columns.channel or grid.sheet.path.name in KALDI_FILES or len(dict(pairs)) < len(pairs)
    channels = {value: known[value.lower()] for value in values if value.lower() in known}
    return channels if meant and len(channels) == len(values) else {}


def _holds_emotions(grid: Grid, column: int) -> bool:
    meanings = [meaning_of(value) or ("", "") for value in grid.values(column)]
    named = sum(emotion not in ("", "neutral") for emotion, _ in meanings)
    return named > sum(bool(valence and not emotion) for emotion, valence in meanings)


def _is_rated(grid: Grid, column: int) -> bool:
    values = grid.values(column)
    return 2 * sum(parse_number(value) is not None for value in values) > len(values)
