"""Files as recorders, editors and interrupted copies leave them: all sound at its true time, or a note."""

import os
import re
import struct
import subprocess

import numpy as np
import pytest
import soundfile

from sounds import ffmpeg, joined, noise
from xemo.audio.decode import channel_count, read_audio
from xemo.audio.signal import RATE
from xemo.corpus.clips import Recording
from xemo.corpus.listing import list_folder
from xemo.progress import SILENT
from xemo.segments.pauses import cut_at_pauses
from xemo.segments.selection import EVERYTHING

PICTURE = ["-f", "lavfi", "-i", "color=s=32x32:r=5:d=50"]


def rows_of(path, span=None):
    return cut_at_pauses(EVERYTHING.of([Recording(path, span=span)]))


def times_of(path):
    return np.array([each.recording.span for each in rows_of(path)])


@pytest.fixture(scope="module")
def base(speech, tmp_path_factory):
    path = tmp_path_factory.mktemp("base") / "base.wav"
    soundfile.write(path, joined(speech[:12], pause=1.5)[0], RATE)
    assert len(times_of(path)) == 12
    return path


@pytest.fixture(scope="module")
def pauses(base):
    """The middle of each."""
    times = times_of(base)
    return (times[:-1, 1] + times[1:, 0]) / 2


def assert_whole(path, base, late=0, slack=0.2):
    assert {(each.status, each.audio_note) for each in rows_of(path)} == {("ok", "")}
    assert times_of(path) == pytest.approx(times_of(base) + late, abs=slack)


@pytest.mark.parametrize("stated", [0, 320_000])
@pytest.mark.parametrize(
    ("kind", "mark", "skip", "number"),
    [
        ("WAV", b"data", 4, "<I"),
        ("WAVEX", b"data", 4, "<I"),
        ("RF64", b"ds64", 16, "<Q"),
        ("W64", b"data", 16, "<Q"),
        ("AIFF", b"SSND", 4, ">I"),
        ("CAF", b"data", 4, ">Q"),
        ("AU", b".snd", 8, ">I"),
    ],
)
def test_a_recorder_died_before_it_wrote_the_length(tmp_path, base, stated, kind, mark, skip, number):
    soundfile.write(path := tmp_path / "a", *soundfile.read(base, dtype="int16"), format=kind)
    content = bytearray(path.read_bytes())
    struct.pack_into(number, content, content.index(mark) + skip, stated)
    if kind in ("WAV", "AIFF"):
        struct.pack_into(number, content, 4, stated and stated + 36)
    path.write_bytes(content)
    np.testing.assert_array_equal(read_audio(path), read_audio(base))
    assert_whole(path, base, slack=0)


@pytest.mark.parametrize(
    "trailer",
    [
        b"LIST" + struct.pack("<I", 9000) + b"INFO".ljust(9000, b"x"),
        b"LIST" + struct.pack("<I", 90) + b"INFO",
        b"ID3\3\0\0\0\1\0\0".ljust(2**14, b"x"),
        bytes(9000),
    ],
    ids=["chunk", "half a chunk", "tag", "padding"],
)
def test_what_follows_the_sound_of_a_wav_is_no_sound(tmp_path, base, trailer):
    (path := tmp_path / "a.wav").write_bytes(base.read_bytes() + trailer)
    np.testing.assert_array_equal(read_audio(path), read_audio(base))


@pytest.mark.parametrize(
    ("kind", "second"),
    [
        *((kind, "") for kind in ("mp3", "ogg", "opus", "wav", "flac", "m4a", "webm", "wma", "mts", "wv")),
        *((kind, "-ar 48000 -ac 2") for kind in ("mp3", "ogg", "wav", "aac")),
    ],
)
def test_two_streams_in_one_file(tmp_path, base, pauses, kind, second):
    one, two, both = (tmp_path / f"{name}.{kind}" for name in ("one", "two", "both"))
    ffmpeg(base, "-t", str(pauses[5]), one, "-ss", str(pauses[5]), *second.split(), two)
    both.write_bytes(one.read_bytes() + two.read_bytes())
    assert_whole(both, base, slack=0.3)
    span = tuple(times_of(both)[-1])
    expected = read_audio(both)[round(span[0] * RATE) : round(span[1] * RATE)]
    if kind != "aac":
        assert read_audio(both, span).std() == pytest.approx(expected.std(), rel=0.02)


