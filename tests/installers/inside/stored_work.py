"""Run with an installed app's own Python: `make` stores a user's work, and `reopen` opens it again.

`make` is for the previous release and `reopen` for this one. `recompute` opens it after deleting the cache.
Each prints the work's results as JSON. The current folder holds `Interviews` and `Participants.csv`.
"""

import json
import shutil
import sys
from itertools import cycle, islice
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QPushButton

from xemo.audio.decode import read_audio
from xemo.audio.signal import Utterance
from xemo.labelling.labels import Purpose
from xemo.labelling.round import LabellingRound
from xemo.live.predictor import Example, LivePredictor
from xemo.live.voices import TunedVoice, save_voice, saved_voices, starter_for
from xemo.progress import SILENT
from xemo.segments.edits import leave_out
from xemo.system.paths import cache_dir
from xemo_gui.app import prepare, start
from xemo_gui.preferences import recall, remember

CLIPS = sorted(Path("/media/corpora/emodb/wav").glob("08*"))
EMOTIONS = {"W": "anger", "F": "happiness", "N": "neutral", "T": "sadness"}
LABELS = 30


def until(condition):
    loop, timer = QEventLoop(), QTimer(interval=100)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    QTimer.singleShot(600_000, loop.quit)
    loop.exec()
    timer.stop()
    assert condition()


def heard(predictor, clip):
    return predictor.predict(Utterance(0, read_audio(clip)))


def analyse_and_correct(window):
    """Analyse the folder, and leave out the interviewer and one of a participant's utterances."""
    window.open_paths([Path("Interviews").resolve(), Path("Participants.csv").resolve()])
    until(lambda: window.current_page == "study")
    page, project = window.page("study"), window.project
    until(lambda: page.study)
    next(each for each in page.view.interviewer.findChildren(QPushButton) if "Yes" in each.text()).click()
    until(lambda: page.study)
    segment = next(each.segment for each in page.study.data.predictions if each.label)
    voice = segment.voice
    corrected, _ = leave_out(project.voices.kept.get(voice.key, voice.diarisation), segment.turn)
    project.change_voices("a correction", project.voices.keeping(voice.key, corrected))
    until(lambda: page.study)


def label_by_ear(window):
    window.page("study").check_by_ear()
    tab = window.page("results").show_tab("trust")
    until(lambda: tab.candidate)
    for answer in islice(cycle([0, 1, 2, 0, 0]), LABELS):
        tab.panel.choices[answer].click()
    window.show_page("study")


def tune_a_voice():
    predictor = LivePredictor(starter_for(None))
    clips = {name: next(each for each in CLIPS if each.name[5] == key) for key, name in EMOTIONS.items()}
    examples = [Example(heard(predictor, clip).row, emotion) for emotion, clip in clips.items()]
    save_voice(TunedVoice.of("Zoë", predictor.model.card, examples))
    remember("voice", "Zoë")


def confirm_who_is_who(window):
    """Confirm the table that the project's settings have become."""
    review = window.page("study").review
    until(lambda: review.editor.is_ready)
    review.confirm_button.click()


def results(window):
    page, project = window.page("study"), window.project
    until(lambda: page.study)
    rows = page.study.data.predictions
    effects = sorted(page.study.effects, key=lambda each: each.contrast.name)
    voice = saved_voices()[0][recall("voice")]
    predictor = LivePredictor(starter_for(voice))
    predictor.start_afresh(voice.examples_for(predictor.model.card))
    checked = LabellingRound(project.predicting(project.target)(SILENT)).given(project.labels, Purpose.CHECK)
    return {
        "exact": {
            "project": project.database.path.name,
            "model": project.model.card.title,
            "rows": [
                [each.recording.path.name, each.start, each.end, each.recording.speaker, each.status]
                for each in rows
            ],
            "labels": sorted([each.sound, each.word] for each in checked.values()),
            "questions": [[each.contrast.name, each.participants] for each in effects],
        },
        "numbers": {
            "project": [each.probabilities["negative"] for each in rows if each.probabilities],
            "findings": [each.uncorrected.estimate for each in effects],
            "voice": [heard(predictor, clip).prediction.valences["negative"] for clip in CLIPS[-5:]],
        },
        "corrected": [each.corrected and each.corrected.estimate for each in effects],
    }


def main(task):
    if task == "recompute":
        shutil.rmtree(cache_dir())
    faults = []
    sys.excepthook = lambda kind, error, at: faults.append(error)
    app = QApplication([])
    prepare(app)
    window = start([])
    try:
        until(lambda: not window.controller.job.runner.busy)
        if task == "make":
            analyse_and_correct(window)
            label_by_ear(window)
            tune_a_voice()
        elif task == "reopen":
            window.grab().save("proposal.png")
            confirm_who_is_who(window)
        print(json.dumps(results(window)))
        window.grab().save(f"{task}.png")
    finally:
        sys.excepthook = sys.__excepthook__
        window.close()
        if faults:
            raise BaseExceptionGroup("the window had faults", faults)


if __name__ == "__main__":
    main(sys.argv[1])
