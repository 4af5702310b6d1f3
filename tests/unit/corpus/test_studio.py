import pytest

from xemo.audio.decode import read_audio
from xemo.audio.wav import wav_bytes
from xemo.corpus.load import load_corpus
from xemo.corpus.studio import bring_back_take, plan_prompts, save_take


@pytest.fixture
def takes(speech):
    return [read_audio(path) for path in speech[:3]]


def prompts(root, *sentences, last_used=()):
    return plan_prompts(root, "ann", ["anger"], sentences, last_used)


def test_takes_follow_their_sentence(tmp_path, takes):
    for prompt, take in zip(prompts(tmp_path, "One.", "Two."), takes, strict=False):
        save_take(prompt, take)
    one, new, two = prompts(tmp_path, "One.", "New.", "Two.")
    assert not new.path.exists()
    save_take(new, takes[2])
    assert [each.path.read_bytes() for each in (one, two, new)] == list(map(wav_bytes, takes))


def test_takes_with_no_record_follow_the_sentences_last_used_and_none_is_taken_for_another(tmp_path):
    (folder := tmp_path / "ann" / "anger").mkdir(parents=True)
    for name in ("01.wav", "02.wav", "03.wav"):
        (folder / name).touch()
    planned = prompts(tmp_path, "New.", "Two.", last_used=["One.", "Two."])
    assert [each.path.name for each in planned] == ["04.wav", "02.wav"]


def test_a_sentence_that_is_given_twice_gets_two_takes(tmp_path):
    assert [each.path.name for each in prompts(tmp_path, "One.", "One.")] == ["01.wav", "02.wav"]


def test_every_replaced_take_can_be_got_back_and_none_is_in_the_corpus(tmp_path, takes):
    [prompt] = prompts(tmp_path, "One.")
    for take in takes:
        save_take(prompt, take)
    for expected in (takes[1], takes[0], takes[2], takes[1]):
        bring_back_take(prompt)
        assert prompt.path.read_bytes() == wav_bytes(expected)
    assert len(load_corpus(tmp_path).clips) == 1
