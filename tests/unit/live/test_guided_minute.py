import numpy as np

from xemo.audio.signal import RATE, Utterance
from xemo.live.voices import SentenceFinder


def taken(*spans):
    finder = SentenceFinder()
    return [finder.takes(Utterance(start, np.zeros(round((end - start) * RATE)))) for start, end in spans]


def test_a_cough_is_no_sentence_and_does_not_hide_the_one_after_it():
    assert taken((0, 0.4), (0.6, 2), (3, 5)) == [False, True, True]


def test_a_sentence_with_pauses_in_it_counts_once():
    assert taken((0, 2), (2.4, 2.8), (3.2, 5), (6, 8)) == [True, False, False, True]
