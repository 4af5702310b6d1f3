import csv
import io
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from annotated import needs_praat, praat
from made_up import folder_of, xemo
from sounds import mains_hum
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE, digest_of
from xemo.corpus.clips import Recording
from xemo.errors import Cancelled
from xemo.measures.contours import Contours
from xemo.measures.hum import without_hum
from xemo.measures.measure import measure_prosody
from xemo.measures.prosody import HEADINGS, Measures
from xemo.progress import Progress
from xemo.segments.pauses import cut_at_pauses
from xemo.segments.segment import Segment, Segments
from xemo.segments.voices import VOICE_LEFT_OUT


def syllables(count, first_hz, last_hz=None):
    """Five to a second, gliding evenly in semitones, at -20 dBFS."""
    time = np.arange(count * RATE // 5) / RATE
    phase = 2 * np.pi * np.geomspace(first_hz, last_hz or first_hz, len(time)).cumsum() / RATE
    sound = sum(np.sin(number * phase) / number for number in range(1, 9)) * (1.3 - np.cos(10 * np.pi * time))
    return 0.1 * sound / sound.std()


def silence(seconds):
    return np.zeros(round(seconds * RATE))


def contours(*parts, noise=0.0):
    sound = np.concatenate(parts)
    return Contours.of((sound + np.random.default_rng(0).normal(0, noise, len(sound))).astype(np.float32))


@pytest.mark.parametrize("hertz", [80, 200, 550])
def test_a_level_pitch_is_given_in_semitones_from_100_hz(hertz):
    found = Measures.of([contours(syllables(5, hertz))])
    assert (found.pitch_median_st, found.pitch_range_st) == pytest.approx(
        (12 * np.log2(hertz / 100), 0), abs=0.1
    )


@pytest.mark.parametrize(("margin", "noise"), [(0, 0), (2, 0), (2, 0.005)])
def test_known_speech_gets_its_measures_whatever_surrounds_it(margin, noise):
    parts = syllables(5, 100, 141.4), silence(0.5), syllables(5, 141.4, 200)
    found = Measures.of([contours(silence(margin), *parts, silence(margin), noise=noise)])
    assert found.cells == pytest.approx([6, 9.6, -20, 4, 5, 1, 24, 0.5], rel=0.05, abs=0.05)


def test_a_short_gap_is_no_pause_and_a_click_does_not_split_one():
    voice, click = syllables(5, 120), np.full(40, 0.5)
    found = Measures.of([contours(voice, silence(0.15), voice, silence(0.4), click, silence(0.4), voice)])
    assert (found.pauses, found.pause_mean_s) == (1, pytest.approx(0.8, abs=0.05))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("noise", [0, 0.1])
def test_sound_without_voice_has_no_pitch_or_rate(noise):
    found = Measures.of([contours(silence(1), noise=noise)])
    assert (found.pitch_median_st, found.pitch_range_st, found.speaking_rate_syll_per_s) == (None, None, None)


@needs_praat
def test_the_median_pitch_of_real_speech_is_praats(speech, tmp_path):
    clips = speech[::60]
    ask = 'Read from file: "{}"\nTo Pitch: 0, 75, 600\nm = Get quantile: 0, 0, 0.5, "semitones re 100 Hz"\n'
    theirs = praat("".join(ask.format(clip) + "appendInfoLine: m\n" for clip in clips), tmp_path).split()
    ours = [Measures.of([Contours.of(read_audio(clip))]).pitch_median_st for clip in clips]
    assert ours == pytest.approx(list(map(float, theirs)), abs=0.5)


@pytest.mark.parametrize(
    ("hertz", "harmonics"), [(50, (2, 4, 6)), (59.9, range(1, 9)), (50.1, range(2, 40, 2))]
)
def test_hum_does_not_move_the_pitch_of_real_speech(corpora, hertz, harmonics):
    clean = read_audio(sorted((corpora.parent / "sounds" / "read-speech" / "367").iterdir())[1])
    hummed = clean + mains_hum(hertz, harmonics, len(clean)) * clean.std() * 10 ** (-15 / 20)
    before, after = (Measures.of([Contours.of(np.pad(each, RATE // 2))]) for each in (clean, hummed))
    assert after.pitch_median_st == pytest.approx(before.pitch_median_st, abs=0.3)
    assert after.pitch_range_st == pytest.approx(before.pitch_range_st, abs=1)


def test_no_hum_is_subtracted_from_digital_silence(speech):
    clean = np.pad(read_audio(speech[0]), RATE // 2)
    gated = np.pad(clean + mains_hum(50, (2, 4, 6), len(clean)) * clean.std() / 5, RATE)
    mended = without_hum(gated)
    assert (mended[RATE:-RATE] - clean).std() < clean.std() / 15
    assert not mended[: RATE - 100].any()


def test_speech_without_hum_is_measured_as_it_is(speech):
    assert all(without_hum(samples) is samples for samples in map(read_audio, speech[::60]))


@pytest.fixture
def talk(speech, tmp_path):
    """One clip eight times, with these silences after each. Each is a segment."""
    clip, gaps = read_audio(speech[0]), [1, 2, 1, 1, 1, 12, 1, 1]
    soundfile.write(
        tmp_path / "talk.wav", np.concatenate([np.pad(clip, (0, gap * RATE)) for gap in gaps]), RATE
    )
    starts = np.cumsum([0, *gaps[:-1]]) + np.arange(8) * len(clip) / RATE
    recordings = [
        Recording(tmp_path / "talk.wav", "A", span=(at, at + len(clip) / RATE)) for at in starts.tolist()
    ]
    return cut_at_pauses(Segments(map(Segment, recordings)))


def gaps_in(segments):
    """Less the silence at the clip's own ends."""
    found = measure_prosody(Segments(segments))
    ends = len(found[0].contours.rows) / 100 - np.ptp(found[0].contours.stretches)
    return [each.gap_before and round(each.gap_before - ends, 1) for each in found]


def test_a_speakers_pauses_take_in_neither_breaks_nor_the_other_partys_turns(talk):
    assert gaps_in(talk) == [0, 1, 2, 1, 1, 1, 0, 1]
    other = replace(talk[3], recording=replace(talk[3].recording, speaker="B"))
    assert gaps_in([*talk[:3], other, *talk[4:]]) == [0, 1, 2, 0, 0, 1, 0, 1]
    assert gaps_in([*talk[:3], replace(other, status=VOICE_LEFT_OUT), *talk[4:]]) == [0, 1, 2, 0, 1, 0, 1]
    # As on a tier, where the other's turn has no row.
    assert gaps_in([*talk[:3], *talk[4:]]) == [0, 1, 2, 0, 1, 0, 1]


def test_pauses_between_utterances_slow_the_speaking_rate_alone():
    found = Measures.of([contours(syllables(5, 100)), contours(syllables(5, 100))], [0, 2])
    assert found.cells[3:] == pytest.approx([2.5, 5, 1, 15, 2], rel=0.02)


def test_measures_are_kept_by_sound_and_can_be_cancelled(talk):
    [first] = measure_prosody(Segments(talk[:1]))
    talk[0].recording.path.unlink()
    unknown = replace(talk[1], digest=digest_of(np.ones(9, np.float32)))
    kept, lost = measure_prosody(Segments([talk[0], unknown]))
    assert (kept.measures, lost) == (first.measures, None)
    (progress := Progress()).cancel.set()
    with pytest.raises(Cancelled):
        measure_prosody(talk, progress)


def test_the_command_adds_measures_to_rows_and_summaries(speech, encoders, tmp_path):
    folder = folder_of(tmp_path / "in", ["a.flac"], speech)
    soundfile.write(folder / "b.wav", silence(1), RATE)
    result = xemo("predict", folder, "--measures", "--files-csv", tmp_path / "files.csv")
    expected = [
        "" if cell is None else str(cell) for cell in Measures.of([Contours.of(read_audio(speech[0]))]).cells
    ]
    for table in (result.stdout, (tmp_path / "files.csv").read_text("utf-8")):
        rows = [[row[name] for name in HEADINGS] for row in csv.DictReader(io.StringIO(table))]
        assert rows == [expected, [""] * len(HEADINGS)]
