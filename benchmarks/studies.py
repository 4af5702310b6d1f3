"""How well studies of real clips find what was planted in them. docs/benchmarks.md has the method.

Name any of the parts at the bottom to run only those.
"""

import zlib
from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from common import Targets
from conversations import FOLDER, space_without
from simulated_studies import (
    PARTICIPANTS,
    UTTERANCES,
    Setup,
    Utterance,
    Visit,
    bad_room,
    drawn,
    labelled_by_ear,
    speakers,
    spoken,
    studio,
    study_data,
)
from trials import KEPT_ASIDE, RECIPE, Folder, adapted_to, corpus, run, show

# isort: split
from interviews import Interview
from xemo.corpus.clips import Clip, Corpus, Recording
from xemo.diarisation.diarise import diarise
from xemo.features.extract import extract_features
from xemo.results.predictions import Predictions
from xemo.segments.pauses import cut_each
from xemo.segments.selection import EVERYTHING
from xemo.segments.voices import VoiceSettings
from xemo.study.analysis import Study
from xemo.study.data import StudyData
from xemo.study.design import StudyDesign

NAMES = ("cremad", "emodb", "nemo", "ravdess", *KEPT_ASIDE)
SHARE, HIGH, LOW = "share_negative", 0.8, 0.2
VISITS = ("before", "after")
Speech = Callable[[str, int, str, str, Generator], list[Utterance]]
"""From the corpus, the speaker, the group and the visit to what is said."""


def studies(name: str, speech: Speech, count: int, title: str) -> Iterator[tuple[list[Visit], StudyData]]:
    for seed in range(count):
        random = np.random.default_rng([seed, zlib.crc32(title.encode())])
        chosen = random.permutation(len(speakers(name)))[:PARTICIPANTS].tolist()
        visits = [
            Visit(speaker, group, visit, speech(name, speaker, group, visit, random))
            for at, speaker in enumerate(chosen)
            for group in [("control", "treated")[at % 2]]
            for visit in VISITS
        ]
        yield visits, study_data(name, visits)


def said(
    share: Callable[[int, str, str], float], setup: Callable[[str, str], Setup] = lambda *_: studio
) -> Speech:
    def speech(name: str, speaker: int, group: str, visit: str, random: Generator) -> list[Utterance]:
        clips = drawn(speakers(name)[speaker], share(speaker, group, visit), UTTERANCES, random)
        return [spoken(name, [clip], setup(group, visit)) for clip in clips]

    return speech


def improving(_: int, group: str, visit: str) -> float:
    return LOW if (group, visit) == ("treated", "after") else HIGH


def apart(_: int, group: str, visit: str) -> float:
    return LOW if group == "treated" else HIGH


def shares(visits: list[Visit], data: StudyData) -> np.ndarray:
    """True and measured, by (participant, visit)."""
    study = Study.of(data, StudyDesign(by=("visit",), measure=SHARE))
    measured = {(each.participant, *each.levels): each.value for each in study.observations}
    pairs = [(each.negative_share, measured[str(each.speaker), each.visit]) for each in visits]
    return np.transpose(pairs).reshape(2, -1, len(VISITS))


def _report_fit(targets: Targets, title: str, pairs: list[np.ndarray]) -> None:
    correlation = show("correlation", [np.corrcoef(*each)[0, 1] for each in pairs], 2)
    targets.at_least(f"{title}: correlation", correlation, 0.9)
    targets.at_least(
        f"{title}: size", show("size", [100 * np.polyfit(*each, 1)[0] for each in pairs]), 55, "%"
    )


def change(targets: Targets) -> None:
    found = [[shares(*each) for each in studies(name, said(improving), 10, "change")] for name in NAMES]
    _report_fit(targets, "Change, from clips", [np.diff(np.hstack(each))[..., 0] for each in found])
    found = [[shares(*each) for each in studies(name, said(apart), 10, "groups")] for name in NAMES]
    show(
        "Size of a difference between groups",
        [100 * np.polyfit(*np.hstack(each).mean(2), 1)[0] for each in found],
    )


def interviews(targets: Targets) -> None:
    """The whole way, from sound with an interviewer in it, whom nobody points out."""
    _report_fit(targets, "Change, from interviews", [_interviewed(name) for name in NAMES])


def _interviewed(name: str) -> np.ndarray:
    random, (first, *people) = np.random.default_rng(0), speakers(name)[: PARTICIPANTS + 1]
    own = [each for each in corpus(name).clips if each.recording.speaker == first[0].recording.speaker]
    questions = [each.recording.path for each in own if each.valence and each.valence != "negative"]
    clips, truths = [], {}
    for at, person in enumerate(people):
        for visit in VISITS:
            answers = drawn(person, improving(at, ("control", "treated")[at % 2], visit), 20, random)
            parties = [random.permutation(questions)[:8], [each.recording.path for each in answers]]
            path = Interview.of(parties, at).save(FOLDER / name / f"{at} {visit}.wav")
            clips.append(Clip(Recording(path, str(at), "study"), columns={"visit": visit}))
            truths[str(at), visit] = np.mean([each.valence == "negative" for each in answers])
    uncut = EVERYTHING.of(clips)
    segments = diarise(uncut, cut_each(uncut), VoiceSettings(), space=space_without(name))
    features = extract_features(segments, RECIPE.features)
    predictions = Predictions.of(adapted_to(name, Folder(features)), features)
    data = StudyData.of(Corpus(name, FOLDER, "", tuple(clips)), EVERYTHING, predictions)
    study = Study.of(data, StudyDesign(by=("visit",), measure=SHARE))
    measured = {(each.participant, *each.levels): each.value for each in study.observations}
    return np.diff(np.transpose([(truth, measured[key]) for key, truth in truths.items()]).reshape(2, -1, 2))[
        ..., 0
    ]


def corrected(targets: Targets) -> None:
    def room_for_treated(group: str, _: str) -> Setup:
        return bad_room if group == "treated" else studio

    cases = {
        "two groups": (said(apart), ("group",)),
        "one group in a bad room": (said(apart, room_for_treated), ("group",)),
        "interaction": (said(improving), ("group", "visit")),
    }
    for title, (speech, by) in cases.items():
        figures = []
        for name in NAMES:
            random, effects = np.random.default_rng(0), []
            for _, data in studies(name, speech, 20, title):
                design = StudyDesign(by=by, measure=SHARE)
                effects += [Study.of(labelled_by_ear(data, 80, random), design).primary for _ in range(13)]
            truth, found = LOW - HIGH, [each.corrected for each in effects if each.corrected]
            figures.append(
                [
                    np.mean([each.low <= truth <= each.high for each in found]),
                    np.mean([each.estimate for each in found]) / truth,
                    np.mean([each.uncorrected.estimate for each in effects]) / truth,
                    np.mean([each.high - each.low for each in found]),
                ]
            )
        holds, size, model_size, width = (100 * np.transpose(figures)).tolist()
        targets.at_least(f"Corrected interval holds the truth, {title}", show("holds", holds), 92, "%")
        targets.at_most(f"Error of the corrected size, {title}", abs(show("size", size) - 100), 10, "%")
        show("width", width)
        show("model alone: size", model_size)


if __name__ == "__main__":
    run(change, interviews, corrected, columns=NAMES)
