import numpy as np
import pytest

from sounds import NOISES, joined, noise
from xemo.audio.decode import read_audio
from xemo.audio.envelope import STEP_SECONDS, envelope_of, outline
from xemo.audio.levels import LevelWatch
from xemo.audio.segmenter import Segmenter
from xemo.audio.signal import RATE, Converter, UnusableAudio, to_pcm16
from xemo.audio.utterances import find_utterances


def cut(sound, block):
    segmenter = Segmenter()
    found = [
        each for start in range(0, len(sound), block) for each in segmenter.feed(sound[start : start + block])
    ]
    return found + segmenter.finish()


@pytest.mark.parametrize("level", [0.5, 0.02, 0.003])
def test_a_long_recording_is_cut_at_its_pauses(speech, level):
    sound, spans = joined(speech[:14], level=level, floor=level / 500)
    found = list(find_utterances([sound]))
    assert np.array([(each.start, each.end) for each in found]) == pytest.approx(np.array(spans), abs=0.35)


def test_utterances_do_not_depend_on_the_size_of_blocks(speech):
    sound, _ = joined(speech[:3])
    whole, small = cut(sound, len(sound)), cut(sound, 333)
    assert [each.start for each in whole] == [each.start for each in small]
    for each in small:
        start = round(each.start * RATE)
        assert np.array_equal(each.samples, sound[start : start + len(each.samples)])


def test_speech_with_no_pause_is_cut_and_none_of_it_lost(speech):
    sound, _ = joined(speech[:16], pause=0)
    found = cut(sound, RATE)
    assert max(each.end - each.start for each in found) <= 12
    assert sum(len(each.samples) for each in found) > 0.97 * len(sound)


def test_thirty_seconds_stay_whole(speech):
    sound = joined(speech[:14])[0][: 30 * RATE]
    assert [(each.start, each.end) for each in find_utterances([sound])] == [(0, 30)]


