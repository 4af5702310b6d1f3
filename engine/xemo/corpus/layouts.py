"""Recognising a public corpus by its file names. The layouts themselves are data, in layouts.toml."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from xemo.corpus.emotions import meaning_of
from xemo_resources import ROOT


@dataclass(frozen=True)
class Reading:
    """What a clip's path says about it."""

    speaker: str = ""
    emotion: str = ""
    valence: str = ""


@dataclass(frozen=True)
class Layout:
    name: str
    pattern: re.Pattern[str]
    emotions: dict[str, str]
    speakers: dict[str, str]

    def read(self, path: Path) -> Reading | None:
        match = self.pattern.search(path.with_suffix("").as_posix())
        if not match:
            return None
        meaning = meaning_of(self.emotions.get(match["emotion"], match["emotion"]))
        return meaning and Reading(self.speakers.get(match["speaker"], match["speaker"]), *meaning)


@cache
def layouts() -> tuple[Layout, ...]:
    table = tomllib.loads((ROOT / "tables" / "layouts.toml").read_text("utf-8"))
    return tuple(
        Layout(
            name, re.compile(f"/{entry['pattern']}$"), entry.get("emotions", {}), entry.get("speakers", {})
        )
        for name, entry in table.items()
    )


def recognise(paths: Sequence[Path]) -> Layout | None:
    """The layout that reads the most of these absolute paths, if that is over half of them."""
    sample = paths[:: max(1, len(paths) // 500)]
    read = {layout.name: sum(layout.read(path) is not None for path in sample) for layout in layouts()}
    best = max(layouts(), key=lambda layout: read[layout.name])
    return best if 2 * read[best.name] > len(sample) else None
