"""Which column of a table names the recordings, and whether it names people instead."""

import pytest

from label_tables import CLIP, labelled


def test_a_large_table_of_which_few_recordings_are_present(with_tables, answering):
    rows = "".join(f"{number},u{number}.flac,joy\n" for number in range(5000))
    corpus = with_tables(
        {"all.csv": f"id,file,emotion\n{rows}5000,{CLIP},anger\n"}, [CLIP, "b.wav", "c.wav", "d.wav"]
    )
    assert [clip.emotion for clip in answering(corpus, "all.csv").clips] == ["", "", "", "anger"]


@pytest.mark.parametrize(
    ("content", "file", "template"),
    [
        (
            "Utterance,Dialogue,Emotion\n1.0,2.0,anger\n2.0,1.0,joy\n",
            "dia2_utt1.wav",
            "dia{Dialogue}_utt{Utterance}",
        ),
        ("speaker,trial,emotion\nanna,3,anger\nanna,4,joy\nbob,3,sad\n", "anna-003.wav", "{speaker}-{trial}"),
    ],
)
def test_names_that_are_made_of_several_cells_need_a_template(with_tables, content, file, template):
    corpus = with_tables({"t.csv": content}, [file])
    assert labelled(corpus) == [(None, "")] and "names none of the recordings" in corpus.questions[0]
    told = with_tables({}, [file], columns={"file": template})
    assert (labelled(told), told.questions) == ([(None, "anger")], ())


def test_melds_splits_with_their_two_ids_and_episode_times(with_tables, answering):
    header = "Utterance,Speaker,Emotion,Dialogue_ID,Utterance_ID,StartTime,EndTime\n"
    tables = {
        f"{split}_sent_emo.csv": f'{header}Hi,{who},{emotion},0,0,"00:20:57,256","00:21:00,049"\n'
        for split, who, emotion in (("dev", "Ross", "anger"), ("train", "Joey", "joy"))
    }
    files = [f"dev_splits_complete/{CLIP}", f"train_splits/{CLIP}"]
    joined = with_tables(tables, files, columns={"file": "dia{Dialogue_ID}_utt{Utterance_ID}"})
    told = answering(joined, "whole files")
    assert labelled(told) == [(None, "anger"), (None, "happiness")]
    assert (told.speakers, told.questions) == (["Joey", "Ross"], ())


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
def test_two_columns_that_could_each_be_the_file_are_asked_about(with_tables, answering, table, header, rows):
    text = "{},emotion\n{},anger\n{},fear\n{},sad\n".format(header, *rows)
    corpus = with_tables({"t.csv": text}, ["1.wav", "2.wav", "3.wav"], table=table)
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
def test_a_running_number_beside_a_clear_file_column_raises_no_question(with_tables, header, form):
    rows = [
        f"{form.format(*pair)},{label}" for *pair, label in ((1, 3, "anger"), (2, 1, "fear"), (3, 2, "sad"))
    ]
    corpus = with_tables({"t.csv": "\n".join([f"{header},emotion", *rows])}, ["1.wav", "2.wav", "3.wav"])
    assert ([clip.emotion for clip in corpus.clips], corpus.questions) == (["fear", "sadness", "anger"], ())


@pytest.mark.parametrize("form", ["{}.wav", "{}_pre.wav"])
@pytest.mark.parametrize(
    ("header", "prefix"),
    [("ID,Recording", "P"), ("ID,Recording", "KX"), ("Participant,Audio ID", "P"), ("Nr,File", "P")],
)
def test_a_column_of_codes_makes_a_participant_sheet_under_any_heading(with_tables, header, prefix, form):
    text = f"{header},Group,mood\n1,{prefix}05,patient,sad\n2,{prefix}01,control,happy\n"
    corpus = with_tables({"t.csv": text}, [form.format(f"{prefix}0{number}") for number in (1, 5)])
    assert [(clip.emotion, clip.columns["Group"]) for clip in corpus.clips] == [
        ("", "control"),
        ("", "patient"),
    ]
    assert (corpus.report.tables, corpus.report.sheet.paths) == ((), (corpus.root / "t.csv",))


@pytest.mark.parametrize(("heading", "prefix"), [("group", "clip"), ("condition", "u"), ("arousal", "s")])
def test_numbered_files_under_file_are_not_people(with_tables, heading, prefix):
    files = [f"anna/{prefix}01.wav", f"anna/{prefix}02.wav", f"bob/{prefix}03.wav"]
    corpus = with_tables({"t.csv": f"file,{heading}\n{prefix}01,1\n{prefix}02,3\n{prefix}03,5\n"}, files)
    assert (corpus.speakers, corpus.report.sheet) == (["anna", "bob"], None)
    assert [clip.columns[heading] for clip in corpus.clips] == ["1", "3", "5"]
