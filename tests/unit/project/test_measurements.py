"""A receiver gets the sender's numbers, although their encoder computes slightly different features."""

import json
import shutil
import zipfile
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from sounds import joined, whispered
from xemo.audio.decode import read_audio
from xemo.corpus import revise
from xemo.corpus.load import load_corpus
from xemo.errors import XemoError
from xemo.features import extract
from xemo.features.sound_kinds import WHISPERED
from xemo.labelling.labels import HumanLabel, Purpose, mark_of
from xemo.model.predict import predict
from xemo.progress import SILENT
from xemo.project.cache import clear_cache
from xemo.project.contents import Contents
from xemo.project.database import Database
from xemo.project.hand_over.inventory import take_inventory
from xemo.project.hand_over.pack import pack
from xemo.project.hand_over.receive import unpack
from xemo.project.hand_over.withholding import Extras
from xemo.project.label_log import read_labels
from xemo.project.store import Store
from xemo.project.voice_groups import group_voices, left_out_everywhere
from xemo.segments import pauses
from xemo.segments.edits import leave_out
from xemo.segments.voices import LEFT_OUT, VOICE_LEFT_OUT, VoiceSettings
from xemo.system.files import recording_hash
from xemo.system.paths import data_dir


def predicted(contents):
    (corpus,) = contents.corpora
    return predict(contents.model, corpus, selection=contents.selection_of(corpus))


def numbers(predictions):
    return [
        (
            (each.recording.path.name, each.recording.span, each.recording.speaker, each.status),
            (voice := each.segment.voice) and (voice.is_main, voice.is_known, voice.recurs, voice.group),
            (each.probabilities, each.valence_score, each.arousal_score),
        )
        for each in predictions
    ]


@pytest.fixture(scope="module")
def sent(encoders, interviews, speech, tmp_path_factory):
    """Pack an interview and two clips. The interviewer, one answer and a third clip are left out."""
    (root := tmp_path_factory.mktemp("sender") / "talks").mkdir()
    shutil.copy(next(iter(interviews)), root)
    shutil.copy(speech[100], root / "P2.wav")
    soundfile.write(root / "P3.wav", joined(speech[200:203])[0], 16000)
    shutil.copy(speech[300], root / "P4.wav")
    corpus = revise.confirmed(load_corpus(root))
    contents = Contents((revise.left_out(corpus, [corpus.manifest.rows[-1].key]),), target=root)
    rows = predicted(contents)
    asker = next(
        each for each in group_voices(rows, VoiceSettings()) if rows[0].segment.voice in each.samples
    )
    voices = left_out_everywhere(VoiceSettings(), asker)
    answer = next(each.segment for each in rows if each.segment.voice is not rows[0].segment.voice)
    voices = voices.keeping(answer.voice.key, leave_out(voices.kept[answer.voice.key], answer.turn)[0])
    contents = replace(contents, voices=voices)
    return contents, predicted(contents)


def received(contents, rows, tmp_path, labels=()):
    extras = Extras([contents.target], measured={contents.target: rows})
    pack(file := tmp_path / "out.xemohandover", take_inventory(contents, SILENT), labels, {}, extras, SILENT)
    with closing(Database.open(unpack(file, tmp_path, SILENT))) as database:
        return Store(database).read(), list(read_labels(database).values())


@pytest.fixture
def elsewhere(sent, tmp_path, monkeypatch):
    """Return a function that moves to a computer with an empty cache, and an encoder that is a little off."""

    def move():
        senders, measure = data_dir(), extract.measure_windows
        monkeypatch.setenv("XEMO_HOME", str(tmp_path / "home"))
        shutil.copytree(senders, data_dir())

        def drifting(*arguments):
            windows = measure(*arguments)
            noise = np.random.default_rng(0).normal(1, 0.02, windows.rows.shape)
            return replace(windows, rows=(windows.rows * noise).astype(np.float32))

        monkeypatch.setattr(extract, "measure_windows", drifting)

    return move


