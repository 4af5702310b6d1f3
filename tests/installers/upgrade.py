"""Installing this release over the previous one, with which a user has stored work."""

import csv
import hashlib
import json
import os
import shutil

import pytest

from installers import trial
from interviews import Interview
from xemo import __version__

INTERVIEWER, PARTICIPANTS = "1688", ("1998", "2033", "2414", "3005", "367", "533")
SAME = 2e-3
"""The tolerance for a probability, as for the golden projects."""


def write_study(readers, into):
    """Write six interviews and their sheet. The starter has not learned from readers, so all labels count."""
    questions, rows = sorted((readers / INTERVIEWER).iterdir())[2:6], ["Participant,Group"]
    for number, reader in enumerate(PARTICIPANTS, 1):
        answers = sorted((readers / reader).iterdir())[:8]
        Interview.of([questions, answers], seed=number).save(into / "Interviews" / f"P{number:02}.wav")
        rows.append(f"P{number:02},{('control', 'treatment')[number % 2]}")
    (into / "Participants.csv").write_text("\n".join(rows))


def checksums(folder):
    """Map everything under a folder to its checksum, or to None if it is a folder."""
    return {
        path.relative_to(folder): None if path.is_dir() else hashlib.sha256(path.read_bytes()).digest()
        for path in folder.rglob("*")
    }


class Upgrade:
    """The upgrade trial of every system. The tests go in order.

    A subclass gives the commands `xemo` and `python`, and a `system` that has the previous release. Its
    `install` and `remove` handle this release, and its `installed` gives the `checksums` of the app's files.
    """

    @classmethod
    def stored_work(cls, system, task):
        with system.start(*cls.python, "/media/inside/stored_work.py", task) as app:
            # Wine's consoles outlive a playback that is cut short, and hold standard error open.
            output, status = app.stdout.readline(), app.wait(1800)
            os.set_blocking(app.stderr.fileno(), False)
            assert status == 0, app.stderr.buffer.read()
        return json.loads(output)

    @classmethod
    def predict(cls, system):
        table = system.run(*cls.xemo, "predict", "/media/corpora/turev/Sad", "--model", "mine.xemo")
        return [float(row["p_negative"]) for row in csv.DictReader(table.splitlines())]

    @pytest.fixture(scope="class")
    @classmethod
    def before(cls, system, corpora):
        """Work with the previous release, install this one over it, and return what there was before."""
        assert system.run(*cls.xemo, "--version").strip() == trial.PREVIOUS_VERSION
        write_study(corpora.parent / "sounds" / "read-speech", system.home)
        trial.train(system, cls.xemo)
        found = {"predictions": cls.predict(system), "files": cls.installed(system)}
        found |= cls.stored_work(system, "make")
        cls.install(system)
        return found

    def test_the_new_release_is_in_order(self, system, before):
        assert system.run(*self.xemo, "--version").strip() == __version__
        assert set(trial.doctor(system, self.xemo).values()) == {"ok"}

    def test_the_model_gives_the_same_probabilities(self, system, before):
        assert len(before["predictions"]) == 65
        assert self.predict(system) == pytest.approx(before["predictions"], abs=SAME)

    def test_the_stored_work_has_labels_and_corrections(self, before):
        statuses = {row[-1] for row in before["exact"]["rows"]}
        assert {"ok", "left out: not wanted", "left out: this voice is not wanted"} <= statuses
        assert len(before["exact"]["labels"]) == 30
        assert None not in before["corrected"]

    @pytest.mark.parametrize("task", ["reopen", "recompute"])
    def test_the_project_and_the_tuned_voice_give_the_same_results(self, system, before, tmp_path, task):
        """It leaves pictures of the window before and after."""
        after = self.stored_work(system, task)
        for picture in system.home.glob("*.png"):
            shutil.copy(picture, tmp_path)
        assert after["exact"] == before["exact"]
        for name, numbers in before["numbers"].items():
            assert after["numbers"][name] == pytest.approx(numbers, abs=SAME), name
        # The two releases correct by ear with different estimators, so those numbers need not agree.
        assert None not in after["corrected"]

    def test_the_files_are_those_of_a_first_installation(self, system, before):
        upgraded = self.installed(system)
        self.remove(system)
        assert self.installed(system) == {}
        self.install(system)
        fresh = self.installed(system)
        assert before["files"].keys() - fresh.keys(), "no file of the previous release had to go"
        assert upgraded == fresh
