"""Remake the example study that the Start page offers, from a folder that holds the corpus CREMA-D.

The folder needs `cremad`, with the clips, and `cremad-listeners.csv`, with the listeners' majority vote on
each clip's sound. Actors are dealt into two groups and two visits, and XEmo analyses them as it would a
user's folder. Adapting leaves CREMA-D out of the starter, so the model has not learned from these voices.
The listeners' votes answer the check by ear. Only the results are written, into resources/xemo_resources.
"""

import argparse
import csv
import random
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path

import soundfile

from xemo.corpus.load import load_corpus
from xemo.data.tasks import NEGATIVE, NEUTRAL, POSITIVE, SADNESS
from xemo.labelling.batch import FOR_A_STUDY, Batch
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.labelling.round import LabellingRound
from xemo.study.analysis import Study
from xemo.study.data import StudyData
from xemo.study.design import StudyDesign
from xemo.study.example import EXAMPLE_FILE, load_example, save_example
from xemo.study.run import gather_study
from xemo.study.strata import strata_of

PARTICIPANTS = 24
CLIPS_AT_A_VISIT = 8
LONGEST_SECONDS = 3.5
"""A clip of up to this length is analysed in one window, so its saved outputs say all about it."""
DESIGN = StudyDesign(by=("visit", "group"))
ACTED_AS_NEGATIVE = {"ANG", "DIS", "FEA", "SAD"}
ANSWERS = {"N": ("", NEUTRAL), "H": ("", POSITIVE), "S": (SADNESS, NEGATIVE)} | dict.fromkeys(
    "ADF", ("", NEGATIVE)
)
"""The emotion and valence that each vote stands for. A tied vote counts as "cannot tell"."""


def deal_clips(cremad: Path, folder: Path) -> dict[str, str]:
    """Fill a folder with the trial's clips and sheet, and return the original name of each clip."""
    chance, originals = random.Random(0), {}
    clips: dict[str, list[Path]] = defaultdict(list)
    for path in sorted(cremad.glob("[0-9]*_*_*_*.*")):
        clips[path.name[:4]].append(path)
    sheet = ["participant,group"]
    for number, actor in enumerate(sorted(clips)[:PARTICIPANTS], 1):
        participant, group = f"P{number:02}", "treatment" if number % 2 else "control"
        sheet.append(f"{participant},{group}")
        short = [path for path in clips[actor] if soundfile.info(path).duration <= LONGEST_SECONDS]
        chance.shuffle(short)
        negative = [path for path in short if path.stem.split("_")[2] in ACTED_AS_NEGATIVE]
        other = [path for path in short if path not in negative]
        # Most clips are negative at first. Treatment takes away many of those, and time alone hardly any.
        before = chance.randint(6, 7)
        after = before - (chance.randint(4, 6) if group == "treatment" else chance.randint(0, 1))
        for visit, count in (("before", before), ("after", after)):
            for take in range(CLIPS_AT_A_VISIT):
                path = (negative if take < count or not other else other).pop()
                name = f"{participant}_{visit}_{take + 1}{path.suffix}"
                shutil.copyfile(path, folder / name)
                originals[name] = path.stem
    (folder / "participants.csv").write_text("\n".join(sheet), "utf-8")
    return originals


def check_by_votes(data: StudyData, votes: dict[str, str]) -> list[HumanLabel]:
    """Answer the clips that the check by ear draws with the listeners' vote on each file."""
    labelling = LabellingRound(data.predictions, strata=strata_of(data.corpus, data.predictions))
    labels: list[HumanLabel] = []
    batch = Batch.next(labelling, Purpose.CHECK, labels, FOR_A_STUDY)
    while clip := batch.candidate(labels):
        labels.append(batch.label(clip, labels, *ANSWERS.get(votes[clip.recording.path.name], ("", ""))))
    return labels


def build(corpora: Path, into: Path) -> None:
    """Run the study, save it, and make sure that the saved file gives the run's own findings."""
    with (corpora / "cremad-listeners.csv").open(encoding="utf-8") as file:
        votes = {row["clip"]: row["voice_vote"] for row in csv.DictReader(file)}
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "Simulated trial")).mkdir()
        originals = deal_clips(corpora / "cremad", folder)
        data = gather_study(load_corpus(folder), DESIGN)
        labels = check_by_votes(data, {name: votes[original] for name, original in originals.items()})
        data = data.with_labels(labels)
    save_example(data, into)
    study, run = Study.of(load_example(into), DESIGN), Study.of(data, DESIGN)
    is_same = (study.findings, study.data.by_ear.sadness) == (run.findings, data.by_ear.sadness)
    if not (is_same and study.is_corrected):
        raise SystemExit(f"{into} does not give the corrected findings of the run. Do not ship it.")
    print(*study.cautions, study.headline, sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--into", type=Path, default=EXAMPLE_FILE)
    options = parser.parse_args()
    build(options.corpora, options.into)
