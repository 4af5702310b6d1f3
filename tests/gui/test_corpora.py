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
    QInputDialog,
    QWidget,
)

from made_up import folder_of
from publisher import publisher
from window_fixtures import cells_of
from xemo.corpus.load import load_corpus
from xemo.corpus.sources.label_tables.times import UNITS
from xemo.progress import SILENT
from xemo_gui.pages.corpora import public_dialog
from xemo_gui.pages.corpora.audio_check import AudioChecker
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
        until(lambda: page.current and page.current.root == folder and page.details.editor.is_ready)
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
def editor(page):
    return page.details.editor


@pytest.fixture
def apply(editor, until, click):
    def press(dialog):
        until(dialog.apply_button.isEnabled)
        click(dialog.apply_button)
        until(lambda: editor.is_ready)

    return press


@pytest.fixture
def choose(editor, until):
    """Goes down the Columns menu by the beginnings of its entries, and waits for the outcome."""

    def go(*path):
        menu = editor.menu
        for start in path:
            menu.aboutToShow.emit()
            until(lambda: not editor.menu.label_table.reader.busy)
            action = next(each for each in menu.actions() if each.text().startswith(start))
            menu = action.menu()
        action.trigger()
        until(lambda: editor.is_ready)

    return go


@pytest.fixture
def reply(editor, until, click):
    """Presses the answer that has this text."""

    def press(text):
        button = next(each for each in editor.prompt.answer_buttons if text in each.text())
        until(button.isVisible)
        click(button)
        until(lambda: editor.is_ready)

    return press


def pick(box, value):
    assert box.isEnabled()
    assert box.findData(value) >= 0
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def labels(corpus):
    return [(clip.recording.speaker, clip.emotion, clip.valence) for clip in corpus.clips]


def test_a_table_is_chosen_its_ambiguity_settled_and_its_unknown_label_answered(
    page, editor, add, choose, opened, apply, answer, until, click, tmp_path, drop
):
    folder = add("1.flac", "2.flac", "3.flac")
    (tmp_path / "t.csv").write_text(
        "file;who;rater 1;rater 2\n1;anna;joy;sad\n2;bob;grumpy;sad\n9;bob;joy;sad\n"
    )
    answer(tmp_path / "t.csv")
    choose("Label table", "Choose a table")
    assert "several columns" in editor.job.notice.text()
    assert page.current.settings.table is None
    choose("Label table", "Emotion", "rater 1")
    choose("Label table", "Speaker", "who")
    assert editor.tabs.isTabVisible(editor.tabs.indexOf(page.details.unmatched))
    assert [where for _, where in page.details.unmatched.shown] == ["t.csv, row 4: 9", "3.flac"]

    assert "“grumpy”" in editor.prompt.question.text()
    dialog = opened(editor.prompt.answer_buttons[-1])
    pick(dialog.valences["grumpy"], "negative")
    pick(dialog.emotions["joy"], "surprise")
    apply(dialog)
    expected = [("anna", "surprise", "positive"), ("bob", "grumpy", "negative"), ("", "", "")]
    assert labels(page.current) == labels(load_corpus(folder, page.current.settings)) == expected
    assert "grumpy" not in editor.prompt.question.text()

    before = page.current
    drop(folder)
    until(lambda: page.current is not before and page.details.export_button.isEnabled())
    assert labels(page.current) == expected
    answer(tmp_path / "out.csv")
    click(page.details.export_button)
    until((tmp_path / "out.csv").exists)
    assert "status,rater 2" in (tmp_path / "out.csv").read_text("utf-8-sig")


def test_thresholds_for_ratings_keep_the_table_confirmed(
    page, editor, add, opened, apply, click, until, tmp_path
):
    (tmp_path / "study").mkdir()
    (tmp_path / "study/ratings.csv").write_text("file,valence\n1.flac,1\n2.flac,3.4\n3.flac,5\n")
    add("1.flac", "2.flac", "3.flac")
    click(page.details.confirm_button)
    until(lambda: editor.is_ready)
    assert "scale from 1 to 5" in editor.prompt.question.text()
    dialog = opened(editor.prompt.answer_buttons[-1])
    dialog.above.stepUp()
    apply(dialog)
    assert [clip.valence for clip in page.current.clips] == ["negative", "neutral", "positive"]
    assert (page.current.questions, page.current.manifest.confirmed, page.current.update) == ((), True, None)


def test_parts_of_the_names_become_the_speaker_the_emotion_and_the_visit(page, add, choose):
    add("anna_joy_lab.flac", "anna_sad_home.flac", "bob_sad_lab.flac", "bob_joy_home.flac")
    choose("The participant", "A part", "anna, bob")
    choose("The emotion", "A part", "joy, sad")
    choose("The visit", "A part", "home, lab")
    assert labels(page.current)[1:3] == [("anna", "sadness", "negative"), ("bob", "happiness", "positive")]
    assert page.details.editor.contents.visits == ["home", "lab"]
    choose("The visit", "There are no visits")
    choose("The participant", "A part", "home, lab")
    assert page.current.speakers == ["anna home", "anna lab", "bob home", "bob lab"]
    choose("The participant", "A part", "home, lab")
    assert page.current.speakers == ["anna", "bob"]


def test_people_who_share_a_code_are_told_apart(page, add, choose):
    add(*(f"P0{number}_{room}.flac" for number in (1, 2) for room in ("left", "right")))
    assert page.current.speakers == ["P01", "P02"]
    choose("The participant", "People who share", "left, right")
    assert len(page.current.speakers) == 4


