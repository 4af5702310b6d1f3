"""The way through a study: its steps in the sidebar, and the clicks that it takes."""

import html
from collections import defaultdict

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QAbstractButton

from made_up import folder_of
from small_corpora import small_corpora
from xemo_gui.pages.registry import PAGES
from xemo_gui.widgets.basics import caption

CLICKS_IN_A_FILE_DIALOG = 2
"""One click picks the folder or the place, and one accepts it."""


class ClickCounter(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.MouseButtonPress and isinstance(watched, QAbstractButton)
        return False


@pytest.fixture
def trial(corpora, tmp_path):
    """A folder of four people at two visits, with its sheet, and the key that labels each clip."""
    clips = defaultdict(list)
    for path in sorted((corpora / "turev").glob("*/*.wav")):
        clips[path.name.partition("_")[0]].append(path)
    names, chosen, keys = [], [], {}
    for number, own in enumerate(sorted(clips.values(), key=len)[-4:], 1):
        for take, path in enumerate(own[:: len(own) // 6][:6]):
            names.append(name := f"P0{number}_{('before', 'after')[take % 2]}_{take // 2 + 1}.wav")
            chosen.append(path)
            keys[name] = {"happy": "3", "calm": "2"}.get(path.parent.name.lower(), "1")
    folder = folder_of(tmp_path / "trial", names, chosen)
    (folder / "participants.csv").write_text("ID,Group\nP01,drug\nP02,drug\nP03,placebo\nP04,placebo")
    return folder, keys


def steps(window):
    """Returns the state of each step as a screen reader says it, and the text of the Next button."""
    items = [window.sidebar.items[name] for name in ("recordings", "check", "study")]
    states = [each.data(Qt.ItemDataRole.AccessibleTextRole).partition(": ")[2] for each in items]
    return *states, window.sidebar.next_button.text()


def test_ten_clicks_lead_from_a_folder_with_a_sheet_to_a_checked_report(
    launch, app, trial, encoders, played, answer, click, confirm, press, until, tmp_path, request
):
    window, (folder, keys), clicks = launch(), trial, ClickCounter()
    app.installEventFilter(clicks)
    request.addfinalizer(lambda: app.removeEventFilter(clicks))
    go_on = window.sidebar.next_button
    assert steps(window) == ("next", "not done yet", "not done yet", "Next: add a folder")
    answer(folder)
    click(go_on)
    confirm(window.page("start"))
    until(window.page("start").job.cancel_button.isVisible)
    assert steps(window)[0] == "next"
    until(lambda: window.current_page == "study" and window.page("study").study)
    assert steps(window) == ("done", "next", "not done yet", "Next: check by ear")

    click(go_on)
    check, findings = window.page("check"), window.page("study")
    until(check.question.isVisible)
    click(check.question.no_button)
    while check.candidate:
        assert steps(window)[1] == "next"
        press(keys[check.candidate.recording.path.name])
    until(lambda: window.current_page == "study" and findings.study)
    assert steps(window) == ("done", "done", "next", "Next: save a report")

    answer(report := tmp_path / "report.html")
    click(go_on)
    until(lambda: report.name in findings.saving.notice.text())
    assert findings.study.is_corrected
    assert findings.study.headline in html.unescape(report.read_text("utf-8"))
    findings.view.figure.moved_to.emit(0)
    until(findings.view.speech.isVisible)
    app.processEvents()
    assert window.minimumSizeHint().height() <= 650
    assert 0 < clicks.count <= 10 - 2 * CLICKS_IN_A_FILE_DIALOG
    assert steps(window) == (finished := ("done", "done", "done", "All steps are done"))

    window.close()
    window = launch()
    assert steps(window) == finished
    until(lambda: window.page("study").study)
    assert steps(window) == finished
    reported = window.project.state
    window.project.set_voices(window.project.voices.changed(count=1))
    assert steps(window)[2] == "next"
    window.project.set_state(reported)
    controls = window.page("study").controls
    controls.measure.setCurrentIndex(controls.measure.findData("share_negative"))
    controls.measure.activated.emit(controls.measure.currentIndex())
    assert steps(window) == ("done", "done", "next", "Next: save a report")


def test_a_corpus_to_learn_from_begins_no_study(window, speech, tmp_path):
    source, target = small_corpora(tmp_path, speech, ["one", "two"])
    window.project.put_corpus(source)
    assert steps(window)[3] == "Next: add a folder"
    window.project.put_corpus(target)
    assert steps(window)[3] == "Next: who is who"


def test_the_arrow_keys_go_from_page_to_page_past_the_headings(window, qtbot):
    visited = [window.current_page]
    for _ in range(len(PAGES) - 1):
        qtbot.keyClick(window.sidebar.list, Qt.Key.Key_Down)
        visited.append(window.current_page)
        assert window.page(window.current_page).isVisible()
    assert visited == list(PAGES)


def test_a_long_name_keeps_the_end_that_tells_it_apart():
    assert caption("Sleep and mood in older adults, wave 2", 32) == "Sleep and mood in old…ts, wave 2"
