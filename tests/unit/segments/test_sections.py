"""Sections as a column of the predictions, on real speech."""

import csv
import shutil
from contextlib import closing
from dataclasses import replace

import pytest
import soundfile
from typer.testing import CliRunner

import xemo
from annotated import write_textgrid
from xemo.annotations.intervals import Interval, Tier
from xemo.annotations.transcripts.tiers import read_tier_cues
from xemo.cli import app
from xemo.corpus.clips import Clip, Recording
from xemo.corpus.load import load_corpus
from xemo.features import extract
from xemo.progress import SILENT
from xemo.project.contents import Contents
from xemo.project.database import Database
from xemo.project.state import CorpusOptions, PageState
from xemo.project.store import Store
from xemo.results.sections import by_section
from xemo.segments.section_lookup import keys_of, sections_of
from xemo.segments.sections import Section, Sections, laid_over
from xemo.segments.selection import NOT_ON_TIER, Selection


@pytest.fixture
def talks(interviews, tmp_path):
    """Two interviews in a folder of their own."""
    (tmp_path / "talks").mkdir()
    return [tmp_path / "talks" / shutil.copy(path, tmp_path / "talks") for path in list(interviews)[:2]]


def marked(path, *sections):
    return Sections(marks={keys_of([path], (), SILENT)[path]: sections})


def rows_of(path, sections, **columns):
    clips = [Clip(Recording(path), columns=columns)]
    return list(xemo.predict(None, clips, selection=Selection(sections=sections)))


def longest(rows):
    return max((each for each in rows if each.label), key=lambda each: each.end - each.start)


