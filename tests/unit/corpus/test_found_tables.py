"""A table that nobody chose never overrules the names in silence, and one that is passed over is named."""

import pytest

from label_tables import CLIP, labelled
from xemo.corpus.suggest import table_search


def test_transcripts_are_neither_labels_nor_worth_a_word(with_tables):
    corpus = with_tables(
        {
            "dia0_utt0.json": {"text": "sad", "segments": [{"start": 0, "end": 1, "text": "sad"}]},
            "dia0_utt0.tsv": "start\tend\ttext\n0\t1000\tsad\n",
            "dia0_utt0.txt": "sad\n",
            "dia0_utt0.srt": "1\n00:00:00,000 --> 00:00:01,000\nsad\n",
            "README.txt": "Recorded in May.\n",
        }
    )
    assert (labelled(corpus), corpus.notes, corpus.questions) == ([(None, "")], (), ())


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("text,sentiment", ("Fine,positive", "No,negative")),
        ("rating", ("5", "1")),
        ("emotion", ("joy", "anger")),
    ],
)
def test_a_table_that_nobody_chose_never_overrules_the_folders_silently(
    with_tables, answering, heading, cells
):
    corpus = with_tables(
        {"t.csv": f"file,{heading}\na.wav,{cells[0]}\nb.wav,{cells[1]}\n"}, ["angry/a.wav", "happy/b.wav"]
    )
    assert "t.csv gives other labels" in corpus.questions[0]
    assert answering(corpus, "The table").clips[0].valence == "positive"
    kept = answering(corpus, "The names")
    assert (kept.clips[0].valence, kept.columns, kept.questions) == ("negative", heading.split(","), ())


def test_a_table_that_agrees_takes_no_label_away(with_tables):
    corpus = with_tables({"t.csv": "file,emotion\na.wav,anger\n"}, ["angry/a.wav", "happy/b.wav"])
    assert ([clip.emotion for clip in corpus.clips], corpus.questions) == (["anger", "happiness"], ())


def test_a_tables_speakers_that_cut_across_the_folders_are_pointed_out(with_tables):
    corpus = with_tables({"t.csv": "file,participant\na,r1\nb,r1\n"}, ["anna/a.wav", "bob/b.wav"])
    assert any("speakers are from “participant” in t.csv" in note for note in corpus.notes)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("budget.csv", "item,cost\nmicrophone,7\n", "names none of the recordings"),
        ("people.csv", "speaker,age\nzoe,30\n", "none of the recordings or speakers"),
        ("out.csv", f"file,label,p_sad,p_joy\n{CLIP},sad,1,0\n", "a model's predictions"),
        ("out.csv", f"file,label,model\n{CLIP},sad,XEmo starter\n", "XEmo wrote it"),
        ("ear.csv", f"file,start,end,purpose,emotion,valence\n{CLIP},0,1,check,,negative\n", "XEmo wrote it"),
        ("dia0_utt0.txt", "0.000\t0.000\tXEmo model: starter\n0.1\t1.0\tnegative\n", "XEmo wrote it"),
        ("dia0_utt0.csv", "time,f0\n0.01,120\n0.02,121\n", "no labels for its recording"),
        (
            "cut.jsonl",
            f'{{"file": "{CLIP}", "label": "sad"}}\n{{"file": "b',
            "line 2: this is not valid JSON",
        ),
        ("labels.numbers", "PK", "Export it as CSV"),
        ("rated-twice.csv", f"file,rater,emotion\n{CLIP},1,sad\n{CLIP},1,joy\n", "Two rows disagree"),
        ("twice.csv", f"file,emotion\n{CLIP},sad\n{CLIP},joy\n", "Two rows disagree"),
    ],
)
def test_a_table_that_is_passed_over_is_named_with_the_reason(with_tables, name, content, reason):
    corpus = with_tables({name: content})
    assert labelled(corpus) == [(None, "")]
    assert any(name in told and reason in told for told in (*corpus.notes, *corpus.questions))


def test_tables_that_are_too_large_or_contradict_each_other_are_one_answer_away(
    with_tables, answering, monkeypatch
):
    corpus = with_tables(
        {"new.csv": f"file,emotion\n{CLIP},anger\n", "old.csv": f"file,emotion\n{CLIP},joy\n"}
    )
    assert labelled(corpus) == [(None, "")]
    assert labelled(answering(corpus, "new.csv")) == [(None, "anger")]
    monkeypatch.setattr(table_search, "_MOST_BYTES", 10)
    assert "It is large" in with_tables({}).questions[0]
    assert labelled(answering(with_tables({}), "old.csv")) == [(None, "happiness")]


def test_another_models_predictions_are_labels_only_if_chosen(with_tables):
    tables = {"t.csv": f"file,predicted_emotion\n{CLIP},joy\n"}
    assert labelled(with_tables(tables, [f"angry/{CLIP}"])) == [(None, "anger")]
    chosen = with_tables(tables, [f"angry/{CLIP}"], table="t.csv", columns={"emotion": "predicted_emotion"})
    assert labelled(chosen) == [(None, "happiness")]
