"""What each release stored opens whole. `tests/golden/studies` has files that those releases' windows wrote.

Each is about the folder of `golden_study`, and has a model that normalises by speaker, four labels by ear,
and a JSON file with the speakers and probabilities that the release gave.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import soundfile

from golden_study import make_conversation, make_study
from xemo.corpus.clips import Recording
from xemo.corpus.load import load_corpus
from xemo.labelling.labels import Purpose
from xemo.labelling.round import LabellingRound
from xemo.model.file import to_bytes
from xemo.model.predict import predict
from xemo.progress import SILENT
from xemo.project.database import Database
from xemo.project.hand_over.awaited import Wanted
from xemo.project.hand_over.receive import differences, unpack
from xemo.project.label_log import read_labels
from xemo.project.old_keys import load_found
from xemo.project.store import Store
from xemo.project.study_inputs import read_study_inputs
from xemo.segments.selection import Selection

GOLDEN = Path(__file__).parents[2] / "golden" / "studies"
pytestmark = pytest.mark.usefixtures("encoders")


@pytest.fixture
def study(tmp_path, corpora):
    return make_study(tmp_path / "study", corpora / "emodb" / "wav")


def opened_and_saved(path):
    with closing(Database.open(path)) as database:
        contents = (store := Store(database)).read()
        store.save(contents)
    return contents, " ".join(store.notes)


def check_numbers(path, contents, format_):
    released = json.loads((GOLDEN / f"project-{format_}.json").read_text())
    corpora = {each.name: each for each in contents.corpora}
    for name in ("rated", "talks"):
        rows = predict(contents.model, corpora[name], selection=contents.selection_of(corpora[name]))
        files, speakers, probabilities = zip(*released[name], strict=True)
        assert tuple(each.recording.path.name for each in rows) == files
        assert tuple(each.recording.speaker for each in rows) == speakers
        assert [each.probabilities.get("negative") for each in rows] == pytest.approx(probabilities, abs=2e-3)
    with closing(Database.open(path)) as database:
        assert len(LabellingRound(rows).given(read_labels(database).values(), Purpose.CHECK)) == 4


@pytest.mark.parametrize("drive_is_away", [False, True])
@pytest.mark.parametrize("format_", [1, 2])
def test_an_earlier_project_becomes_a_proposal_with_the_same_numbers(study, tmp_path, format_, drive_is_away):
    path = shutil.copyfile(GOLDEN / f"project-{format_}.xemoproject", study / "work.xemoproject")
    if drive_is_away:
        (away := tmp_path / "away").mkdir()
        moved = [shutil.move(study / name, away) for name in ("acted", "talks", "rated")]
        assert len(opened_and_saved(path)[0].missing) == 3
        for folder in moved:
            shutil.move(folder, study)
    assert "have become a proposed table" in opened_and_saved(path)[1]

    contents, notes = opened_and_saved(path)
    assert notes == ""
    assert not any(each.manifest.confirmed for each in contents.corpora)
    assert (contents.sources, contents.target) == ({study / "acted"}, study / "talks")
    assert contents.corpora[0].settings.valences == {"anger": "negative"}
    assert contents.state.recordings.paths == (study / "talks",)
    assert b"/study" not in to_bytes(contents.model)
    check_numbers(path, contents, format_)

    chosen, rated = contents.state.study, contents.corpora[2]
    asked = {1: ("rated", ("sex",), False), 2: ("talks", ("group",), True)}[format_]
    assert (chosen.corpus.name, chosen.design.by, contents.study_selection_of(rated).adapt) == asked
    assert chosen.is_chosen


def test_format_2_cuts_a_conversation_as_its_release_did_until_the_user_says_otherwise(study, corpora):
    """Labels by ear rest on these cuts. `conversation-2.json` has the rows that the release gave."""
    path = shutil.copyfile(GOLDEN / "project-2.xemoproject", study / "work.xemoproject")
    opened_and_saved(path)
    voices = opened_and_saved(path)[0].voices
    recordings = [Recording(make_conversation(study / "talk.wav", corpora / "emodb" / "wav"))]

    def rows(settings):
        found = predict(None, recordings, selection=Selection(voices=settings))
        return [[each.start, each.end, each.recording.speaker] for each in found]

    released = json.loads((GOLDEN / "conversation-2.json").read_text())
    assert rows(voices) == released
    assert rows(voices.changed(earlier_search=False)) != released


def rewrite(path, name_like, **values):
    """Change some values of one stored entry, and leave the project in its earlier format."""
    with closing(sqlite3.connect(path)) as connection, connection:
        [(name, text)] = connection.execute("SELECT name, value FROM entries WHERE name LIKE ?", [name_like])
        entry = json.loads(text)
        connection.execute("UPDATE entries SET value = ? WHERE name = ?", [json.dumps(entry | values), name])
    return entry


def with_groups_tab_on(study, name, column):
    """Return the project of 0.1.0, with "Valence by group" on this corpus and the usual voice off."""
    path = shutil.copyfile(GOLDEN / "project-1.xemoproject", study / "work.xemoproject")
    folder = rewrite(path, f"corpus:%{name}%")["folder"]
    rewrite(path, "page:groups", corpus=folder, column=column, adapt=False, reference="")
    return path


def test_the_usual_voice_stays_off_in_the_study_of_the_first_release_and_nowhere_else(study):
    path = with_groups_tab_on(study, "talks", "group")
    contents, _ = opened_and_saved(path)
    inputs = read_study_inputs(path, "talks")

    def negative(selection, **options):
        rows = predict(inputs.model, inputs.corpus, selection=selection, **options)
        return [each.probabilities["negative"] for each in rows if each.probabilities]

    elsewhere = contents.selection_of(inputs.corpus)
    alone = negative(elsewhere, adapt=False)
    assert alone != pytest.approx(negative(elsewhere), abs=0.05)
    assert negative(inputs.selection) == pytest.approx(alone)
    # The folder's sheet could name the speakers, which that release did not let it do.
    check_numbers(path, contents, 1)


@pytest.mark.parametrize("drive_is_away", [False, True])
@pytest.mark.parametrize("has_two_formats", [False, True])
def test_format_2_keeps_a_corrected_recording_that_has_a_copy(study, drive_is_away, has_two_formats):
    """Today's reading prefers the WAV file, but the corrections and labels may be on either."""
    path = shutil.copyfile(GOLDEN / "project-2.xemoproject", study / "work.xemoproject")
    talks = study / "talks"
    counted = {each.name for each in talks.glob("P0*")} | {"P07_pre.flac"}
    soundfile.write(talks / "P07_pre.flac", soundfile.read(talks / "P06_pre.wav")[0] / 2, 16000)
    rewrite(path, "corpus:%talks%", clips=len(counted))
    for clip in sorted(talks.glob("P01*")) if has_two_formats else ():
        soundfile.write(clip.with_suffix(".ogg"), *soundfile.read(clip))
    assert "P07_pre.flac" not in {each.path.name for each in load_corpus(talks).recordings}
    if drive_is_away:
        away = talks.rename(study.parent / "away")
        assert opened_and_saved(path)[0].missing
        away.rename(talks)
    notes = opened_and_saved(path)[1]
    assert "Copies of a recording" in notes
    assert "now has" not in notes

    contents, notes = opened_and_saved(path)
    corpus = next(each for each in contents.corpora if each.root == talks)
    assert ({each.path.name for each in corpus.recordings}, notes) == (counted, "")


