"""Which projects were opened last, and where one goes that the user has not named."""

import json
from itertools import count
from pathlib import Path

from xemo.language import tr
from xemo.project.database import SUFFIX
from xemo.system.paths import data_dir
from xemo_gui.preferences import recall, remember

MOST_RECENT = 10


def recent_projects() -> list[Path]:
    """The latest first."""
    try:
        return list(map(Path, json.loads(recall("projects"))))
    except (ValueError, TypeError):
        return []


def note_project(path: Path) -> None:
    paths = list(dict.fromkeys([path, *recent_projects()]))[:MOST_RECENT]
    remember("projects", json.dumps(list(map(str, paths))))


def own_projects() -> list[Path]:
    """Those in XEmo's own folder, which nobody would find if they fell off the list. The latest first."""
    return sorted(_own_folder().glob(f"*{SUFFIX}"), key=lambda path: path.lstat().st_mtime, reverse=True)


def unused_path() -> Path:
    _own_folder().mkdir(parents=True, exist_ok=True)
    names = (tr("My project") + (f" {number}" if number > 1 else "") for number in count(1))
    return next(path for name in names if not (path := _own_folder() / f"{name}{SUFFIX}").exists())


def _own_folder() -> Path:
    return data_dir().resolve() / "projects"
