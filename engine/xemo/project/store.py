"""Saving a project's contents and reading them back."""

import hashlib
import json
import os
import re
import sqlite3
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from xemo.audio.decode import SUFFIXES
from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo.errors import XemoError, explain
from xemo.language import tr
from xemo.model.file import from_bytes, to_bytes
from xemo.model.model import Model
from xemo.model.starter import load_first_starter
from xemo.progress import SILENT, Progress
from xemo.project.contents import (
    Contents,
    Missing,
    awaits_recordings,
    moved,
    with_recordings_moved,
    with_table_moved,
)
from xemo.project.database import FORMAT, Database
from xemo.project.label_log import read_labels
from xemo.project.result import TrainingResult
from xemo.project.voices import NOT_LOOKED_FOR, read_voices, voice_changes
from xemo.recipe import Recipe, parse_recipe
from xemo.segments.voices import VoiceSettings
from xemo.tables.cells import JSON

MOST_MODELS = 10
_SIGNS_OF_DAMAGE = (ValueError, LookupError, TypeError, AttributeError)


@dataclass(frozen=True)
class KeptModel:
    hash: str
    made: datetime
    method: str
    sources: tuple[str, ...]
    target: str | None
    taught_by_ear: int

    @classmethod
    def of(cls, digest: str, made: str, title: str) -> "KeptModel":
        """From its card's title, since reading ten whole models would hold up the menu."""
        parts = re.fullmatch(r"(?:(.*?): )?(.*?)(?: → (.*?))?(?:, (\d+) taught)?", title, re.DOTALL)
        assert parts
        method, sources, target, taught = parts.groups()
        when = datetime.fromisoformat(made).replace(tzinfo=UTC)
        return cls(digest, when, method or "", tuple(sources.split(" + ")), target, int(taught or 0))


