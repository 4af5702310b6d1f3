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
    """List the projects that were opened last, the latest first."""
    try:
        return list(map(Path, json.loads(recall("projects"))))
    except (ValueError, TypeError):
        return []


def note_project(path: Path) -> None:
    """Put a project at the front of the recent ones."""
    paths = list(dict.fromkeys([path, *recent_projects()]))[:MOST_RECENT]
    remember("projects", json.dumps(list(map(str, paths))))


def own_projects() -> list[Path]:
    """List the projects in XEmo's own folder, the latest first. Users would not find them unaided."""
    return sorted(_own_folder().glob(f"*{SUFFIX}"), key=lambda path: path.lstat().st_mtime, reverse=True)


def other_projects(open_project: Path | None) -> list[Path]:
    """List every known project but the open one, with those that were opened last at the front."""
    return [path for path in dict.fromkeys([*recent_projects(), *own_projects()]) if path != open_project]


def unused_path() -> Path:
    """Return a path for a new project in XEmo's own folder, under a name that is not taken."""
    _own_folder().mkdir(parents=True, exist_ok=True)
    names = (tr("My project") + (f" {number}" if number > 1 else "") for number in count(1))
    return next(path for name in names if not (path := _own_folder() / f"{name}{SUFFIX}").exists())


def _own_folder() -> Path:
    return data_dir().resolve() / "projects"
