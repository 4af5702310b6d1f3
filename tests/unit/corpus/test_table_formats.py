"""Label tables in the forms that other programs write, with one rater or several."""

import csv
import io
import json

import pytest

from label_tables import CLIP, labelled
from xemo.corpus.load import gather_clips, load_corpus

UPLOAD = f"/data/upload/1/9f3ab2c1-{CLIP}"


REGIONS = [
    {"start": 0.1, "end": 1.2, "channel": 0, "labels": ["anger"]},
    {"start": 1.25, "end": 2, "channel": 0, "labels": ["joy"]},
]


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
def test_a_label_for_the_whole_clip(with_tables, name, chosen):
    corpus = with_tables({name: WHOLE_CLIPS[name]}, table=name if chosen else None)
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
def test_labels_for_stretches(with_tables, name, chosen):
    corpus = with_tables({name: STRETCHES[name]}, table=name if chosen else None)
    assert (labelled(corpus), corpus.questions) == ([((0.1, 1.2), "anger"), ((1.25, 2), "happiness")], ())


def test_an_uploaded_name_has_lost_its_spaces_and_ratings_stay_numbers(with_tables):
    table = as_csv(
        ["audio", "emotion", "arousal"], ["/data/upload/3/0a1b2c3d-take_1_José.wav", "sad", [{"rating": 4}]]
    )
    (clip,) = with_tables({"t.csv": table}, ["take 1 (José).wav"]).clips
    assert (clip.emotion, clip.columns) == ("sadness", {"arousal": "4"})


def test_audacity_labels_of_unknown_words_wait_for_an_answer_and_never_cut_a_prediction(
    with_tables, answering
):
    corpus = with_tables({"dia0_utt0.txt": "0.5\t1.5\tmarah\n"})
    assert labelled(corpus) == [(None, "")]
    assert labelled(answering(corpus, "Yes")) == [((0.5, 1.5), "marah")]
    assert answering(corpus, "No").questions == ()
    root = with_tables({"dia0_utt0.txt": "0\t1\tanger\n"}).root
    assert labelled(load_corpus(root)) == [((0, 1), "anger")]
    assert [clip.recording.span for clip in gather_clips([root])] == [None]


@pytest.mark.parametrize(
    "command", ["sph2pipe -f wav -p -c {n} /x/call.wav |", "sox /x/call.wav -t wav - remix {n} |"]
)
def test_kaldi_rows_that_differ_only_in_the_channel(with_tables, command):
    corpus = with_tables(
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


def test_a_channel_counts_only_where_a_file_has_several(with_tables):
    two = with_tables({"t.csv": f"file,channel,emotion\n{CLIP},L,sad\n{CLIP},R,joy\n"})
    assert [each.channel for each in two.recordings] == [0, 1]
    assert with_tables({"t.csv": f"file,channel,emotion\n{CLIP},2,sad\n"}).recordings[0].channel is None


def test_msp_podcasts_letters_and_unknown_speakers(with_tables):
    rows = "".join(f"{letter}.wav,{letter},3.5,Unknown\n" for letter in "AHSUX")
    files = [f"{letter}.wav" for letter in "AHSUX"]
    corpus = with_tables({"t.csv": f"FileName,EmoClass,EmoVal,SpkrID\n{rows}"}, files)
    assert [clip.emotion for clip in corpus.clips] == ["anger", "happiness", "sadness", "surprise", ""]
    assert (corpus.speakers, corpus.questions, corpus.clips[0].columns) == ([], (), {"EmoVal": "3.5"})
    assert with_tables({}, files, labels={"S": "surprise"}).clips[2].emotion == "surprise"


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
def test_raters_vote_and_no_sound_counts_twice(with_tables, name, answers, expected):
    corpus = with_tables({name: rated_by_several(*answers)[name]})
    assert (labelled(corpus), corpus.questions) == (expected, ())
    assert any("Raters disagree on 1 clip" in note for note in corpus.notes) == (len(answers) == 2)


def test_several_raters_ratings_give_their_mean(with_tables):
    table = f"file,rater,valence,arousal\n{CLIP},a,4,5\n{CLIP},b,1,3\n{CLIP},c,1,1\n"
    corpus = with_tables({"t.csv": table}, thresholds={"negative_below": 1.9, "positive_above": 2.1})
    assert (corpus.clips[0].valence, corpus.clips[0].columns["arousal"]) == ("neutral", "3")
