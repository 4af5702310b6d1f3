import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from made_up import folder_of
from xemo.corpus.load import load_corpus
from xemo.errors import XemoError
from xemo.project.contents import Contents
from xemo.project.database import Database
from xemo.project.store import Store
from xemo.project.voices import erase_voices, voice_changes
from xemo.segments.voices import OVERLAP, Diarisation, Turn, VoiceChoice, VoiceSettings

GOLDEN = Path(__file__).parents[2] / "golden"
TALK = Diarisation(
    (Turn(0.1, 1 / 3, 1), Turn(2.0, 3.0, 2, OVERLAP, 1)),
    {1: 0, 2: 1},
    {1: "Ann"},
    {2: VoiceChoice("Dr Lind", True, voiceprint=((1.5, -0.123), (2.0, 0.7)))},
)


def read(path):
    with closing(Database.open(path)) as database:
        return Store(database).read()


@pytest.fixture
def saved(tmp_path, speech):
    folder = folder_of(tmp_path / "study" / "mine", ["1.flac", "2.flac"], speech)
    settings = VoiceSettings(2, (folder / "2.flac",), True, {"b": 3}, {"a 1": TALK})
    contents = Contents((load_corpus(folder),), voices=settings)
    with closing(Database.create(path := tmp_path / "study" / "work.xemoproject")) as database:
        Store(database).save(contents)
    return path, contents.voices


def test_voices_come_back_whole_and_move_with_their_corpus(saved, tmp_path):
    path, voices = saved
    assert read(path).voices == voices
    path = path.parent.rename(tmp_path / "moved") / path.name
    with closing(Database.open(path)) as database:
        (store := Store(database)).save(store.read())
    found = read(path).voices
    assert found.without == (tmp_path / "moved/mine/2.flac",)


def test_two_copies_keep_each_others_edits_and_an_undone_one_goes(saved):
    path, voices = saved
    with closing(Database.open(path)) as one, closing(Database.open(path)) as other:
        first, second = Store(one), Store(other)
        contents, _ = first.read(), second.read()
        first.save(replace(contents, voices=voices.keeping("c", TALK).changed(count=4)))
        second.save(replace(contents, voices=voices.keeping("d", TALK).changed(transcripts=False)))
        found = read(path).voices
        assert (found.kept.keys(), found.count, found.transcripts) == ({"a 1", "c", "d"}, 4, False)
        second.save(contents)
    assert read(path).voices.kept.keys() == {"a 1", "c"}


def test_a_second_window_cannot_save_over_corrections_but_can_save_a_copy(saved):
    path, voices = saved
    corrected, named = replace(TALK, turns=TALK.turns[:1]), replace(TALK, names={1: "Guest"})
    with closing(Database.open(path)) as one, closing(Database.open(path)) as other:
        first, second = Store(one), Store(other)
        contents, _ = first.read(), second.read()
        first.save(replace(contents, voices=voices.keeping("c", corrected)))
        later = replace(contents, voices=voices.keeping("c", named))
        with pytest.raises(XemoError, match="Another window"):
            second.save(later)
        second.save_copy(copy := path.with_stem("copy"), later)
    assert (read(path).voices.kept["c"], read(copy).voices.kept["c"]) == (corrected, named)


def test_an_edit_writes_its_own_recording_alone():
    many = VoiceSettings(kept=dict.fromkeys(map(str, range(500)), TALK))
    gone, changed = voice_changes(many, many.keeping("7", replace(TALK, turns=TALK.turns[:1])))
    assert (gone, list(changed)) == ([], ["voices:kept:7"])


def test_deleted_voices_leave_no_trace_in_the_file(saved):
    path, _ = saved
    assert b"Dr Lind" in path.read_bytes()
    with closing(Database.open(path)) as database:
        erase_voices(database)
    assert b"Dr Lind" not in path.read_bytes()
    assert read(path).voices.kept == {}


def test_damaged_voices_are_refused(saved):
    with closing(sqlite3.connect(saved[0])) as connection, connection:
        connection.execute("""UPDATE entries SET value = '{"turns": [1]}' WHERE name LIKE 'voices:kept%'""")
    with pytest.raises(XemoError, match="damaged"):
        read(saved[0])


@pytest.mark.parametrize("name", ["project-1.xemoproject", "0.1.0/starter.xemoproject"])
def test_format_1_has_one_voice_to_a_recording_until_the_user_asks(name, tmp_path):
    with closing(Database.open(path := shutil.copyfile(GOLDEN / name, tmp_path / "old"))) as database:
        (store := Store(database)).save(contents := store.read())
        assert contents.voices == read(path).voices == VoiceSettings(count=1)
        store.save(replace(contents, voices=contents.voices.changed(count=None)))
    assert read(path).voices == VoiceSettings()
