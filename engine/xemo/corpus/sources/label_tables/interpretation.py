"""Making a label table of a grid: giving its columns their roles, and decoding its letters and channels."""

from dataclasses import replace

from xemo.corpus.settings import Columns, CorpusSettings
from xemo.corpus.sources.label_tables.columns import find_roles
from xemo.corpus.sources.label_tables.kaldi import KALDI_FILES
from xemo.corpus.sources.label_tables.label_table import LabelTable, is_rated
from xemo.tables.grid import Grid, place_of
from xemo.tables.headings import ROLES, TIMES
from xemo.text.emotions import meaning_of
from xemo.text.spelling import folded

_SIDES = {"a": 0, "b": 1, "l": 0, "r": 1, "left": 0, "right": 1}
# In MSP-Podcast, O means some other emotion, and X means that the raters did not agree.
_MSP_PODCAST = {
    "A": "anger", "S": "sadness", "H": "happiness", "U": "surprise", "F": "fear", "D": "disgust",
    "C": "contempt", "N": "neutral", "O": "", "X": "",
}  # fmt: skip


def table_of(grid: Grid, file_column: int, settings: CorpusSettings) -> LabelTable:
    """Return the grid as a label table, with its times in the user's unit if there is one."""
    table = (
        _clip_list(grid, file_column)
        if grid.sheet.is_clip_list
        else _users_table(grid, file_column, settings)
    )
    return table.without(*TIMES) if settings.times == "" else replace(table, unit=settings.times or "")


def _users_table(grid: Grid, file_column: int, settings: CorpusSettings) -> LabelTable:
    """Read a table of the user's own.

    Ratings beside emotions give the valence only if the user asks for that. Likewise, numbers in
    the column of emotions are codes unless the user has given thresholds.
    """
    roles = find_roles(grid, file_column, settings.columns)
    # Label Studio heads its choices `sentiment`, whatever they are.
    guessed = "emotion" not in roles and settings.columns.emotion is settings.columns.valence is None
    if guessed and "valence" in roles and _holds_emotions(grid, roles["valence"]):
        roles["emotion"] = roles.pop("valence")
    if "emotion" in roles and "valence" in roles:
        if is_rated(grid, roles["valence"]) and not (settings.thresholds or settings.columns.valence):
            del roles["valence"]
    elif "emotion" in roles and settings.thresholds and is_rated(grid, roles["emotion"]):
        roles["valence"] = roles.pop("emotion")
    channels = _channels(grid, roles, bool(settings.columns.channel) or grid.sheet.path.name in KALDI_FILES)
    table = LabelTable(grid, roles, _codes(grid, roles, settings), channels)
    return table if channels else table.without("channel")


def _clip_list(grid: Grid, file_column: int) -> LabelTable:
    """Read XEmo's own list by its exact headings, so that a column of the user's never takes on a role."""
    exact = {role: role if role != "duration" and place_of(grid, role) is not None else "" for role in ROLES}
    roles = find_roles(grid, file_column, Columns(**exact))
    return LabelTable(grid, roles, channels=_channels(grid, roles, is_certain=True))


def _codes(grid: Grid, roles: dict[str, int], settings: CorpusSettings) -> dict[str, str]:
    """Return the emotions for MSP-Podcast's letters, except those that the user has given a meaning."""
    if "emotion" not in roles or not set(grid.values(roles["emotion"])) <= _MSP_PODCAST.keys():
        return {}
    files = "".join(grid.values(roles["file"])[:1])
    if folded(grid.given[roles["emotion"]]) != "emoclass" and "MSP-PODCAST" not in files.upper():
        return {}
    decided = set(map(folded, [*settings.labels, *settings.valences]))
    return {letter: emotion for letter, emotion in _MSP_PODCAST.items() if folded(letter) not in decided}


def _channels(grid: Grid, roles: dict[str, int], is_certain: bool) -> dict[str, int]:
    """Return the channel, from 0, for each value in the column of channels.

    A `channel` may be a broadcaster's. Unless that is ruled out, it counts only if a file has several.
    """
    if "channel" not in roles:
        return {}
    pairs = {
        (cells[roles["file"]], cells[roles["channel"]]) for _, cells in grid.rows if cells[roles["channel"]]
    }
    values = {value for _, value in pairs}
    first = 0 if "0" in values else 1
    known = _SIDES | {str(first + number): number for number in range(16)}
    meant = is_certain or len(dict(pairs)) < len(pairs)
    channels = {value: known[value.lower()] for value in values if value.lower() in known}
    return channels if meant and len(channels) == len(values) else {}


def _holds_emotions(grid: Grid, column: int) -> bool:
    """Tell whether a column has more words for emotions than for valences."""
    meanings = [meaning_of(value) or ("", "") for value in grid.values(column)]
    named = sum(emotion not in ("", "neutral") for emotion, _ in meanings)
    return named > sum(bool(valence and not emotion) for emotion, valence in meanings)
