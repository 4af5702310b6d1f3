"""How soon the Findings page answers with 100 hours of recordings, and how smooth the window stays.

xvfb-run -a .venv/bin/python benchmarks/study_page.py

The predictions are made up: the rows of twelve real interviews, with their features, voices, acoustics
and voice measures, are repeated for 200 participants at three visits.
So all is timed but reading the cache.
"""

import os
import tempfile
import time
from dataclasses import replace
from itertools import cycle, product
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from common import CORPORA, Targets
from planted_study import planted_study
from window import run_until
from xemo import load_corpus, predict
from xemo.corpus.clips import Clip, Corpus, Recording
from xemo.corpus.manifest import Manifest
from xemo.features.extract import Features
from xemo.labelling.labels import Purpose
from xemo.labelling.round import LabellingRound
from xemo.results import predictions as results
from xemo.segments.segment import Segments
from xemo.study import setups
from xemo_gui.app import prepare
from xemo_gui.garbage import GarbageCollector
from xemo_gui.window import MainWindow
from xemo_gui.workspace import predictions as store
from xemo_gui.workspace.project import Project

PARTICIPANTS, UTTERANCES, SECONDS = 200, 167, 3.6


def hundred_hours(folder: Path) -> tuple[Corpus, results.Predictions]:
    """Make a study of 100 hours from repeated real predictions, and patch XEmo to return those."""
    real = predict(None, load_corpus(planted_study(CORPORA / "nemo", folder)[0])).with_measures()
    rows = cycle(each for each in real if each.row is not None and each.segment.voice.is_main)
    clips, segments, taken = [], [], []
    for number, visit in product(range(PARTICIPANTS), ("before", "after", "follow-up")):
        who, first = f"P{number:03}", next(rows)
        (path := folder / f"{who}_{visit}.wav").symlink_to(first.recording.path)
        columns = {"group": ("control", "treatment")[number % 2], "site": "ABC"[number % 3], "visit": visit}
        columns |= {"age": str(20 + number % 47), "PHQ-9": str(len(clips) * 7 % 28)}
        clips.append(Clip(Recording(path, who), columns=columns))
        voice = replace(first.segment.voice, path=path, key=path.name, speaker=who, group=len(clips))
        for at in range(UTTERANCES):
            taken.append(row := next(rows))
            recording = Recording(path, who, span=(at * SECONDS, (at + 1) * SECONDS))
            # The starter learned from these clips, so labels count only if they pass for other sound.
            sound = {"digest": len(taken), "fingerprint": row.segment.fingerprint[::-1]}
            segments.append(replace(row.segment, recording=recording, columns=columns, voice=voice, **sound))
    places = np.array([each.row for each in taken])
    features = Features(Segments(segments), real.features.rows[places])
    outputs = {name: each[places] for name, each in real.outputs.items()}
    made = results.Predictions(real.model, features, outputs, real.task)
    store.predict = lambda *_, **__: made
    results.measure_prosody = lambda *_: [real.prosody[at] for at in places]
    acoustics = setups.read_acoustics(real.features.segments.usable)[places]
    setups.read_acoustics = lambda asked, _: acoustics[[each.digest - 1 for each in asked]]
    return Corpus("study", folder, "", tuple(clips), manifest=Manifest(confirmed=True)), made


def main(folder: Path) -> None:
    targets, app = Targets(), QApplication([])
    prepare(app)
    window = MainWindow(project := Project())
    window.show()
    GarbageCollector(app)  # as the app's `main` does
    corpus, predictions = hundred_hours(folder)
    project.put_corpus(corpus)
    for number, each in enumerate(LabellingRound(replace(predictions)).candidates[:160]):
        project.add_label(each.labelled(Purpose.CHECK, valence=("negative", "positive")[number % 2]))
    stalls = []

    def step(name: str, act, done=lambda: window.page("study").study) -> float:
        began = time.monotonic()
        act()
        acting = time.monotonic() - began
        stall = run_until(done)
        due = time.monotonic()
        # What is drawn afterwards counts too.
        stalls.append(max(acting, stall, run_until(lambda: time.monotonic() > due + 0.3)))
        print(f"       {name}: {due - began:.2f} s, longest stall {1000 * stalls[-1]:.0f} ms", flush=True)
        return due - began

    def choose(box, value: str) -> float:
        box.setCurrentIndex(box.findData(value))
        return step(
            f"{box.accessibleName()}: {value or 'none'}", lambda: box.activated.emit(box.currentIndex())
        )

    def adjust_for_age() -> float:
        (action,) = (each for each in controls.adjust_menu.actions() if each.text() == "age")
        return step("adjusting for age, or no longer", action.trigger)

    def changes_of_question() -> float:
        factors = [choose(controls.factors[1], name) for name in ("site", "", "group")]
        others = [
            choose(controls.against, "PHQ-9"),
            adjust_for_age(),
            choose(controls.primary, "PHQ-9: slope between"),
        ]
        return max(*factors, *others, adjust_for_age(), choose(controls.against, ""))

    step(f"opening, with {len(predictions):,} utterances and 160 labels", lambda: window.show_page("study"))
    assert window.page("study").study.is_corrected
    controls, view = window.page("study").controls, window.page("study").view
    targets.at_most("a change of question, worst of 8", changes_of_question(), 1, " s")
    step("choosing a point", lambda: view.figure.moved_to.emit(0), lambda: view.speech.utterance)
    choose(controls.measure, "pitch_median_st")
    targets.at_most("the same for a voice measure", changes_of_question(), 1, " s")
    targets.at_most("longest stall", 1000 * max(stalls), 100, " ms")
    print(f"Load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    window.close()
    targets.finish()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
