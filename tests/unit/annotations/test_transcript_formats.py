import docx
import pytest
import xlsxwriter

from xemo.annotations.transcripts.files import transcript_files, transcripts_of
from xemo.corpus.load import load_corpus
from xemo.progress import SILENT
from xemo.tables.cells import read_cells
from xemo.tables.encodings import Decoder
from xemo.tables.turns import is_transcript_table

TURNS = [
    (1, 4, "How was it, then?", "Interviewer"),
    (4, 9, "We met at 10:30", "Study Participant"),
    (9, 12, "And after that?", "Interviewer"),
    (12, 15, "Nothing more was said.", "Study Participant"),
]


def lines(pattern):
    return "\n".join(
        pattern.format(start=start, end=end, text=text, name=name) for start, end, text, name in TURNS
    )


@pytest.fixture
def read(tmp_path):
    """Write a file beside a recording that has no sound to check it against, and return the transcript."""

    def read(name, content=None, recording="talk.wav"):
        (tmp_path / recording).parent.mkdir(exist_ok=True)
        (tmp_path / recording).touch()
        (tmp_path / name).parent.mkdir(exist_ok=True)
        if content is not None:
            (tmp_path / name).write_text(content, "utf-8")
        return dict(transcripts_of({tmp_path / recording: ()}, SILENT)).get(tmp_path / recording)

    return read


def said(transcript):
    assert transcript.notes == []
    return [cue[:4] for cue in transcript.words]


TABLES = {
    "tabs.csv": "start_time\tstop_time\tspeaker\tvalue\n" + lines("{start}\t{end}\t{name}\t{text}"),
    "title.csv": "Visit 1\n\nWho;From;To;Text\n" + lines("{name};0:{start:02};0:{end:02},0;{text}"),
    "milliseconds.tsv": "start\tend\ttext\n" + lines("{start}000\t{end}000\t{name}: {text}"),
    "frames.csv": "Speaker Name,Start Time,End Time,Text\n"
    + lines('{name},00:00:{start:02}:00,00:00:{end:02}:00,"{text}"'),
    "elan.txt": lines("tx\t{name}\t00:00:{start:02}.000\t{start}\t00:00:{end:02}.000\t{end}\t{text}"),
    "ranges.txt": lines("[00:{start:02} - 00:{end:02}] {name}: {text}"),
}


@pytest.mark.parametrize("form", TABLES)
def test_tables_of_turns_give_the_same_cues(read, form):
    assert said(read("talk" + form[-4:], TABLES[form])) == TURNS


