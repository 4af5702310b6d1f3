import pytest
from praatio import textgrid

from small_corpora import small_folder
from xemo.corpus.clips import Clip, Recording
from xemo.corpus.load import load_corpus
from xemo.recipe import Recipe
from xemo.segments.selection import Selection
from xemo.train import Target, train


def mark(audio, tier, *spans):
    grid = textgrid.Textgrid()
    grid.addTier(textgrid.IntervalTier(tier, [(*span, "words") for span in spans], 0, 20))
    grid.save(str(audio.with_suffix(".TextGrid")), "long_textgrid", includeBlankSpaces=True)


@pytest.mark.parametrize(("span", "speaker"), [((4, 6), "guest"), ((0.1, 10), "host")])
def test_where_two_speak_at_once_an_interval_keeps_its_own_speaker(tmp_path, span, speaker):
    (audio := tmp_path / "talk.wav").touch()
    mark(audio, "turns", span)
    clips = [Clip(Recording(audio, "host", span=(0, 10))), Clip(Recording(audio, "guest", span=(4, 6)))]
    for order in (clips, clips[::-1]):
        assert [each.recording.speaker for each in Selection(tier="turns").of(order)] == [speaker]


def test_training_tells_of_a_target_file_with_nothing_on_the_tier(speech, tmp_path):
    target = load_corpus(small_folder(tmp_path / "target", speech, 1))
    mark(unmarked := target.recordings[0].path, "other", (0, 1))
    source = load_corpus(small_folder(tmp_path / "source", speech, 0))
    training = train([source], Target.of(target, Selection(tier="guest")), Recipe(method="direct-c"))
    assert [(each.path, reason) for each, reason in training.skipped] == [
        (unmarked, "nothing is marked on the tier “guest”")
    ]