def test_the_numbers_are_the_senders_whatever_the_cache_holds(sent, elsewhere, tmp_path):
    contents, rows = sent
    got, _ = received(contents, rows, tmp_path)
    clip = [contents.corpora[0].recordings[1]]
    senders = numbers(predict(None, clip))
    elsewhere()
    assert numbers(predicted(got)) == numbers(rows)
    # The same sound outside the hand-over is measured here, and its features go into the cache.
    assert numbers(predict(None, clip)) != senders
    assert numbers(predicted(got)) == numbers(rows)
    clear_cache()
    assert numbers(predicted(got)) == numbers(rows)


def test_turns_that_were_only_found_are_the_senders_until_the_voices_are_changed(sent, elsewhere, tmp_path):
    contents = replace(sent[0], voices=VoiceSettings())
    got, _ = received(contents, rows := predicted(contents), tmp_path)
    elsewhere()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("xemo.diarisation.long_recording.find_turns", lambda *_: pytest.fail("searched"))
        theirs = predicted(got)
    assert numbers(theirs) == numbers(rows)
    voices = left_out_everywhere(got.voices, group_voices(theirs, got.voices)[0])
    assert all(each.voiceprint for kept in voices.kept.values() for each in kept.choices.values())
    assert VOICE_LEFT_OUT in {each.status for each in predicted(replace(got, voices=voices))}


def test_the_numbers_outlive_a_decoder_that_rounds_differently(sent, elsewhere, tmp_path, monkeypatch):
    got, _ = received(*sent, tmp_path)
    elsewhere()
    digest_of = pauses.digest_of
    for module in (pauses, extract):
        monkeypatch.setattr(module, "digest_of", lambda samples: digest_of(samples) ^ 1)
    assert numbers(predicted(got)) == numbers(sent[1])


@pytest.mark.parametrize("sender_refuses", [True, False])
def test_the_sender_decides_what_is_a_whisper(encoders, speech, tmp_path, monkeypatch, sender_refuses):
    """A sender with an earlier release took every whisper for speech."""
    (root := tmp_path / "clips").mkdir()
    shutil.copy(speech[0], root / "P1.wav")
    soundfile.write(root / "P2.wav", whispered(read_audio(speech[1])), 16000)
    contents = Contents((revise.confirmed(load_corpus(root)),), target=root)

    def predicted_by(contents, refuses):
        with monkeypatch.context() as patch:
            if not refuses:
                patch.setattr(extract, "reason_for_no_class", lambda *_: "")
            return predicted(contents)

    rows = predicted_by(contents, sender_refuses)
    assert [each.status for each in rows] == ["ok", WHISPERED if sender_refuses else "ok"]
    got, _ = received(contents, rows, tmp_path)
    assert numbers(predicted_by(got, not sender_refuses)) == numbers(rows)


def test_nothing_of_speech_that_is_left_out_travels(sent, tmp_path):
    contents, rows = sent
    assert {LEFT_OUT, VOICE_LEFT_OUT} <= {each.status for each in rows}
    ours, theirs = (recording_hash(contents.target / name) for name in ("P2.wav", "P4.wav"))
    label = HumanLabel(
        Purpose.CHECK, "s", "p", str(contents.target / "P2.wav"), 0, 1, "", "neutral", 0.5, True
    )
    _, [got] = received(contents, rows, tmp_path, [replace(label, pool=f"{mark_of(ours)} {mark_of(theirs)}")])
    assert (got.chance, got.is_blind, got.pool) == (0.5, True, mark_of(ours))
    with zipfile.ZipFile(tmp_path / "out.xemohandover") as archive:
        assert archive.read("measured/1/rows.f32") == rows.features.windows.rows.tobytes()
        voices = archive.read("measured/1/voices.json").decode()
    assert len(json.loads(voices)["recordings"]) == 3
    assert "voiceprint" not in voices
    assert mark_of(theirs) not in voices


@pytest.mark.parametrize("name", ["rows.f32", "windows.npy", "features.json", "voices.json"])
def test_damaged_measurements_are_not_replaced_in_silence(sent, tmp_path, name):
    got, _ = received(*sent, tmp_path)
    path = tmp_path / "out" / "measured" / "1" / name
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(XemoError, match=r"measurements in .* are damaged"):
        predicted(got)