def test_a_workbook_of_turns_is_read_and_a_time_that_is_none_is_counted(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "talk.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([("Start", "End", "Text", "Speaker"), *TURNS, ("soon", 20, "a", "")]):
            sheet.write_row(number, 0, row)
    found = read("talk.xlsx")
    assert [cue[:4] for cue in found.turns] == TURNS
    assert found.notes == ["lines with impossible times in the transcript talk.xlsx: 1"]


@pytest.mark.parametrize(
    ("recording", "table"),
    [
        ("301_P/301_AUDIO.wav", "301_P/301_TRANSCRIPT.csv"),
        ("audio/301_AUDIO.wav", "transcripts/301_Transcript.csv"),
    ],
)
def test_a_table_of_turns_is_paired_and_is_neither_labels_nor_a_sheet(read, tmp_path, recording, table):
    assert said(read(table, TABLES["tabs.csv"], recording)) == TURNS
    corpus = load_corpus(tmp_path)
    assert not corpus.questions
    assert "301_T" not in " ".join(corpus.notes)


@pytest.mark.parametrize(
    "table",
    [
        "participant,time,value\nP1,1,20\nP1,2,25\nP2,1,31\nP2,2,30",
        "Participant,Start,End,Group\nP1,9:00,9:30,a\nP2,10:00,10:30,b",
        "Participant,Time,Text\nP1,9:00,so so\nP2,10:00,all well\nP3,11:00,tired out\nP4,12:00,no note",
        "file,start,end,speaker,text\ntalk.wav,0,1,A,so it is\ntalk.wav,1,2,A,is it so",
        "start,end,annotation\n0,1,anger\n1,2,joy",
        "talk.wav,0,1,so it is then\ntalk.wav,1,2,is it so then",
    ],
)
def test_sheets_and_label_tables_are_not_transcripts(read, tmp_path, table):
    assert said(read("talk.csv", table)) == []
    assert not is_transcript_table(read_cells(tmp_path / "talk.csv", Decoder(None), SILENT)[0])
    assert transcript_files({tmp_path / "talk.wav": ()}, SILENT) == {tmp_path / "talk.wav": []}


@pytest.mark.parametrize(
    "paragraph",
    [
        "\n{name}   0:{start:02}\n{text}",
        "{name} 0:{start:02}\n{text}",
        "0:0:{start}.0 --> 0:0:{end}.0\n{name}\n{text}",
        "00:00:{start:02} {name}\n{text}",
        "{name} [00:00:{start:02}]: {text}",
    ],
)
def test_a_document_from_teams_gives_its_turns_and_nothing_else(read, tmp_path, paragraph):
    title = "Visit 1-20250610_063700-Meeting"
    document = docx.Document()
    for text in (f"{title} Recording", "10 June 2025, 06:37", "15s", "Interviewer started transcription"):
        document.add_paragraph(text)
    for start, end, text, name in TURNS:
        document.add_paragraph(paragraph.format(start=start, end=end, text=text, name=name))
    document.add_paragraph("Interviewer stopped transcription")
    document.save(tmp_path / f"{title} Transcript.docx")
    *others, last = said(read(f"{title} Transcript.docx", recording=f"{title} Recording.mp4"))
    assert others == TURNS[:-1]
    assert (last[0], *last[2:]) == (12, *TURNS[-1][2:])
    assert 15 <= last[1] < 25


NOSCRIBE = """<html><body><p>talk</p><p>Transcribed with noScribe</p>
<p><a name="ts_1000_4000_S00" >S00 <span style="color: #78909C" >[00:00:01]</span>: How &amp; why?</a></p>
<p><a name="ts_4000_6000_S01" >S01: It rained.</a><a name="ts_6000_8000_S01"> (..)</a>
<a name="ts_8000_9000_//S00" > //S00: Oh.</a><a name="ts_9000_12000_S01" >// All day.</a></p></body></html>"""
EDITED = """<html><body><p>talk</p>
<p><a name="ts_1000_4000_S00"></a><span>S</span><span>00: </span><a name="ts_1000_4000_S00"></a>[00:00:01]
How &amp; why?</p>
<p><a name="ts_4000_6000_S01"></a>S01: It rained.<a name="ts_8000_9000_//S00"></a> //S00: Oh.//
<a name="ts_9000_12000_S01"></a> All day.</p></body></html>"""
NOSCRIBE_VTT = "WEBVTT talk\n\nNOTE media: talk.wav\n\n" + "".join(
    f"00:00:{start:02}.000 --> 00:00:{end:02}.000\n<v {name}>{text}\n\n"
    for start, end, name, text in [
        (1, 4, "S00", "S00: "),
        (1, 4, "S00", "[00:00:01]"),
        (1, 4, "S00", "How &amp; why?"),
        (4, 6, "S01", "It rained."),
        (6, 8, "S01", "(12 seconds pause)"),
        (8, 9, "//S00", "//S00: Oh."),
        (9, 12, "S01", "// All day."),
    ]
)


@pytest.mark.parametrize(
    ("name", "content", "first"),
    [
        ("talk.html", NOSCRIBE, "S00"),
        ("talk.html", EDITED, "S00"),
        ("talk.html", NOSCRIBE.replace(">S00", ">Host").replace("//S00:", "//Host:"), "Host"),
        ("talk.vtt", NOSCRIBE_VTT, "S00"),
    ],
    ids=["html", "edited", "renamed", "vtt"],
)
def test_noscribe_gives_only_the_words_and_its_mark_is_an_overlap(read, name, content, first):
    found = read(name, content)
    assert said(found) == [
        (1, 4, "How & why?", first),
        (4, 6, "It rained.", "S01"),
        (8, 9, "Oh.", first),
        (9, 12, "All day.", "S01"),
    ]
    assert {cue.speaker for cue in found.turns if cue.start == 8} == {first, "S01"}


def subtitles(*texts):
    return "".join(
        f"00:00:{at:02},000 --> 00:00:{at + 1:02},000\n{text}\n\n" for at, text in enumerate(texts)
    )


@pytest.mark.parametrize(
    "name", ["Guest One [she/her]", "Guest One (she/her)", "Guest One | she/her", "Guest One, she/her"]
)
def test_a_name_with_pronouns_keeps_its_own_speech(read, name):
    found = read("talk.vtt", subtitles("Host: So?", f"{name}: Well.", "Host: And?"))
    assert [cue[2:4] for cue in found.words] == [("So?", "Host"), ("Well.", name), ("And?", "Host")]


@pytest.mark.parametrize(
    "texts",
    [
        [" \nno it was", "no it was\n ", "no it was\nso very", "so very\n ", "so very\nvery cold"],
        ["no it was", "no it was\nso very", "no it was\nso very\nvery", "so very\nvery\ncold"],
        ["no", "no it", "no it was", "so", "so very", "so very very cold"],
    ],
)
def test_scrolling_captions_give_each_word_once(read, texts):
    found = read("talk.srt", subtitles(*texts))
    assert " ".join(cue.text for cue in found.words) == "no it was so very very cold"


def test_a_phrase_that_is_really_repeated_stays(read):
    assert len(read("talk.srt", subtitles(*["say it again"] * 4)).words) == 4


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("talk.txt", "no turns with times"),
        ("talk.html", "no turns with times"),
        ("talk_transcript.csv", "no turns with times"),
        ("talk.docx", "it is damaged"),
        ("talk.pdf", "save it as"),
        ("talk.cha", "save it as"),
        ("first interview.vtt", "give it the name of its recording"),
    ],
)
def test_what_looks_like_a_transcript_is_named_as_unread_unless_another_works(read, name, reason):
    [note] = read(name, lines("{name}: {text}")).notes
    assert note.startswith(f"the transcript {name} was not read: {reason}")
    assert said(read("talk.tsv", TABLES["tabs.csv"])) == TURNS


def test_a_prompt_and_other_notes_are_not_worth_a_word(read):
    assert read("notes.txt", lines("{name}: {text}")) is None
    assert said(read("talk.txt", "Please read this sentence.")) == []
    assert said(read("talk.txt", "0.5\t1.5\tanger\n2\t3\tjoy\n")) == []


def test_short_turns_without_headings_keep_their_ends(read):
    transcript = read("talk.txt", lines("{name}\t\t00:00:{start:02}.000\t00:00:{end:02}.000\tYes"))
    assert said(transcript) == [(start, end, "Yes", name) for start, end, _, name in TURNS]