@pytest.mark.parametrize("name", ["call.amr", "call.3gp"])
def test_pauses_that_amr_leaves_out_stay(tmp_path, base, name):
    subprocess.run(
        ["sox", "-V1", base, "-r", "8000", "-C", "7", "-t", "amr-nb", tmp_path / "in.amr"], check=True
    )
    ffmpeg(tmp_path / "in.amr", "-c", "copy", tmp_path / name)
    assert_whole(tmp_path / name, base)


@pytest.mark.parametrize("kind", ["webm", "opus", "m4a", "mts"])
def test_a_dropout_moves_nothing_and_is_named(tmp_path, base, pauses, kind):
    path, (start, end) = tmp_path / f"a.{kind}", np.round(pauses[[3, 5]])
    ffmpeg(base, "-af", f"aselect='not(between(t,{start},{end}))'", path)
    assert times_of(path) == pytest.approx(np.delete(times_of(base), [4, 5], axis=0), abs=0.2)
    (note,) = {each.audio_note for each in rows_of(path)}
    assert note.startswith("dropout: sound is missing from ")
    assert [float(note.split()[at]) for at in (-4, -2)] == pytest.approx([start, end], abs=0.3)
    assert [rows_of(path, span)[0].audio_note for span in ((0, 4), (start - 3, start + 1))] == ["", note]


def test_a_clock_that_jumps_by_hours_costs_no_hours_of_silence(tmp_path, base, pauses):
    ffmpeg(
        base, "-af", f"asetpts='PTS+30000/TB*gt(T,{pauses[3]})'", "-c:a", "flac", path := tmp_path / "a.mka"
    )
    assert times_of(path) == pytest.approx(times_of(base), abs=0.05)
    assert rows_of(path)[0].audio_note.startswith("gap: sound is missing at ")


def test_damage_in_the_middle_is_a_dropout(tmp_path, base):
    ffmpeg(base, path := tmp_path / "a.flac")
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(bytes(20_000))
    assert rows_of(path)[0].audio_note.startswith("dropout")
    assert times_of(path)[-1] == pytest.approx(times_of(base)[-1], abs=0.1)


@pytest.mark.parametrize("kind", ["mp3", "mp2", "aac", "ac3"])
@pytest.mark.parametrize("damage", [bytes(9000), np.random.default_rng(0).bytes(9000)], ids=["zeros", "junk"])
def test_damage_in_a_stream_with_no_timestamps_is_named(tmp_path, base, kind, damage):
    ffmpeg(base, path := tmp_path / f"a.{kind}")
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(damage)
    (note,) = {each.audio_note for each in rows_of(path)}
    place = re.fullmatch(r"gap: sound is missing at ([\d.]+) s, for a time that the file does not tell", note)
    assert float(place[1]) == pytest.approx(soundfile.info(base).duration / 2, abs=2)


@pytest.mark.parametrize("kind", ["mp3", "aac"])
def test_tags_and_pictures_between_joined_files_are_no_damage(tmp_path, speech, kind):
    ffmpeg(speech[0], path := tmp_path / f"a.{kind}")
    picture = b"ID3\3\0\0\0\4\0\0APIC" + np.random.default_rng(0).bytes(2**16 - 4)
    content, length, title = path.read_bytes(), len(read_audio(path)), b"TAGTitle".ljust(128, b"\0")
    for each, times in (picture + content + title, 3), (content + title, 3), (content + picture + title, 1):
        path.write_bytes(times * each)
        assert [row.audio_note for row in rows_of(path)] == [""]
        assert len(read_audio(path)) / length == pytest.approx(times, abs=0.15)


