"""The example study that comes with XEmo, so that a newcomer can see findings before adding any files.

scripts/build_example.py makes it by a real run on acted clips, and saves only that run's results. The file
holds no sound and no features. The statistics are worked out from it as for any other study.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from xemo.corpus.clips import Corpus, Recording
from xemo.features.extract import Features
from xemo.labelling.check import check, sadness_check
from xemo.labelling.labels import HumanLabel
from xemo.labelling.round import FEWEST_SAD
from xemo.language import tr
from xemo.model.model import Card
from xemo.model.starter import load_starter
from xemo.results.predictions import Predictions
from xemo.segments.segment import Segment, Segments
from xemo.segments.selection import EVERYTHING
from xemo.study.data import ByEar, StudyData
from xemo.study.setups import Setups
from xemo_resources import ROOT

EXAMPLE_FILE = ROOT / "example" / "study.json"
SIMULATED = tr(
    "This study is simulated: nobody was treated. Its participants are actors from the corpus CREMA-D, whose "
    "clips were dealt out so that one group sounds better afterwards. Its labels by ear are the votes of "
    "that corpus's listeners. The sound is not included."
)


class SavedUtterance(BaseModel):
    """One utterance of the example, with what the model and the listeners said of it."""

    file: str
    speaker: str
    span: tuple[float, float]
    columns: dict[str, str]
    outputs: dict[str, list[float]]
    """The output of each of the model's heads."""
    acoustics: list[float]
    """The measures of the room and microphone, by which a study notices recordings that are unlike."""
    label: HumanLabel | None


class SavedExample(BaseModel):
    """The content of the example's file."""

    name: str
    card: Card
    """The description of the model that analysed the clips."""
    utterances: list[SavedUtterance]


def save_example(data: StudyData, path: Path) -> None:
    """Write the results of a study of short clips, each of which is one utterance."""
    utterances = []
    for at, row in enumerate(data.rows):
        assert row.recording.span
        file, label = row.recording.path.name, data.by_ear.labels.get(at)
        utterances.append(
            SavedUtterance(
                file=file,
                speaker=row.recording.speaker,
                span=row.recording.span,
                columns={name: row.segment.columns[name] for name in data.factors},
                outputs={head: each[row.row].tolist() for head, each in data.predictions.outputs.items()},
                acoustics=data.setups.acoustics[at].tolist(),
                label=label and replace(label, file=file, sound="", place="", pool=""),
            )
        )
    saved = SavedExample(name=data.corpus.name, card=data.predictions.model.card, utterances=utterances)
    path.write_text(saved.model_dump_json() + "\n", "utf-8")


def load_example(path: Path = EXAMPLE_FILE) -> StudyData:
    """Read the example, ready for `Study.of`. It offers no voice measures, since those need the sound."""
    saved = SavedExample.model_validate_json(path.read_bytes())
    predictions = _predictions(saved)
    # The corpus has whole files. It is the analysis that gives each its start and end.
    corpus = Corpus(saved.name, Path(), "", tuple(each.at(None) for each in predictions.features.segments))
    data = StudyData.of(corpus, EVERYTHING, predictions, setups=_setups(saved))
    return replace(
        data,
        measures={key: each for key, each in data.measures.items() if not each.is_voice_measure},
        by_ear=_by_ear(saved, predictions),
        simulation_note=SIMULATED,
    )


def _predictions(saved: SavedExample) -> Predictions:
    """Rebuild the predictions from the saved outputs."""
    utterances = saved.utterances
    segments = Segments(
        Segment(Recording(Path(each.file), each.speaker, span=each.span), columns=each.columns)
        for each in utterances
    )
    outputs = {head: np.array([each.outputs[head] for each in utterances]) for head in utterances[0].outputs}
    # The model is never run. The starter lends the names of its classes, which adapting does not change.
    model = replace(load_starter(), card=saved.card)
    return Predictions(model, Features(segments, np.zeros((len(segments), 0))), outputs, saved.card.task)


def _setups(saved: SavedExample) -> Setups:
    """Rebuild the measures of how each utterance was recorded."""
    utterances = saved.utterances
    _, participants = np.unique([each.speaker for each in utterances], return_inverse=True)
    seconds = [each.span[1] - each.span[0] for each in utterances]
    acoustics = np.array([each.acoustics for each in utterances])
    return Setups(participants, np.log(seconds), acoustics, np.ones(len(utterances)))


def _by_ear(saved: SavedExample, predictions: Predictions) -> ByEar:
    """Gather the saved labels, and score the model against them. No clip can be checked without its sound."""
    labels = {at: each.label for at, each in enumerate(saved.utterances) if each.label}
    heard = [each.label(predictions.task) for each in labels.values()]
    found = check(predictions.classes, heard, [predictions.labels[at] for at in labels])
    by_ear = ByEar(labels, found, left=0)
    if (scores := predictions.sadness_scores) is None:
        return by_ear
    sad, others = (
        np.array([scores[at] for at, each in labels.items() if each.is_sad is side]) for side in (True, False)
    )
    is_testable = min(len(sad), len(others)) >= FEWEST_SAD
    return replace(by_ear, sadness=sadness_check(sad, others) if is_testable else None)
