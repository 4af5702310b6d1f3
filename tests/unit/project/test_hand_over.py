"""Packing and unpacking. No recording is decoded here, so a few bytes stand for each."""

import json
import os
import shutil
import unicodedata
import zipfile
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest

from xemo.annotations.transcripts.files import transcripts_of
from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo.errors import Cancelled, XemoError
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.progress import SILENT, Progress
from xemo.project.contents import Contents
from xemo.project.database import Database
from xemo.project.hand_over import paths
from xemo.project.hand_over.awaited import Wanted
from xemo.project.hand_over.inventory import take_inventory
from xemo.project.hand_over.pack import _ArchiveNames, pack
from xemo.project.hand_over.receive import differences, unpack
from xemo.project.hand_over.results import CorpusResults
from xemo.project.hand_over.withholding import Extras
from xemo.project.label_log import read_labels
from xemo.project.state import CorpusOptions, PageState, RecordingList, StudyChoice
from xemo.project.store import Store
from xemo.segments.voices import VoiceSettings
from xemo.study.design import StudyDesign

ZOE = unicodedata.normalize("NFD", "Zoë")
SUBTITLES = "1\n00:00:00,000 --> 00:00:01,000\nGuten Tag\n"


def put(path, text=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"sound of {path.name}" if text is None else text, "utf-8")
    return path


@pytest.fixture
def sender(tmp_path):
    return tmp_path / "private-home"


@pytest.fixture
def contents(sender):
    """A table and a transcript lie outside the folder, and a key to the participants lies in it."""
    root = sender / "study" / "audio"
    for name in ("P01.wav", f"{ZOE}.wav"):
        put(root / name)
    put(root / "key.txt", "who is who")
    put(sender / "study" / "transcripts" / "P01.srt", SUBTITLES)
    put(sender / "study" / "transcripts" / "withdrawn.srt", SUBTITLES)
    table = put(sender / "desk" / "labels.csv", "file,speaker,group\nP01.wav,P01,/a/\nZoë.wav,P02,b\n")
    state = PageState(
        study=StudyChoice(root, StudyDesign(by=("group",), baselines={"group": "/a/"})),
        recordings=RecordingList((root, sender / "loose.wav")),
        corpus_options={sender / "removed": CorpusOptions(channel=1)},
    )
    voices = VoiceSettings(without=(put(sender / "desk" / "interviewer.wav"),))
    corpus = load_corpus(root, CorpusSettings(table=str(table)))
    return Contents((corpus,), target=root, state=state, voices=voices)


def packed(contents, path, audio=True, labels=(), progress=SILENT, whole=True):
    with_audio = [*(each.root for each in contents.corpora), *contents.voices.without] if audio else []
    results = {
        each.root: CorpusResults({"utterances": [["file"], [each.recordings[0].path]]})
        for each in contents.corpora
    }
    extras = Extras(with_audio, tables=whole, transcripts=whole)
    pack(path, take_inventory(contents, SILENT), labels, results, extras, progress)
    return path


def opened(file, parent=None):
    project = unpack(file, parent or file.parent, SILENT)
    return project, Store(Database.open(project)).read()


def said(corpus):
    return [(each.recording.speaker, each.emotion, dict(each.columns)) for each in corpus.clips]


def rewritten(file, extra):
    with zipfile.ZipFile(file) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in (entries | extra).items():
            archive.writestr(name, content)


def test_it_uses_its_own_files_though_the_originals_are_there_and_names_none_of_the_senders_folders(
    contents, tmp_path
):
    heard = contents.corpora[0].recordings[0].path
    label = HumanLabel(Purpose.CHECK, "s", "p", str(heard), 0, 1, valence="negative")
    file = packed(contents, tmp_path / "study.xemohandover", labels=[label])
    with zipfile.ZipFile(file) as archive:
        everything = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    for private in (
        b"private-home",
        b"desk",
        os.fsencode(tmp_path.name),
        b"who is who",
        b"withdrawn",
        b"loose",
    ):
        assert private not in everything

    project, got = opened(file)
    (corpus,), (sample,) = got.corpora, got.voices.without
    assert all(
        Path(each).is_relative_to(tmp_path / "study") for each in (corpus.root, corpus.settings.table, sample)
    )
    assert (corpus.name, got.target, said(corpus)) == ("audio", corpus.root, said(contents.corpora[0]))
    assert sample.read_text() == "sound of interviewer.wav"
    assert got.state.study == replace(contents.state.study, corpus=corpus.root)
    assert [each.words[0].text for _, each in transcripts_of({corpus.root / "P01.wav": ()}, SILENT)] == [
        "Guten Tag"
    ]
    assert [*read_labels(Database.open(project)).values()] == [
        replace(label, file=str(corpus.root / "P01.wav"))
    ]
    assert differences(project.parent, got.corpora) == []
    listed = (project.parent / "results" / "1 audio" / "utterances.csv").read_text("utf-8-sig").split()[1]
    assert project.parent / listed == corpus.root / "P01.wav"


