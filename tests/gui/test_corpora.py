import pytest
import soundfile
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QWidget,
)

from made_up import folder_of
from publisher import publisher
from xemo.corpus.load import load_corpus
from xemo.progress import SILENT
from xemo_gui.pages.corpora import public_dialog
from xemo_gui.pages.corpora.audio_check import AudioChecker
from xemo_gui.pages.corpora.details import HEALTH, UNMATCHED
from xemo_gui.preferences import remember
from xemo_gui.widgets.dialog import Dialog


@pytest.fixture
def page(window):
    return window.show_page("corpora")


@pytest.fixture
def add(page, drop, until, speech, tmp_path):
    def add(*names, root="study"):
        folder = folder_of(tmp_path / root, names, speech)
        drop(folder)
        until(lambda: page.current and page.current.root == folder)
        return folder

    return add


@pytest.fixture
def opened(page, click, until):
    """Presses a button and gives its dialog, which must fit a small screen and name its controls."""

    def press(button):
        until(button.isVisible)
        click(button)
        (dialog,) = (each for each in page.findChildren(Dialog) if each.isVisible())
        assert dialog.width() <= 1240
        assert dialog.height() <= 650
        for widget in dialog.findChildren(QWidget):
            if (
                isinstance(widget, QAbstractButton | QAbstractItemView | QAbstractSpinBox | QComboBox)
                and not isinstance(widget, QHeaderView)
                and widget.isVisible()
                and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            ):
                assert widget.accessibleName() or QAccessible.queryAccessibleInterface(widget).text(
                    QAccessible.Text.Name
                )
        return dialog

    return press


@pytest.fixture
def apply(until, click):
    def press(dialog):
        until(dialog.apply_button.isEnabled)
        click(dialog.apply_button)

    return press


def pick(box, value):
    assert box.isEnabled()
    assert box.findData(value) >= 0
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def labels(corpus):
    return [(clip.recording.speaker, clip.emotion, clip.valence) for clip in corpus.clips]


def test_a_table_is_chosen_its_ambiguity_settled_and_its_unknown_label_answered(
    page, add, opened, apply, answer, until, click, tmp_path, drop
):
    folder = add("1.flac", "2.flac", "3.flac")
    (tmp_path / "t.csv").write_text(
        "file;who;rater 1;rater 2\n1;anna;joy;sad\n2;bob;grumpy;sad\n9;bob;joy;sad\n"
    )
    answer(tmp_path / "t.csv")
    dialog = opened(page.details.edit_buttons["table"])
    until(lambda: "several columns" in dialog.job.notice.text() and dialog.boxes["emotion"].isEnabled())
    assert not dialog.apply_button.isEnabled()
    pick(dialog.boxes["emotion"], "rater 1")
    pick(dialog.boxes["speaker"], "who")
    apply(dialog)
    assert page.details.tabs.isTabVisible(UNMATCHED)
    assert [where for _, where in page.details.unmatched.shown] == ["t.csv, row 4: 9", "3.flac"]

    assert "“grumpy”" in page.details.question.text()
    dialog = opened(page.details.answer_button)
    pick(dialog.valences["grumpy"], "negative")
    pick(dialog.emotions["joy"], "surprise")
    apply(dialog)
    expected = [("anna", "surprise", "positive"), ("bob", "grumpy", "negative"), ("", "", "")]
    assert labels(page.current) == labels(load_corpus(folder, page.current.settings)) == expected
    assert "grumpy" not in page.details.question.text()

    before = page.current
    drop(folder)
    until(lambda: page.current is not before and page.details.export_button.isEnabled())
    assert labels(page.current) == expected
    answer(tmp_path / "out.csv")
    click(page.details.export_button)
    until((tmp_path / "out.csv").exists)
    assert "status,rater 2" in (tmp_path / "out.csv").read_text("utf-8-sig")


