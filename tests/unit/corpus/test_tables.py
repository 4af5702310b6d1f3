import zipfile
from xml.sax.saxutils import escape

import pytest
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet

from xemo.corpus.load import gather_clips, load_corpus
from xemo.corpus.ratings import read_ratings
from xemo.corpus.settings import Columns, CorpusSettings, Thresholds
from xemo.errors import XemoError
from xemo.tables import limits

FILES = ("wav/007.wav", "wav/b é.wav", "wav/c.1.wav")
CLEAN = dict(
    zip(
        FILES,
        [("01", "anger", "negative"), ("José", "happiness", "positive"), ("01", "neutral", "neutral")],
        strict=True,
    )
)
ROWS = "007.wav,01,anger\nb é.wav,José,joy\nc.1.wav,01,neutral\n"


@pytest.fixture
def read(folder, tmp_path):
    def read(table, files=FILES, name="labels.csv", **settings):
        if table is not None:
            (tmp_path / name).write_bytes(table if isinstance(table, bytes) else table.encode())
        return load_corpus(folder(*files), CorpusSettings(table=str(tmp_path / name), **settings))

    return read


def workbook(path, *sheets, merged=""):
    """Each sheet is {cell: value}, in the order of rows."""
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    numbers = range(1, len(sheets) + 1)
    names = "".join(f'<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>' for n in numbers)
    targets = "".join(
        f'<Relationship Id="r{n}" Type="{links}/worksheet" Target="worksheets/{n}.xml"/>' for n in numbers
    )
    book = f'<Relationship Id="r" Type="{links}/officeDocument" Target="xl/workbook.xml"/>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("_rels/.rels", f"<Relationships>{book}</Relationships>")
        archive.writestr(
            "xl/workbook.xml", f'<workbook {main} xmlns:r="{links}"><sheets>{names}</sheets></workbook>'
        )
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{targets}</Relationships>")
        for number, sheet in enumerate(sheets, 1):
            data = "".join(
                f'<c r="{at}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
                if isinstance(value, str)
                else f'<c r="{at}"><v>{value}</v></c>'
                for at, value in sheet.items()
            )
            merges = merged and f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>'
            content = f"<worksheet {main}><sheetData><row>{data}</row></sheetData>{merges}</worksheet>"
            archive.writestr(f"xl/worksheets/{number}.xml", content)


