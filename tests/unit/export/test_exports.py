import csv
import io
import shutil
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath

import mir_eval
import numpy as np
import pytest
import soundfile
import textgrid
from pympi import Eaf
from speach import elan

from annotated import needs_praat, praat, read_by_praat, write_eaf
from made_up import folder_of
from sounds import joined
from xemo import __version__
from xemo.annotations.eaf import media_url, relative_url
from xemo.corpus.load import gather_clips, load_corpus
from xemo.errors import XemoError
from xemo.export.intervals import save_annotations
from xemo.export.spreadsheet import to_csv
from xemo.export.tables import feature_table, summary_table
from xemo.model.file import load_model
from xemo.model.predict import predict
from xemo.results.summary import by_file
from xemo.segments.selection import Selection, check_tier


@pytest.fixture(scope="module")
def model(small_model):
    return load_model(small_model)


@pytest.fixture
def interview(speech, tmp_path):
    """A long recording with one speaker on each channel, and when each of them speaks."""
    (left, left_spans), (right, right_spans) = joined(speech[:13]), joined(speech[-2:])
    path = tmp_path / "José & <co>.wav"
    soundfile.write(path, np.stack([left, np.pad(right, (0, len(left) - len(right)))], axis=1), 16000)
    return path, left_spans, right_spans


def analysed(model, *paths, **options):
    return predict(model, gather_clips(paths), selection=Selection(**options))


def spans_of(predictions):
    return np.array([(each.start, each.end) for each in predictions])


def mark(path, tier, spans, text="words"):
    grid, intervals = textgrid.TextGrid(), textgrid.IntervalTier(tier)
    for start, end in spans:
        intervals.add(start, end, text)
    grid.append(intervals)
    grid.write(str(path.with_suffix(".TextGrid")))


def read_textgrid(path):
    grid = textgrid.TextGrid.fromFile(str(path))
    found = [(each.minTime, each.maxTime, each.mark) for each in grid.getFirst("XEmo label") if each.mark]
    return found, grid.getFirst("XEmo model")[0].mark


def read_elan(path):
    document = elan.read_eaf(path)
    return [(each.from_ts.sec, each.to_ts.sec, each.text) for each in document["XEmo label"]], document[
        "XEmo model"
    ][0].text


def read_audacity(path):
    spans, labels = mir_eval.io.load_labeled_intervals(str(path), "\t")
    return [(*span, label) for span, label in zip(spans[1:].tolist(), labels[1:], strict=True)], labels[0]


@pytest.mark.filterwarnings("ignore:All interval durations")
@pytest.mark.parametrize(
    ("kind", "read"), [("textgrid", read_textgrid), ("elan", read_elan), ("audacity", read_audacity)]
)
def test_another_library_reads_back_each_annotation(model, interview, tmp_path, kind, read):
    model = replace(model, card=model.card.model_copy(update={"sources": ("tess", "Jos\udce9")}))
    predictions = analysed(model, interview[0], channel=0)
    [path] = save_annotations(predictions, kind, tmp_path / "out")
    intervals, made_by = read(path)
    assert path.stem == interview[0].stem
    assert np.array([each[:2] for each in intervals]) == pytest.approx(spans_of(predictions), abs=1e-3)
    assert [each[2] for each in intervals] == [each.label for each in predictions]
    assert f"kcca-linear: tess + Jos? → turev, XEmo {__version__}" in made_by


