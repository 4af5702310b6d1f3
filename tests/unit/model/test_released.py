"""What earlier releases stored gives the same probabilities as then. They wrote the golden files."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from xemo.audio.decode import read_audio
from xemo.audio.signal import Utterance
from xemo.corpus.load import load_corpus
from xemo.data.dataset import SpeakerIds
from xemo.data.tasks import Task
from xemo.live.predictor import LivePredictor
from xemo.live.voices import TunedVoice, starter_for
from xemo.model.file import from_bytes, load_model, to_bytes
from xemo.model.predict import predict
from xemo.project.database import Database
from xemo.project.state import CorpusOptions
from xemo.project.store import Store

GOLDEN = Path(__file__).parents[2] / "golden" / "0.1.0"
PROBABILITIES = json.loads((GOLDEN / "answers.json").read_text())
VOICE = TunedVoice.model_validate_json((GOLDEN / "voice.json").read_text())
OTHER_PROCESSOR = 0.02
"""Eight-bit sums round differently from one processor to another."""


def model_of(path):
    with closing(Database.open(path)) as database:
        return Store(database).read().model


@pytest.fixture
def project(tmp_path):
    return shutil.copyfile(GOLDEN / "starter.xemoproject", tmp_path / "starter.xemoproject")


@pytest.fixture(
    params=["project with the starter", "voice with the starter", "taught", "taught, saved again"]
)
def released(request, project):
    """A model, and the probabilities that it gave."""
    taught = load_model(GOLDEN / "taught.xemo")
    return {
        "project with the starter": (model_of(project), PROBABILITIES["starter"]),
        "voice with the starter": (starter_for(VOICE), PROBABILITIES["starter"]),
        "taught": (taught, PROBABILITIES["taught"]),
        "taught, saved again": (from_bytes(to_bytes(taught)), PROBABILITIES["taught"]),
    }[request.param]


@pytest.fixture
def recordings(corpora, encoders, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    by_name = {each.path.name: each for each in load_corpus(corpora / "emodb").recordings}
    return [by_name[name] for name in PROBABILITIES["files"]]


def on_stored_rows(model, voice):
    """Return the first emotion's probability for mixtures of the voice's rows, some of them labelled."""
    rows = np.array([row for _, row in voice.examples])
    mixed = (2 * rows[:, None] + rows).reshape(16, -1) / 3
    known = np.where(np.eye(4), [label for label, _ in voice.examples], "").ravel()
    speaker_ids = SpeakerIds(np.repeat(["a/1", "a/2"], 8), np.arange(16, dtype=np.uint64), known)
    return model.pipeline.probabilities(mixed, speaker_ids)[Task.EMOTION][:, 0]


def test_stored_rows_get_the_very_same_probabilities(released):
    model, stored = released
    assert on_stored_rows(model, VOICE) == pytest.approx(stored["rows"], abs=1e-7)


def test_a_project_and_a_voice_keep_the_second_starter(tmp_path):
    golden = GOLDEN.with_name("starter-2")
    voice = TunedVoice.model_validate_json((golden / "voice.json").read_text())
    expected = pytest.approx(json.loads((golden / "answers.json").read_text()), abs=1e-7)
    project = shutil.copyfile(golden / "starter.xemoproject", tmp_path / "starter.xemoproject")
    assert on_stored_rows(model_of(project), voice) == expected
    assert on_stored_rows(starter_for(voice), voice) == expected
    assert on_stored_rows(starter_for(voice.model_copy(update={"format": 2})), voice) != expected


def test_files_get_the_same_probabilities_offline(released, recordings):
    model, stored = released
    for manner, adapt in (("adapted", True), ("alone", False)):
        found = [each.probabilities["negative"] for each in predict(model, recordings, adapt=adapt)]
        assert found == pytest.approx(stored[manner], abs=OTHER_PROCESSOR)


def test_a_tuned_voice_gets_the_same_probabilities_offline(released, recordings):
    model, stored = released
    predictor = LivePredictor(model)
    predictor.start_afresh(VOICE.examples_for(model.card))
    for recording, expected in zip(recordings, stored["tuned"], strict=True):
        predictor.remember(analysed := predictor.predict(Utterance(0, read_audio(recording.path))))
        assert analysed.prediction.probabilities[Task.VALENCE]["negative"] == pytest.approx(
            expected, abs=OTHER_PROCESSOR
        )


def test_a_project_keeps_its_starter_until_the_user_chooses_the_new_one(project):
    with closing(Database.open(project)) as database:
        contents = (store := Store(database)).read()
        assert "keeps the starter model" in store.notes[0]
        store.save(contents)
        assert model_of(project).card == contents.model.card
        store.save(replace(contents, model=None))
    assert model_of(project) is None


def test_the_tier_of_the_recordings_page_becomes_its_corpuss(project):
    shown = {"paths": ["/study/mine"], "channel": 1, "tier": "guest", "task": None}
    with closing(sqlite3.connect(project)) as connection, connection:
        connection.execute("INSERT INTO entries VALUES ('page:recordings', ?)", [json.dumps(shown)])
    with closing(Database.open(project)) as database:
        options = Store(database).read().state.corpus_options
    assert options == {Path("/study/mine"): CorpusOptions(1, "guest")}


def test_going_back_to_an_earlier_model_does_not_list_it_twice(tmp_path):
    path = shutil.copyfile(GOLDEN.parent / "project-1.xemoproject", tmp_path / "old.xemoproject")
    with closing(Database.open(path)) as database:
        contents, before = (store := Store(database)).read(), store.models()
        store.save(replace(contents, model=None))
        store.save(replace(contents, model=store.read_model(before[0].hash)[0]))
        assert store.models() == before
    assert model_of(path).card == contents.model.card
