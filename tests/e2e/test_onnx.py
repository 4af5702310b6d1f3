"""`xemo export` writes one file that gives what `predict --no-adapt` gives, and replaces no other file."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest
import soundfile

from made_up import labelled, xemo
from sounds import joined
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.corpus.clips import Recording
from xemo.errors import Cancelled, XemoError
from xemo.export.onnx.file import save_onnx
from xemo.export.onnx.metadata import exported_licence
from xemo.features.pretrained.store import open_session
from xemo.model.file import load_model
from xemo.model.predict import predict
from xemo.model.starter import STARTER_FOLDER, load_starter
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.train import fit

ROOT = Path(__file__).parents[2]
GOLDEN = ROOT / "tests" / "golden"
TAUGHT = GOLDEN / "0.1.0" / "taught.xemo"
ROUNDING = 0.1
"""The least change to the encoder's input rounds its 8-bit sums differently, as another processor does."""


@pytest.fixture(scope="module")
def starter_file(encoders, tmp_path_factory):
    path = tmp_path_factory.mktemp("onnx") / "starter.onnx"
    result = xemo("export", "--task", "emotion", "--onnx", path)
    assert (result.returncode, result.stdout) == (0, "")
    assert "non-commercial" in result.stderr
    return path


@pytest.fixture(scope="module")
def starter(starter_file):
    return open_session(starter_file.read_bytes())


@pytest.fixture(scope="module")
def utterances(speech, tmp_path_factory):
    """Short clips, one after two seconds of silence, and a long one with pauses."""
    folder = tmp_path_factory.mktemp("utterances")
    soundfile.write(folder / "late.wav", np.pad(read_audio(speech[3]), (2 * RATE, 0)), RATE)
    soundfile.write(folder / "long.wav", joined(speech[:4], pause=0.6)[0], RATE)
    return [*speech[::60], *sorted(folder.iterdir())]


def assert_agreement(session, model, task, paths, scores):
    rows = predict(model, list(map(Recording, paths)), task, adapt=False)
    assert json.loads(session.get_modelmeta().custom_metadata_map["classes"]) == list(rows.classes)
    for row in rows:
        found = session.run([*scores, "probabilities"], {"samples": read_audio(row.recording.path)})
        expected = [*(getattr(row, name) for name in scores), *row.probabilities.values()]
        assert np.hstack(found) == pytest.approx(expected, abs=ROUNDING)


def test_the_starter_gives_what_predict_gives(starter, utterances):
    scores = ["valence_score", "arousal_score", "sadness_score"]
    assert_agreement(starter, load_starter(), "emotion", utterances, scores)


def test_a_taught_model_of_release_010_gives_what_predict_gives(encoders, utterances, tmp_path):
    path = tmp_path / "old.onnx"
    assert xemo("export", "--model", TAUGHT, "--onnx", path).returncode == 0
    session = open_session(path.read_bytes())
    assert_agreement(session, load_model(TAUGHT), None, utterances, ["valence_score"])
    assert [each.name for each in session.get_outputs()] == [
        "valence_score",
        "arousal_score",
        "probabilities",
    ]
    assert np.isnan(session.run(["arousal_score"], {"samples": read_audio(utterances[0])}))
    metadata = session.get_modelmeta().custom_metadata_map
    assert "labelled corpora" in metadata["licence"]
    assert "OpenAI" in metadata["notices"]
    assert "CC BY-NC-SA" not in metadata["notices"]


def test_the_file_is_valid_and_carries_its_licence(starter_file, starter):
    onnx.checker.check_model(starter_file)
    assert [(each.name, each.type, len(each.shape)) for each in starter.get_inputs()] == [
        ("samples", "tensor(float)", 1)
    ]
    metadata = starter.get_modelmeta().custom_metadata_map
    assert metadata["licence"] == load_starter().card.licence
    assert all(name in metadata["notices"] for name in ("RAVDESS", "Meta Platforms", "Silero Team"))