def test_found_tables_and_the_folders_that_a_pattern_reads_come_too(sender, tmp_path):
    put(sender / "one" / "P01" / "a.wav")
    put(sender / "one" / "speakers.csv", "speaker,sex\nP01,f\n")
    put(sender / "before" / "P02" / "b.wav")
    corpora = (
        load_corpus(sender / "one", CorpusSettings(pattern="{speaker}/*")),
        load_corpus(sender / "before" / "P02", CorpusSettings(pattern="{visit}/{speaker}/*")),
    )
    _, got = opened(packed(Contents(corpora), tmp_path / "both.xemohandover"))
    assert [said(each) for each in got.corpora] == [
        [("P01", "", {"sex": "f"})],
        [("P02", "", {"visit": "before"})],
    ]
    assert "private-home" not in "".join(str(each.root) for each in got.corpora)


def test_without_audio_the_receivers_files_are_found_by_their_content(contents, sender, tmp_path):
    file = packed(contents, tmp_path / "study.xemohandover", audio=False)
    with zipfile.ZipFile(file) as archive:
        assert not any(b"sound of" in archive.read(name) for name in archive.namelist())
    project, got = opened(file)
    (missing,) = got.missing
    put(tmp_path / "own" / "P01.wav", "sound of P99.wav")
    put(tmp_path / "own" / "renamed" / "first.wav", "sound of P01.wav")
    wanted = Wanted.of(missing.root).looked_for(tmp_path / "own", SILENT)
    assert [each.name for each in wanted.lacking] == [f"{ZOE}.wav", "interviewer.wav"]
    wanted = wanted.looked_for(sender, SILENT)
    assert wanted.lacking == []

    # Half of the recordings must never pass for the corpus.
    progress = Progress(lambda done, _: done and progress.cancel.set())
    with pytest.raises(Cancelled):
        wanted.copy_in(progress)
    assert (missing.root / "P01.wav").exists()
    assert Store(Database.open(project)).read().corpora == ()

    wanted.copy_in(SILENT)
    got = Store(Database.open(project)).read()
    assert said(got.corpora[0]) == said(contents.corpora[0])
    assert (missing.root / "P01.wav").read_text() == "sound of P01.wav"
    assert got.voices.without[0].exists()
    assert differences(project.parent, got.corpora) == []


def test_nothing_is_overwritten(contents, tmp_path):
    own = put(tmp_path / "own.xemohandover", "the user's")
    with pytest.raises(XemoError, match="will not replace"):
        packed(contents, own)
    kept = put(tmp_path / "study" / "study.xemoproject", "the user's")
    packed(contents, tmp_path / "study.xemohandover", audio=False)
    project, got = opened(packed(contents, tmp_path / "study.xemohandover"))
    assert (project.parent.name, len(got.corpora)) == ("study 2", 1)
    assert own.read_text() == kept.read_text() == "the user's"


def test_cancel_and_a_full_disk_leave_nothing(contents, tmp_path, full_disk, monkeypatch):
    file, out = packed(contents, tmp_path / "study.xemohandover"), tmp_path / "out"
    out.mkdir()
    for work in (
        lambda progress: packed(contents, out / "a.xemohandover", progress=progress),
        lambda progress: unpack(file, out, progress),
    ):
        progress = Progress()
        with pytest.raises(Cancelled):
            work(replace(progress, report=lambda done, _, stop=progress.cancel: done and stop.set()))
        with full_disk(500), pytest.raises((XemoError, OSError), match="too large"):
            work(SILENT)
        with monkeypatch.context() as patch:
            usage = shutil.disk_usage(out)._replace(free=10)
            patch.setattr(shutil, "disk_usage", lambda _, usage=usage: usage)
            with pytest.raises(XemoError, match="MB are free"):
                work(SILENT)
        assert list(out.iterdir()) == []


