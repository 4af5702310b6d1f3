import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from made_up import labelled
from xemo.data.dataset import SpeakerIds
from xemo.errors import XemoError
from xemo.model import file
from xemo.recipe import Recipe
from xemo.steps.registry import STEPS
from xemo.train import fit

GOLDEN = Path(__file__).parents[2] / "golden"
TARGET = labelled(seed=1).without_labels()
MODEL = fit(labelled(), TARGET, Recipe(method="kcca-rbf"))
CONTENT = file.to_bytes(MODEL)
MANIFEST = zipfile.ZipFile(io.BytesIO(CONTENT)).read("manifest.json")
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def with_member(name, content):
    changed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(CONTENT)) as old,
        zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for member in old.namelist():
            new.writestr(member, content if member == name else old.read(member))
    return changed.getvalue()


def with_manifest(change):
    manifest = json.loads(MANIFEST)
    change(manifest)
    return with_member("manifest.json", json.dumps(manifest))


def answers(model):
    return model.pipeline.probabilities(TARGET.rows, TARGET.speaker_ids)[model.card.task]


@pytest.mark.parametrize(
    "path", sorted(GOLDEN.glob("model-*/*.xemo")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_a_golden_file_gives_the_answers_that_it_always_gave(path):
    expected = np.load(path.with_suffix(".npz"))
    speaker_ids = SpeakerIds(expected["speakers"], expected["digests"])
    pipeline = file.load_model(path).pipeline
    for manner, known in (("adapted", speaker_ids), ("alone", None)):
        for task, found in pipeline.probabilities(expected["rows"], known).items():
            assert found == pytest.approx(expected[f"{task} {manner}"], abs=1e-4)


def test_the_golden_files_hold_every_kind_of_step():
    manifests = "".join(
        zipfile.ZipFile(path).read("manifest.json").decode() for path in GOLDEN.glob("model-*/*.xemo")
    )
    assert [kind for kind in STEPS if f'"step": "{kind}"' not in manifests] == []


def test_saving_again_gives_the_same_bytes(tmp_path):
    file.save_model(MODEL, tmp_path / "model.xemo")
    assert file.to_bytes(file.load_model(tmp_path / "model.xemo")) == CONTENT


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fill_the_disk(path, content):
        with path.open("wb") as partial:
            partial.write(content[:100])
        raise OSError(28, "No space left on device")

    (tmp_path / "model.xemo").write_bytes(old := (GOLDEN / "model-1" / "auto.xemo").read_bytes())
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(XemoError, match="No space left"):
        file.save_model(MODEL, tmp_path / "model.xemo")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("model.xemo", old)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest: manifest.update(format=file.FORMAT + 1), "newer version"),
        (lambda manifest: manifest["front"][0].update(step="from-the-future"), "newer version"),
        (lambda manifest: manifest["card"].update(features_version="other"), "needs features"),
        (lambda manifest: manifest["card"].update(width=3), "damaged"),
        (lambda manifest: manifest["heads"]["valence"].update(classes=["one"]), "damaged"),
        (lambda manifest: manifest.update(branches=[]), "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(change, message):
    with pytest.raises(XemoError, match=message):
        file.from_bytes(with_manifest(change))


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(file, "LARGEST_UNPACKED", 2**22)
    with pytest.raises(XemoError, match="too large"):
        file.from_bytes(with_member("arrays/0.npy", bytes(2**22)))


def test_an_array_of_objects_is_never_unpickled():
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}], dtype=object))
    with pytest.raises(XemoError, match="damaged"):
        file.from_bytes(with_member("arrays/0.npy", pickled.getvalue()))


@quick
@given(
    st.integers(0, len(CONTENT) - 1) | st.integers(len(CONTENT) - 1500, len(CONTENT) - 1), st.integers(1, 255)
)
def test_a_changed_byte_is_refused_or_changes_nothing(position, flip):
    content = bytearray(CONTENT)
    content[position] ^= flip
    try:
        model = file.from_bytes(bytes(content))
    except XemoError:
        return
    assert np.array_equal(answers(model), answers(MODEL))


@quick
@given(st.integers(0, len(CONTENT) - 1))
def test_a_file_cut_short_is_refused(length):
    with pytest.raises(XemoError, match="damaged"):
        file.from_bytes(CONTENT[:length])


@quick
@given(st.data(), st.sampled_from([None, -1, 1e300, "x", [], [[]], {}, True, {"array": "arrays/1.npy"}]))
def test_any_value_in_the_manifest_is_refused_or_gives_probabilities(data, value):
    def change(part):
        key = data.draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
        if isinstance(part[key], dict | list) and part[key] and data.draw(st.integers(0, 4)):
            change(part[key])
        else:
            part[key] = value

    try:
        model = file.from_bytes(with_manifest(change))
    except XemoError:
        return
    assert answers(model).sum(axis=1) == pytest.approx(1)
