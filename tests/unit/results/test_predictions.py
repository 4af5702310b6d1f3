import csv
import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import xemo
from made_up import labelled
from xemo.corpus.clips import Recording
from xemo.data.dataset import SpeakerIds, Windows
from xemo.data.tasks import Task
from xemo.errors import XemoError
from xemo.export.spreadsheet import to_csv
from xemo.export.tables import summary_table
from xemo.features.extract import Features
from xemo.recipe import Recipe
from xemo.results.predictions import Predictions, prediction_table
from xemo.segments.segment import Segment, Segments
from xemo.segments.voices import OVERLAP, VOICE_LEFT_OUT
from xemo.steps.linear import Affine
from xemo.steps.pipeline import AROUSAL_SCORE
from xemo.train import fit

SOURCE, TARGET = labelled(480, speakers=12), labelled(240, seed=1)


def predicted(model, clips=TARGET, **columns):
    ids = clips.speaker_ids
    described = zip(ids.speakers.tolist(), clips.emotions, clips.valences, ids.digests.tolist(), strict=True)
    segments = [
        Segment(
            Recording(Path(f"{digest}.wav"), *speaker.split("/")[::-1], (0, 1)),
            emotion,
            valence,
            columns,
            digest=digest,
        )
        for speaker, emotion, valence, digest in described
    ]
    skipped = Segment(Recording(Path("broken.wav")), status="empty")
    return Predictions.of(model, Features(Segments([skipped, *segments]), clips.rows))


def mean_score(predictions, emotion):
    return np.mean([each.valence_score for each in predictions if each.segment.emotion == emotion])


@pytest.mark.parametrize("task", Task)
@pytest.mark.parametrize("method", ["auto", "direct-sc", "kcca-linear"])
def test_calm_speech_scores_near_0_whatever_the_task(method, task):
    found = predicted(fit(SOURCE, TARGET.without_labels(), Recipe(method=method, task=task)))
    assert abs(mean_score(found, "neutral")) < 0.2
    assert mean_score(found, "anger") < -0.7
    assert mean_score(found, "happiness") > 0.7
    for other in found.model.pipeline.heads:
        assert found.for_task(other).valence_scores == found.valence_scores


@pytest.mark.parametrize("task", Task)
@pytest.mark.parametrize("method", ["auto", "direct-sc"])
def test_the_models_own_mapping_decides_the_sign(method, task):
    source = replace(SOURCE, valences=np.where(SOURCE.emotions == "sadness", "positive", SOURCE.valences))
    found = predicted(fit(source, TARGET.without_labels(), Recipe(method=method, task=task)))
    assert mean_score(found, "sadness") > 0.5
    assert (found.model.valence_of("sadness"), found.model.valence_of("anger")) == ("positive", "negative")


def test_emotions_without_valences_give_no_score():
    source = replace(SOURCE, valences=np.full(len(SOURCE), ""))
    found = predicted(fit(source, None, Recipe(method="direct-c", task="emotion")))
    assert (found[1].label, found[1].valence_score) == ("anger", None)


def test_the_dictionary_is_the_csv_file():
    found = predicted(fit(SOURCE, None, Recipe()), label="theirs", table_label="also theirs")
    rows, columns = (
        list(csv.DictReader(io.StringIO(to_csv(prediction_table(found)).decode()))),
        found.to_dict(),
    )
    assert list(columns) == list(rows[0])
    assert list(columns)[7:] == [
        "status",
        "valence_score",
        "arousal_score",
        "audio_note",
        "table_label",
        "table_table_label",
        "model",
        "sadness_score",
    ]
    assert [float(row["valence_score"]) for row in rows[1:]] == columns["valence_score"][1:]
    assert [columns[name][0] for name in ("file", "status", "valence_score")] == ["broken.wav", "empty", None]


def test_the_score_says_when_the_speakers_are_in_a_source():
    model = fit(SOURCE, None, Recipe())
    assert not any("Optimistic" in note for note in xemo.score(predicted(model)).notes)
    same_people = replace(
        TARGET, speaker_ids=SpeakerIds(SOURCE.speaker_ids.speakers[:240], TARGET.speaker_ids.digests)
    )
    assert xemo.score(predicted(model, same_people)).notes == (
        "Optimistic: the model learned from 12 of these speakers, by their names or clips.",
        "1 of the clips could not be used.",
    )


