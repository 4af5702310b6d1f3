"""Proposing which part of the paths is the group."""

from collections.abc import Sequence

from xemo.corpus.sources.atoms import key_of
from xemo.corpus.sources.name_parts import NameParts
from xemo.corpus.vocabulary import are_groups


def propose_groups(files: Sequence[str], names: NameParts) -> list[str]:
    """Return each file's group, from folders or words such as `control` and `patients`, or else no values."""
    folders = {folder: folder.split("/") for folder in {file.rpartition("/")[0] for file in files}}
    for depth in range(max(map(len, folders.values()))):
        on_level = {folder: "".join(trail[depth : depth + 1]) for folder, trail in folders.items()}
        distinct = list(set(on_level.values()) - {""})
        if len(set(map(key_of, distinct))) > 1 and are_groups(distinct):
            return [on_level[file.rpartition("/")[0]] for file in files]
    for heading, column in names.columns.items():
        distinct = list(set(column.values) - {""})
        is_filled = 2 * column.counts.total() > len(files)
        if heading.startswith("word") and is_filled and len(distinct) > 1 and are_groups(distinct):
            return column.values
    return []
