"""The columns that the user has told XEmo to read from the names."""

from collections.abc import Sequence

from xemo.corpus.manifest import Heading, Role
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.name_parts import NameParts, joined_values
from xemo.corpus.sources.patterns import PathPattern
from xemo.text.file_names import stem_of


def chosen_columns(
    files: Sequence[str], names: NameParts, settings: CorpusSettings
) -> dict[Heading, list[str]]:
    """Return every file's value for each of the settings `name_columns` and `emotion_column`."""
    columns: dict[Heading, list[str]] = {
        heading: list(map(PathPattern(pattern).part_of, map(stem_of, files)))
        for heading, pattern in settings.name_columns.items()
    }
    if settings.emotion_column:
        columns[Role.LABEL] = joined_values(names.named(settings.emotion_column))
    return columns
