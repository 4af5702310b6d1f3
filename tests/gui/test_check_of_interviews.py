"""The check by ear keeps the interviewer out, whenever the user got round to saying who is who."""

from dataclasses import replace

import pytest

import xemo
from study import first_clip, settled_page
from xemo.progress import SILENT
from xemo.segments.voices import VoiceChoice


@pytest.fixture
def tab(window, interviews, small_model, played, until):
    corpus = xemo.load_corpus(next(iter(interviews)).parent)
    window.project.put_corpus(replace(corpus, clips=corpus.clips[:3]))
    window.project.set_model(xemo.load_model(small_model))
    return settled_page(window, "check", until)


@pytest.fixture
def is_question(interviews):
    def is_question(recording):
        asked, answered = interviews[recording.path].seconds_within([recording.span])
        return asked > answered

    return is_question


def heard_until_the_end(tab, press):
    heard = []
    while tab.candidate:
        heard.append(tab.candidate.recording)
        press("1")
    return heard


def test_labels_of_the_interviewer_stop_counting_once_there_is_a_study(
    window, tab, is_question, click, press, until
):
    click(tab.check.check_button)
    heard = heard_until_the_end(tab, press)
    answers = [each for each in heard if not is_question(each)]
    assert 10 <= len(answers) < len(heard)
    corpus = window.project.target
    clips = (replace(each, columns={"phq9": str(at)}) for at, each in enumerate(corpus.clips))
    window.project.put_corpus(replace(corpus, clips=tuple(clips)))
    until(lambda: tab.labelling)
    assert f"of {len(answers)} clips" in tab.check.text.text()
    assert tab.label_list.summary.text().endswith(f"learned from it: {len(heard) - len(answers)}.")
    click(tab.check.second_button)
    assert heard_until_the_end(tab, press) == answers


def test_an_interviewer_who_is_left_out_during_the_check_is_not_played_again(
    window, tab, is_question, click, press, until
):
    project = window.project
    rows = project.predicting(project.target)(SILENT)
    voice = next(each.segment.voice for each in rows if is_question(each.recording))
    project.change_voices("leaving out a voice", project.voices.choosing(voice, VoiceChoice(left_out=True)))
    project.history.undo()
    until(lambda: tab.labelling)
    click(tab.check.check_button)
    project.history.redo()
    if not tab.candidate:
        until(lambda: tab.labelling)
        click(tab.check.check_button)
    assert first_clip(tab, until)
    assert not any(map(is_question, heard_until_the_end(tab, press)))
