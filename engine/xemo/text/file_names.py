"""Names of files, handled as strings, since pathlib would take most of the time that a large folder needs."""


def is_shown(name: str) -> bool:
    """Tell a user's own file from a hidden one, and from leftovers such as Excel's `~$labels.xlsx`."""
    return not name.startswith((".", "~$")) and name != "__MACOSX"


def suffix_of(name: str) -> str:
    """Return the extension with its dot, in lower case."""
    return name[len(stem_of(name)) :].lower()


def stem_of(name: str) -> str:
    """Return the whole path without its extension."""
    stem, dot, suffix = name.rpartition(".")
    return stem if dot and "/" not in suffix else name
