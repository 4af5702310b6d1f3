"""A hand-over holds no words and no other columns unless they are ticked, yet gives the same numbers."""

import shutil
import zipfile
from dataclasses import replace

import pytest
import soundfile
import textgrid
import xlsxwriter

from annotated import write_textgrid
from sounds import joined
from xemo.corpus import revise
from xemo.corpus.load import changed_on_disk, load_corpus
from xemo.corpus.manifest import Cell, Origin, Role
from xemo.errors import XemoError
from xemo.export.spreadsheet import to_csv
from xemo.labelling.labels import Purpose
from xemo.labelling.round import LabellingRound
from xemo.model.file import load_model
from xemo.model.predict import predict
from xemo.progress import SILENT
from xemo.project.contents import Contents
from xemo.project.database import Database
from xemo.project.hand_over.awaited import Wanted
from xemo.project.hand_over.inventory import take_inventory
from xemo.project.hand_over.pack import pack
from xemo.project.hand_over.receive import differences, unpack
from xemo.project.hand_over.results import corpus_results
from xemo.project.hand_over.withholding import Extras, needed_columns
from xemo.project.label_log import read_labels
from xemo.project.state import CorpusOptions, PageState, StudyChoice
from xemo.project.store import Store
from xemo.project.voice_groups import group_voices, left_out_everywhere
from xemo.segments.section_lookup import keys_of
from xemo.segments.sections import Section, Sections
from xemo.segments.voices import VoiceChoice, VoiceSettings
from xemo.study.design import StudyDesign

DESIGN = StudyDesign(by=("group",), filters={"site": ("north",)})
WORDS = [b"confidential"]
TABLES = [b"diagnosis", b"lupus", b"people.xlsx/", b"P09"]


