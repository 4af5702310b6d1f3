import csv
import os
from pathlib import Path

import pytest
import soundfile
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QLabel

from small_corpora import small_corpora
from sounds import joined, whispered
from xemo.audio.decode import read_audio
from xemo.audio.signal import Utterance
from xemo.data.tasks import Task
from xemo.live.predictor import LivePrediction, LiveUtterance
from xemo.live.voices import TunedVoice, delete_voice, save_voice, saved_voices
from xemo.model.file import load_model
from xemo.model.starter import FIRST_STARTER, load_earlier_starter, load_starter
from xemo.recipe import Recipe
from xemo.train import train_model
from xemo_gui.pages.live import guide
from xemo_gui.pages.live.history import TRAIL_POINTS, LiveHistory, history_table
from xemo_gui.preferences import recall, remember
from xemo_gui.theme import look
from xemo_gui.widgets.microphone import MicrophoneChoice


@pytest.fixture
def live(window, small_model):
    window.project.set_model(load_model(small_model))
    remember("microphone-notice", "read")
    return window.show_page("live")


def test_the_microphone_stays_shut_until_the_notice_is_accepted(live, click):
    remember("microphone-notice", "")
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().reject())
    click(live.listen_button)
    assert not live.listener.busy
    assert not live.preparing.runner.busy


def test_an_utterance_can_be_replayed_corrected_and_saved(
    live, microphone, speech, tmp_path, click, until, answer
):
    click(live.listen_button)
    until(lambda: live.status.text() == "Listening.")
    microphone.speak(speech[0])
    utterances = live.display.utterances
    until(lambda: utterances.table.current)
    entry = utterances.table.current
    assert list(entry.prediction.valences) == ["negative", "neutral", "positive"]
    assert entry.prediction.emotion

    with microphone.frozen():
        until(lambda: "stopped answering" in live.notice.text())
    until(lambda: live.status.text() == "Listening.")
    click(live.listen_button)
    until(lambda: not live.listener.busy)

    positions = []
    utterances.play_button.position_changed.connect(positions.append)
    click(utterances.play_button)
    until(lambda: not utterances.play_button.runner.busy)
    assert max(positions) > 0.8
    utterances.correct_button.menu().actions()[1].trigger()
    assert entry.correction == "neutral"
    answer(tmp_path / "said.wav")
    click(utterances.save_button)
    until(lambda: "said.wav" in utterances.job.notice.text())
    assert soundfile.read(tmp_path / "said.wav")[0] == pytest.approx(entry.speech.utterance.samples, abs=1e-4)
    answer(tmp_path / "list.csv")
    click(utterances.export_button)
    until(lambda: "list.csv" in utterances.job.notice.text())
    [exported] = csv.DictReader((tmp_path / "list.csv").read_text("utf-8-sig").splitlines())
    assert (exported["label"], exported["corrected_to"]) == (entry.label, "neutral")


def test_a_replay_through_the_loudspeakers_is_not_a_new_utterance(
    live, microphone, speech, tmp_path, click, until, monkeypatch
):
    routes = Path(os.environ["ALSA_CONFIG_PATH"]).read_text()
    assert "device speakers" in routes
    (tmp_path / "alsa.conf").write_text(routes.replace("device speakers", "device mic"))
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    click(live.listen_button)
    until(lambda: live.status.text() == "Listening.")
    microphone.speak(speech[0])
    utterances = live.display.utterances
    until(lambda: utterances.table.current)
    click(utterances.play_button)
    until(lambda: not utterances.play_button.runner.busy)
    click(live.listen_button)
    until(lambda: not live.listener.busy)
    assert len(live.display.history.entries) == 1


def test_a_correction_goes_to_the_utterance_for_which_its_menu_was_opened(live):
    prediction = LivePrediction({Task.VALENCE: {"negative": 0.9, "positive": 0.1}})
    menu = live.display.utterances.correct_button.menu()
    live.display.show_utterance(LiveUtterance(Utterance(0, [0.0] * 16000), None, prediction, None), "")
    menu.popup(live.pos())
    live.display.show_utterance(LiveUtterance(Utterance(2, [0.0] * 16000), None, prediction, None), "")
    menu.actions()[0].trigger()
    menu.close()
    assert [entry.correction for entry in live.display.history.entries] == ["", "positive"]