def test_a_table_that_has_changed_since_it_was_read_is_not_packed_beside_the_old_numbers(contents):
    put(Path(contents.corpora[0].settings.table), "file,speaker,group\nP01.wav,P01,b\nZoë.wav,P02,b\n")
    with pytest.raises(XemoError, match="have changed"):
        take_inventory(contents, SILENT)


@pytest.mark.parametrize("name", ["../out.txt", "corpora/../../out.txt", "..\\out.txt", "/out.txt"])
def test_a_name_that_leads_out_of_the_folder_is_refused(contents, tmp_path, name):
    file = packed(contents, tmp_path / "study.xemohandover")
    rewritten(file, {name.replace("/out", f"{tmp_path}/out") if name[0] == "/" else name: "text"})
    before = set(tmp_path.rglob("*"))
    with pytest.raises(XemoError, match="is damaged"):
        opened(file)
    assert set(tmp_path.rglob("*")) == before


def test_damage_is_named_or_harmless(contents, tmp_path):
    file, out = packed(contents, tmp_path / "study.xemohandover"), tmp_path / "out"
    whole, random, refused = file.read_bytes(), np.random.default_rng(0), 0
    flipped = (
        whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]
        for at in random.integers(len(whole), size=60)
    )
    for content in (b"", whole[:-30], *flipped):
        file.write_bytes(content)
        out.mkdir()
        try:
            _, got = opened(file, out)
        except XemoError as error:
            refused += "is damaged" in str(error) and not any(out.iterdir())
        else:
            refused += said(got.corpora[0]) == said(contents.corpora[0])
        shutil.rmtree(out)
    assert refused == 62


def test_other_versions_are_named(contents, tmp_path):
    file = packed(contents, tmp_path / "study.xemohandover")
    with zipfile.ZipFile(file) as archive:
        manifest = json.loads(archive.read("hand-over.json"))
    rewritten(file, {"hand-over.json": json.dumps(manifest | {"xemo_version": "0.0.9"})})
    project, got = opened(file)
    assert "XEmo 0.0.9" in differences(project.parent, got.corpora)[0]
    rewritten(file, {"hand-over.json": json.dumps({"format": 3})})
    with pytest.raises(XemoError, match="newer version"):
        opened(file)


@pytest.mark.parametrize(
    ("name", "allowed"),
    [
        ("a/10:30?.wav", "a/10_30_.wav"),
        ("aux/Con.wav", "_aux/_Con.wav"),
        ("end./b ", "end_/b_"),
        ("C:/x", "C_/x"),
        ("control/aux1.wav",) * 2,
    ],
)
def test_names_for_windows(name, allowed):
    assert paths.windows_name(name) == allowed


def test_what_windows_packed_opens_on_any_system(contents, tmp_path, monkeypatch):
    """Windows stores the project's paths with backslashes."""
    in_project = _ArchiveNames.in_project
    monkeypatch.setattr(
        _ArchiveNames, "in_project", lambda *own: Path(str(PureWindowsPath(in_project(*own))))
    )
    project, got = opened(packed(contents, tmp_path / "study.xemohandover"))
    (corpus,), (sample,) = got.corpora, got.voices.without
    assert (got.target, got.state.study.corpus) == (corpus.root, corpus.root)
    assert said(corpus) == said(contents.corpora[0])
    assert sample.read_text() == "sound of interviewer.wav"
    assert differences(project.parent, got.corpora) == []


def test_on_windows_forbidden_names_change_and_any_effect_is_told(sender, tmp_path, monkeypatch):
    put(sender / "wave: 1" / "P01 10:30.wav")
    monkeypatch.setattr(paths, "ON_WINDOWS", True)
    for pattern, warnings in (("{speaker} *", 0), ("{speaker} {time}", 1)):
        contents = Contents((load_corpus(sender / "wave: 1", CorpusSettings(pattern=pattern)),))
        assert take_inventory(contents, SILENT).not_for_windows == ["wave: 1/P01 10:30.wav"]
        project, got = opened(packed(contents, tmp_path / "study.xemohandover"))
        assert got.corpora[0].recordings[0].path.parts[-2:] == ("wave_ 1", "P01 10_30.wav")
        assert len(differences(project.parent, got.corpora)) == warnings
    put(sender / "wave: 1" / "P01 10_30.wav")
    with pytest.raises(XemoError, match="rename one of them"):
        opened(packed(Contents((load_corpus(sender / "wave: 1"),)), tmp_path / "study.xemohandover"))
