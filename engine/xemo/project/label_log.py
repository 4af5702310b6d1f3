"""Labels given by ear. Rows are only ever added, so two copies of the app cannot overwrite each other's."""

import json
from dataclasses import asdict, replace
from pathlib import Path

from pydantic import TypeAdapter

from xemo.labelling.labels import HumanLabel
from xemo.language import tr
from xemo.project.database import Database
from xemo.project.paths import PathChange


def add_label(database: Database, label: HumanLabel) -> int:
    """Write a label to the disk, and return the number of its row."""
    with database.transaction(tr("save this label in")) as connection:
        added = connection.execute(
            "INSERT INTO answers (given, answer) VALUES (datetime(), ?)", [json.dumps(asdict(label))]
        )
    assert added.lastrowid
    return added.lastrowid


def set_undone(database: Database, number: int, undone: bool) -> None:
    """Mark the label with this number as undone, or as standing again."""
    with database.transaction(tr("change this label in")) as connection:
        connection.execute("UPDATE answers SET undone = ? WHERE id = ?", [undone, number])


def change_label_paths(database: Database, change: PathChange) -> None:
    """Change where each label says that its clip was."""
    changed = [
        [json.dumps(asdict(replace(label, file=str(change(Path(label.file)))))), number]
        for number, label in read_labels(database).items()
    ]
    with database.transaction(tr("change the labels in")) as connection:
        connection.executemany("UPDATE answers SET answer = ? WHERE id = ?", changed)


def read_labels(database: Database, known: dict[int, HumanLabel] | None = None) -> dict[int, HumanLabel]:
    """Return the labels that are not undone, by row and oldest first. `known` ones are not parsed again."""
    with database.transaction(tr("read")) as connection:
        rows = connection.execute("SELECT id, answer FROM answers WHERE NOT undone ORDER BY id").fetchall()
    checked, known = TypeAdapter(HumanLabel).validate_python, known or {}
    try:
        return {number: known.get(number) or checked(json.loads(text)) for number, text in rows}
    except (ValueError, TypeError) as error:
        raise database.damaged() from error