def test_the_plane_keeps_a_trail_of_the_latest_speech(live):
    def hear(valence, arousal):
        prediction = LivePrediction({Task.VALENCE: {"negative": 0.9, "positive": 0.1}}, valence, "", arousal)
        live.display.show_utterance(LiveUtterance(Utterance(0, [0.0] * 16000), None, prediction, None), "")

    live.project.set_model(load_starter())
    plane = live.display.plane
    points = [(-number / 20, number / 25) for number in range(TRAIL_POINTS + 3)]
    for point in points:
        hear(*point)
    assert list(plane.points) == points[3:]
    assert plane.accessibleDescription() == "Valence -0.70, arousal +0.56"
    newest, middle = plane.place(*points[-1]), plane.place(0, 0)
    assert (newest.x() < middle.x(), newest.y() < middle.y()) == (True, True)
    assert plane.grab().toImage().pixelColor(newest.toPoint()).name() == look.colours.accent
    headings, first, *_ = history_table(list(live.display.history.entries))
    assert first[headings.index("arousal_score")] == 0.56
    hear(0.5, None)
    assert plane.points == ()
    hear(0.5, 0.5)
    live.project.set_model(None)
    assert plane.points == ()


def test_a_two_class_model_draws_no_positive_bar_below_zero_and_no_empty_panel(live, speech, tmp_path):
    def headings():
        table = live.display.utterances.table
        header = table.horizontalHeader()
        shown = (at for at in range(header.count()) if not header.isSectionHidden(at))
        return [table.model().headerData(at, Qt.Orientation.Horizontal) for at in shown]

    source, target = small_corpora(tmp_path, speech, ["one", "two"])
    live.project.set_model(train_model([source], target, Recipe(method="kcca-linear")))
    for score in (-0.1, 0.4):
        calm = LivePrediction({Task.VALENCE: {"negative": 0.15, "positive": 0.85}}, score)
        live.display.show_utterance(LiveUtterance(Utterance(0, [0.0] * 16000), [], calm, None), "")
    assert [(mark.valence, mark.label) for mark in live.display.timeline.marks] == [
        (-0.1, "neutral"),
        (0.4, "positive"),
    ]
    texts = " ".join(each.text() for each in live.findChildren(QLabel) if each.isVisible())
    assert ("counts calm speech as positive" in texts, "arousal" in texts) == (True, False)
    assert (live.display.plane.isVisible(), live.tune_button.isVisible()) == (False, False)
    assert headings() == ["At", "Length", "Sounds", "Confidence"]
    live.display.utterances.correct("neutral")
    live.project.set_model(None)
    assert (live.display.plane.isVisible(), live.tune_button.isVisible()) == (True, True)
    assert headings()[4:] == ["Likeliest emotion", "You said"]


def test_a_new_model_stops_listening_and_says_so(live, microphone, click, until):
    click(live.listen_button)
    until(lambda: live.status.text() == "Listening.")
    assert not live.voices.isVisible()
    live.project.set_model(None)
    until(lambda: not live.listener.busy)
    assert "model has changed" in live.notice.text()
    assert live.voices.isVisible()


def test_a_take_is_analysed_whole_and_a_silent_one_gets_a_reason(
    live, microphone, speech, tmp_path, click, until
):
    def record(path):
        click(live.take_button)
        until(lambda: "Recording" in live.status.text())
        speaker = microphone.speak(path)
        until(lambda: speaker.poll() is not None)
        click(live.take_button)
        until(lambda: not live.listener.busy)

    soundfile.write(tmp_path / "silence.wav", [0.0] * 16000, 16000)
    record(tmp_path / "silence.wav")
    assert "could not be analysed (silent)" in live.notice.text()
    soundfile.write(tmp_path / "two.wav", joined(speech[:2], pause=0.7)[0], 16000)
    record(tmp_path / "two.wav")
    [entry] = live.display.history.entries
    assert entry.end - entry.start > 4


