import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
import soundfile

from made_up import xemo
from sounds import whispered
from xemo.audio.decode import read_audio
from xemo.model.starter import MODEL_FILE, STARTER_FOLDER


@contextmanager
def listening(model):
    """Gives the running command, and a function that waits for its next event."""
    command = [sys.executable, "-m", "xemo", "live", "--model", model, "--task", "valence", "--jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        try:
            assert json.loads(process.stdout.readline()) == {"event": "listening"}
            yield process, lambda: json.loads(process.stdout.readline())
        finally:
            watchdog.cancel()
            process.kill()


@pytest.mark.parametrize("trouble", ["frozen", "unplugged"])
def test_listening_survives_the_loss_of_the_microphone(microphone, small_model, speech, trouble):
    with listening(small_model) as (process, next_event):
        microphone.speak(speech[0])
        first = next_event()
        assert list(first) == [
            "event",
            "start",
            "end",
            "label",
            "probabilities",
            "valence_score",
            "arousal_score",
            "sadness_score",
        ]
        assert first["label"] == max(first["probabilities"], key=first["probabilities"].get)
        assert first["end"] - first["start"] == pytest.approx(2, abs=0.5)
        with getattr(microphone, trouble)():
            assert next_event()["event"] == "lost"
        assert next_event() == {"event": "resumed"}
        microphone.speak(speech[1])
        assert next_event()["start"] > first["end"]
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0


def test_a_whisper_is_an_event_with_a_reason(microphone, encoders, speech, tmp_path):
    soundfile.write(tmp_path / "whisper.wav", whispered(read_audio(speech[0])), 16000)
    with listening(STARTER_FOLDER / MODEL_FILE) as (_, next_event):
        microphone.speak(tmp_path / "whisper.wav")
        event = next_event()
    assert list(event) == ["event", "start", "end", "status"]
    assert (event["event"], event["status"]) == ("no class", "whispered")


def test_it_stops_by_itself_and_silence_gets_no_class(microphone, small_model):
    result = xemo(
        "live", "--model", small_model, "--jsonl", "--seconds", 1, "--device", "default", timeout=120
    )
    assert (result.returncode, result.stdout) == (0, '{"event": "listening"}\n')


def test_no_microphone_gets_a_plain_message(small_model, tmp_path):
    (tmp_path / "alsa.conf").write_text("pcm.default { type hw card 99 }")
    environment = os.environ | {"ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf")}
    result = xemo("live", "--model", small_model, "--device", "Studio 9000", env=environment)
    assert result.returncode == 1
    assert result.stderr.endswith("The microphone “Studio 9000” was not found, or is in use.\n")


def test_no_portaudio_gets_a_plain_message(small_model, tmp_path):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    result = xemo("live", "--model", small_model, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "libportaudio2" in result.stderr