@needs_praat
def test_praat_opens_an_export_with_its_sound_and_with_people_who_speak_at_once(model, interview, tmp_path):
    path, spans, _ = interview
    long, inner = (1000 * spans[0][0], 1000 * spans[2][1]), (1000 * spans[1][0], 1000 * spans[1][1])
    write_eaf(
        path.with_suffix(".eaf"), {("words@A", "A"): [(*long, "so")], ("words@B", "B"): [(*inner, "hm")]}
    )
    predictions = analysed(model, path, tier="words", channel=0)
    [grid] = save_annotations(predictions, "textgrid", tmp_path / "out")
    tiers = dict(read_by_praat(grid))
    exported = [*tiers["XEmo label"], *tiers["XEmo label 2"]]
    assert [each[2] for each in exported] == [each.label for each in predictions]
    assert np.array([each[:2] for each in exported]) == pytest.approx(spans_of(predictions), abs=1e-3)
    both = f"""
        sound = Read from file: "{path}"
        seconds = Get total duration
        Read from file: "{grid}"
        end = Get end time
        plusObject: sound
        Extract non-empty intervals: 1, "yes"
        writeInfoLine: abs(end - seconds) < 0.001, " ", numberOfSelected("Sound")
    """
    assert praat(both, tmp_path).split() == ["1", "1"]


@pytest.mark.parametrize(("suffix", "mime_type"), [(".wav", "audio/x-wav"), (".mp3", "audio/*")])
def test_an_exported_eaf_names_its_sound_as_elan_looks_for_it(model, speech, tmp_path, suffix, mime_type):
    (tmp_path / "study" / "día 1").mkdir(parents=True)
    audio = tmp_path / "study" / "día 1" / f"José & 100% #1{suffix}"
    soundfile.write(audio, *soundfile.read(speech[0]))
    [path] = save_annotations(analysed(model, audio), "elan", tmp_path / "study" / "out")
    [media] = Eaf(str(path)).media_descriptors
    # ELAN opens what follows the first colon as it stands, and failing that the relative path.
    assert Path(media["MEDIA_URL"].partition(":")[2]) == audio
    assert media["MIME_TYPE"] == mime_type
    moved = Path(shutil.move(tmp_path / "study", tmp_path / "moved"))
    assert (moved / "out" / media["RELATIVE_MEDIA_URL"]).read_bytes() == (
        moved / "día 1" / audio.name
    ).read_bytes()


@pytest.mark.parametrize(
    ("audio", "folder", "url", "relative"),
    [
        (PurePosixPath("/a/b c.wav"), "/a", "file:///a/b c.wav", "./b c.wav"),
        (PureWindowsPath(r"C:\a\b.wav"), r"c:\A\out\P1", "file:///C:/a/b.wav", "../../b.wav"),
        (PureWindowsPath(r"Z:\b.wav"), r"C:\out", "file:///Z:/b.wav", None),
        (PureWindowsPath(r"\\lab\data\a\b.wav"), r"\\lab\data\out", "file://lab/data/a/b.wav", "../a/b.wav"),
        (PureWindowsPath(r"\\lab\data\b.wav"), r"\\lab\home\out", "file://lab/data/b.wav", None),
    ],
)
def test_media_on_drives_and_shares(audio, folder, url, relative):
    assert (media_url(audio), relative_url(audio, type(audio)(folder))) == (url, relative)


