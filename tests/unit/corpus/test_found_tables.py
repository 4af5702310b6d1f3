"""Tables that lie in the folder, in the forms that other programs write."""

import csv
import io
import json

import numpy as np
import pytest
import soundfile

from xemo.corpus.load import gather_clips, load_corpus
from xemo.corpus.manifest import Role
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.suggest import table_search
from xemo.errors import XemoError

CLIP = "dia0_utt0.flac"
UPLOAD = f"/data/upload/1/9f3ab2c1-{CLIP}"
REGIONS = [
    {"start": 0.1, "end": 1.2, "channel": 0, "labels": ["anger"]},
    {"start": 1.25, "end": 2, "channel": 0, "labels": ["joy"]},
]


@pytest.fixture
def load(tmp_path):
    """A folder of these tables, and of recordings that last three seconds."""

    def load(tables, files=(CLIP,), **settings):
        for name in (*files, *tables):
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        for name in files:
            soundfile.write(tmp_path / name, np.full(24000, 0.1), 8000)
        for name, content in tables.items():
            (tmp_path / name).write_text(
                content if isinstance(content, str) else json.dumps(content), "utf-8"
            )
        return load_corpus(tmp_path, CorpusSettings(**settings))

    return load


def as_csv(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(
        [cell if isinstance(cell, str) else json.dumps(cell) for cell in row] for row in rows
    )
    return text.getvalue()


def task(*values, **more):
    results = [{"from_name": "label", "to_name": "audio", "value": value} for value in values]
    wrong = {"result": [{"from_name": "label", "value": {"choices": ["fear"]}}]}
    annotations = [{"result": results, **more}, wrong | {"was_cancelled": True}]
    return {"id": 1, "data": {"audio": UPLOAD}, "annotations": annotations, "predictions": [wrong]}


def labelled(corpus):
    return [(clip.recording.span, clip.emotion) for clip in corpus.clips]


WHOLE_CLIPS = {
    "metadata.jsonl": f'{{"file_name": "{CLIP}", "label": "anger"}}\n\n',
    "nested.jsonl": {"audio": {"path": f"/x/{CLIP}"}, "meta": {"emotion": ["anger"]}},
    "manifest.json": f'{{"audio_filepath": "{CLIP}", "duration": 3.0, "emotion": "anger"}}\n',
    "records.json": {"data": [{"wav": CLIP, "labels": "anger"}]},
    "by-id.json": {"u1": {"wav": f"{{data_root}}/{CLIP}", "emo": "ang"}},
    "by-column.json": {"file": {"0": CLIP}, "emotion": {"0": "anger"}},
    "by-file.json": {CLIP: "anger"},
    "by-name.json": {"dia0_utt0": "anger"},
    "lists.json": {"file": [CLIP], "emotion": ["anger"]},
    "split.json": {"columns": ["file", "emotion"], "index": [0], "data": [[CLIP, "anger"]]},
    "rows.json": [["file", "emotion"], [CLIP, "anger"]],
    "bare-rows.json": [[CLIP, "anger"]],
    "two-forms.json": [{"file": CLIP, "\u00e9motion": "anger"}, {"file": CLIP, "e\u0301motion": "angry"}],
    "one-column.csv": f'"file,emotion,note"\n"{CLIP},anger,""loud, near"""\n',
    "dataverse.tab": f"file\temotion\n{CLIP}\tanger\n",
    "train.lst": f"{CLIP} anger\n",
    "notes/my ratings.txt": f"{CLIP}\tanger\n",
    "dia0_utt0.json": {"emotion": "anger"},
    "dia0_utt0.csv": f"file,emotion\n{CLIP},anger\n",
    "notes/labels.txt": f"file\temotion\n{CLIP}\tanger\n",
    "a/b/c/deep.csv": f"file,emotion\n{CLIP},anger\n",
    "like-an-export.csv": f"file,p_id,p_age,label,status\n{CLIP},7,30,anger,done\n",
    "uploaded.csv": f"annotation_id,annotator,audio,id,sentiment\n1,1,{UPLOAD},1,anger\n",
    "local.csv": f"audio,emotion\n/data/local-files/?d=study%20one/{CLIP},anger\n",
    "signed.csv": f"audio,emotion\nhttps://example.org/x/{CLIP}?Expires=1&Signature=a/b,anger\n",
    "choices.csv": as_csv(["audio", "label"], [UPLOAD, {"choices": ["anger"]}]),
    "tasks.json": [task({"choices": ["anger"]})],
}


@pytest.mark.parametrize("chosen", [False, True])
@pytest.mark.parametrize("name", WHOLE_CLIPS)
def test_a_label_for_the_whole_clip(load, name, chosen):
    corpus = load({name: WHOLE_CLIPS[name]}, table=name if chosen else None)
    assert (labelled(corpus), corpus.questions) == ([(None, "anger")], ())


STRETCHES = {
    "regions.csv": as_csv(["audio", "label"], [UPLOAD, REGIONS]),
    "each-region.csv": as_csv(
        ["audio", "label", "emotion"],
        [CLIP, [each | {"labels": ["Speech"]} for each in REGIONS], ["anger", "joy"]],
    ),
    "from-pandas.csv": as_csv(["audio", "label"], [CLIP, repr(REGIONS)]),
    "tasks.json": [task(*REGIONS)],
    "least.json": [{"audio": UPLOAD, "id": 1, "label": REGIONS}],
    "dia0_utt0.txt": "0.100000\t1.200000\tanger\n\\\t100.0\t900.0\n1.21\t1.21\tcough\n1,25\t2,00\tjoy\n",
    "labels/dia0_utt0_labels.txt": "0.1\t1.2\tanger\r\n1.25\t2.0\tjoy\r\n",
    "dia0_utt0 labels.csv": "My labels\n0,1;1,2;anger\n1,25;2;joy\n",
    "Labels 1.txt": "0.1\t1.2\tanger\n1.25\t2.0\tjoy\n",
    "dia0_utt0.csv": "start,end,emotion\n0.1,1.2,anger\n1.25,2,joy\n",
    "offsets.jsonl": "\n".join(
        json.dumps({"audio_filepath": CLIP, "offset": start, "duration": length, "label": label})
        for start, length, label in ((0.1, 1.1, "anger"), (1.25, 0.75, "joy"))
    ),
}


@pytest.mark.parametrize("chosen", [False, True])
@pytest.mark.parametrize("name", STRETCHES)
def test_labels_for_stretches(load, name, chosen):
    corpus = load({name: STRETCHES[name]}, table=name if chosen else None)
    assert (labelled(corpus), corpus.questions) == ([((0.1, 1.2), "anger"), ((1.25, 2), "happiness")], ())


def test_an_uploaded_name_has_lost_its_spaces_and_ratings_stay_numbers(load):
    table = as_csv(
        ["audio", "emotion", "arousal"], ["/data/upload/3/0a1b2c3d-take_1_José.wav", "sad", [{"rating": 4}]]
    )
    (clip,) = load({"t.csv": table}, ["take 1 (José).wav"]).clips
    assert (clip.emotion, clip.columns) == ("sadness", {"arousal": "4"})


def test_transcripts_are_neither_labels_nor_worth_a_word(load):
    corpus = load(
        {
            "dia0_utt0.json": {"text": "sad", "segments": [{"start": 0, "end": 1, "text": "sad"}]},
            "dia0_utt0.tsv": "start\tend\ttext\n0\t1000\tsad\n",
            "dia0_utt0.txt": "sad\n",
            "dia0_utt0.srt": "1\n00:00:00,000 --> 00:00:01,000\nsad\n",
            "README.txt": "Recorded in May.\n",
        }
    )
    assert (labelled(corpus), corpus.notes, corpus.questions) == ([(None, "")], (), ())


def test_audacity_labels_of_unknown_words_wait_for_an_answer_and_never_cut_a_prediction(load, answering):
    corpus = load({"dia0_utt0.txt": "0.5\t1.5\tmarah\n"})
    assert labelled(corpus) == [(None, "")]
    assert labelled(answering(corpus, "Yes")) == [((0.5, 1.5), "marah")]
    assert answering(corpus, "No").questions == ()
    root = load({"dia0_utt0.txt": "0\t1\tanger\n"}).root
    assert labelled(load_corpus(root)) == [((0, 1), "anger")]
    assert [clip.recording.span for clip in gather_clips([root])] == [None]


def test_a_large_table_of_which_few_recordings_are_present(load):
    rows = "".join(f"{number},u{number}.flac,joy\n" for number in range(5000))
    corpus = load(
        {"all.csv": f"id,file,emotion\n{rows}5000,{CLIP},anger\n"}, [CLIP, "b.wav", "c.wav", "d.wav"]
    )
    assert [clip.emotion for clip in corpus.clips] == ["", "", "", "anger"]


@pytest.mark.parametrize("table", [None, "t.csv"])
@pytest.mark.parametrize(
    ("content", "file"),
    [
        ("Speaker,Emotion,Dialogue_ID,Utterance_ID\nA,anger,0,0\n", CLIP),
        ("Utterance_ID,Dialogue_ID,Emotion\n1.0,2.0,anger\n2.0,1.0,joy\n", "dia2_utt1.wav"),
        ("speaker,trial,emotion\nanna,3,anger\nanna,4,joy\nbob,3,sad\n", "anna-003.wav"),
    ],
)
def test_names_that_are_made_of_several_cells_are_asked_about(load, answering, table, content, file):
    corpus = load({"t.csv": content}, [file], table=table)
    assert labelled(corpus) == [(None, "")]
    told = answering(corpus, "Yes")
    assert (labelled(told), told.questions) == ([(None, "anger")], ())


def test_melds_splits_with_their_two_ids_and_episode_times(load, answering):
    header = "Utterance,Speaker,Emotion,Dialogue_ID,Utterance_ID,StartTime,EndTime\n"
    tables = {
        f"{split}_sent_emo.csv": f'{header}Hi,{who},{emotion},0,0,"00:20:57,256","00:21:00,049"\n'
        for split, who, emotion in (("dev", "Ross", "anger"), ("train", "Joey", "joy"))
    }
    joined = answering(load(tables, [f"dev_splits_complete/{CLIP}", f"train_splits/{CLIP}"]), "Yes")
    told = answering(joined, "whole files")
    assert labelled(joined) == labelled(told) == [(None, "anger"), (None, "happiness")]
    assert (told.speakers, told.questions) == (["Joey", "Ross"], ())


@pytest.mark.parametrize(
    ("headings", "times"),
    [
        ("start (ms),end (ms)", "600,1500"),
        ("onset_ms,offset_ms", "600,1500"),
        ("StartMs,End", "600,1500"),
        ("start (min),end (min)", "0.01,0.025"),
        ("start in minutes,end in minutes", "0.01,0.025"),
        ("start (min:sec),end (min:sec)", "0:00.6,0:01.5"),
        ("start_sample,end_sample", "4800,12000"),
        ("start [s],duration [ms]", "0.6,900"),
        ("start_s,end_s", "0.6,1.5"),
        ("start,end", "600 ms,0.025min"),
        ("Begin Time - ss.msec,End Time - ss.msec", "0.6,1.5"),
        ("Begin Time - msec,End Time - msec", "600,1500"),
        ("Begin Time - hh:mm:ss.ms,End Time - hh:mm:ss.ms", "00:00:00.600,00:00:01.500"),
    ],
)
def test_units_in_headings(load, headings, times):
    corpus = load({"t.csv": f"file,emotion,{headings}\n{CLIP},joy,{times}\n"})
    assert (corpus.recordings[0].span, corpus.questions) == ((0.6, 1.5), ())


def test_milliseconds_that_no_heading_names_are_asked_about(load, answering):
    corpus = load({"t.csv": f"file,emotion,start,end\n{CLIP},joy,0,1500\n{CLIP},sad,1500,2500\n"})
    told = answering(corpus, "Milliseconds")
    assert labelled(corpus) == labelled(told) == [((0, 1.5), "happiness"), ((1.5, 2.5), "sadness")]
    assert told.questions == ()


def test_frames_are_refused(load):
    with pytest.raises(XemoError, match="row 2: frames can be of any length"):
        load({"t.csv": f"file,emotion,start_frame,end_frame\n{CLIP},joy,5,30\n"}, table="t.csv")


@pytest.mark.parametrize(
    "command", ["sph2pipe -f wav -p -c {n} /x/call.wav |", "sox /x/call.wav -t wav - remix {n} |"]
)
def test_kaldi_rows_that_differ_only_in_the_channel(load, command):
    corpus = load(
        {
            "wav.scp": f"A {command.format(n=1)}\nB {command.format(n=2)}\n",
            "utt2spk": "A anna\nB bob\n",
            "utt2emo": "A ang\nB sad\n",
        },
        ["call.wav"],
    )
    expected = [(0, "anna", "anger"), (1, "bob", "sadness")]
    for clips in (corpus.clips, gather_clips([corpus.root])):
        assert [(clip.recording.channel, clip.recording.speaker, clip.emotion) for clip in clips] == expected


def test_a_channel_counts_only_where_a_file_has_several(load):
    two = load({"t.csv": f"file,channel,emotion\n{CLIP},L,sad\n{CLIP},R,joy\n"})
    assert [each.channel for each in two.recordings] == [0, 1]
    assert load({"t.csv": f"file,channel,emotion\n{CLIP},2,sad\n"}).recordings[0].channel is None


def test_msp_podcasts_letters_and_unknown_speakers(load):
    rows = "".join(f"{letter}.wav,{letter},3.5,Unknown\n" for letter in "AHSUX")
    files = [f"{letter}.wav" for letter in "AHSUX"]
    corpus = load({"t.csv": f"FileName,EmoClass,EmoVal,SpkrID\n{rows}"}, files)
    assert [clip.emotion for clip in corpus.clips] == ["anger", "happiness", "sadness", "surprise", ""]
    assert (corpus.speakers, corpus.questions, corpus.clips[0].columns) == ([], (), {"EmoVal": "3.5"})
    assert load({}, files, labels={"S": "surprise"}).clips[2].emotion == "surprise"


@pytest.mark.parametrize(
    ("heading", "cells", "by_default", "by_table"),
    [
        ("text,sentiment", ("Fine,positive", "No,negative"), "negative", "positive"),
        ("rating", ("5", "1"), "negative", "positive"),
        ("text,label", ("Fine,joy", "No,anger"), "negative", "positive"),
        ("emotion", ("joy", "anger"), "positive", "positive"),
    ],
)
def test_a_table_that_nobody_chose_never_overrules_the_folders_silently(
    load, answering, heading, cells, by_default, by_table
):
    corpus = load(
        {"t.csv": f"file,{heading}\na.wav,{cells[0]}\nb.wav,{cells[1]}\n"}, ["angry/a.wav", "happy/b.wav"]
    )
    assert "t.csv gives other labels" in corpus.questions[0]
    assert corpus.clips[0].valence == by_default
    assert answering(corpus, "The table").clips[0].valence == by_table
    kept = answering(corpus, "The names")
    assert (kept.clips[0].valence, kept.columns, kept.questions) == ("negative", heading.split(","), ())


def test_a_table_that_agrees_takes_no_label_away(load):
    corpus = load({"t.csv": "file,emotion\na.wav,anger\n"}, ["angry/a.wav", "happy/b.wav"])
    assert ([clip.emotion for clip in corpus.clips], corpus.questions) == (["anger", "happiness"], ())


def test_a_tables_speakers_that_cut_across_the_folders_are_pointed_out(load):
    corpus = load({"t.csv": "file,participant\na,r1\nb,r1\n"}, ["anna/a.wav", "bob/b.wav"])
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
def test_a_table_that_is_passed_over_is_named_with_the_reason(load, name, content, reason):
    corpus = load({name: content})
    assert labelled(corpus) == [(None, "")]
    assert any(name in told and reason in told for told in (*corpus.notes, *corpus.questions))


def test_tables_that_are_too_large_or_contradict_each_other_are_one_answer_away(load, answering, monkeypatch):
    corpus = load({"new.csv": f"file,emotion\n{CLIP},anger\n", "old.csv": f"file,emotion\n{CLIP},joy\n"})
    assert labelled(corpus) == [(None, "")]
    assert labelled(answering(corpus, "new.csv")) == [(None, "anger")]
    monkeypatch.setattr(table_search, "_MOST_BYTES", 10)
    assert "It is large" in load({}).questions[0]
    assert labelled(answering(load({}), "old.csv")) == [(None, "happiness")]


def test_a_users_table_with_a_status_is_no_listing(load):
    corpus = load({"t.csv": f"file,speaker,emotion,valence,status\n{CLIP},a,surprise,negative,done\n"})
    assert corpus.clips[0].valence == "negative"


def rated_by_several(*answers):
    """As Label Studio exports a task in JSON and in CSV. An answer is a word or a list of regions."""
    values = [[{"choices": [each]}] if isinstance(each, str) else each for each in answers]
    annotations = [task(*each)["annotations"][0] for each in values]
    rows = [[str(number), UPLOAD, each] for number, each in enumerate(answers)]
    return {
        "t.json": [task() | {"annotations": annotations}],
        "t.csv": as_csv(["annotator", "audio", "label"], *rows),
    }


@pytest.mark.parametrize("name", ["t.json", "t.csv"])
@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["sad", "anger", "Angry"], [(None, "anger")]),
        (["sad", "anger"], [(None, "")]),
        (
            [REGIONS, [{"start": 0.2, "end": 1.1, "labels": ["sad"]}], [REGIONS[0] | {"start": 0.15}]],
            [((0.1, 1.2), "anger"), ((1.25, 2), "happiness")],
        ),
    ],
)
def test_raters_vote_and_no_sound_counts_twice(load, name, answers, expected):
    corpus = load({name: rated_by_several(*answers)[name]})
    assert (labelled(corpus), corpus.questions) == (expected, ())
    assert any("Raters disagree on 1 clip" in note for note in corpus.notes) == (len(answers) == 2)