def give_a_title(path):
    samples, rate = soundfile.read(path, dtype="int16")
    with soundfile.SoundFile(path, "w", rate, 1, "PCM_16") as file:
        file.title = "A new title"
        file.write(samples)


def test_corrections_of_format_2_follow_the_sound_once_the_project_has_been_opened(study):
    path = shutil.copyfile(GOLDEN / "project-2.xemoproject", study / "work.xemoproject")
    opened_and_saved(path)
    give_a_title(study / "talks" / "P06_pre.wav")
    check_numbers(path, opened_and_saved(path)[0], 2)


def test_a_corpus_of_format_2_that_is_found_elsewhere_has_its_keys_completed(study, tmp_path):
    contents, _ = opened_and_saved(shutil.copyfile(GOLDEN / "project-2.xemoproject", tmp_path / "old"))
    _, new_keys = load_found(contents.missing[1].moved_to(study / "talks"), contents, SILENT)
    [(old, new)] = new_keys.items()
    assert list(contents.voices.kept) == [old]
    assert list(contents.with_keys(new_keys).voices.kept) == [new] != [old]


def received(name, study):
    path = unpack(GOLDEN / name, study.parent, SILENT)
    for awaited in opened_and_saved(path)[0].missing:
        Wanted.of(awaited.root).looked_for(study, SILENT).copy_in(SILENT)
    return path, *opened_and_saved(path)


def test_a_hand_over_of_format_1_gives_the_senders_numbers(study):
    path, contents, notes = received("hand-over-1.xemohandover", study)
    assert "have become a proposed table" in notes
    assert not any("clips, speakers or labels" in each for each in differences(path.parent, contents.corpora))
    check_numbers(path, contents, 2)


def test_a_project_of_format_3_keeps_its_confirmed_table_and_its_edit(study):
    path = shutil.copyfile(GOLDEN / "project-3.xemoproject", study / "work.xemoproject")
    give_a_title(study / "talks" / "P06_pre.wav")
    contents, notes = opened_and_saved(path)
    talks = contents.corpora[1]
    assert (notes, talks.manifest.confirmed) == ("", True)
    assert talks.clips[0].columns["remark"] == "edited by hand"
    check_numbers(path, contents, 3)


def test_a_hand_over_of_format_2_gives_the_senders_numbers_without_the_sheet(study):
    path, contents, notes = received("hand-over-2.xemohandover", study)
    assert (notes, contents.corpora[1].columns, contents.corpora[1].update) == ("", ["group"], None)
    check_numbers(path, contents, 3)