def test_with_nothing_usable_every_head_still_has_its_array():
    model = fit(SOURCE, None, Recipe(method="direct-c"))
    found = predicted(model, TARGET.take(np.arange(0)))
    assert {name: each.shape for name, each in found.outputs.items()} == {
        "valence": (0, 2),
        "positive_share": (0, 1),
    }
    assert (found.to_dict()["status"], xemo.score(found)) == (["empty"], None)


def test_a_score_says_how_many_clips_could_not_be_used():
    found = predicted(fit(SOURCE, None, Recipe(method="direct-c")))
    assert "1 of the clips could not be used." in xemo.score(found).notes


def test_a_task_that_does_not_exist_is_refused_in_plain_words():
    with pytest.raises(XemoError, match="gives valence, not mood"):
        predicted(fit(SOURCE, None, Recipe(method="direct-c"))).for_task("mood")


def interview(model, words=("=1+1", "Fine.")):
    def said(speaker, start, text, status="ok"):
        return Segment(Recording(Path("talk.wav"), speaker, "", (start, start + 2)), text=text, status=status)

    segments = [
        said("host", 0, "How are you?", VOICE_LEFT_OUT),
        said("guest", 2, words[0]),
        said("guest", 4, "Both at once", OVERLAP),
        said("guest", 6, words[1]),
    ]
    return Predictions.of(model, Features(Segments(segments), TARGET.rows[:2]))


def read_back(table):
    return list(csv.DictReader(io.StringIO(to_csv(table).decode())))


def test_speech_that_is_left_out_has_a_row_but_no_words_and_no_summary():
    model = fit(SOURCE, None, Recipe(method="direct-c"))
    found = interview(model)
    rows = read_back(prediction_table(found))
    assert [row["text"] for row in rows] == ["", "'=1+1", "", "Fine."]
    assert [bool(row["label"]) for row in rows] == [False, True, False, True]
    assert "text" not in interview(model, ("", "")).to_dict()
    for of_files in (True, False):
        (row,) = read_back(summary_table(found, of_files))
        assert (row["speaker"], row["utterances"], float(row["seconds"])) == ("guest", "2", 4)


@pytest.mark.parametrize(("given", "shown"), [(None, ""), (-0.25, "-0.25"), (3.0, "1.0")])
def test_arousal_is_bounded_and_empty_where_the_model_has_none(given, shown):
    model = fit(SOURCE, None, Recipe(method="direct-c"))
    if given:
        width = model.pipeline.embed(TARGET.rows).shape[1]
        constant = {AROUSAL_SCORE: (Affine(np.zeros((width, 1)), np.array([given])),)}
        model = replace(model, pipeline=replace(model.pipeline, continuous=constant))
    found = interview(model)
    assert [row["arousal_score"] for row in read_back(prediction_table(found))] == ["", shown, "", shown]
    assert read_back(summary_table(found, of_files=False))[0]["mean_arousal"] == shown


def test_a_summary_has_a_column_where_its_rows_agree():
    visits = [{"group": "=a", "visit": visit} for visit in ("pre", "post")]
    segments = [
        Segment(Recording(Path(f"{at}.wav"), "P01", span=(0, 1)), columns=columns, digest=at)
        for at, columns in enumerate(visits)
    ]
    model = fit(SOURCE, TARGET.without_labels(), Recipe(method="direct-c"))
    found = Predictions.of(model, Features(Segments(segments), TARGET.rows[:2]))
    for of_files, expected in ((True, [("'=a", "pre"), ("'=a", "post")]), (False, [("'=a", "")])):
        assert [(row["group"], row["visit"]) for row in read_back(summary_table(found, of_files))] == expected


def test_a_long_turns_speech_is_shared_out_among_its_moods():
    rows = TARGET.rows[
        [*np.flatnonzero(TARGET.emotions == "anger")[:2], list(TARGET.emotions).index("happiness")]
    ]
    windows = Windows(rows, np.array([2.0, 4, 2]), np.array([3]))
    turn = Segments([Segment(Recording(Path("turn.wav"), span=(0, 8)))])
    features = Features(turn, windows.means(rows), windows)
    predictions = Predictions.of(fit(SOURCE, None, Recipe()), features, adapt=False)
    assert predictions.labels == ["negative"]
    assert predictions.speech_shares.tolist() == [[0.75, 0.25]]