def test_the_guided_minute_is_kept_as_a_named_voice(
    live, encoders, microphone, speech, tmp_path, qtbot, click, until, monkeypatch
):
    monkeypatch.setattr(guide, "PROMPTS", guide.PROMPTS[:2])
    assert not live.tune_button.isEnabled(), "KCCA takes no notice of a voice"
    live.project.set_model(load_starter())
    click(live.tune_button)
    until(lambda: live.findChild(guide.GuideDialog))
    dialog = live.findChild(guide.GuideDialog)
    until(lambda: "calmly" in dialog.manner.text())
    soundfile.write(tmp_path / "halting.wav", joined(speech[:2], pause=0.5)[0], 16000)
    speaker = microphone.speak(tmp_path / "halting.wav")
    until(lambda: speaker.poll() is not None)
    qtbot.wait(1000)
    assert "glad" in dialog.manner.text(), "a pause within a sentence must not use up the next prompt"
    microphone.speak(speech[2])
    until(lambda: len(dialog.examples) == 2)
    qtbot.keyClicks(dialog.name, "Anna")
    click(dialog.save_button)
    until(lambda: live.voices.box.currentText() == "Anna")
    assert [label for label, _ in saved_voices()[0]["Anna"].examples] == ["neutral", "happiness"]
    delete_voice("Anna")


def test_a_whisper_gets_a_reason_on_the_page_and_in_the_guided_minute(
    live, encoders, microphone, speech, tmp_path, click, until
):
    soundfile.write(whisper := tmp_path / "whisper.wav", whispered(read_audio(speech[0])), 16000)
    live.project.set_model(load_starter())
    click(live.listen_button)
    until(lambda: live.status.text() == "Listening.")
    microphone.speak(whisper)
    until(lambda: live.display.prediction.headline.text() == "whispered")
    microphone.speak(speech[1])
    until(lambda: live.display.history.entries)
    assert len(live.display.history.entries) == 1
    assert live.display.prediction.headline.text() != "whispered"
    click(live.listen_button)
    until(live.tune_button.isEnabled)

    click(live.tune_button)
    until(lambda: live.findChild(guide.GuideDialog))
    dialog = live.findChild(guide.GuideDialog)
    until(lambda: "calmly" in dialog.manner.text())
    microphone.speak(whisper)
    until(lambda: "it was whispered" in dialog.job.notice.text())
    assert not dialog.examples
    microphone.speak(speech[1])
    until(lambda: dialog.examples and "whispered" not in dialog.job.notice.text())
    dialog.reject()


def test_a_voice_of_release_0_1_0_brings_the_starter_that_it_was_tuned_with(
    live, encoders, microphone, speech, click, until
):
    def model_in_use():
        before = len(live.display.history.entries)
        click(live.listen_button)
        until(lambda: live.status.text() == "Listening.")
        microphone.speak(speech[0])
        until(lambda: len(live.display.history.entries) > before)
        click(live.listen_button)
        until(lambda: not live.listener.busy)
        assert not live.notice.text()
        return live.display.history.entries[0].made_by

    save_voice(
        TunedVoice.model_validate_json((Path(__file__).parents[1] / "golden/0.1.0/voice.json").read_text())
    )
    live.project.set_model(None)
    live.voices.choose("Tuned")
    assert model_in_use() == load_earlier_starter(FIRST_STARTER).card.signature
    live.voices.choose("")
    assert model_in_use() == load_starter().card.signature
    delete_voice("Tuned")


def test_the_choice_of_microphone_is_remembered(live, microphone, qtbot, until):
    until(lambda: live.microphone.count() > 1)
    live.microphone.setCurrentIndex(1)
    live.microphone.activated.emit(1)
    qtbot.addWidget(next_time := MicrophoneChoice())
    assert next_time.device == recall("microphone") == "default"


def test_without_portaudio_there_is_a_message_and_the_page_stays_usable(
    live, tmp_path, monkeypatch, click, until
):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    click(live.listen_button)
    until(lambda: "PortAudio" in live.notice.text())
    assert (live.listen_button.text(), live.listen_button.isEnabled()) == ("Listen", True)


def test_old_utterances_lose_their_audio_but_keep_their_result():
    history, prediction = LiveHistory(), LivePrediction({Task.VALENCE: {"negative": 0.9, "positive": 0.1}})
    for minute in range(10):
        history.add_utterance(
            LiveUtterance(Utterance(60 * minute, [0.0] * 16000), None, prediction, None), 0, ""
        )
    assert [entry.speech is not None for entry in history.entries] == [True] * 6 + [False] * 4
    assert {entry.label for entry in history.entries} == {"negative"}
