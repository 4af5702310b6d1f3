"""A project keeps each corpus's table. No recording is decoded here, so a few bytes stand for each."""

from contextlib import closing
from dataclasses import replace

import pytest

from xemo.corpus import revise
from xemo.corpus.edits import with_cells
from xemo.corpus.load import load_corpus
from xemo.corpus.manifest import Cell, Manifest, Origin, Role, Row
from xemo.corpus.settings import CorpusSettings
from xemo.project.contents import Contents
from xemo.project.database import Database
from xemo.project.manifests import BLOCK_ROWS, manifest_changes
from xemo.project.store import Store
from xemo.project.study_inputs import read_study_inputs


@pytest.fixture
def corpus(tmp_path):
    (root := tmp_path / "study" / "talks").mkdir(parents=True)
    for name in ("P01_pre", "P01_post", "P02_pre", "P02_post"):
        (root / f"{name}.wav").write_text(name)
    (sheet := root.parent / "people.csv").write_text("ID,group\nP01,a\nP02,b\n")
    proposed = load_corpus(root, CorpusSettings().with_sheet(sheet, root))
    return revise.edited(proposed, [proposed.manifest.rows[0].key], {"group": "by hand"})


def saved(corpus):
    with closing(Database.create(path := corpus.root.parent / "work.xemoproject")) as database:
        Store(database).save(Contents((corpus,), target=corpus.root))
    return path


def reopened(path):
    with closing(Database.open(path)) as database:
        (store := Store(database)).save(contents := store.read())
    return contents


def groups(corpus):
    return [clip.columns["group"] for clip in corpus.clips]


def test_a_confirmed_table_outlasts_an_absent_drive_a_move_and_a_changed_sheet(corpus, tmp_path):
    path = saved(corpus := revise.confirmed(corpus))
    away = corpus.root.rename(tmp_path / "away")
    assert reopened(path).missing[0].manifest == corpus.manifest
    away.rename(corpus.root)
    path = path.parent.rename(tmp_path / "moved") / path.name
    for _ in range(2):
        (back,) = reopened(path).corpora
        assert (back.manifest, back.update, back.notes) == (corpus.manifest, None, corpus.notes)
    assert read_study_inputs(path).notes == corpus.notes

    (path.parent / "people.csv").write_text("ID,group\nP01,a\nP02,c\n")
    inputs = read_study_inputs(path)
    assert groups(inputs.corpus) == ["by hand", "a", "b", "b"]
    assert "P02 from “b” to “c”" in inputs.notes[-1]
    assert groups(revise.confirmed(inputs.corpus)) == ["by hand", "a", "c", "c"]


def test_an_unconfirmed_table_keeps_its_edits_and_a_study_says_that_it_is_a_proposal(corpus):
    path = saved(corpus)
    (path.parent / "people.csv").write_text("ID,group\nP01,a\nP02,c\n")
    inputs = read_study_inputs(path)
    assert groups(inputs.corpus) == ["by hand", "a", "c", "c"]
    assert "is only proposed" in inputs.notes[-1]


def test_a_removed_corpus_leaves_nothing_of_its_table_in_the_file(corpus):
    with closing(Database.open(path := saved(corpus))) as database:
        assert b"by hand" in path.read_bytes()
        (store := Store(database)).save(replace(store.read(), corpora=(), target=None))
    assert b"by hand" not in path.read_bytes()


def test_a_large_table_comes_back_in_order_and_an_edit_rewrites_one_block(corpus):
    rows = tuple(Row(f"{number}.wav") for number in range(12 * BLOCK_ROWS + 1))
    large = Manifest(rows, confirmed=True)
    with closing(Database.open(saved(replace(corpus, manifest=large)))) as database:
        assert Store(database).read_saved().missing[0].manifest == large
    assert manifest_changes({"a": large}, {"a": large}) == ([], {})
    edited = with_cells(large, {rows[5000].key: {Role.SPEAKER: Cell("P9", Origin.HAND)}})
    gone, changed = manifest_changes({"a": large}, {"a": edited})
    assert (gone, len(changed)) == ([], 1)