def test_a_pattern_is_typed_and_cleared(page, add, choose, monkeypatch):
    add("p07H12.flac", "p08S01.flac")
    before = labels(page.current)
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, text: ("{speaker:3}{emotion:1}*", True))
    choose("Read the names by a pattern")
    assert [each[:2] for each in labels(page.current)] == [("p07", "h"), ("p08", "s")]
    choose("Stop using the pattern")
    assert (page.current.settings.pattern, labels(page.current)) == (None, before)


def test_a_part_becomes_a_column_and_the_speakers_and_labels_stay(page, add, choose, monkeypatch):
    add("anna/joy/lab_1.flac", "bob/sad/home_2.flac")
    before = labels(page.current)
    monkeypatch.setattr(QInputDialog, "getText", lambda *_: ("Room type", True))
    choose("Add a column", "A part", "lab…")
    assert (labels(page.current), before[0]) == (before, ("anna", "happiness", "positive"))
    assert page.current.clips[1].columns["Room type"] == "home"
    choose("Add a column", "Remove “Room type”")
    assert "Room type" not in page.current.columns


def test_a_participant_sheet_is_added_asked_about_and_dropped(
    page, editor, add, choose, reply, until, answer, click, tmp_path
):
    add(*(f"P0{number}_{visit}.flac" for number in (1, 2, 3) for visit in ("pre", "post")))
    (tmp_path / "people.csv").write_text("Who,Partner,Group\np1,p2,control\np2,p1,patient\np4,p5,patient\n")
    answer(tmp_path / "people.csv")
    click(editor.sheet_button)
    until(lambda: editor.is_ready)
    assert "could each be the participant" in editor.prompt.question.text()
    reply("“Partner”")
    assert (page.current.clips[0].columns["Group"], page.current.questions) == ("patient", ())
    choose("The participant", "A column of the sheet", "Who")
    assert page.current.clips[0].columns["Group"] == "control"
    assert "2 not in the sheet" in editor.counts.text()
    choose("Participant sheet", "Use no sheet")
    assert (page.current.speakers, page.current.columns) == (["P01", "P02", "P03"], ["visit"])


def test_a_lookalike_is_asked_about(page, add, reply, choose):
    add("11a01Na.flac", "11a01Ta.flac")
    reply("Oréau")
    assert (page.current.layout, page.current.questions) == ("Oréau", ())
    choose("Public corpus", "EmoDB")
    assert page.current.layout == "EmoDB"


def test_a_question_is_answered_by_one_click_and_can_be_changed_later(page, editor, add, reply, choose):
    add(*(f"{room}/{who}/1.flac" for room in ("lab", "home") for who in ("al", "bo")))
    assert page.current.speakers == ["home", "lab"]
    reply("Speakers: al, bo")
    assert page.current.speakers == ["al", "bo"]
    assert "Which folders" not in editor.prompt.question.text()
    choose("The participant", "No folder is a speaker")
    assert page.current.speakers == []


def test_an_encoding_is_chosen(page, editor, add, choose, reply, tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study/t.csv").write_bytes("speaker;emotion;file\nŁódź 1;anger;a\n".encode("cp1250"))
    add("a.flac")
    assert "cp1252" in editor.prompt.question.text()
    reply("Łódź 1")
    assert labels(page.current) == [("Łódź 1", "anger", "negative")]
    choose("Label table", "Encoding", "“£ód")
    assert page.current.speakers == ["Łódź 1".encode("cp1250").decode("cp1252")]


def test_a_tables_times_get_another_unit(page, add, choose, tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study/t.csv").write_text("file,start,end,emotion\ntalk.flac,0,1,anger\n")
    add("talk.flac")
    choose("Label table", "Unit of the times", UNITS["min"])
    assert page.current.clips[0].recording.span == (0, 60)


def test_the_health_check_leads_to_the_clips(page, editor, add, until, click, tmp_path):
    add("a.flac", root="other")
    (tmp_path / "study").mkdir()
    (tmp_path / "study/empty.wav").touch()
    add("x.flac", "y.flac")
    details = page.details
    until(lambda: details.health.count() == 2)
    assert "1 skipped" in details.summary.text()
    editor.tabs.setCurrentWidget(details.health_tab)
    details.health.setCurrentRow(1)
    assert "also in “other”" in details.health.currentItem().text()
    click(details.show_button)
    assert [cells[0] for cells in cells_of(editor.recordings.table)] == ["x.flac"]
    click(editor.recordings.all_button)
    assert len(editor.recordings.table.shown) == 3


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
    until(lambda: page.details.editor.is_ready)
    table = page.details.editor.recordings.table
    assert [each.title for each in table.columns][:2] == ["File", "Participant"]
    assert not {"Emotion", "Valence"} & {each.title for each in table.columns}
    assert [cells[-2] for cells in cells_of(table)] == ["", *(f"0:{each:04.1f}" for each in seconds)]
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
    ("rows", "setting"), [("ID,group\nP01,a\nP02,b", "sheet"), ("file,emotion\nP01_2.flac,joy", "table")]
)
def test_a_dropped_table_is_used_as_its_kind(page, add, drop, until, tmp_path, rows, setting):
    add("P01_2.flac", "P02_2.flac")
    (tmp_path / "t.csv").write_text(rows)
    drop(tmp_path / "t.csv")
    until(lambda: page.current.settings.files)
    assert list(page.current.settings.files) == [setting]


def test_clips_are_listed_as_people_count_and_a_table_of_groups_needs_no_labels(page, add, tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study/t.csv").write_text("file,speaker,group\ntake10.flac,P1,a\ntake2.flac,P2,b")
    add("take10.flac", "take2.flac")
    assert [line.value("group") for line in page.details.editor.recordings.table.shown] == ["b", "a"]
    assert not any("emotions" in note for note in page.current.notes)