def test_several_raters_ratings_give_their_mean(load):
    table = f"file,rater,valence,arousal\n{CLIP},a,4,5\n{CLIP},b,1,3\n{CLIP},c,1,1\n"
    corpus = load({"t.csv": table}, thresholds={"negative_below": 1.9, "positive_above": 2.1})
    assert (corpus.clips[0].valence, corpus.clips[0].columns["arousal"]) == ("neutral", "3")


def test_another_models_predictions_are_labels_only_if_chosen(load):
    tables = {"t.csv": f"file,predicted_emotion\n{CLIP},joy\n"}
    assert labelled(load(tables, [f"angry/{CLIP}"])) == [(None, "anger")]
    chosen = load(tables, [f"angry/{CLIP}"], table="t.csv", columns={"emotion": "predicted_emotion"})
    assert labelled(chosen) == [(None, "happiness")]


def test_a_label_that_may_be_about_the_words_leaves_an_unknown_folder_label_alone(load):
    files = ["angry/a.wav", "grumpy/b.wav", "happy/c.wav", "sad/d.wav"]
    corpus = load({"t.csv": "file,label\nb.wav,joy\n"}, files)
    assert corpus.manifest.rows[1].value(Role.LABEL) == "grumpy"
    assert corpus.report.questions[0].topic == "labels_from"


