"""After a change, a Cancel or a failure, no page keeps numbers that the project would no longer give."""

import shutil

import pytest

import xemo
from small_corpora import small_folder
from xemo.corpus.load import load_corpus
from xemo.errors import XemoError
from xemo.segments.selection import EVERYTHING, Selection
from xemo_gui.workspace import predictions as store


@pytest.fixture
def corpus(window, small_model, speech, tmp_path):
    corpus = load_corpus(small_folder(tmp_path / "first" / "wav", speech, 0))
    window.project.put_corpus(corpus)
    window.project.set_target(corpus.root)
    window.project.set_model(xemo.load_model(small_model))
    return corpus


@pytest.fixture
def recordings(window, corpus, until):
    page = window.show_page("recordings")
    page.analyse_target()
    until(lambda: page.findings)
    return page


def pick(box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def score_on(window, corpus, until):
    tab = window.show_page("results").scores
    tab.corpus.setCurrentIndex([*window.project.corpora].index(corpus.root))
    tab.score()
    until(lambda: not tab.job.runner.busy)
    return tab


def test_a_score_stays_with_its_corpus_where_two_have_one_name(window, corpus, speech, tmp_path, until):
    project = window.project
    project.put_corpus(other := load_corpus(small_folder(tmp_path / "second" / "wav", speech, 1)))
    project.set_target(corpus.root)
    tab = score_on(window, other, until)
    speakers = project.result.score.speakers
    project.select({other.root: Selection(channel=0)})
    until(lambda: not tab.job.runner.busy)
    assert project.result.score.speakers == speakers
    assert tab.heading.text().endswith("scored on second/wav, channel 1")


def test_a_score_from_before_a_change_goes_on_cancel(window, corpus, until, click):
    tab = score_on(window, corpus, until)
    window.project.select({corpus.root: Selection(channel=0)})
    assert not tab.view.isEnabled()
    click(tab.job.cancel_button)
    assert not tab.view.isVisible()
    click(tab.score_button)
    until(lambda: not tab.job.runner.busy)
    assert (tab.view.isVisible(), tab.view.isEnabled()) == (True, True)


def test_rows_from_before_a_change_to_the_corpus_go_on_cancel(recordings, corpus, click):
    recordings.project.put_corpus(load_corpus(corpus.root, corpus.settings.changed(labels={"anger": "fear"})))
    click(recordings.job.cancel_button)
    assert recordings.findings is None
    assert not recordings.export_button.isVisible()


def test_a_channel_that_fails_is_taken_back_and_its_reason_stays(recordings, corpus, monkeypatch, until):
    def fail(*_, **__):
        raise XemoError("The disk is full.")

    monkeypatch.setattr(store, "predict", fail)
    pick(recordings.channel, 0)
    until(lambda: not recordings.job.runner.busy)
    assert recordings.project.selection_of(corpus) == EVERYTHING
    assert (recordings.channel.currentData(), recordings.job.notice.text()) == (None, "The disk is full.")


def test_a_tier_and_a_channel_that_are_chosen_in_one_go_both_hold(recordings, corpus, until):
    recordings.tier.addItem("Tier: guest", "guest")
    pick(recordings.tier, "guest")
    pick(recordings.channel, 0)
    until(lambda: not recordings.job.runner.busy)
    assert recordings.findings.selections == {corpus.root: Selection(0, "guest")}


def test_a_file_that_has_gone_does_not_block_the_others(recordings, speech, tmp_path, until):
    first, second = (shutil.copy(speech[number], tmp_path / f"{number}.flac") for number in (0, 1))
    recordings.take_drop([first])
    until(lambda: not recordings.job.runner.busy)
    first.unlink()
    recordings.take_drop([second])
    until(lambda: not recordings.job.runner.busy)
    assert recordings.findings.predictions[-1].recording.path == second
    assert "0.flac" in recordings.job.notice.text()


def test_a_corpus_keeps_its_own_numbers_with_another_inside_it(recordings, corpus, until):
    project = recordings.project
    project.put_corpus(inner := load_corpus(corpus.root / "voice03"))
    project.select({inner.root: Selection(channel=0)})
    until(lambda: not recordings.job.runner.busy)
    assert recordings.findings.selections == {corpus.root: EVERYTHING}
    expected = xemo.predict(project.model, corpus)
    assert [each.valence_score for each in recordings.findings.predictions] == expected.valence_scores
