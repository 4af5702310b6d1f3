"""How well simulated studies find what was planted in them, and nothing else. docs/study.md has the method.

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
    microphone,
    speakers,
    spoken,
    studio,
    study_data,
    telephone,
    turns,
)
from trials import KEPT_ASIDE, RECIPE, Folder, adapted_to, corpus, run, show

# isort: split
from xemo.study.cells import Cells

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
from xemo.study.effects import effects_of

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


def steady(speaker: int, *_: str) -> float:
    return 0.2 + 0.1 * (speaker % 5)


def longer_turns(name: str, speaker: int, _: str, visit: str, random: Generator) -> list[Utterance]:
    own = turns(name, speaker)
    chosen = [own[at] for at in random.integers(len(own), size=UTTERANCES // 3)]
    parts = chosen if visit == "after" else [[clip] for turn in chosen for clip in turn]
    return [spoken(name, each) for each in parts]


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


def false_findings(targets: Targets) -> None:
    def at_second_visit(setup: Setup) -> Speech:
        return said(steady, lambda _, visit: setup if visit == "after" else studio)

    cases = {
        "nothing differs": (said(steady), 50),
        "longer turns": (longer_turns, 50),
        "another microphone": (at_second_visit(microphone), 50),
        "a telephone": (at_second_visit(telephone), 15),
        "a bad room": (at_second_visit(bad_room), 15),
    }
    for title, (speech, count) in cases.items():
        rates = np.array(
            [
                100 * np.mean([_tested(data) for _, data in studies(name, speech, count, title)], axis=0)
                for name in NAMES
            ]
        )
        show(f"{title}: setups said to differ", rates[:, 0, 2].tolist())
        for at, measure in enumerate((SHARE, "valence_score")):
            show(f"{title}, {measure}: p < 0.05", rates[:, at, 0].tolist())
            unwarned = show("with no caution", rates[:, at, 1].tolist())
            targets.at_most(f"False findings with no caution, {title}, {measure}", unwarned, 8, "%")


def _tested(data: StudyData) -> list[tuple[bool, bool, bool]]:
    """One paired comparison of all participants, which a small bias passes most easily."""
    study = Study.of(data, StudyDesign(by=("visit",), measure=SHARE))
    effects = [each for each in study.all_effects if each.measure.key in (SHARE, "valence_score")]
    return [
        (each.best.is_found, each.best.is_found and not each.setups_differ, each.setups_differ)
        for each in effects
    ]


def corrected(targets: Targets) -> None:
    def room_for_treated(group: str, _: str) -> Setup:
        return bad_room if group == "treated" else studio

    cases = {
        "two groups": (said(apart), ("group",), 0),
        "one group in a bad room": (said(apart, room_for_treated), ("group",), 0),
        "interaction": (said(improving), ("group", "visit"), 2),
    }
    for title, (speech, by, at) in cases.items():
        figures = []
        for name in NAMES:
            random, effects, cautioned = np.random.default_rng(0), [], []
            for _, data in studies(name, speech, 20, title):
                design = StudyDesign(by=by, measure=SHARE)
                study = Study.of(data, design)
                cautioned.append(study.effects[at].setups_differ)
                for _ in range(10):
                    cells = Cells.of(labelled_by_ear(data, 80, random), design)
                    effects.append(effects_of(cells, study.measure)[at])
            truth = LOW - HIGH
            holds = [
                np.mean([each.low <= truth <= each.high for each in own])
                for own in ([each.best for each in effects], [each.uncorrected for each in effects])
            ]
            sizes = [each.best.estimate for each in effects]
            width = np.mean([each.best.high - each.best.low for each in effects])
            figures.append(
                [
                    *holds,
                    np.mean(sizes) / truth,
                    np.mean([each.uncorrected.estimate for each in effects]) / truth,
                    width,
                    np.mean(cautioned),
                ]
            )
        holds, model_holds, size, model_size, width, cautioned = (100 * np.transpose(figures)).tolist()
        targets.at_least(f"Corrected interval holds the truth, {title}", show("holds", holds), 92, "%")
        targets.at_most(f"Error of the corrected size, {title}", abs(show("size", size) - 100), 10, "%")
        for heading, own in (
            ("width", width),
            ("model alone: holds", model_holds),
            ("model alone: size", model_size),
            ("setups said to differ", cautioned),
        ):
            show(heading, own)


if __name__ == "__main__":
    run(change, interviews, false_findings, corrected, columns=NAMES)