def test_thresholds_for_ratings(page, add, opened, apply, tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study/ratings.csv").write_text("file,valence\n1.flac,1\n2.flac,3.4\n3.flac,5\n")
    add("1.flac", "2.flac", "3.flac")
    assert "scale from 1 to 5" in page.details.question.text()
    dialog = opened(page.details.answer_button)
    dialog.above.stepUp()
    apply(dialog)
    assert [clip.valence for clip in page.current.clips] == ["negative", "neutral", "positive"]
    assert not page.details.question.isVisible()


def test_parts_of_the_names_by_keyboard_with_a_preview_and_cancel(page, add, opened, apply, until, qtbot):
    add("monday/anna_joy_1.flac", "monday/bob_sad_2.flac")
    for keep in (False, True):
        dialog = opened(page.details.edit_buttons["pattern"])
        for part in dialog.parts[0][1:3]:
            qtbot.keyClick(part, Qt.Key.Key_Space)
        until(dialog.apply_button.isEnabled)
        assert [dialog.preview.model().index(1, column).data() for column in (1, 2)] == ["bob", "sadness"]
        assert labels(page.current) == [("", "", "")] * 2
        apply(dialog) if keep else qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert labels(page.current) == [("anna", "happiness", "positive"), ("bob", "sadness", "negative")]


def test_a_part_becomes_a_column_and_the_speakers_and_labels_stay(page, add, opened, apply, until, qtbot):
    add("anna/joy/lab_1.flac", "bob/sad/home_2.flac")
    before = labels(page.current)
    for place, heading, named_first in ((2, "Room type", True), (3, "take", False)):
        dialog = opened(page.details.edit_buttons["pattern"])
        dialog.modes["column"].setChecked(True)
        qtbot.keyClicks(dialog.heading, heading if named_first else "")
        qtbot.keyClick(dialog.parts[0][place], Qt.Key.Key_Space)
        qtbot.keyClicks(dialog.heading, "" if named_first else heading)
        assert dialog.parts[1][2].accessibleName() == "home Room type"
        until(dialog.apply_button.isEnabled)
        apply(dialog)
    assert (labels(page.current), before[0]) == (before, ("anna", "happiness", "positive"))
    assert page.current.clips[1].columns == {"Room type": "home", "take": "2"}


def test_a_participant_sheet_is_previewed_corrected_and_joined(
    page, add, opened, apply, until, answer, click, tmp_path
):
    add(
        *(
            f"P0{n}_{visit}_{room}.flac"
            for n, room in ((1, "lab"), (2, "home"), (3, "lab"))
            for visit in ("pre", "post")
        )
    )
    (tmp_path / "people.csv").write_text("Who,Partner,Group\np1,p2,control\np2,p1,patient\np4,p5,patient\n")
    answer(tmp_path / "people.csv")
    dialog = opened(page.details.edit_buttons["sheet"])
    until(lambda: "Which is the participant" in dialog.job.notice.text())
    pick(dialog.boxes["participant"], "Who")
    until(dialog.apply_button.isEnabled)
    assert [where for _, where in dialog.unmatched.shown] == [
        "people.csv, row 4: p4",
        "P03_post_lab.flac",
        "P03_pre_lab.flac",
    ]
    click(dialog.parts_button)
    parts = dialog.findChild(Dialog)
    parts.heading.setText("room")
    click(parts.parts[0][2])
    until(parts.apply_button.isEnabled)
    assert parts.preview.model().index(2, 2).data() == "home"
    click(parts.apply_button)
    until(lambda: "room" in dialog.corpus.columns)
    cells = [dialog.preview.model().index(2, column).data() for column in range(6)]
    assert cells == ["P02_post_home.flac", "p2", "p1", "patient", "home", "post"]
    assert page.current.speakers == ["P01", "P02", "P03"]
    apply(dialog)
    assert (page.current.speakers, len(page.details.unmatched.shown)) == (["P03", "p1", "p2"], 3)
    dialog = opened(page.details.edit_buttons["sheet"])
    click(dialog.none_button)
    apply(dialog)
    assert (page.current.speakers, page.current.columns) == (["P01", "P02", "P03"], ["room", "visit"])


def test_a_lookalike_is_asked_about(page, add, opened, apply):
    add("11a01Na.flac", "11a01Ta.flac")
    dialog = opened(page.details.answer_button)
    pick(dialog.layouts, "Oréau")
    apply(dialog)
    assert (page.current.layout, page.current.questions) == ("Oréau", ())


def test_a_question_is_answered_by_one_click_and_can_be_changed_later(page, add, opened, apply, click, until):
    add(*(f"{room}/{who}/1.flac" for room in ("lab", "home") for who in ("al", "bo")))
    assert page.current.speakers == ["home", "lab"]
    chooser, *_ = page.details.answer_buttons
    next(each for each in chooser.menu().actions() if each.text() == "Speakers: al, bo").trigger()
    until(lambda: page.current.speakers == ["al", "bo"])
    assert "Which folders" not in page.details.question.text()
    dialog = opened(page.details.edit_buttons["layout"])
    pick(dialog.choices["speaker_folders"], "")
    apply(dialog)
    assert page.current.speakers == []


def test_an_encoding_is_chosen_with_a_preview_and_a_join_is_confirmed(
    page, add, opened, apply, click, until, tmp_path
):
    (tmp_path / "study").mkdir()
    (tmp_path / "study/t.csv").write_bytes("speaker;emotion;dia;utt\nŁódź 1;anger;0;1\n".encode("cp1250"))
    add("dia0_utt1.flac")
    assert "cp1252" in page.details.question.text()
    dialog = opened(page.details.answer_button)
    until(dialog.encodings.isEnabled)
    assert "Łódź 1" in dialog.encodings.itemText(dialog.encodings.findData("cp1250"))
    pick(dialog.encodings, "cp1250")
    apply(dialog)
    until(lambda: "dia{dia}_utt{utt}" in page.details.question.text())
    until(page.details.answer_buttons[0].isVisible)
    click(page.details.answer_buttons[0])
    until(lambda: labels(page.current) == [("Łódź 1", "anger", "negative")])


def test_the_health_check_leads_to_the_clips(page, add, until, click, tmp_path):
    add("a.flac", root="other")
    (tmp_path / "study").mkdir()
    (tmp_path / "study/empty.wav").touch()
    add("x.flac", "y.flac")
    details = page.details
    until(lambda: details.health.count() == 2)
    assert "1 skipped" in details.summary.text()
    details.tabs.setCurrentIndex(HEALTH)
    details.health.setCurrentRow(1)
    assert "also in “other”" in details.health.currentItem().text()
    click(details.show_button)
    assert [page.current.clips[number].recording.path.name for number in details.clips.shown] == ["x.flac"]
    click(details.all_button)
    assert len(details.clips.shown) == 3


def test_a_public_corpus_is_downloaded_and_added(page, opened, click, until, speech, monkeypatch, tmp_path):
    monkeypatch.setenv("XEMO_HOME", str(tmp_path))
    with publisher({f"wav/{path.name}": path.read_bytes() for path in speech[:3]}) as corpus:
        monkeypatch.setattr(public_dialog, "public_corpora", lambda: [corpus])
        dialog = opened(page.public_button)
        click(dialog.buttons["Tiny"])
        until(lambda: page.current)
    assert (page.current.name, page.current.layout, len(page.current.clips)) == ("Tiny", "EmoDB", 3)
    dialog.reject()


def test_recording_two_speakers_gives_an_ordinary_corpus(
    page, opened, click, until, answer, qtbot, microphone, speech, tmp_path
):
    def take(path):
        click(takes.record_button)
        until(lambda: "Recording" in takes.status.text())
        speaker = microphone.speak(path)
        until(lambda: speaker.poll() is not None)
        click(takes.record_button)
        until(lambda: not takes.listener.busy)

    def start(name):
        dialog.speaker.clear()
        qtbot.keyClicks(dialog.speaker, name)
        click(dialog.start_button)

    remember("microphone-notice", "read")
    folder = tmp_path / "ours"
    folder.mkdir()
    soundfile.write(tmp_path / "silence.wav", [0.0] * 8000, 16000)
    dialog = opened(page.record_button)
    takes = dialog.takes
    answer(folder)
    click(dialog.folder_button)
    dialog.sentences.setPlainText("Der Lappen liegt auf dem Eisschrank.")
    start("../anna")
    assert "a name or a code" in dialog.notice.text()
    start("anna")
    take(speech[1])
    kept = (folder / "anna/neutral/01.wav").read_bytes()
    take(tmp_path / "silence.wav")
    assert "not kept" in takes.notice.text()
    assert (folder / "anna/neutral/01.wav").read_bytes() == kept
    click(takes.play_button)
    until(lambda: not takes.play_button.runner.busy)
    click(dialog.next_speaker_button)
    start("bob")
    click(takes.next_button)
    take(speech[0])
    click(dialog.next_speaker_button)
    start("anna")
    assert "2 of 4" in takes.count.text()
    click(dialog.done_button)
    until(lambda: page.details.audio_check)
    assert labels(page.current) == [("anna", "neutral", "neutral"), ("bob", "happiness", "positive")]
    assert page.details.audio_check.statuses == ["ok", "ok"]


def test_clips_have_durations_and_no_empty_columns(window, speech, tmp_path, until):
    folder = folder_of(tmp_path / "mine", ["first.flac", "second.flac"], speech[:2])
    (folder / "broken.wav").write_text("no sound")
    seconds = [soundfile.info(each).duration for each in speech[:2]]
    page = window.show_page("corpora")
    page.add_folders([folder])
    until(lambda: "1 skipped" in page.details.summary.text())
    model = page.details.clips.model()
    titles = [
        model.headerData(at, Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole)
        for at in range(model.columnCount())
    ]
    assert titles == ["File", "Duration", "Status"]
    assert [model.index(at, 1).data() for at in range(3)] == ["", *(f"0:{each:04.1f}" for each in seconds)]
    assert f"{sum(seconds):.0f} s in all" in page.details.summary.text()


def test_durations_come_before_any_audio_is_decoded(speech, tmp_path):
    folder = folder_of(tmp_path / "mine", ["talk.flac"], speech[:1])
    (folder / "labels.csv").write_text("file,start,end,emotion\ntalk.flac,0.2,1,anger\ntalk.flac,1,2,fear\n")
    corpus = load_corpus(folder)
    stated, decoded = AudioChecker().check(corpus, [corpus], SILENT)
    assert not hasattr(stated, "statuses")
    expected = pytest.approx([0.8, min(soundfile.info(speech[0]).duration, 2) - 1], abs=0.01)
    assert (stated.seconds, decoded.seconds) == (expected, expected)


@pytest.mark.parametrize(
    ("rows", "title"),
    [("ID,group\nP01,a\nP02,b", "Participant sheet"), ("file,emotion\nP01_2.flac,joy", "Label table")],
)
def test_a_dropped_table_opens_the_dialog_for_its_kind(page, add, drop, until, tmp_path, rows, title):
    add("P01_2.flac", "P02_2.flac")
    (tmp_path / "t.csv").write_text(rows)
    drop(tmp_path / "t.csv")
    until(lambda: page.findChild(Dialog))
    assert page.findChild(Dialog).windowTitle() == title


def test_clips_are_listed_as_people_count_and_a_table_of_groups_needs_no_labels(page, add, tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study/t.csv").write_text("file,speaker,group\ntake10.flac,P1,a\ntake2.flac,P2,b")
    add("take10.flac", "take2.flac")
    clips = page.current.clips
    assert [clips[at].columns["group"] for at in page.details.clips.shown] == ["b", "a"]
    assert not any("emotions" in note for note in page.current.notes)
