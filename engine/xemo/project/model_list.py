"""The project's last few models, as the menu of earlier models lists them."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime

from xemo.model.model import Card

MOST_MODELS = 10


@dataclass(frozen=True)
class ModelSummary:
    """The part of a model's card that the menu shows. It is stored apart, since a model is slow to read."""

    method: str
    sources: tuple[str, ...]
    target: str | None
    taught_by_ear: int

    @classmethod
    def of(cls, card: Card) -> "ModelSummary":
        return cls(card.method, card.sources, card.target, card.taught_by_ear)


@dataclass(frozen=True)
class KeptModel:
    """One of the models that a project keeps, without its content."""

    hash: str
    made: datetime
    summary: ModelSummary


def add_model(connection: sqlite3.Connection, digest: str, title: str, content: bytes) -> None:
    """Store a model file, and delete the oldest ones beyond `MOST_MODELS`."""
    connection.execute(
        "INSERT OR IGNORE INTO models (hash, made, title, content) VALUES (?, datetime(), ?, ?)",
        [digest, title, content],
    )
    connection.execute(
        "DELETE FROM models WHERE id NOT IN (SELECT id FROM models ORDER BY id DESC LIMIT ?)", [MOST_MODELS]
    )


def drop_entries_of_deleted_models(connection: sqlite3.Connection) -> None:
    for kind in ("result:", "summary:"):
        connection.execute(
            "DELETE FROM entries WHERE name LIKE ? AND substr(name, ?) NOT IN (SELECT hash FROM models)",
            [f"{kind}%", len(kind) + 1],
        )
