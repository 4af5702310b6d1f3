from pathlib import Path

import numpy as np
import pytest

from sounds import joined
from xemo.audio.decode import read_audio
from xemo.audio.signal import Utterance
from xemo.corpus.clips import Recording
from xemo.data.tasks import Task
from xemo.errors import XemoError
from xemo.live.predictor import Example, LivePrediction, LivePredictor, LiveUtterance
from xemo.live.stream import InterimPrediction, StreamPredictor
from xemo.live.voices import TunedVoice, delete_voice, save_voice, saved_voices
from xemo.model.file import load_model
from xemo.model.predict import predict
from xemo.results.valence import is_sure
from xemo.system.paths import data_dir


@pytest.fixture(scope="module")
def model(small_model):
    return load_model(small_model)


@pytest.fixture
def no_voices(monkeypatch, tmp_path):
    monkeypatch.setenv("XEMO_HOME", str(tmp_path))


def follow(predictor, sound, behind=False):
    stream = StreamPredictor(predictor)
    blocks = np.array_split(sound, len(sound) // 512)
    return [*(event for block in blocks for event in stream.feed(block, behind)), *stream.finish()]


def test_the_microphone_and_a_file_take_the_same_path(model, speech):
    [from_file] = predict(model, [Recording(speech[0])])
    predictor = LivePredictor(model)
    predictor.remember(predictor.predict(Utterance(0, read_audio(speech[1]))))
    analysed = predictor.predict(Utterance(0, read_audio(speech[0])))
    assert analysed.prediction.probabilities[Task.EMOTION] == pytest.approx(from_file.probabilities)
    assert analysed.prediction.valence_score == pytest.approx(from_file.valence_score)
    assert analysed.prediction.arousal_score == pytest.approx(from_file.arousal_score)


def test_the_trace_moves_during_an_utterance_which_then_settles(model, speech):
    sound, spans = joined(speech[:2])
    events = follow(LivePredictor(model), sound)
    for start, end in spans:
        assert (
            sum(isinstance(event, InterimPrediction) and start < event.time < end + 0.2 for event in events)
            >= 2
        )
    assert sum(isinstance(event, LiveUtterance) for event in events) == 2


def test_catching_up_drops_interim_predictions_but_changes_no_result(model, speech):
    sound, _ = joined(speech[:3])
    settled = [
        event.prediction for event in follow(LivePredictor(model), sound) if isinstance(event, LiveUtterance)
    ]
    assert [event.prediction for event in follow(LivePredictor(model), sound, behind=True)] == settled


def test_the_emotion_shown_is_of_the_valence_shown(model):
    emotions = dict.fromkeys(model.classes(Task.EMOTION), 0) | {
        "anger": 0.3,
        "sadness": 0.25,
        "happiness": 0.4,
    }
    valences = {"negative": 0.55, "neutral": 0.05, "positive": 0.4}
    heads = {
        Task.EMOTION: emotions,
        Task.VALENCE3: valences,
        Task.VALENCE: {"negative": 0.5, "positive": 0.5},
    }
    found = LivePrediction.of_last(
        model, {task: np.array([list(each.values())]) for task, each in heads.items()}
    )
    assert (found.emotion, found.valence_score) == ("anger", pytest.approx(-0.15))
    assert not is_sure(valences)
    assert is_sure({"negative": 0.7, "positive": 0.3})


def test_a_voice_is_kept_under_any_name(model, no_voices):
    example = Example(np.linspace(0, 1, 384, dtype=np.float32), "anger")
    save_voice(TunedVoice.of("../Zoë: <b>", model.card, [example]))
    (data_dir() / "voices" / "broken.json").write_text("{")
    voices, unreadable = saved_voices()
    [kept] = voices["../Zoë: <b>"].examples_for(model.card)
    assert (kept.label, kept.row.tolist()) == ("anger", example.row.tolist())
    assert [path.name for path in unreadable] == ["broken.json"]
    with pytest.raises(XemoError, match="other features"):
        voices["../Zoë: <b>"].examples_for(model.card.model_copy(update={"features": "is10"}))
    delete_voice("../Zoë: <b>")
    assert saved_voices()[0] == {}


def test_a_golden_voice_of_format_1_opens(no_voices):
    (data_dir() / "voices").mkdir(parents=True)
    golden = Path(__file__).parents[2] / "golden" / "voice-1.json"
    (data_dir() / "voices" / golden.name).write_bytes(golden.read_bytes())
    assert saved_voices()[0]["Zoë"].examples == [("anger", [0.5, -1.0]), ("neutral", [0.25, 2.0])]