@pytest.mark.parametrize("table", [None, "t.csv"])
@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("id,Nr", ("1,3", "2,1", "3,2")),
        ("id,Participant", ("1,3", "2,1", "3,2")),
        ("id,sample", ("1,3", "2,1", "3,2")),
        ("reference,test", ("1.wav,3.wav", "2.wav,1.wav", "3.wav,2.wav")),
    ],
)
def test_two_columns_that_could_each_be_the_file_are_asked_about(load, answering, table, header, rows):
    text = "{},emotion\n{},anger\n{},fear\n{},sad\n".format(header, *rows)
    corpus = load({"t.csv": text}, ["1.wav", "2.wav", "3.wav"], table=table)
    assert corpus.report.questions[0].is_about_people
    told = answering(corpus, header.split(",")[1])
    assert ([clip.emotion for clip in told.clips], told.questions) == (["fear", "sadness", "anger"], ())


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("id,file", "{},{}"),
        ("trial,file", "{},{}"),
        ("id,Nr", "{1},{1}"),
        ("id,x", "{},{}.wav"),
        ("audio,file", "{1}.wav,{0}"),
    ],
)
def test_a_running_number_beside_a_clear_file_column_raises_no_question(load, header, form):
    rows = [
        f"{form.format(*pair)},{label}" for *pair, label in ((1, 3, "anger"), (2, 1, "fear"), (3, 2, "sad"))
    ]
    corpus = load({"t.csv": "\n".join([f"{header},emotion", *rows])}, ["1.wav", "2.wav", "3.wav"])
    assert ([clip.emotion for clip in corpus.clips], corpus.questions) == (["fear", "sadness", "anger"], ())


