"""Saving a project's contents and reading them back."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

from xemo.corpus.settings import CorpusSettings
from xemo.errors import XemoError, explain
from xemo.language import tr
from xemo.model.file import from_bytes, to_bytes
from xemo.model.model import Model
from xemo.model.starter import EARLIER_STARTERS, load_earlier_starter
from xemo.progress import SILENT, Progress
from xemo.project.contents import Contents, SavedCorpus, awaits_recordings
from xemo.project.database import FORMAT, Database
from xemo.project.entries import Entries, named, parsed, plain
from xemo.project.manifests import Manifests, manifest_changes, read_manifests
from xemo.project.migration import migrated, migration_notes
from xemo.project.model_list import KeptModel, ModelSummary, add_model, drop_entries_of_deleted_models
from xemo.project.old_keys import completed_keys, listed_files
from xemo.project.paths import Move, relative_to_project
from xemo.project.result import TrainingResult
from xemo.project.sections import read_sections, section_changes
from xemo.project.state import PageState
from xemo.project.voices import read_voices, voice_changes
from xemo.project.whereabouts import whereabouts
from xemo.recipe import Recipe, parse_recipe
from xemo.segments.sections import Sections
from xemo.segments.voices import VoiceSettings

_SIGNS_OF_DAMAGE = (ValueError, LookupError, TypeError, AttributeError)
_WORK_BY_HAND = ("voices:", "manifest:", "sections:")
"""The names of the entries that are encoded only when they change, and guarded against another window."""


class Store:
    """Reads a project, and from then on writes only the entries that have changed."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.notes: list[str] = []
        """What the user should know about how the project was read."""
        self._written: dict[str, str] = {}
        """The text of each entry, as this store last read or wrote it."""
        self._small_names: set[str] = set()
        self._places: dict[Path, tuple[str, str | None]] = {}
        """Each corpus's `folder` and `from_project` as read. A missing one keeps them, as it may yet come."""
        self._voices, self._sections = VoiceSettings(), Sections()
        self._manifests: Manifests = {}
        self._model: tuple[Model | None, str] = (None, "")
        self._last_read: tuple[Model | None, str] = (None, "")
        self._summaries: dict[str, ModelSummary] = {}
        self._results: dict[str, TrainingResult] = {}
        self._moves_followed = 0

    def read(self, progress: Progress = SILENT) -> Contents:
        """Read the project and each of its corpora. Those that cannot be read are listed as missing."""
        contents = self.read_saved()
        corpora, missing, roles, from_earlier = [], [], {}, []
        migrated_files: list[Path] = []
        for number, saved in enumerate(contents.missing):
            reading = progress.item(number, len(contents.missing), tr("Reading {}").format(saved.root.name))
            move = Move(saved.root, self._whereabouts(saved.root))
            contents, saved = contents.with_references(move.path), saved.moved_to(move.new, True)
            self._follow(move)
            from_earlier += [saved] if saved.earlier_format else []
            try:
                if awaits_recordings(saved.root):
                    raise XemoError(tr("It was handed over without its recordings."))
                corpus = saved.load(reading)
            except (XemoError, OSError) as error:
                missing.append(replace(saved, problem=explain(error)))
                continue
            corpora.append(corpus)
            roles[corpus.root] = saved.role
            if saved.earlier_format:
                migrated_files += (each.path for each in corpus.recordings)
        self.notes += migration_notes(from_earlier, corpora)
        files: Iterable[Path] = migrated_files
        if self.database.format < 3:
            files = chain(files, listed_files(contents.state.recordings))
        contents = contents.with_keys(completed_keys(contents, files, progress))
        return replace(
            contents,
            corpora=tuple(corpora),
            missing=tuple(missing),
            sources=frozenset(root for root, role in roles.items() if role == "source"),
            target=next((root for root, role in roles.items() if role == "target"), None),
        )

    def read_saved(self) -> Contents:
        """Read the project's file alone. No corpus folder is opened, so every corpus is listed as missing."""
        with self.database.transaction(tr("open")) as connection:
            rows = connection.execute("SELECT name, value FROM entries ORDER BY rowid").fetchall()
        with self._damage_explained():
            stored = {name: json.loads(value) for name, value in rows}
            self._voices, self._sections = read_voices(stored), read_sections(stored)
            self._written = dict(rows)
            self._small_names = {name for name in stored if not name.startswith(_WORK_BY_HAND)}
            self._manifests = read_manifests(stored)
            entries = migrated(stored, self.database, self.notes)
            corpora = named(entries, "corpus").values()
            self._places = {Path(each["folder"]): (each["folder"], each["from_project"]) for each in corpora}
            self._summaries = {
                digest: parsed(ModelSummary, each) for digest, each in named(entries, "summary").items()
            }
            self._results = {
                digest: TrainingResult.from_json(each) for digest, each in named(entries, "result").items()
            }
            model, result = self._read_current(entries.get("model", ""))
            return Contents(
                missing=tuple(_saved_corpus(each, self._manifests) for each in corpora),
                recipe=self._read_recipe(entries),
                model=model,
                result=result,
                state=parsed(PageState, named(entries, "state")),
                voices=read_voices(entries),
                sections=self._sections,
            )

    def save(self, contents: Contents) -> None:
        """Write all changes in one transaction."""
        model, (digest, content) = contents.model, self._model_file(contents.model)
        for move in contents.moves[self._moves_followed :]:
            self._follow(move)
        self._moves_followed = len(contents.moves)
        if model:
            self._summaries[digest] = ModelSummary.of(model.card)
        if model and contents.result:
            self._results[digest] = contents.result
        entries = {name: json.dumps(value) for name, value in self._entries(contents, digest).items()}
        gone, changed = voice_changes(self._voices, contents.voices)
        manifests = {folder: each.manifest for folder, _, each in self._placed(contents) if each.manifest}
        blocks_gone, blocks = manifest_changes(self._manifests, manifests)
        marks_gone, marks = section_changes(self._sections, contents.sections)
        gone, changed = gone + blocks_gone + marks_gone, changed | blocks | marks
        by_hand = [*gone, *changed]
        gone += self._small_names - entries.keys()
        changed |= {name: text for name, text in entries.items() if self._written.get(name) != text}
        with self.database.transaction(tr("save")) as connection:
            # What is deleted may be people's names.
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("BEGIN IMMEDIATE")
            self._check_unchanged(connection, by_hand)
            connection.executemany("DELETE FROM entries WHERE name = ?", [[name] for name in gone])
            connection.executemany(
                "INSERT INTO entries VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
                changed.items(),
            )
            if model and content:
                add_model(connection, digest, model.card.title, content)
                drop_entries_of_deleted_models(connection)
            connection.execute(f"PRAGMA user_version = {FORMAT}")
            kept = {row[0] for row in connection.execute("SELECT hash FROM models")}
        self._summaries = {name: each for name, each in self._summaries.items() if name in kept}
        self._results = {name: each for name, each in self._results.items() if name in kept}
        for name in gone:
            self._written.pop(name, None)
        self._written |= changed
        self._small_names, self._model = set(entries), (model, digest)
        self._voices, self._sections, self._manifests = contents.voices, contents.sections, manifests

    def save_copy(self, path: Path, contents: Contents) -> None:
        """Copy the file, and save `contents` into the copy, which thus also has any unsaved changes."""
        self.database.copy_to(path)
        with closing(Database.open(path)) as database:
            copy = Store(database)
            copy.read_saved()
            # Each corpus's relative path now starts from the copy, so that the two can move together.
            copy._places, copy._last_read, copy._results = {}, self._model, dict(self._results)
            copy.save(contents)

    def models(self) -> list[KeptModel]:
        """List the models that the project keeps, the newest first."""
        with self.database.transaction(tr("read")) as connection:
            rows = connection.execute("SELECT hash, made FROM models ORDER BY id DESC").fetchall()
        return [
            KeptModel(digest, datetime.fromisoformat(made).replace(tzinfo=UTC), summary)
            for digest, made in rows
            if (summary := self._summaries.get(digest))
        ]

    def read_model(self, digest: str) -> tuple[Model, TrainingResult | None]:
        """Return the stored model with this hash, and its result if it has one."""
        with self.database.transaction(tr("read")) as connection:
            found = connection.execute("SELECT content FROM models WHERE hash = ?", [digest]).fetchone()
        self._last_read = (model := from_bytes(found[0] if found else b"")), digest
        return model, self._results.get(digest)

    def _check_unchanged(self, connection: sqlite3.Connection, names: Iterable[str]) -> None:
        """Refuse to replace work by hand that another window has saved since this store saw it."""
        for name in names:
            found = connection.execute("SELECT value FROM entries WHERE name = ?", [name]).fetchone()
            if found and found[0] != self._written.get(name):
                problem = tr(
                    "Another window has changed the same part of {}, so your changes here are not saved. "
                    "To keep both, choose File, then Save a copy."
                )
                raise XemoError(problem.format(self.database.path))

    def _model_file(self, model: Model | None) -> tuple[str, bytes]:
        """Return the model's hash, and its bytes unless the project has them already."""
        if model is None:
            return "", b""
        # A model of an earlier format would get other bytes if it were written again, and be listed twice.
        for known, digest in (self._last_read, self._model):
            if model is known:
                return digest, b""
        content = to_bytes(model)
        return hashlib.sha256(content).hexdigest(), content

    def _entries(self, contents: Contents, digest: str) -> Entries:
        """Return the small entries, which are cheap to encode and compare at every save."""
        entries: Entries = {}
        for folder, from_project, each in self._placed(contents):
            entries[f"corpus:{json.dumps(folder)}"] = {
                "folder": folder,
                "from_project": from_project,
                "settings": each.settings.model_dump(mode="json", exclude_defaults=True),
                "clips": each.clip_count,
                "role": each.role,
                "earlier_format": each.earlier_format,
            }
        entries |= {"recipe": contents.recipe.model_dump(mode="json", exclude_defaults=True), "model": digest}
        entries |= {f"state:{name}": value for name, value in plain(contents.state).items()}
        entries |= {f"summary:{name}": plain(each) for name, each in self._summaries.items()}
        return entries | {f"result:{name}": each.to_json() for name, each in self._results.items()}

    def _placed(self, contents: Contents) -> Iterator[tuple[str, str | None, SavedCorpus]]:
        """Yield each corpus after the `folder` and `from_project` under which it is stored."""
        missing = {each.root for each in contents.missing}
        for each in contents.saved_corpora:
            place = str(each.root), relative_to_project(each.root, self.database.path)
            yield *(self._places.get(each.root, place) if each.root in missing else place), each

    def _follow(self, move: Move) -> None:
        """Update the paths in the stored results after a folder has moved."""
        self._results = {digest: each.with_paths(move.path) for digest, each in self._results.items()}

    def _whereabouts(self, folder: Path) -> Path:
        """Return where a corpus's folder is now, and add a note if a copy is used in its place."""
        root = whereabouts(folder, self._places[folder][1], self.database.path)
        if root != folder and os.path.isdir(folder):  # noqa: PTH112
            note = tr("The project now uses {}, which was copied with it, in place of {}.")
            self.notes.append(note.format(root, folder))
        return root

    def _read_recipe(self, entries: Entries) -> Recipe:
        """Read the stored recipe. If it is not valid, add a note and return the default."""
        from xemo.adapt.table import complete  # Every method comes with it, and the window should not wait.

        try:
            recipe = parse_recipe(entries.get("recipe", {}))
            complete(recipe)
        except XemoError as error:
            self.notes.append(tr("The training settings are back at their defaults. {}").format(error))
            return Recipe()
        return recipe

    def _read_current(self, digest: str) -> tuple[Model | None, TrainingResult | None]:
        """Read the current model. One that cannot be used is left out, so as not to lock the labels away."""
        if digest in EARLIER_STARTERS:
            return load_earlier_starter(digest), None
        try:
            return self.read_model(digest) if digest else (None, None)
        except XemoError as error:
            self.notes.append(tr("The project opened without its model. {}").format(error))
            return None, None

    @contextmanager
    def _damage_explained(self) -> Iterator[None]:
        """Turn the errors of a damaged entry within the block into a `XemoError`."""
        try:
            yield
        except _SIGNS_OF_DAMAGE as error:
            raise self.database.damaged() from error


def _saved_corpus(entry: Entries, manifests: Manifests) -> SavedCorpus:
    """Rebuild a corpus's record from its entry in the project, with its stored manifest if it has one."""
    return SavedCorpus(
        root=Path(entry["folder"]),
        settings=CorpusSettings.model_validate(entry["settings"]),
        clip_count=int(entry["clips"]),
        role=entry["role"],
        manifest=manifests.get(entry["folder"]),
        earlier_format=entry.get("earlier_format"),
    )