def test_joined_amr_loses_no_frame(tmp_path, speech):
    subprocess.run(["sox", "-V1", speech[0], "-r", "8000", "-t", "amr-nb", tmp_path / "a.amr"], check=True)
    (tmp_path / "b.amr").write_bytes(3 * (tmp_path / "a.amr").read_bytes())
    assert len(read_audio(tmp_path / "b.amr")) == pytest.approx(
        3 * len(read_audio(tmp_path / "a.amr")), abs=8
    )


def test_samples_behind_a_stale_length_may_look_like_a_chunk(tmp_path, base):
    content = bytearray(base.read_bytes())
    struct.pack_into("<I", content, 40, 100_000)
    struct.pack_into("<4sI", content, 100_044, b"a#b$", 300)
    (path := tmp_path / "a.wav").write_bytes(content)
    assert len(read_audio(path)) == len(read_audio(base))


@pytest.mark.parametrize("kind", ["mp4", "mkv", "mts"])
def test_sound_that_starts_late_in_a_video(tmp_path, base, kind):
    ffmpeg(base, *PICTURE, "-af", "asetpts=PTS+3/TB", "-c:v", "mpeg4", path := tmp_path / f"a.{kind}")
    assert_whole(path, base, late=3)


@pytest.mark.parametrize("kind", ["flac", "wav", "aiff", "mp3", "ogg", "webm", "avi", "asf"])
def test_a_file_that_was_written_to_a_pipe_has_no_length(tmp_path, base, kind):
    (path := tmp_path / "piped").write_bytes(ffmpeg(base, "-f", kind, "-"))
    assert_whole(path, base)