@pytest.mark.parametrize("form", ["{}.wav", "{}_pre.wav"])
@pytest.mark.parametrize(
    ("header", "prefix"),
    [("ID,Recording", "P"), ("ID,Recording", "KX"), ("Participant,Audio ID", "P"), ("Nr,File", "P")],
)
def test_a_column_of_codes_makes_a_participant_sheet_under_any_heading(load, header, prefix, form):
    text = f"{header},Group,mood\n1,{prefix}05,patient,sad\n2,{prefix}01,control,happy\n"
    corpus = load({"t.csv": text}, [form.format(f"{prefix}0{number}") for number in (1, 5)])
    assert [(clip.emotion, clip.columns["Group"]) for clip in corpus.clips] == [
        ("", "control"),
        ("", "patient"),
    ]
    assert (corpus.report.tables, corpus.report.sheet.paths) == ((), (corpus.root / "t.csv",))


@pytest.mark.parametrize(("heading", "prefix"), [("group", "clip"), ("condition", "u"), ("arousal", "s")])
def test_numbered_files_under_file_are_not_people(load, heading, prefix):
    files = [f"anna/{prefix}01.wav", f"anna/{prefix}02.wav", f"bob/{prefix}03.wav"]
    corpus = load({"t.csv": f"file,{heading}\n{prefix}01,1\n{prefix}02,3\n{prefix}03,5\n"}, files)
    assert (corpus.speakers, corpus.report.sheet) == (["anna", "bob"], None)
    assert [clip.columns[heading] for clip in corpus.clips] == ["1", "3", "5"]


@pytest.mark.parametrize("delimiter", ",;")
def test_only_its_own_headings_have_roles_in_a_corrected_list(load, delimiter):
    text = (
        "file,speaker,emotion,valence,status,channel,Actor,mood,origins\n"
        f"{CLIP},,,,ok,2,x,sad,speaker: folder\n"
    )
    (clip,) = load({"list.csv": text.replace(",", delimiter)}).clips
    assert (clip.recording.speaker, clip.recording.channel, clip.emotion) == ("", 1, "")
    assert (clip.columns["Actor"], clip.columns["mood"]) == ("x", "sad")