@pytest.fixture
def corpus(tmp_path, speech):
    """An interview with a transcript and a tier, six clips, and a workbook with a hidden worksheet."""
    (root := tmp_path / "sender" / "talks").mkdir(parents=True)
    sound, spans = joined([*speech[:7], *speech[-7:]])
    soundfile.write(root / "P01.wav", sound, 16000)
    cues = [
        f"00:{start // 60:02.0f}:{start % 60:06.3f} --> 00:{end // 60:02.0f}:{end % 60:06.3f}\n"
        f"<v {'Host' if number < 5 else 'Guest'}>confidential remark {number}\n"
        for number, (start, end) in enumerate(spans)
    ]
    (root / "P01.vtt").write_text("\n".join(["WEBVTT\n", *cues]))
    for number in range(2, 8):
        shutil.copyfile(speech[30 * number], root / f"P0{number}.flac")
    with xlsxwriter.Workbook(root / "people.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["ID", "group", "site", "diagnosis"])
        for row, number in enumerate([*range(1, 8), 9], 1):
            sheet.write_row(row, 0, [f"P0{number}", "ab"[number % 2], "north", ("lupus", "flu")[number > 3]])
        book.add_worksheet("key").hide()
    proposed = load_corpus(root)
    return revise.confirmed(revise.left_out(proposed, [proposed.manifest.rows[-1].key])), spans


def results_of(contents, extras, labels=()):
    (corpus,) = contents.corpora
    selection, design = contents.selection_of(corpus), contents.state.design_for(corpus.root)
    rows = predict(contents.model, corpus, selection=selection)
    numbers = [
        (each.recording.span, each.recording.speaker, each.probabilities)
        for each in rows
        if each.recording.span
    ]
    return corpus_results(corpus, selection, rows, design, labels, extras, SILENT), numbers


def handed_over(contents, extras, tmp_path, labels=()):
    """Return the file, and all its names and bytes."""
    results = {contents.corpora[0].root: results_of(contents, extras, labels)[0]}
    pack(
        file := tmp_path / "out.xemohandover",
        take_inventory(contents, SILENT),
        labels,
        results,
        extras,
        SILENT,
    )
    with zipfile.ZipFile(file) as archive:
        return file, b"".join(f"{name}/".encode() + archive.read(name) for name in archive.namelist())


@pytest.mark.usefixtures("encoders")
@pytest.mark.parametrize("speech_from", ["transcript", "tier"])
def test_the_receiver_gets_the_numbers_without_the_words_or_the_sheet(
    corpus, small_model, tmp_path, speech_from
):
    corpus, spans = corpus
    state = PageState(study=StudyChoice(corpus.root, DESIGN, True))
    voices = VoiceSettings(transcripts=True)
    if speech_from == "tier":
        grid = textgrid.TextGrid()
        grid.append(textgrid.IntervalTier("answers"))
        for span in spans[8:11]:
            grid[0].add(*span, "a confidential answer")
        grid.write(str(corpus.root / "P01.TextGrid"))
        for number in range(2, 6):
            write_textgrid(corpus.root / f"P0{number}.TextGrid", {"answers": [(0, 1.4, "confidential")]})
        state, voices = state.with_options(corpus.root, CorpusOptions(tier="answers")), VoiceSettings(count=1)
    sent = Contents((corpus,), target=corpus.root, model=load_model(small_model), state=state, voices=voices)
    results, numbers = results_of(sent, Extras())
    assert speech_from == "tier" or len({speaker for _, speaker, _ in numbers}) == 7

    file, everything = handed_over(sent, Extras(), tmp_path)
    assert [each for each in (*WORDS, *TABLES, b"P07", b"sender") if each in everything] == []
    project = unpack(file, tmp_path, SILENT)
    (awaited,) = Store(Database.open(project)).read().missing
    Wanted.of(awaited.root).looked_for(corpus.root, SILENT).copy_in(SILENT)
    got = (store := Store(Database.open(project))).read()
    (theirs,) = got.corpora
    assert (theirs.columns, theirs.update, theirs.manifest.confirmed) == (["group", "site"], None, True)
    assert store.notes == differences(project.parent, got.corpora) == changed_on_disk(got.corpora) == []
    unmarked = [row.file for row in theirs.manifest.rows if not row.counts]
    assert unmarked == (["P06.flac"] if speech_from == "tier" else [])
    their_results, their_numbers = results_of(got, Extras())
    assert their_numbers == numbers
    assert to_csv(their_results.tables["effects"]) == to_csv(results.tables["effects"])


@pytest.mark.parametrize("is_studied", [True, False])
def test_sections_travel_and_a_tiers_texts_only_if_the_study_uses_them(
    corpus, small_model, tmp_path, is_studied
):
    corpus, spans = corpus
    talk, withdrawn = corpus.root / "P01.wav", corpus.root / "P07.flac"
    edge = sum(spans[2]) / 2
    write_textgrid(talk.with_suffix(".TextGrid"), {"parts": [(0, edge, "divorce"), (edge, 99, "work")]})
    keys = keys_of([talk, withdrawn], (), SILENT)
    marks = {
        keys[talk]: (Section(0, sum(spans[9]) / 2, "opening"),),
        keys[withdrawn]: (Section(0, 1, "gone"),),
    }
    state = PageState(
        study=StudyChoice(corpus.root, StudyDesign(by=("parts",)), True) if is_studied else None
    )
    state = state.with_options(corpus.root, CorpusOptions(sections_tier="parts"))
    sent = Contents(
        (corpus,),
        model=load_model(small_model),
        state=state,
        voices=VoiceSettings(count=1),
        sections=Sections(marks=marks),
    )

    file, everything = handed_over(sent, Extras(), tmp_path)
    assert [each in everything for each in (b"divorce", b'"gone"', *WORDS)] == [is_studied, False, False]
    project = unpack(file, tmp_path, SILENT)
    (awaited,) = Store(Database.open(project)).read().missing
    Wanted.of(awaited.root).looked_for(corpus.root, SILENT).copy_in(SILENT)
    got = Store(Database.open(project)).read()
    assert results_of(got, Extras())[1] == results_of(sent, Extras())[1]
    first = predict(got.model, got.corpora[0], selection=got.selection_of(got.corpora[0]))[0]
    assert first.segment.columns == {"parts": "divorce" if is_studied else "section 1", "section": "opening"}


@pytest.mark.parametrize("ticked", ["tables", "transcripts"])
def test_each_tick_adds_its_own_kind_alone(corpus, small_model, tmp_path, ticked):
    sent = Contents(corpus[:1], model=load_model(small_model), voices=VoiceSettings(count=1))
    _, everything = handed_over(sent, Extras(**{ticked: True}), tmp_path)
    found = [each for each in (*WORDS, *TABLES) if each in everything]
    assert found == (TABLES if ticked == "tables" else WORDS)


def test_the_edits_of_a_file_that_has_gone_stay_behind(corpus, small_model, tmp_path):
    gone = replace(corpus[0].manifest.rows[0], file="withdrew.wav")
    edited = replace(corpus[0], manifest=replace(corpus[0].manifest, absent=(gone,)))
    sent = Contents((edited,), model=load_model(small_model), voices=VoiceSettings(count=1))
    assert b"withdrew" not in handed_over(sent, Extras(tables=True), tmp_path)[1]


@pytest.mark.usefixtures("encoders")
def test_of_a_recording_that_is_left_out_only_the_interviewers_voice_travels(speech, small_model, tmp_path):
    (root := tmp_path / "talks").mkdir()
    host, *guests = ([each for each in speech if each.name[:2] == who] for who in ("03", "08", "16"))
    for name, guest, start in zip(("P01.wav", "P09.wav"), guests, (0, 12), strict=True):
        turns = [clip for at in range(0, 12, 3) for clip in (*host[start + at :][:2], *guest[at : at + 3])]
        soundfile.write(root / name, joined(turns)[0], 16000)
    corpus, model = revise.confirmed(load_corpus(root)), load_model(small_model)
    rows = predict(model, corpus)
    heard = [each.segment.voice for each in rows if each.recording.path.name == "P09.wav"]
    asker, withdrawn = heard[0], heard[-1]
    own = next(each for each in group_voices(rows, VoiceSettings()) if asker in each.samples)
    voices = left_out_everywhere(VoiceSettings(), replace(own, samples={asker: own.samples[asker]}))
    voiceprint = tuple(map(tuple, withdrawn.voiceprint.tolist()))
    voices = voices.choosing(withdrawn, VoiceChoice("withdrew", voiceprint=voiceprint))
    in_order = sorted(LabellingRound(rows).candidates, key=lambda each: each.row)
    clips = {each.recording.path.name: each for each in in_order}
    ours, theirs = (clips[name].labelled(Purpose.CHECK, "anger") for name in ("P01.wav", "P09.wav"))
    labels = [replace(ours, file="/before/renaming.wav"), theirs, replace(theirs, file="/other/loose.wav")]
    corpus = revise.left_out(corpus, [corpus.manifest.rows[-1].key])
    sent = Contents((corpus,), target=root, model=model, voices=voices)
    numbers = results_of(sent, Extras())[1]
    assert "Interviewer" in {speaker for _, speaker, _ in numbers}

    file, everything = handed_over(sent, Extras([root]), tmp_path, labels)
    secrets = b"P09", b"withdrew", b"loose.wav", b"renaming", asker.key[:32].encode()
    assert [each for each in secrets if each in everything] == []
    got = Store(database := Database.open(unpack(file, tmp_path, SILENT))).read()
    [kept] = got.voices.kept.values()
    assert (kept.turns, [each.name for each in kept.choices.values()]) == ((), ["Interviewer"])
    assert [each.sound for each in read_labels(database).values()] == [ours.sound]
    assert results_of(got, Extras())[1] == numbers


@pytest.mark.parametrize("design", [None, StudyDesign(by=("gone",))])
def test_no_study_is_guessed(corpus, small_model, tmp_path, design):
    state = PageState(study=StudyChoice(corpus[0].root, design))
    sent = Contents(corpus[:1], model=load_model(small_model), state=state, voices=VoiceSettings(count=1))
    assert needed_columns(sent, corpus[0]) == []
    file, everything = handed_over(sent, Extras([corpus[0].root]), tmp_path)
    assert [each for each in (b"effects.csv", b"north", b"lupus") if each in everything] == []
    assert Store(Database.open(unpack(file, tmp_path, SILENT))).read().corpora[0].columns == []


def test_an_unconfirmed_table_gives_no_findings(corpus, small_model):
    state = PageState(study=StudyChoice(corpus[0].root, DESIGN))
    sent = Contents(corpus[:1], model=load_model(small_model), state=state, voices=VoiceSettings(count=1))
    assert "effects" in results_of(sent, Extras())[0].tables
    proposed = replace(sent, corpora=(load_corpus(corpus[0].root),))
    assert list(results_of(proposed, Extras())[0].tables) == ["utterances", "no study"]


def test_a_meetings_separate_tracks_are_packed_with_it(corpus, tmp_path):
    corpus = corpus[0]
    first, second, *rest = corpus.manifest.rows
    track = replace(second, cells={Role.LEFT_OUT: Cell("a track", Origin.SOUND)})
    manifest = replace(corpus.manifest, rows=(replace(first, tracks=(track.file,)), track, *rest))
    contents = Contents((load_corpus(corpus.root, kept=manifest),))
    file = tmp_path / "out.xemohandover"
    pack(file, take_inventory(contents, SILENT), [], {}, Extras([corpus.root]), SILENT)
    (theirs,) = Store(Database.open(unpack(file, tmp_path, SILENT))).read().corpora
    assert [each.read_bytes() for each in theirs.recordings[0].tracks] == [
        (corpus.root / track.file).read_bytes()
    ]


def test_a_guess_about_who_is_who_is_not_handed_over_as_a_fact(tmp_path):
    (root := tmp_path / "talks").mkdir()
    for name in ("P01_mother", "P01_child", "P02_mother", "P02_child"):
        (root / f"{name}.wav").write_text(name)
    inventory = take_inventory(Contents((load_corpus(root),)), SILENT)
    with pytest.raises(XemoError, match="not yet clear who is who"):
        pack(tmp_path / "out.xemohandover", inventory, [], {}, Extras(), SILENT)