def test_a_tier_becomes_a_column_with_voices_inside_and_a_recording_without_it_is_named(talks, tmp_path):
    plain = rows_of(talks[0], Sections())
    edge = plain[len(plain) // 2].start
    write_textgrid(talks[0].with_suffix(".TextGrid"), {"parts": [(0, edge, "warm up"), (edge, 99, "story")]})
    command = ["predict", str(talks[0].parent), "--csv", str(tmp_path / "rows.csv"), "--sections"]

    refused = CliRunner().invoke(app, [*command, "prats"])
    assert "The tiers are: parts" in str(refused.exception)
    done = CliRunner().invoke(app, [*command, "parts"])
    assert "No speech lies in a section of “parts” in P2.wav." in done.stderr
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig") as table:
        rows = list(csv.DictReader(table))
    own = [each for each in rows if each["file"].endswith("P1.wav")]
    assert [each["parts"] for each in own] == [
        "warm up" if float(each["start"]) < edge - 0.5 else "story" for each in own
    ]
    assert len({each["speaker"] for each in own if each["parts"] == "warm up"}) == 2
    assert {each["parts"] for each in rows if each not in own} == {""}


def test_an_edge_splits_only_the_utterance_that_it_falls_well_inside(talks, monkeypatch):
    plain = rows_of(talks[0], Sections())
    long, encoded, measure = longest(plain), [], extract.measure_windows
    monkeypatch.setattr(extract, "measure_windows", lambda *given: encoded.append(1) or measure(*given))

    near_its_start = rows_of(talks[0], marked(talks[0], Section(long.start + 0.3, long.end + 0.2, "a")))
    assert [each.valence_score for each in near_its_start] == [each.valence_score for each in plain]
    assert [each.start for each in near_its_start if each.segment.columns] == [long.start]
    assert not encoded

    middle = round(0.53 * long.start + 0.47 * long.end, 2)
    rows = rows_of(talks[0], marked(talks[0], Section(0, middle, "a"), Section(middle, 99, "b")))
    first, second = (each for each in rows if each.segment.turn == long.segment.turn)
    assert (first.start, first.end, second.start, second.end) == pytest.approx(
        (long.start, middle, middle, long.end), abs=1e-3
    )
    assert [(each.segment.columns["section"], each.status) for each in (first, second)] == [
        ("a", "ok"),
        ("b", "ok"),
    ]
    assert first.recording.speaker == second.recording.speaker == long.recording.speaker
    assert (len(rows), len(encoded)) == (len(plain) + 1, 2)

    one_name = rows_of(talks[0], marked(talks[0], Section(0, middle, "a"), Section(middle, 99, "a")))
    assert len(one_name) == len(plain)


def test_a_section_in_which_only_the_interviewer_speaks_is_lacking(talks):
    asked = next(each for each in rows_of(talks[0], Sections()) if not each.segment.voice.is_main)
    rows = rows_of(talks[0], marked(talks[0], Section(asked.start, asked.end, "question")))
    (summary,) = by_section(rows, ["section"])
    assert (summary.name, summary.seconds, summary.lacking) == ("question", 0, [talks[0]])


def test_a_column_of_the_same_name_gives_way_only_where_there_are_sections(talks):
    sections = marked(talks[0], Section(0, 99, "all"))
    assert rows_of(talks[0], sections, Section="B")[0].segment.columns == {
        "table_Section": "B",
        "section": "all",
    }
    assert rows_of(talks[1], sections, Section="B")[0].segment.columns == {"Section": "B"}


def test_marks_are_stored_and_follow_the_sound_into_another_file(talks, tmp_path):
    corpus, sections = load_corpus(talks[0].parent), marked(talks[0], Section(1.5, 9, "a: <b>"))
    state = PageState().with_options(corpus.root, CorpusOptions(sections_tier="parts"))
    with closing(Database.create(tmp_path / "study.xemoproject")) as database:
        store = Store(database)
        store.save(contents := Contents((corpus,), state=state, sections=sections))
        read = Store(database).read().study_selection_of(corpus).sections
        store.save(replace(contents, sections=Sections()))
        assert Store(database).read().sections == Sections()
    assert (read, read.columns) == (sections.on_tier("parts"), ("parts", "section"))

    soundfile.write(copy := tmp_path / "renamed.flac", *soundfile.read(talks[0], dtype="int16"))
    found = sections_of([copy, talks[1]], read, SILENT)
    assert {path: each.by_column for path, each in found.items()} == {
        copy: {"section": (Section(1.5, 9, "a: <b>"),)}
    }


def test_a_damaged_annotation_is_named_and_costs_no_speech(talks):
    talks[0].with_suffix(".TextGrid").write_text("File type = ")
    row = longest(rows_of(talks[0], Sections("parts")))
    assert ("P1.TextGrid" in row.audio_note, row.segment.columns) == (True, {})


def test_a_recording_without_annotations_does_not_count_whole_beside_a_tier(tmp_path):
    paths = [tmp_path / "P1.wav", tmp_path / "P2.wav"]
    for path in paths:
        path.touch()
    write_textgrid(tmp_path / "P1.TextGrid", {"question 3": [(1, 4, "x")]})
    segments = Selection(tier="question 3").of(map(Recording, paths))
    assert [each.status for each in segments] == ["ok", NOT_ON_TIER.format("question 3")]


def test_a_new_section_takes_its_stretch_from_the_others():
    marks = Section(0, 10, "a"), Section(10, 12, "b"), Section(14, 20, "c")
    assert laid_over(marks, [Section(9, 15, "new"), Section(2, 3, "inner")]) == (
        Section(0, 2, "a"),
        Section(2, 3, "inner"),
        Section(3, 9, "a"),
        Section(9, 15, "new"),
        Section(15, 20, "c"),
    )


@pytest.mark.parametrize("name", ["questions", "Ablauf"])
def test_the_titles_of_sections_are_not_taken_for_a_transcript(name):
    titles = [Interval(0, 60, "tell me about your family"), Interval(60, 150, "what do you do all day")]
    assert read_tier_cues([Tier(name, titles)]) == []
    spoken = [Interval(0, 2, titles[0].text), Interval(60, 62, titles[1].text)]
    assert [each.text for each in read_tier_cues([Tier(name, spoken)])] == [each.text for each in titles]
