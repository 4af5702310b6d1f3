"""What each release stored opens whole. `tests/golden/studies` has files that those releases' windows wrote.

Each is about the folder of `golden_study`, and has a model that normalises by speaker, four labels by ear,
and a JSON file with the speakers and probabilities that the release gave.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
import soundfile

from golden_study import make_study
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
    assert (chosen.corpus.name, chosen.design.by, contents.selection_of(rated).adapt) == asked
    assert chosen.is_chosen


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