class Store:
    """Writes only what this copy of the app has changed, so that another copy's changes stand."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.notes: list[str] = []
        """What `read` could not bring back."""
        self._not_found: dict[Path, dict[str, str | None]] = {}
        """Where missing corpora were said to be. That stands, since they may yet come."""
        self._saved = self._entries(Contents(), "")
        self._voices = VoiceSettings()
        self._model: tuple[Model | None, str] = (None, "")
        self._last_read: tuple[Model | None, str] = (None, "")

    def read(self, progress: Progress = SILENT) -> Contents:
        with self.database.transaction(tr("open")) as connection:
            rows = connection.execute("SELECT name, value FROM entries ORDER BY rowid").fetchall()
        try:
            entries = {name: json.loads(value) for name, value in rows}
            self._voices = read_voices(entries)
            contents = self._read_corpora(entries, progress)
            model, result = self._read_current(entries.get("model", ""))
            contents = replace(contents, recipe=self._read_recipe(entries), model=model, result=result)
        except _SIGNS_OF_DAMAGE as error:
            raise self.database.damaged() from error
        self._model = (model, entries["model"] if model else "")
        self._saved = self._entries(contents, self._model[1])
        # A corpus that has moved with the project is saved under its new folder.
        self._saved = {name: value for name, value in self._saved.items() if not name.startswith("corpus:")}
        self._saved |= {name: value for name, value in rows if name.startswith(("corpus:", "page:"))}
        return self._from_format_1(contents, bool(entries.get("model")))

    def save(self, contents: Contents) -> None:
        model, (saved_model, digest) = contents.model, self._model
        content = b""
        if model and model is self._last_read[0]:
            # One of an earlier format would get other bytes, and push another out of the list.
            digest = self._last_read[1]
        elif model is not saved_model:
            content = to_bytes(model) if model else b""
            digest = hashlib.sha256(content).hexdigest() if model else ""
        entries = self._entries(contents, digest)
        gone = [[name] for name in self._saved.keys() - entries.keys() if not name.startswith("result:")]
        changed = [entry for entry in entries.items() if entry not in self._saved.items()]
        voices_gone, voices_changed = voice_changes(self._voices, contents.voices)
        gone += [[name] for name in voices_gone]
        changed += voices_changed.items()
        with self.database.transaction(tr("save")) as connection:
            # What is deleted may be people's names.
            connection.execute("PRAGMA secure_delete = ON")
            connection.executemany("DELETE FROM entries WHERE name = ?", gone)
            connection.executemany(
                "INSERT INTO entries VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
                changed,
            )
            if model and content:
                _add_model(connection, digest, model.card.title, content)
            connection.execute(f"PRAGMA user_version = {FORMAT}")
        self._saved, self._model, self._voices = entries, (model, digest), contents.voices

    def save_copy(self, path: Path) -> None:
        """The way to each corpus starts from the copy, so that the two can move together."""
        with self.database.transaction(tr("copy")) as connection:
            rows = connection.execute("SELECT name, value FROM entries WHERE name LIKE 'corpus:%'").fetchall()
        corpora = {name: json.loads(value) for name, value in rows}
        for entry in corpora.values():
            entry["from_project"] = _way_to(
                self._whereabouts(Path(entry["folder"]), entry["from_project"]), path.resolve()
            )
        self.database.copy_to(path, {name: json.dumps(entry) for name, entry in corpora.items()})

    def models(self) -> list[KeptModel]:
        """The newest first."""
        with self.database.transaction(tr("read")) as connection:
            rows = connection.execute("SELECT hash, made, title FROM models ORDER BY id DESC").fetchall()
        return [KeptModel.of(*row) for row in rows]

    def read_model(self, digest: str) -> tuple[Model, TrainingResult | None]:
        with self.database.transaction(tr("read")) as connection:
            content, result = connection.execute(
                "SELECT (SELECT content FROM models WHERE hash = ?), "
                "(SELECT value FROM entries WHERE name = ?)",
                [digest, f"result:{digest}"],
            ).fetchone()
        self._last_read = (model := from_bytes(content or b"")), digest
        return model, TrainingResult.from_json(json.loads(result)) if result else None

    def _from_format_1(self, contents: Contents, has_model: bool) -> Contents:
        """Its work keeps its numbers. A recording was one voice, and no model meant the starter of then."""
        has_work = has_model or contents.corpora or contents.missing or contents.pages.keys() - {"window"}
        if self.database.format != 1 or not (has_work or read_labels(self.database)):
            return contents
        contents = replace(_with_selections(contents), voices=NOT_LOOKED_FOR)
        if has_model:
            return contents
        self.notes.append(
            tr(
                "This project keeps the starter model of XEmo 0.1.0, so its results have not changed. "
                "For the newer, more accurate one, choose File, then Use the starter model."
            )
        )
        return replace(contents, model=load_first_starter())

    def _entries(self, contents: Contents, digest: str) -> dict[str, str]:
        roles = dict.fromkeys(contents.sources, "source") | {contents.target: "target"}
        corpora = [
            *(
                (each.root, each.settings, len(each.clips), roles.get(each.root, ""))
                for each in contents.corpora
            ),
            *((each.root, each.settings, each.clip_count, each.role) for each in contents.missing),
        ]
        unchanged = {each.root: self._not_found.get(each.root, {}) for each in contents.missing}
        entries: dict[str, Any] = {
            f"corpus:{json.dumps(str(root))}": {
                "folder": str(root),
                "from_project": _way_to(root, self.database.path),
                "settings": settings.model_dump(mode="json", exclude_defaults=True),
                "clips": count,
                "role": role,
                **unchanged.get(root, {}),
            }
            for root, settings, count, role in corpora
        }
        entries |= {"recipe": contents.recipe.model_dump(mode="json", exclude_defaults=True), "model": digest}
        entries |= {f"page:{name}": value for name, value in contents.pages.items()}
        if contents.model and contents.result:
            entries[f"result:{digest}"] = contents.result.to_json()
        return {name: json.dumps(value) for name, value in entries.items()}

    def _read_corpora(self, entries: dict[str, Any], progress: Progress) -> Contents:
        listed = [value for name, value in entries.items() if name.startswith("corpus:")]
        pages = {name[5:]: value for name, value in entries.items() if name.startswith("page:")}
        corpora: dict[Path, Corpus] = {}
        missing, roles, voices = [], {}, self._voices
        for number, entry in enumerate(listed):
            folder, settings = Path(entry["folder"]), CorpusSettings.model_validate(entry["settings"])
            reading = progress.item(number, len(listed), tr("Reading {}").format(folder.name))
            root = self._whereabouts(folder, entry["from_project"])
            pages, settings = moved(pages, folder, root), with_table_moved(settings, folder, root, along=True)
            voices = with_recordings_moved(voices, folder, root)
            try:
                if awaits_recordings(root):
                    raise XemoError(tr("It was handed over without its recordings."))
                corpora[root], roles[root] = load_corpus(root, settings, reading), entry["role"]
                if self.database.format == 1:
                    old = _with_its_old_speakers(corpora[root], reading)
                    corpora[root] = _with_its_old_clips(old, entry["clips"], reading)
            except (XemoError, OSError) as error:
                missing.append(Missing(root, settings, int(entry["clips"]), entry["role"], explain(error)))
                if root == folder:
                    self._not_found[root] = {name: entry[name] for name in ("folder", "from_project")}
        sources = frozenset(root for root, role in roles.items() if role == "source")
        target = next((root for root, role in roles.items() if role == "target"), None)
        return Contents(tuple(corpora.values()), tuple(missing), sources, target, pages=pages, voices=voices)

    def _whereabouts(self, folder: Path, from_project: str | None) -> Path:
        """A folder that was moved or copied along with the project goes before the one that it came from."""
        if not (from_project and self.database.path):
            return folder
        beside = Path(os.path.realpath(self.database.path.parent / from_project))
        # `Path.is_dir` would raise for a folder that may not be opened.
        if beside == folder or not os.path.isdir(beside):  # noqa: PTH112
            return folder
        if os.path.isdir(folder):  # noqa: PTH112
            if not _is_copy(beside, folder):
                return folder
            note = tr("The project now uses {}, which was copied with it, in place of {}.")
            self.notes.append(note.format(beside, folder))
        return beside

    def _read_recipe(self, entries: dict[str, Any]) -> Recipe:
        from xemo.adapt.table import complete  # Every method comes with it, and the window should not wait.

        try:
            recipe = parse_recipe(entries.get("recipe", {}))
            complete(recipe)
        except XemoError as error:
            self.notes.append(tr("The training settings are back at their defaults. {}").format(error))
            return Recipe()
        return recipe

    def _read_current(self, digest: str) -> tuple[Model | None, TrainingResult | None]:
        """A model can be trained again, so one that cannot be used must not lock the labels away."""
        try:
            return self.read_model(digest) if digest else (None, None)
        except XemoError as error:
            self.notes.append(tr("The project opened without its model. {}").format(error))
            return None, None


def _with_its_old_speakers(corpus: Corpus, progress: Progress) -> Corpus:
    """Release 0.1.0 took none from a sheet or `P01_before`, and its results rest on those that it had."""
    unread = {"sheet": ""} if corpus.report.sheet else {}
    if not (unread or any(each.topic == "speaker_names" for each in corpus.report.choices)):
        return corpus
    old = load_corpus(corpus.root, corpus.settings.changed(speaker_names="", **unread), progress)
    if old.recordings == corpus.recordings:
        return corpus
    # A sheet whose IDs are the files' whole names was a label table then.
    if corpus.report.sheet and corpus.settings.table is None and not old.report.tables:
        with suppress(XemoError):
            settings = old.settings.with_table(corpus.report.sheet.paths[0], corpus.root)
            return load_corpus(corpus.root, settings, progress)
    return old


def _with_its_old_clips(corpus: Corpus, count: int, progress: Progress) -> Corpus:
    """Release 0.1.0 counted every format and read fewer kinds of table. Labels by ear rest on its clips."""
    # Tiers and ordinary tables were read then too, so there a new count is the user's doing.
    unchosen = corpus.report.tables if corpus.settings.table is None else ()
    suffixes = {path.suffix.lower() for path in unchosen}
    changes = {"tier": ""} if ".txt" in suffixes and any(each.span for each in corpus.recordings) else {}
    if len(corpus.clips) != count:
        changes |= {"formats": "all"} | ({"table": ""} if suffixes and suffixes <= set(JSON) else {})
    for setting, value in changes.items():
        old = load_corpus(corpus.root, corpus.settings.answered(setting, value), progress)
        if len(old.clips) == count:
            return old
    return corpus


def _with_selections(contents: Contents) -> Contents:
    """In format 1, the Recordings page kept one channel and tier for itself, and a corpus had none."""
    shown = contents.pages.get("recordings")
    if not shown:
        return contents
    roots = [each.root for each in contents.corpora] + [each.root for each in contents.missing]
    selections = [
        {"folder": str(root), "channel": shown["channel"], "tier": shown["tier"]}
        for root in roots
        if any(path.is_relative_to(root) or root.is_relative_to(path) for path in map(Path, shown["paths"]))
    ]
    return replace(contents, pages=contents.pages | {"selections": selections})


def _is_copy(copy: Path, original: Path) -> bool:
    """Of most recordings, by a sample. Another study may have the same names, lengths or calibration tone."""
    paths = sorted(path for path in original.rglob("*") if path.suffix.lower() in SUFFIXES)
    sample, same = paths[:: len(paths) // 10 + 1], 0
    for path in sample:
        with suppress(OSError):
            same += _middle(path) == _middle(copy / path.relative_to(original))
    return 2 * same > len(sample) or not sample


def _middle(path: Path) -> tuple[int, bytes]:
    with path.open("rb") as file:
        return file.seek(path.stat().st_size // 2), file.read(1 << 16)


def _way_to(root: Path, project: Path | None) -> str | None:
    if project and root.is_absolute():
        # No such path leads to another drive.
        with suppress(ValueError):
            return Path(os.path.relpath(root, project.parent)).as_posix()
    return None


def _add_model(connection: sqlite3.Connection, digest: str, title: str, content: bytes) -> None:
    connection.execute(
        "INSERT OR IGNORE INTO models (hash, made, title, content) VALUES (?, datetime(), ?, ?)",
        [digest, title.encode(errors="replace").decode(), content],
    )
    connection.execute(
        "DELETE FROM models WHERE id NOT IN (SELECT id FROM models ORDER BY id DESC LIMIT ?)", [MOST_MODELS]
    )
    connection.execute(
        "DELETE FROM entries WHERE name LIKE 'result:%' AND substr(name, 8) NOT IN (SELECT hash FROM models)"
    )
