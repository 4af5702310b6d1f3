"""Marking sections and reading transcripts in the real window."""

import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog

from annotated import write_textgrid
from section_steps import QUESTIONS, mark_by_searching, open_search, settled, write_transcript
from window_fixtures import cells_of, click_cell
from xemo.audio.signal import RATE
from xemo.corpus.load import load_corpus
from xemo.features import extract
from xemo.project.study_inputs import read_study_inputs
from xemo.results.section_search import Ending
from xemo_gui.theme import look

LEFT, SHIFT = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def talks(interviews, tmp_path):
    """Three interviews by path. The third participant is not asked about their family."""
    (folder := tmp_path / "talks").mkdir()
    own = {folder / shutil.copy(path, folder): each for path, each in list(interviews.items())[:3]}
    for path, interview in own.items():
        questions = [each.replace("family", "work") if path.stem == "P3" else each for each in QUESTIONS]
        write_transcript(path, interview, questions)
    return own


@pytest.fixture
def page(launch, talks, played, until):
    window = launch()
    window.project.put_corpus(load_corpus(next(iter(talks)).parent))
    (page := window.show_page("recordings")).analyse_target()
    return settled(page, until)


@pytest.fixture
def name_next(monkeypatch):
    """Sets the name that the user types when next asked for one."""
    return lambda name: monkeypatch.setattr(QInputDialog, "getText", lambda *_: (name, True))


