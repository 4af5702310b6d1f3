"""Edits follow a recording that is moved, converted or away for a while, and never pass to another."""

import json
import os
from dataclasses import replace

import pytest

from xemo.corpus import revise
from xemo.corpus.assemble import corpus_of
from xemo.corpus.load import load_corpus
from xemo.corpus.manifest import Role
from xemo.corpus.manifest_file import manifest_from_json, manifest_to_json
from xemo.corpus.reading import WHOLE


def edited_corpus(root, sizes, edited):
    for name, size in sizes.items():
        write(root / name, size)
    return revise.confirmed(revise.edited(load_corpus(root), [(edited, WHOLE)], {Role.SPEAKER: "P07"}))


def write(path, size, date=1):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(bytes(size))
    os.utime(path, (date, date))


def accepted(corpus):
    """Stores the table, reads the folder again and accepts the changes."""
    stored = manifest_from_json(json.loads(json.dumps(manifest_to_json(corpus.manifest))))
    return revise.confirmed(load_corpus(corpus.root, corpus.settings, kept=stored))


def edited_files(corpus):
    return [row.file for row in corpus.manifest.rows if row.value(Role.SPEAKER) == "P07"]


@pytest.mark.parametrize("is_away_first", [False, True])
@pytest.mark.parametrize(
    ("name", "size"),
    [("talk.m4a", 20_000), ("talk.wav", 90_000), ("wav/talk.wav", 90_000), ("copied/other name.m4a", 20_000)],
)
def test_edits_follow_a_file_that_is_converted_copied_or_away(tmp_path, name, size, is_away_first):
    corpus = edited_corpus(tmp_path, {"talk.m4a": 20_000, "P01.m4a": 30_000}, "talk.m4a")
    (tmp_path / "talk.m4a").unlink()
    if is_away_first:
        corpus = accepted(accepted(corpus))
        assert len(corpus.manifest.rows) == 1
    write(tmp_path / name, size, date=2)
    corpus = accepted(corpus)
    assert (edited_files(corpus), corpus.manifest.absent) == ([name], ())


@pytest.mark.parametrize("size", [20_000, 90_000])
def test_edits_do_not_pass_to_another_recording_of_the_usual_name_or_size(tmp_path, size):
    corpus = edited_corpus(tmp_path, {"P01/talk.m4a": 20_000, "P02/talk.m4a": 20_000}, "P01/talk.m4a")
    (tmp_path / "P01/talk.m4a").unlink()
    write(tmp_path / "P03/talk.wav", size, date=2)
    assert edited_files(accepted(corpus)) == []


def test_a_file_is_known_by_its_new_date_after_the_folder_was_copied(tmp_path):
    corpus = edited_corpus(tmp_path, {"talk.wav": 20_000, "P01.wav": 20_000}, "talk.wav")
    os.utime(tmp_path / "talk.wav", (5, 5))
    corpus = load_corpus(tmp_path, kept=corpus.manifest)
    (tmp_path / "talk.wav").rename(tmp_path / "other.wav")
    assert edited_files(accepted(corpus)) == ["other.wav"]


def test_the_changes_say_what_becomes_of_the_edits(tmp_path):
    corpus = edited_corpus(tmp_path, {"talk.wav": 20_000, "P01.wav": 30_000}, "talk.wav")
    (tmp_path / "talk.wav").unlink()
    gone = load_corpus(tmp_path, kept=corpus.manifest)
    write(tmp_path / "talk.wav", 20_000)
    back = load_corpus(tmp_path, kept=revise.confirmed(gone).manifest)
    assert (gone.update.changes[0], back.update.changes[0]) == (
        "Gone: talk.wav, whose edits are kept.",
        "New: talk.wav (P07), with your earlier edits.",
    )


def test_a_table_that_is_handed_over_alone_holds_nothing_of_files_that_have_gone(tmp_path):
    corpus = edited_corpus(tmp_path, {"talk.wav": 20_000, "P01.wav": 30_000}, "talk.wav")
    (tmp_path / "talk.wav").unlink()
    alone = replace(accepted(corpus).manifest, stands_alone=True)
    assert alone.absent and not corpus_of(tmp_path, alone, corpus.settings, corpus.report).manifest.absent