def test_an_export_never_replaces_a_file_nor_lands_on_a_namesake(model, speech, tmp_path):
    for name in ("a/clip.wav", "a/clip.flac", "b/clip.wav"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        soundfile.write(tmp_path / name, *soundfile.read(speech[0]))
    predictions = analysed(model, tmp_path)
    (tmp_path / "b" / "clip.TextGrid").write_text("a week of work")
    written = save_annotations(predictions, "textgrid", tmp_path)
    assert sorted(path.relative_to(tmp_path).as_posix() for path in written) == [
        "a/clip.flac.TextGrid",
        "a/clip.wav.TextGrid",
        "b/clip (2).TextGrid",
    ]
    assert (tmp_path / "b" / "clip.TextGrid").read_text() == "a week of work"


def test_exporting_beside_labelled_textgrids_leaves_the_corpus_its_labels(model, interview, tmp_path):
    path, spans, _ = interview
    mark(path, "emotion", spans[:3], "anger")
    save_annotations(analysed(model, path), "elan", tmp_path)
    assert [clip.emotion for clip in load_corpus(tmp_path).clips] == ["anger"] * 3


def test_one_channel_of_two_is_analysed(model, interview):
    path, left, right = interview
    assert spans_of(analysed(model, path, channel=0)) == pytest.approx(np.array(left), abs=0.35)
    assert spans_of(analysed(model, path, channel=1)) == pytest.approx(np.array(right), abs=0.35)
    assert [each.status for each in analysed(model, path, channel=2)] == ["has no channel 3"]


def test_only_the_intervals_of_the_chosen_tier_are_analysed(model, interview, speech, tmp_path):
    path, spans, _ = interview
    mark(path, "guest", [*spans[2:5], (spans[5][0], spans[5][0] + 0.1)])
    other = tmp_path / "other.flac"
    other.write_bytes(speech[0].read_bytes())
    mark(other, "interviewer", [(0, 1)])
    *guest, short, unmarked = analysed(model, path, other, tier="guest")
    assert spans_of(guest) == pytest.approx(np.array(spans[2:5]), abs=1e-3)
    assert [each.segment.text for each in guest] == ["words"] * 3
    assert (short.label, short.status[:9]) == ("", "too short")
    assert (unmarked.label, unmarked.status) == ("", "nothing is marked on the tier “guest”")
    with pytest.raises(XemoError, match="The tiers are: guest, interviewer"):
        check_tier("gest", [path, other])


def test_exports_beside_the_recordings_change_nothing_about_a_tier(model, speech, tmp_path):
    folder_of(tmp_path, ["marked.flac", "plain.flac"], speech)
    document = Eaf()
    document.add_tier("guest")
    document.add_annotation("guest", 100, 1500, "words")
    document.to_file(str(tmp_path / "marked.eaf"))
    before = analysed(model, tmp_path, tier="guest")
    assert [(each.start, each.status) for each in before] == [
        (0.1, "ok"),
        (None, "nothing is marked on the tier “guest”"),
    ]
    save_annotations(before, "textgrid", tmp_path)
    assert analysed(model, tmp_path, tier="guest").to_dict() == before.to_dict()


def test_a_file_named_twice_counts_once(model, speech, tmp_path):
    folder_of(tmp_path, ["a.flac", "b.flac"], speech)
    found = analysed(model, tmp_path, tmp_path / "a.flac")
    assert [each.recording.path.name for each in found] == ["a.flac", "b.flac"]


def test_summaries_and_features_agree_with_the_predictions(model, corpora):
    predictions = analysed(model, corpora / "turev" / "Sad").for_task("valence")
    table = summary_table(predictions, of_files=False)
    for row in csv.DictReader(io.StringIO(to_csv(table).decode())):
        own = [each for each in predictions if each.recording.speaker == row["speaker"]]
        assert int(row["utterances"]) == len(own)
        assert float(row["share_negative"]) == pytest.approx(
            np.mean([each.label == "negative" for each in own]), abs=1e-4
        )
        scores = [each.valence_score for each in own]
        assert float(row["mean_valence"]) == pytest.approx(np.mean(scores), abs=1e-4)
    assert len(by_file(predictions)) == 65
    _, *rows = csv.reader(io.StringIO(to_csv(feature_table(predictions)).decode()))
    assert np.array_equal(np.array([row[4:-2] for row in rows], np.float32), predictions.features.rows)


def test_text_stays_text_and_numbers_follow_the_dialect():
    table = [(Path("=a;b.wav"), "@anna", "-1+1", -0.5, None, "Zoë")]
    assert to_csv(table).decode() == "./=a;b.wav,'@anna,'-1+1,-0.5,,Zoë\n"
    assert (
        to_csv(table, decimal_comma=True, byte_order_mark=True).decode()
        == "\ufeff\"./=a;b.wav\";'@anna;'-1+1;-0,5;;Zoë\n"
    )