def test_every_starter_is_exported_under_the_starters_licence():
    licences = {exported_licence(load_model(path)) for path in STARTER_FOLDER.glob("*.xemo")}
    assert licences == {load_starter().card.licence}


def test_samples_that_cannot_be_an_utterance_get_no_scores(starter, speech):
    clip = read_audio(speech[0])
    spoilt = [np.append(clip, np.float32(value)) for value in (np.nan, np.inf)]
    for samples in (clip[:0], clip[:1], clip[: RATE // 4 - 1], 0 * clip, 0 * clip + 0.5, *spoilt):
        assert np.isnan(np.hstack(starter.run(None, {"samples": samples}))).all()
    assert np.isfinite(np.hstack(starter.run(None, {"samples": clip[: RATE // 4]}))).all()


def test_the_manuals_five_lines_print_the_scores(starter_file, starter, speech):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "onnx.md").read_text("utf-8"), re.S)
    assert len(list(filter(None, example.splitlines()))) == 5
    soundfile.write(starter_file.with_name("interviewer.wav"), clip := read_audio(speech[0]), RATE)
    without_xemo = f"import sys; sys.modules['xemo'] = None\n{example}"
    printed = subprocess.check_output(
        [sys.executable, "-c", without_xemo], cwd=starter_file.parent, text=True
    )
    valence, arousal, shares, classes = map(json.loads, re.findall(r"\[.*?\]|\S+", printed))
    assert tuple(classes) == load_starter().classes("emotion")
    expected = np.hstack(starter.run(None, {"samples": clip})[:3])
    assert [valence, arousal, *shares] == pytest.approx(expected, abs=ROUNDING)


def test_another_method_is_refused_by_name(tmp_path):
    result = xemo("export", "--model", GOLDEN / "model-1" / "shla.xemo", "--onnx", tmp_path / "out.onnx")
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "method auto" in result.stderr
    assert "shla" in result.stderr
    assert not list(tmp_path.iterdir())


def test_what_no_graph_can_hold_is_refused_with_its_cause(encoders, tmp_path):
    taught, sparse = load_model(TAUGHT), load_model(GOLDEN / "model-1" / "sparse-transfer.xemo").pipeline
    code = replace(sparse.front[-1], atoms=np.ones((len(sparse.front[-1].atoms), taught.card.width)))
    for model, cause in [
        (fit(labelled(), None, Recipe(features="egemaps")), "openSMILE eGeMAPS"),
        (load_model(GOLDEN / "model-2" / "auto.xemo"), "does not fit its own features"),
        (replace(taught, pipeline=replace(taught.pipeline, front=(code,))), "one of its calculations"),
    ]:
        with pytest.raises(XemoError, match=cause):
            save_onnx(model, tmp_path / "out.onnx")
    assert not list(tmp_path.iterdir())


def test_only_an_untouched_export_is_replaced(encoders, tmp_path):
    model, path = load_model(TAUGHT), tmp_path / "model.onnx"
    save_onnx(model, path)
    first = path.read_bytes()
    save_onnx(model, path, "emotion")
    assert path.read_bytes() != first
    for content in (TAUGHT.read_bytes(), first + b"edited"):
        path.write_bytes(content)
        with pytest.raises(XemoError, match="will not replace it"):
            save_onnx(model, path)
        assert path.read_bytes() == content


def test_cancel_and_a_full_disk_leave_the_earlier_export(encoders, full_disk, tmp_path):
    model, path = load_model(TAUGHT), tmp_path / "model.onnx"
    save_onnx(model, path)
    before = path.read_bytes()
    progress = Progress(lambda done, _: progress.cancel.set() if done > 0.8 else None)
    with pytest.raises(Cancelled):
        save_onnx(model, path, "emotion", progress)
    with full_disk(len(before) // 2), pytest.raises(XemoError, match="Cannot write"):
        save_onnx(model, path, "emotion")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)
