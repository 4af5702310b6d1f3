"""What the user has said of a project's voices, and the entries that hold it."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from xemo.language import tr
from xemo.project.database import Database
from xemo.project.entries import parsed, plain
from xemo.segments.voices import VoiceSettings

_PREFIX = "voices:"


def without_voices(settings: VoiceSettings) -> VoiceSettings:
    """Return settings that take each recording for one voice, and keep only the kind of search."""
    return VoiceSettings(count=1, earlier_search=settings.earlier_search)


def read_voices(entries: dict[str, Any]) -> VoiceSettings:
    """Read the voices' entries. Raises ValueError, TypeError or LookupError where they are damaged."""
    found: dict[str, dict[str, Any]] = {"all": {}, "counts": {}, "kept": {}, "transcribed": {}}
    for name, value in entries.items():
        if name.startswith(_PREFIX):
            _, kind, key = name.split(":")
            found[kind][key] = value
    general = found.pop("all")
    without = tuple(map(Path, general.pop("without", ())))
    return replace(parsed(VoiceSettings, general | found), without=without)


def voice_changes(old: VoiceSettings, new: VoiceSettings) -> tuple[list[str], dict[str, str]]:
    """Return the entries that have gone, and those to write. An untouched recording is not even encoded."""
    before, after = _values(old), _values(new)
    changed = {
        name: json.dumps(value, default=plain)
        for name, value in after.items()
        if name not in before or not (value is before[name] or value == before[name])
    }
    return list(before.keys() - after.keys()), changed


def erase_voices(database: Database) -> None:
    """Delete all that the project holds about voices, so that nothing stays in the file's free pages."""
    with database.transaction(tr("delete the voices in")) as connection:
        connection.execute(
            "DELETE FROM entries WHERE name LIKE ? AND name NOT IN (?, ?)",
            [f"{_PREFIX}%", f"{_PREFIX}all:count", f"{_PREFIX}all:earlier_search"],
        )
        connection.commit()
        connection.execute("VACUUM")


def _values(settings: VoiceSettings) -> dict[str, Any]:
    """Return the settings as values for the project's entries, by the entries' names."""
    usual = VoiceSettings()
    general = {
        name: value
        for name in ("count", "without", "transcripts", "earlier_search")
        if (value := getattr(settings, name)) != getattr(usual, name)
    }
    kinds: dict[str, Mapping[str, Any]] = {
        "all": general,
        "counts": settings.counts,
        "kept": settings.kept,
        "transcribed": settings.transcribed,
    }
    return {f"{_PREFIX}{kind}:{key}": value for kind, each in kinds.items() for key, value in each.items()}