@pytest.mark.parametrize(
    "table",
    [
        f"file,speaker,emotion\n{ROWS}",
        f"Version,7\nfile,speaker,emotion\n{ROWS}",
        f"FileName,SpkrID,EmoClass\n{ROWS}",
        f"paths, Actor, labels\n{ROWS}".replace("\n", "\r"),
        f"Our study, 2024\n\n,,\nFile name,Speaker ID,Emotion (acted)\n\n{ROWS},,\n",
        f"\ufeffsep=;\r\nDatei;Sprecher;Gefühl\r\n{ROWS}".replace(",", ";"),
        f"file,speaker,emotion\n{ROWS}".replace(",", "\t").encode("utf-16"),
        f"file,speaker,emotion\n{ROWS}file,speaker,emotion\n{ROWS}",
        ",path,speaker_id,label\n0,D:\\data\\wav\\007.WAV,01,Angry \n"
        "1,/x/b e\u0301.flac,José,HAPPY\n2,c.1,01,neu\n",
        'emotion,file_id,speaker\nanger,7,="01"\njoy,"b é", José\ncalm,./wav/c.1.wav,\'01\n',
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(read, seen, table):
    corpus = read(table)
    assert seen(corpus) == CLEAN
    assert (corpus.notes, corpus.questions, corpus.columns) == ((), (), [])


def test_a_workbook_with_notes_numbers_and_merged_cells(read, seen, tmp_path):
    sheet = {
        "B1": "Labels",
        "B3": "file",
        "C3": "speaker",
        "D3": "emotion",
        "B4": 7,
        "C4": "01",
        "D4": "anger",
        "B5": "c.1",
        "D5": "neutral",
        "B6": "b é",
        "C6": "José",
        "D6": "joy",
    }
    workbook(tmp_path / "labels.xlsx", {"A1": "Read me"}, sheet, merged="C4:C5")
    assert seen(read(None, name="labels.xlsx")) == CLEAN


def test_an_opendocument_spreadsheet(read, seen, tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    lines = f"file,speaker,emotion\n{ROWS}".splitlines()
    rows = (
        f"<table:table-row>{''.join(map(cell.format, line.split(',')))}</table:table-row>" for line in lines
    )
    with zipfile.ZipFile(tmp_path / "labels.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{"".join(rows)}</table:table>')
    assert seen(read(None, name="labels.ods")) == CLEAN


def test_without_headings_columns_are_known_by_content_or_chosen(read, seen):
    corpus = read(ROWS)
    assert [clip.emotion for clip in corpus.clips] == ["anger", "happiness", "neutral"]
    assert any("no headings" in note for note in corpus.notes)
    assert seen(read(ROWS, columns=Columns(speaker="Column 2"))) == CLEAN


def test_other_columns_are_kept_and_a_condition_is_no_label(read):
    corpus = read("file,speaker,condition,age\n007,a,negative,31\nb é,b,neutral,\nc.1,c,negative,40\n")
    assert [dict(clip.columns) for clip in corpus.clips[:2]] == [
        {"condition": "negative", "age": "31"},
        {"condition": "neutral"},
    ]
    assert {clip.valence for clip in corpus.clips} == {""}


@pytest.mark.parametrize(
    ("ratings", "scale"),
    [(("1", "4,5", "3"), (1, 5)), (("2", "7", "4.0"), (1, 7)), (("−0,8", "+,9", "0"), (-1, 1))],
)
def test_ratings_are_cut_at_the_middle_of_a_scale_that_is_stated(read, ratings, scale):
    corpus = read(
        "file;Valence\n" + "".join(f"{file};{rating}\n" for file, rating in zip(FILES, ratings, strict=True))
    )
    assert [clip.valence for clip in corpus.clips] == ["negative", "positive", "neutral"]
    assert f"from {scale[0]} to {scale[1]}" in corpus.questions[0]


def test_ratings_on_no_clear_scale_wait_for_thresholds(read):
    table = "file,valence\n007,20\nb é,75\nc.1,55\n"
    assert {clip.valence for clip in read(table).clips} == {""}
    assert "from 20 to 75" in read(table).questions[0]
    corpus = read(table, thresholds=Thresholds(negative_below=40, positive_above=60))
    assert ([clip.valence for clip in corpus.clips], corpus.questions) == (
        ["negative", "positive", "neutral"],
        (),
    )


def test_valence_words_count_over_the_usual_valence_but_leave_neutral_neutral(read):
    corpus = read("file,emotion,valence\n007,surprise,Negative\nb é,pride,positive \nc.1,neutral,positive\n")
    assert ([clip.valence for clip in corpus.clips], corpus.questions) == (
        ["negative", "positive", "neutral"],
        (),
    )


def test_unknown_labels_and_whatever_is_unmatched_are_counted(read, seen):
    table = "file,emotion\n007,Grumpy\nb é,N/A\ngone.wav,sad\n"
    corpus = read(table)
    assert list(seen(corpus).values()) == [("", "grumpy", ""), ("", "", ""), ("", "", "")]
    assert "“Grumpy” (1 clip)" in corpus.questions[0]
    assert corpus.report.unmatched_rows == ("labels.csv, row 4: gone.wav",)
    assert corpus.report.unmatched_files == ("wav/c.1.wav",)
    assert read(table, labels={"grumpy": "anger"}).clips[0].valence == "negative"


@pytest.mark.parametrize(
    "table",
    [
        "file,emotion\nC:\\x\\bob\\1.wav,sad\nanna/1.wav,joy\ncarl/1.wav,fear\n",
        "file,speaker,emotion\n1,bob,sad\n1,anna,joy\n",
    ],
)
def test_names_that_repeat_are_told_apart_by_folder_or_speaker(read, seen, table):
    assert seen(read(table, ["anna/1.wav", "bob/1.wav"])) == {
        "anna/1.wav": ("anna", "happiness", "positive"),
        "bob/1.wav": ("bob", "sadness", "negative"),
    }


@pytest.mark.parametrize(
    "table",
    ["file,emotion\nanna/2.wav,sad\nanna/1.wav,joy\n", "file,speaker,emotion\n2,anna,sad\n1,anna,joy\n"],
)
def test_a_row_for_a_missing_file_does_not_label_its_namesake(read, seen, table):
    corpus = read(table, ["anna/1.wav", "bob/1.wav", "bob/2.wav"])
    assert seen(corpus)["bob/2.wav"][1] == ""
    assert len(corpus.report.unmatched_rows) == 1


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "is empty"),
        ("file,emotion\n", "has headings, but no rows"),
        ("file,start,end,emotion\n007,n/a,2,sad\nc.1,1,2,sad\n", "“n/a” is not a time"),
        ("file,emotion\nother.wav,sad\n", "No column of labels.csv names the recordings"),
        ("file,emotion\n1.wav,sad\n", "row 2: “1.wav” could be any of x/1.wav, y/1.wav"),
        ("file,emotion\n007,sad\n007,joy\n", "“sad” in labels.csv, row 2, and “joy” in labels.csv, row 3"),
        ("file,rater 1,rater 2\n007,sad,joy\n", "could be the emotion: “rater 1”, “rater 2”"),
        ("file,valence\n007,3,5\n", "row 2 has more cells than there are headings"),
        ('file,emotion\n007,"sad\nc.1,joy\n', "row 2: a quotation mark"),
        ("file,start,end,emotion\n007,soon,2,sad\n", "row 2: “soon” is not a time"),
        ("file,start,end,emotion\n007,3,2,sad\n", "cannot start at 3 and end at 2"),
        (b"PK\x03\x04 cut short", "is damaged"),
        (b"PAR1 garbled PAR1", "is damaged"),
    ],
)
def test_an_ambiguous_or_damaged_table_is_refused_with_the_cause(read, table, message):
    with pytest.raises(XemoError, match=message):
        read(table, [*FILES, "x/1.wav", "y/1.wav"])


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_UNPACKED_BYTES", "MOST_ROWS", "MOST_CELLS"])
def test_limits(read, tmp_path, monkeypatch, limit):
    workbook(tmp_path / "labels.xlsx", {"A1": "file", "B1": "emotion", "A2": 7, "B2": "sad"})
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(XemoError, match="the limit for a table"):
        read(None, name="labels.xlsx")


def test_a_stray_cell_in_the_far_corner_is_refused_before_it_fills_the_memory(read, tmp_path):
    workbook(tmp_path / "labels.xlsx", {"A1": "file", "XFD1048576": "oops"})
    with pytest.raises(XemoError, match="spans more than"):
        read(None, name="labels.xlsx")


@pytest.mark.parametrize("table", [None, "db.yaml"])
def test_audformat(folder, table):
    root = folder("wav/a.wav", "wav/b.wav", "db.yaml")
    (root / "db.emotion.csv").write_text(
        "file,start,end,emotion,emotion.confidence\n"
        "wav/a.wav,0 days 00:00:01.500000,0 days 00:01:02,anger,0.9\n"
        "wav/a.wav,0 days,0 days 00:00:01,sadness,1\n"
        "wav/b.wav,0 days 00:00:00,,happiness,1\n"
    )
    (root / "db.speaker.csv").write_text("speaker,gender\n3,male\n8,female\n")
    files = Array(["wav/a.wav", "wav/b.wav"], DataType.string())
    write_parquet(
        Table.from_pydict({"file": files, "speaker": Array([3, 8], DataType.int64())}),
        root / "db.files.parquet",
    )
    clips = load_corpus(root, CorpusSettings(table=table)).clips
    assert [
        (clip.recording.span, clip.recording.speaker, clip.emotion, clip.columns["gender"]) for clip in clips
    ] == [
        ((0, 1), "3", "sadness", "male"),
        ((1.5, 62), "3", "anger", "male"),
        (None, "8", "happiness", "female"),
    ]


@pytest.mark.parametrize("table", [None, "data/utt2emo"])
def test_kaldi(folder, seen, table):
    root = folder(*FILES, "data/text")
    (root / "data/wav.scp").write_text(
        "u1 /x/007.wav\nu2 /x/b é.wav\nu3\tsox /x/c.1.wav -t wav - |\n", "utf-8"
    )
    (root / "data/utt2spk").write_text("u3 01\nu2 José\nu1 01\n", "utf-8")
    (root / "data/utt2emo").write_text("u2 hap\nu1 ang\nu3 neu\n")
    assert seen(load_corpus(root, CorpusSettings(table=table))) == CLEAN


def test_iemocap(folder, seen):
    turns = [f"Ses01F_impro01_{turn}" for turn in ("F000", "F001", "M000")]
    root = folder(
        *(f"Session1/sentences/wav/Ses01F_impro01/{turn}.wav" for turn in turns),
        "Session1/dialog/EmoEvaluation/x",
    )
    lines = [
        f"[6.2901 - 8.2357]\t{turn}\t{code}\t[{rating}, 2.5000, 2.5000]\nC-E2:\tNeutral;\t()\n"
        for turn, code, rating in zip(turns, ("neu", "xxx", "fru"), (3.0, 4.5, 1.5), strict=True)
    ]
    (root / "Session1/dialog/EmoEvaluation/Ses01F_impro01.txt").write_text(
        "% [START - END] TURN\n\n" + "\n".join(lines)
    )
    corpus = load_corpus(root)
    assert list(seen(corpus).values()) == [
        ("01F", "neutral", "neutral"),
        ("01F", "", ""),
        ("01M", "frustration", ""),
    ]
    assert not any(recording.span for recording in corpus.recordings)
    rated = load_corpus(root, CorpusSettings(thresholds=Thresholds(negative_below=2.5, positive_above=3.5)))
    assert [clip.valence for clip in rated.clips] == ["neutral", "positive", "negative"]


def test_tables_in_the_folder_are_found_but_not_results_or_other_matters(folder, seen):
    root = folder(*FILES)
    header, (first, *rest) = "file,speaker,emotion\n", ROWS.splitlines(keepends=True)
    (root / "train.csv").write_text(header + first, "utf-8")
    (root / "test.csv").write_text(header + "".join(rest), "utf-8")
    (root / "budget.csv").write_text("item,cost\nmicrophone,7\n")
    (root / "results.csv").write_text("file,start,end,speaker,label,p_sad,status\n007.wav,0,1,x,sad,1,ok\n")
    assert seen(load_corpus(root)) == CLEAN
    assert {clip.emotion for clip in load_corpus(root, CorpusSettings(table="")).clips} == {""}


def test_a_faulty_table_that_nobody_chose_is_reported_and_stops_nothing(folder):
    root = folder("sad/1.wav")
    (root / "labels.csv").write_text("file,emotion\n1.wav,joy\n1.wav,fear\n")
    corpus = load_corpus(root)
    assert corpus.clips[0].emotion == "sadness"
    assert "Two rows disagree" in corpus.questions[0]
    warnings = []
    gather_clips([root], warn=warnings.append)
    assert "Two rows disagree" in warnings[0]
    (root / "labels.csv").write_text("file,emotion\n1.wav,joy\n")
    (root / "budget.xlsx").write_bytes(b"PK\x03\x04 cut short")
    corpus = load_corpus(root)
    assert corpus.clips[0].emotion == "happiness"
    assert "budget.xlsx is damaged" in corpus.questions[0]


def test_loose_files_get_their_speakers_from_the_table_beside_them(folder):
    root = folder("a.wav", "b.wav", "c.wav")
    (root / "who.csv").write_text("file,speaker,group\na,anna,1\nb,bob,2\nc,bob,2\n")
    (clip,) = gather_clips([root / "b.wav"])
    assert (clip.recording.speaker, clip.columns) == ("bob", {"group": "2"})
    assert clip.recording == gather_clips([root])[1].recording


def test_stored_settings_give_the_same_corpus_after_a_move(folder, seen):
    root = folder(*FILES)
    (root / "labels.dat").write_text(ROWS, "utf-8")
    settings = CorpusSettings(columns=Columns(speaker="Column 2")).with_table(root / "labels.dat", root)
    stored = load_corpus(root, settings).settings.model_dump_json()
    assert (
        seen(load_corpus(root.rename(root.with_name("moved")), CorpusSettings.model_validate_json(stored)))
        == CLEAN
    )


def test_a_start_without_an_end_is_pointed_out(read):
    assert "whole files are used" in read("file,emotion,start\n007,joy,2\n").notes[0]


def test_speakers_that_are_missing_or_typed_in_several_ways(read):
    typed = ["07", "7", "7.0", "n/a", "nan", "Nat", "1.1", "1.10"]
    rows = "".join(f"f{number};{speaker};sad\n" for number, speaker in enumerate(typed))
    corpus = read(f"file;speaker;emotion\n{rows}", [f"f{number}.wav" for number in range(8)])
    assert [each.speaker for each in corpus.recordings] == ["07", "07", "07", "", "", "Nat", "1.1", "1.10"]


@pytest.mark.parametrize(("inner", "name"), [("anna/", "anna"), ("", "corpus")])
def test_rows_for_a_folder_that_is_not_there_label_nothing(read, inner, name):
    table = f"file,emotion\n{name}/1.wav,sad\ncarl/1.wav,joy\ncarl/2.wav,joy\n"
    corpus = read(table, [f"{inner}1.wav", f"{inner}2.wav"])
    assert [clip.emotion for clip in corpus.clips] == ["sadness", ""]
    assert len(corpus.report.unmatched_rows) == 2


def test_a_table_of_valences_leaves_the_emotions_of_the_folders(read, seen):
    corpus = read("file,valence\na,1\nb,5\n", ["surprise/a.wav", "happy/b.wav"])
    assert [(clip.emotion, clip.valence) for clip in corpus.clips] == [
        ("happiness", "positive"),
        ("surprise", "negative"),
    ]


def test_a_label_table_in_the_folder_is_never_passed_over_in_silence(folder):
    root = folder("a.wav", "b.wav")
    (root / "labels.csv").write_text("file,emotion\nx_a.wav,joy\nx_b.wav,sad\n")
    assert "labels.csv. It names none of the recordings" in load_corpus(root).questions[0]
    (root / "labels.csv").write_text("file,p_id,label\na.wav,1,joy\nb.wav,2,sad\n")
    assert [clip.emotion for clip in load_corpus(root).clips] == ["happiness", "sadness"]


def test_marks_for_no_value_are_empty_in_every_column(read):
    corpus = read("file,emotion,group\n007,#REF!,n/a\nb é,joy,#NULL!\nc.1,sad,a\n")
    assert [(clip.emotion, clip.columns.get("group")) for clip in corpus.clips] == [
        ("", None),
        ("happiness", None),
        ("sadness", "a"),
    ]


def test_a_rating_that_is_no_number_is_named(read):
    corpus = read("file,emotion,arousal (1-5)\n007,sad,about 4\nb é,joy,5\nc.1,sad,1\n")
    assert "“about 4”" in read_ratings(corpus).notes[1]


@pytest.mark.parametrize(("table", "emotion"), [(None, "happiness"), ("labels.csv", "")])
def test_only_a_chosen_table_takes_away_the_labels_that_it_does_not_give(folder, table, emotion):
    (folder("angry/a.wav", "happy/b.wav") / "labels.csv").write_text("file,emotion\na.wav,anger\nb.wav,\n")
    assert [clip.emotion for clip in load_corpus(folder(), CorpusSettings(table=table)).clips] == [
        "anger",
        emotion,
    ]