@pytest.mark.parametrize("kind", NOISES)
@pytest.mark.parametrize("seconds", [4, 35])
def test_noise_gets_a_reason(kind, seconds):
    quiet = np.zeros(RATE // 2, np.float32)
    with pytest.raises(UnusableAudio, match="no speech"):
        list(find_utterances([quiet, 0.2 * noise(kind, seconds), quiet]))


@pytest.fixture(scope="module")
def screams(corpora):
    names = """1008_IEO_HAP_HI 1010_IEO_FEA_HI 1055_IEO_FEA_HI 1055_IEO_HAP_LO 1055_TSI_FEA_XX 1055_WSI_FEA_XX
        1058_IEO_FEA_HI 1058_TSI_FEA_XX 1079_IEO_FEA_HI 1079_IEO_HAP_HI 1079_TSI_FEA_XX 1068_IEO_SAD_HI"""
    paths = {path.stem: path for path in (corpora / "cremad").rglob("*.opus")}
    return [paths[name] for name in names.split()]


def test_screams_and_a_whisper_are_analysed(screams):
    assert [len(list(find_utterances([read_audio(path)]))) for path in screams] == [1] * 12


def test_screams_in_a_long_recording_are_found_and_its_other_cuts_stay(screams, speech):
    sound, spans = joined([path for pair in zip(screams[:11], speech, strict=False) for path in pair])
    found = list(find_utterances([sound]))
    times = [(each.start, each.end) for each in found]
    for start, end in spans:
        assert sum(max(0, min(end, last) - max(start, first)) for first, last in times) > 0.6
    assert {(each.start, each.end) for each in cut(sound, RATE)} < set(times)
    assert np.diff(np.ravel(times)).min() > -1e-9
    assert [(each.start, each.end) for each in find_utterances(np.array_split(sound, 97))] == times
    for each in found:
        assert np.array_equal(each.samples, sound[round(each.start * RATE) : round(each.end * RATE)])


@pytest.mark.parametrize("kind", ["baby-cry", "fire-crackling", "helicopter", "rain", "sea-waves"])
def test_real_noises_get_a_reason_alone_and_in_a_long_recording(corpora, kind):
    paths = sorted((corpora.parent / "sounds" / "noises" / kind).iterdir())
    for sound in *map(read_audio, paths), joined(paths)[0]:
        with pytest.raises(UnusableAudio, match="no speech"):
            list(find_utterances([sound]))


@pytest.mark.parametrize("pitch", [300, 440, 1000, 2500])
@pytest.mark.parametrize("count", [3, 30])
def test_beeps_get_a_reason(pitch, count):
    beep = sum(np.sin(2 * np.pi * pitch * k * np.arange(8000) / RATE) / k for k in (1, 2, 3)) / 4
    with pytest.raises(UnusableAudio, match="no speech"):
        list(find_utterances([np.tile(np.pad(beep, (0, 12_000)), count).astype(np.float32)]))


@pytest.mark.parametrize(
    ("sound", "reason"),
    [
        (np.zeros(0), "empty"),
        (np.ones(800), "too short"),
        (np.zeros(RATE), "silent"),
        (np.ones(RATE), "silent"),
    ],
)
def test_audio_without_content_gets_a_reason(sound, reason):
    with pytest.raises(UnusableAudio, match=reason):
        list(find_utterances([sound.astype(np.float32)]))


def test_very_quiet_speech_is_still_speech(speech):
    assert len(list(find_utterances([read_audio(speech[0]) / 1000]))) == 1


def test_any_rate_and_channel_count_gives_the_same_signal():
    def tone(rate):
        return np.sin(2 * np.pi * 440 * np.arange(rate) / rate).astype(np.float32)

    converter = Converter(44_100)
    blocks = np.array_split(np.stack([tone(44_100)] * 3, axis=1), 7)
    converted = np.concatenate([*map(converter.convert, blocks), converter.finish()])
    assert converted[500:-500] == pytest.approx(tone(RATE)[500:-500], abs=1e-3)


def test_full_scale_does_not_wrap_round():
    assert to_pcm16(np.array([1, 1.5, -1.5], np.float32)).tolist() == [32767, 32767, -32768]


def test_the_outline_keeps_a_short_peak_in_its_place():
    sound = np.zeros(100 * RATE, np.float32)
    sound[62 * RATE] = -0.5
    times, heights = outline(envelope_of(np.array_split(sound, 7)), 0, (0, 100), 500)
    assert len(times) <= 1000
    assert (times[heights.argmax()], heights.max()) == (pytest.approx(62, abs=10 * STEP_SECONDS), 1)


def test_the_outline_of_a_short_clip_has_a_stroke_for_each_pixel():
    times, heights = outline(np.linspace(0, 1, 50, dtype=np.float32), 0, (0, 1), 500)
    assert np.diff(times[::2]).max() <= 1 / 500
    assert heights[1::2] == pytest.approx(np.linspace(0, 1, 500), abs=1e-6)


@pytest.mark.parametrize(("gain", "hint"), [(0, "no signal"), (8, "clipping"), (0.005, "quiet"), (0.5, None)])
def test_level_hints(speech, gain, hint):
    sound = np.clip(gain * np.tile(read_audio(speech[0]), 3), -1, 1)
    watch = LevelWatch()
    for block in np.array_split(sound, 100):
        watch.hear(block)
    watch.hear_speech(sound)
    assert hint in watch.hint if hint else watch.hint == ""


@pytest.mark.parametrize(("seconds", "is_warned"), [(1.5, False), (0.02, True)])
def test_a_gated_pause_after_speech_is_no_dead_microphone_but_zeros_after_a_click_are(
    speech, seconds, is_warned
):
    watch = LevelWatch()
    watch.hear(0.5 * read_audio(speech[0])[: round(seconds * RATE)])
    for _ in range(60):
        watch.hear(np.zeros(RATE, np.float32))
    assert ("no signal" in watch.hint) is is_warned
