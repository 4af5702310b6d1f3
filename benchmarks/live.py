"""The live targets, in the real window and through real PortAudio.

xvfb-run -a ../shared/with-virtual-mic .venv/bin/python benchmarks/live.py speech|load|noise|hour

speech  the same class as from the file, and the wait for a result
load    CPU, and the wait for news of a lost microphone
noise   ten minutes of noise without speech
hour    an hour of speech: nothing dropped, and flat memory
"""

import os
import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from common import CORPORA, Targets
from sounds import NOISES, joined, noise
from trials import without
from virtual_microphone import VirtualMicrophone
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.corpus.load import load_corpus
from xemo.data.tasks import Task
from xemo.live.predictor import LivePredictor
from xemo.model.predict import predict
from xemo.results.valence import likeliest
from xemo_gui.app import prepare
from xemo_gui.pages.live import page as live_page
from xemo_gui.preferences import remember
from xemo_gui.window import MainWindow
from xemo_gui.workspace.project import Project

NAMES = ("emodb", "nemo", "ravdess", "tess", "turev")
CLIPS_EACH = 20


def wait(condition, every: int = 100) -> None:
    """Run the event loop until the condition holds, testing it every so many milliseconds."""
    loop, timer = QEventLoop(), QTimer(interval=every)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


def pause(seconds: float) -> None:
    due = time.monotonic() + seconds
    wait(lambda: time.monotonic() > due)


def cpu_seconds() -> float:
    """Return the CPU time of this process and of the one that runs PortAudio."""
    total = time.process_time()
    for children in Path("/proc/self/task").glob("*/children"):
        for child in children.read_text().split():
            if b"portaudio" in Path(f"/proc/{child}/cmdline").read_bytes():
                fields = Path(f"/proc/{child}/stat").read_text().split()
                total += (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
    return total


def megabytes() -> float:
    """Return the memory that this process holds."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


class Bench:
    """The real window on the Live page, with a virtual microphone to speak into."""

    def __init__(self, folder: Path, microphone: VirtualMicrophone) -> None:
        self.folder, self.microphone, self.targets = folder, microphone, Targets()
        remember("microphone-notice", "read")
        self.window = MainWindow(Project())
        self.window.show()
        self.page = self.window.show_page("live")
        self.history = self.page.display.history

    def listen(self, model=None) -> None:
        """Start to listen with this model, by default the starter."""
        self.window.project.set_model(model)
        wait(lambda: not self.page.listener.busy)
        self.page.toggle_listening()
        wait(lambda: self.page.status.text() == "Listening.")

    def say(self, sound: np.ndarray) -> float:
        """Play a sound into the microphone, and return the percentage of one core that was used meanwhile."""
        soundfile.write(self.folder / "sound.wav", sound, RATE)
        speaker = self.microphone.speak(self.folder / "sound.wav")
        began, used = time.monotonic(), cpu_seconds()
        wait(lambda: speaker.poll() is not None)
        return 100 * (cpu_seconds() - used) / (time.monotonic() - began)

    def speech(self) -> None:
        """Measure how often a spoken clip gets the same class as its file, and the wait for the result."""
        live_page.LivePredictor = lambda model, progress: LivePredictor(model, adapt=False, progress=progress)
        agreed, waits = [], []
        for name in NAMES:
            model = without(name)
            recordings = random.Random(0).sample(load_corpus(CORPORA / name).recordings, CLIPS_EACH)
            self.listen(model)
            for from_file in predict(model, recordings, Task.VALENCE, adapt=False):
                entries, waited = self.speak_clip(read_audio(from_file.recording.path))
                # Where a pause splits a clip, its longest part speaks for it.
                longest = max(entries, key=lambda entry: entry.end - entry.start, default=None)
                agreed.append(
                    bool(longest)
                    and likeliest(longest.prediction.probabilities[Task.VALENCE]) == from_file.label
                )
                waits += [waited] if entries else []
        self.targets.at_least(
            f"same class as from the file, {len(agreed)} clips", 100 * np.mean(agreed), 90, "%"
        )
        self.targets.at_most(
            "end of speech to result, 95th percentile", 1000 * np.percentile(waits, 95), 600, " ms"
        )

    def load(self) -> None:
        """Measure the use of the CPU, and how soon a lost microphone is reported."""
        self.listen()
        clips = sorted((CORPORA / "emodb" / "wav").iterdir())[::25]
        self.targets.at_most("CPU while someone speaks", self.say(joined(clips, pause=0.5)[0]), 35, "%")
        pause(2)
        self.targets.at_most("CPU in a quiet room", self.say(0.005 * noise("fan", 30)), 5, "%")
        for trouble in (self.microphone.frozen, self.microphone.unplugged):
            began = time.monotonic()
            with trouble():
                wait(lambda: "Waiting" in self.page.status.text(), 10)
                self.targets.at_most(f"message when {trouble.__name__}", time.monotonic() - began, 2, " s")
            wait(lambda: self.page.status.text() == "Listening.")

    def speak_clip(self, samples: np.ndarray) -> tuple[list, float]:
        """Play a clip, and return its entries and the seconds from its last sound to the last of them."""
        frames = samples[: len(samples) // 160 * 160].reshape(-1, 160).std(axis=1)
        audible = np.flatnonzero(frames > frames.max() / 30)
        soundfile.write(self.folder / "clip.wav", samples, RATE, "FLOAT")
        entries, before, landed = self.history.entries, len(self.history.entries), {}
        # The clip starts no sooner than this, so the wait is, if anything, overstated.
        speech_ends = time.monotonic() + (audible[-1] + 1) / 100
        speaker = self.microphone.speak(self.folder / "clip.wav")

        def finished() -> bool:
            landed.setdefault(len(entries), time.monotonic())
            return speaker.poll() is not None and time.monotonic() > speech_ends + 1.5

        wait(finished, 5)
        return list(entries)[: len(entries) - before], landed[len(entries)] - speech_ends

    def noise(self) -> None:
        """Count the utterances that ten minutes of noise give."""
        self.listen()
        for seed, level in enumerate((0.01, 0.1, 0.5)):
            for kind in NOISES:
                self.say(level * noise(kind, 600 / (3 * len(NOISES)), seed))
        self.targets.at_most("utterances in ten minutes of noise", len(self.history.entries), 0)

    def hour(self) -> None:
        """Speak for an hour, and measure the audio that is lost and the growth of memory."""
        sound, _ = joined(sorted((CORPORA / "emodb" / "wav").iterdir())[::7])
        self.listen()
        began, clock = time.monotonic(), self.history.sound.end
        counts, memory = [], []
        while time.monotonic() - began < 3600:
            self.say(sound)
            pause(1)
            counts.append(len(self.history.entries) - sum(counts))
            memory.append(megabytes())
        print(f"utterances in each round: {counts}\nMB after each: {[round(each) for each in memory]}")
        missing = time.monotonic() - began - (self.history.sound.end - clock)
        self.targets.at_most("audio missing against the clock", abs(missing), 0.5, " s")
        self.targets.at_most("growth of memory after the first 15 minutes", memory[-1] - memory[2], 20, " MB")


if __name__ == "__main__":
    app = QApplication([])
    prepare(app)
    with (
        tempfile.TemporaryDirectory() as name,
        VirtualMicrophone(int(os.environ["VIRTUAL_MIC_PID"])) as running,
    ):
        bench = Bench(Path(name), running)
        getattr(bench, sys.argv[1])()
        bench.window.close()
        bench.targets.finish()