@pytest.mark.parametrize(
    "kind", ["wav", "aiff", "au", "flac", "mp3", "ogg", "opus", "m4a", "webm", "wma", "avi", "aac"]
)
def test_a_file_that_is_cut_short_gives_what_is_there_and_says_so(tmp_path, base, kind):
    ffmpeg(base, "-movflags", "faststart", path := tmp_path / f"a.{kind}")
    os.truncate(path, path.stat().st_size * 17 // 20)
    seconds = len(read_audio(path)) / RATE
    assert 30 < seconds < len(read_audio(base)) / RATE - 1
    notes = {(each.status, each.audio_note) for each in rows_of(path)}
    assert notes == {("ok", f"cut short: sound is missing after {seconds:.1f} s")}
    assert times_of(path)[:8] == pytest.approx(times_of(base)[:8], abs=0.2)


def test_flash_video_that_is_joined_or_cut_short(tmp_path, base):
    content, path = ffmpeg(base, "-ar", "22050", "-f", "flv", "-"), tmp_path / "a.flv"
    path.write_bytes(2 * content)
    assert [each.audio_note for each in rows_of(path)] == [""] * 24
    path.write_bytes(content[:-5000])
    assert rows_of(path)[0].audio_note.startswith("cut short")


def test_a_wav_behind_a_tag(tmp_path, base):
    (path := tmp_path / "a.wav").write_bytes(b"ID3\3\0\0\0\0\1\0" + bytes(128) + base.read_bytes())
    np.testing.assert_array_equal(read_audio(path), read_audio(base))


def test_an_m4a_that_lost_its_index_says_so(tmp_path, speech):
    ffmpeg(speech[0], path := tmp_path / "a.m4a")
    os.truncate(path, path.stat().st_size // 2)
    assert rows_of(path)[0].status.startswith("unreadable: cut short")


@pytest.mark.parametrize(
    ("kind", "zeros", "lost"),
    [("mp3", 1000, 0), ("mp3", 200_000, 0), ("flac", 1000, 0), ("mp3", 0, 77), ("flac", 0, 8400)],
)
def test_zeros_first_or_starting_mid_frame(tmp_path, base, kind, zeros, lost):
    content = ffmpeg(base, "-write_xing", "0", "-id3v2_version", "0", "-f", kind, "-")
    (path := tmp_path / f"a.{kind}").write_bytes(bytes(zeros) + content[lost:])
    assert_whole(path, base)


@pytest.mark.parametrize("case", ["opposite", "nearly", "from halfway", "of four"])
def test_channels_that_cancel(tmp_path, base, case):
    left = read_audio(base)
    hiss = 0.002 * noise("hiss", len(left) / RATE)
    channels = {
        "opposite": [left, -left],
        "nearly": [left, -0.9 * left + hiss],
        "from halfway": [left, np.where(np.arange(len(left)) < 20 * RATE, left, -left)],
        "of four": [left, -left, left, -left],
    }[case]
    soundfile.write(path := tmp_path / "a.wav", np.stack(channels, axis=1), RATE)
    assert np.std(read_audio(path) - left) < 0.1 * np.std(left)
    assert_whole(path, base)
    np.testing.assert_allclose(read_audio(path, channel=1), channels[1], atol=1e-4)


def test_ordinary_stereo_is_the_mean_of_its_channels(tmp_path, base):
    left = read_audio(base)
    for right in left[::-1], 0 * left, 0.5 * np.roll(left, 9):
        soundfile.write(path := tmp_path / "a.wav", np.stack([left, right], axis=1), RATE, "FLOAT")
        np.testing.assert_array_equal(read_audio(path), (left + right) / 2)


@pytest.mark.parametrize("first", ["anullsrc=cl=stereo:d=40", "anoisesrc=a=0.05:d=40:seed=1", "sine=d=40"])
def test_speech_on_a_second_track(tmp_path, base, first):
    ffmpeg(
        base, "-f", "lavfi", "-i", first, "-map", "1", "-map", "0", "-c:a", "flac", path := tmp_path / "a.mkv"
    )
    assert_whole(path, base, slack=0)
    assert channel_count(path) == 1


def test_speech_on_a_track_that_is_not_analysed_is_named(tmp_path, base):
    ffmpeg(base, "-map", "0", "-map", "0", "-c:a", "flac", path := tmp_path / "a.mkv")
    assert rows_of(path)[0].audio_note.startswith("only sound track 1 of 2 is analysed")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_never_opened(tmp_path):
    for name in "a.wav", "b":
        os.mkfifo(tmp_path / name)
    listing, reason = list_folder(tmp_path, SILENT), "unreadable: it is not an ordinary file"
    assert (listing.audio, listing.passed_over) == (["a.wav"], {"b": reason})
    assert [each.status for each in rows_of(tmp_path / "a.wav")] == [reason]


def test_every_file_that_could_be_audio_is_read_or_listed_with_a_reason(tmp_path, base):
    for name in "a.gsm", "b.vox":
        subprocess.run(["sox", "-V1", base, "-r", "8000", tmp_path / name], check=True)
    ffmpeg(
        base,
        tmp_path / "c.spx",
        tmp_path / "d.mp2",
        "-f",
        "mp3",
        tmp_path / "e",
        "-f",
        "flac",
        tmp_path / "f.2024",
    )
    for name in "g.dss", "h.ds2", "i.unknown", "photo.jpg":
        (tmp_path / name).write_bytes(np.random.default_rng(0).bytes(9000))
    (tmp_path / "README").write_text("Recorded in Łódź.\n", "utf-8")
    listing = list_folder(tmp_path, SILENT)
    assert listing.audio == ["a.gsm", "c.spx", "d.mp2", "e", "f.2024", "g.dss"]
    for name in listing.audio[:-1]:
        assert_whole(tmp_path / name, base)
    assert rows_of(tmp_path / "g.dss")[0].status.startswith("unreadable")
    assert list(listing.passed_over) == ["b.vox", "h.ds2", "i.unknown"]
    assert "no header" in listing.passed_over["b.vox"]