def pick(box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def asked_at(interview):
    return [start for start, _, party in interview.turns if party == 0]


def spans_in(page, path, name, column="section"):
    rows = page.findings.texts[path].rows
    return [each.recording.span for each in rows if each.label and each.segment.columns.get(column) == name]


def drag(timeline, start, end):
    QTest.mousePress(timeline.plot, LEFT, pos=timeline.point_in_sections(start))
    QTest.mouseMove(timeline.plot, timeline.point_in_sections(end))
    QTest.mouseRelease(timeline.plot, LEFT, pos=timeline.point_in_sections(end))


def test_the_words_of_an_interviewer_who_is_left_out_mark_a_section(
    page, talks, until, click, name_next, played, monkeypatch
):
    window, project, paths = page.window(), page.project, list(talks)
    page.voices.everywhere_button.click()
    settled(page, until).tables.search.setText("family")
    assert [each.segment.is_left_out for each in page.tables.utterances.shown] == [True, True]
    page.tables.search.clear()
    encoded, measure = [], extract.measure_windows
    monkeypatch.setattr(extract, "measure_windows", lambda *given: encoded.append(1) or measure(*given))

    summary = mark_by_searching(window, until, "about YOUR family", "family", Ending.PHRASE, "last question")
    assert summary == "2 recordings get the section. None in P3.wav."
    for path in paths[:2]:
        asked, interview = asked_at(talks[path]), talks[path]
        wanted = interview.seconds_within([(asked[2], asked[4])])[1]
        assert wanted > 1
        assert interview.seconds_within(spans_in(page, path, "family")) == pytest.approx([0, wanted], abs=0.5)
    ((name, column, recordings, _, lacking),) = cells_of(page.sections.table)
    assert (name, column, recordings, lacking) == ("family", "section", "2 of 3", "P3")
    assert not encoded

    dialog = open_search(window, until, "what do you do", "Family")
    assert dialog.summary.text().endswith("Already marked, and kept as it is: P1.wav, P2.wav.")
    click_cell(dialog.table, "talks/P3.wav")
    click(dialog.play_button)
    until(lambda: played)
    click(dialog.pass_button)
    until(lambda: dialog.proposed)
    assert (dialog.proposed.lacking, dialog.mark_button.isEnabled()) == (paths[2:], False)
    dialog.reject()

    name_next("<i>kin & co")
    click(page.sections.rename_button)
    assert cells_of(settled(page, until).sections.table)[0][0] == "<i>kin & co"
    click(page.sections.remove_button)
    assert cells_of(settled(page, until).sections.table) == []
    project.history.undo()
    assert spans_in(settled(page, until), paths[0], "<i>kin & co")
    project.save_wanted.emit()
    assert read_study_inputs(project.database.path).selection.sections.names == ["<i>kin & co"]


def test_a_section_is_drawn_moved_and_removed_on_the_timeline(page, talks, until, name_next, qtbot):
    timeline, history, path = page.view.timeline, page.project.history, next(iter(talks))
    turns = timeline.turns
    name_next("reading")
    drag(timeline, turns[5].end + 0.05, turns[2].start - 0.05)
    # It shows before the rows do, and its edges are those of the utterances beside the pointer.
    (drawn,) = timeline.sections
    assert (drawn.start, drawn.end) == pytest.approx((turns[2].start, turns[5].end), abs=0.3)
    assert {drawn.start, drawn.end} <= {edge for each in turns for edge in (each.start, each.end)}
    assert not page.export_button.isEnabled()
    assert len(spans_in(settled(page, until), path, "reading")) == 4
    assert [row[4] for row in cells_of(page.tables.utterances)[1:4]] == ["", "reading", "reading"]

    drag(timeline, drawn.end, turns[7].end)
    assert len(spans_in(settled(page, until), path, "reading")) == 6
    history.undo()
    assert timeline.sections == (drawn,)

    QTest.mouseClick(timeline.plot, LEFT, pos=timeline.point_of(turns[4].start + 0.5, turns[4].voice))
    name_next("story")
    qtbot.keyClick(timeline.focusProxy(), Qt.Key.Key_B)
    qtbot.keyClick(timeline.focusProxy(), Qt.Key.Key_Right)
    qtbot.keyClick(timeline.focusProxy(), Qt.Key.Key_E)
    reading, story = timeline.sections
    assert (reading.end, story.start, story.end) == pytest.approx(
        (turns[4].start,) * 2 + (turns[5].end,), abs=0.01
    )
    qtbot.keyClick(timeline.focusProxy(), Qt.Key.Key_X, SHIFT)
    assert timeline.sections == (reading,)

    # An edge inside the last utterance splits it, and a click chooses the part under the pointer.
    last = turns[-1]
    name_next("end")
    drag(timeline, (last.start + last.end) / 2, last.end - 0.05)
    (part,) = spans_in(settled(page, until), path, "end")
    QTest.mouseClick(timeline.plot, LEFT, pos=timeline.point_of(last.end - 1, last.voice))
    assert page.view.chosen.recording.span == part
    assert part == pytest.approx(((last.start + last.end) / 2, last.end), abs=0.1)
    history.undo()

    name_next(" ")
    settled(page, until)
    drag(timeline, turns[-3].start, last.end)
    assert (page.job.notice.text(), timeline.sections) == ("A section needs a name.", (reading,))


def test_a_tier_gives_sections_and_a_click_on_a_turn_plays_it(page, talks, until, played):
    path, interview = next(iter(talks.items()))
    middle = asked_at(interview)[2]
    write_textgrid(
        path.with_suffix(".TextGrid"), {"parts": [(0, middle, "<b>warm up"), (middle, 99, "story")]}
    )
    page.voices.everywhere_button.click()
    pick(settled(page, until).sections.tier, "parts")
    assert [row[:3] for row in cells_of(settled(page, until).sections.table)] == [
        ["<b>warm up", "parts", "1 of 3"],
        ["story", "parts", "1 of 3"],
    ]
    assert page.project.contents.study_selection_of(page.project.target).sections.columns == ("parts",)
    assert not page.sections.remove_button.isEnabled()

    page.tables.tabs.setCurrentIndex(4)
    view = page.tables.reading
    text = view.toPlainText()
    assert (
        text.index("<b>warm up") < text.index(QUESTIONS[1]) < text.index("story") < text.index(QUESTIONS[2])
    )
    for number, turn in view.turns.items():
        tint = view.document().findBlockByNumber(number).blockFormat().background()
        if turn.valence_score is None:
            assert tint.style() == Qt.BrushStyle.NoBrush
        else:
            side = look.colours.positive if turn.valence_score > 0 else look.colours.negative
            assert tint.color().name() == side
    number, turn = next(
        each for each in view.turns.items() if len(each[1].lines) > 1 and each[1].lines[0].counts
    )
    view.setTextCursor(cursor := QTextCursor(view.document().findBlockByNumber(number)))
    QTest.mouseClick(view.viewport(), LEFT, pos=view.cursorRect(cursor).center())
    until(lambda: played)
    assert len(played[0]) / RATE == pytest.approx(turn.lines[-1].end - turn.lines[0].start, abs=0.01)
    assert page.view.chosen is turn.lines[0].row

    page.tables.recording.activated.emit(2)
    page.tables.search.setText("work")
    found = view.turns[view.textCursor().blockNumber()]
    assert "Tell me about your work." in found.text
    assert page.view.chosen is found.lines[0].row
