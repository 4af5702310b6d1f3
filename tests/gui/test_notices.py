import pytest
from PySide6.QtWidgets import QDialog

from xemo_gui.widgets import notice as notices
from xemo_gui.widgets.basics import button, column
from xemo_gui.widgets.notice import Notice


def on_show(window):
    return [each for each in window.findChildren(Notice) if each.banner.isVisible()]


def test_the_most_important_message_shows_and_the_next_takes_its_place(window, click):
    page, controller = window.show_page("corpora"), window.controller
    controller.unsaved.say("unsaved", problem=True)
    page.loading.notice.say("problem", problem=True)
    controller.notice.say("question", button("Yes", "check"))
    page.checking.notice.warn("warning")
    controller.missing.notice.say("note")
    seen = []
    while shown := on_show(window):
        (only,) = shown
        seen.append((only.text(), only.more_button.isVisible() and only.more_button.text()))
        only.clear()
    assert seen == [
        ("unsaved", "4 more messages"),
        ("problem", "3 more messages"),
        ("question", "2 more messages"),
        ("warning", "1 more message"),
        ("note", False),
    ]


def test_a_message_on_another_page_or_in_a_dialog_hides_none(window):
    window.controller.notice.say("note")
    window.show_page("corpora").loading.notice.say("problem", problem=True)
    assert [each.text() for each in on_show(window)] == ["problem"]
    window.show_page("train")
    dialog, own = QDialog(window), Notice()
    dialog.setLayout(column(own))
    dialog.show()
    own.say("in the dialog", problem=True)
    assert {each.text() for each in on_show(window)} == {"note", "in the dialog"}
    dialog.close()
    window.show_page("corpora")
    assert [each.text() for each in on_show(window)] == ["problem"]


@pytest.mark.parametrize("kind", ["say", "warn"])
def test_a_confirmation_never_hides_a_message_and_goes_by_itself(window, until, monkeypatch, kind):
    monkeypatch.setattr(notices, "_CONFIRMATION_MILLISECONDS", 1)
    window.controller.layout().addWidget(saved := Notice())
    caution = window.controller.notice
    getattr(caution, kind)("The recordings were not all made alike.")
    saved.confirm("Saved as report.html", button("Open it", "check"))
    assert set(on_show(window)) == {caution, saved}
    assert not (caution.more_button.isVisible() or saved.more_button.isVisible())
    until(lambda: on_show(window) == [caution])
    assert saved.text() == ""
