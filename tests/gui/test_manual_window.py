"""Help opens the manual at the right place, and all that it links to or shows is there."""

import pytest
import shiboken6
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QTextCursor, QTextDocument
from PySide6.QtWidgets import QWidget

from xemo_gui import theme
from xemo_gui.help import manual
from xemo_gui.help.topics import TOPICS
from xemo_gui.help.window import HelpWindow
from xemo_gui.pages.registry import PAGES

FILES = sorted(path.name for path in manual.FOLDER.glob("*.md"))


@pytest.fixture
def viewer(app, qtbot):
    qtbot.addWidget(parent := QWidget())
    viewer = HelpWindow(parent)
    viewer.open_at(manual.CONTENTS)
    qtbot.waitExposed(viewer)
    yield viewer
    shiboken6.delete(viewer)


@pytest.fixture(autouse=True)
def opened(monkeypatch):
    """What was handed to the web browser."""
    monkeypatch.setattr(QDesktopServices, "openUrl", (urls := []).append)
    return urls


def fragments(browser):
    block = browser.document().begin()
    while block.isValid():
        yield from ((each.fragment().position(), each.fragment().charFormat()) for each in block)
        block = block.next()


def place(browser, position):
    cursor = QTextCursor(browser.document())
    cursor.setPosition(position)
    return browser.cursorRect(cursor)


def assert_shows(browser, address):
    page, _, anchor = address.partition("#")
    assert browser.page == page
    assert page in FILES
    at = next(at for at, style in fragments(browser) if not anchor or anchor in style.anchorNames())
    assert browser.viewport().rect().contains(place(browser, at).center()), address


def click_link(qtbot, browser, fits):
    at, style = next(each for each in fragments(browser) if fits(each[1].anchorHref()))
    cursor = QTextCursor(browser.document())
    cursor.setPosition(at)
    browser.setTextCursor(cursor)
    qtbot.mouseClick(
        browser.viewport(), Qt.MouseButton.LeftButton, pos=place(browser, at + 1).center() + QPoint(1, 0)
    )
    return style.anchorHref()


def test_f1_opens_each_page_at_its_own_topic(window, qtbot):
    for name in PAGES:
        window.show_page(name)
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        qtbot.keyClick(window, Qt.Key.Key_F1)
        qtbot.waitUntil(lambda: bool(window.findChildren(HelpWindow)))
        (viewer,) = window.findChildren(HelpWindow)
        qtbot.waitUntil(viewer.isActiveWindow)
        assert_shows(viewer.browser, TOPICS[name])
    next(action for action in window.findChildren(QAction) if action.text() == "&Glossary").trigger()
    qtbot.waitUntil(lambda: "UAR (unweighted average recall)" in viewer.browser.toPlainText())
    qtbot.keyClick(viewer.browser, Qt.Key.Key_Escape)
    assert not viewer.isVisible()


@pytest.mark.parametrize("page", FILES)
def test_links_lead_somewhere_and_pictures_load(viewer, page, qtbot, opened):
    browser = viewer.browser
    viewer.open_at(page)
    styles = [style for _, style in fragments(browser)]
    for name in [style.toImageFormat().name() for style in styles if style.isImageFormat()]:
        assert browser.document().resource(QTextDocument.ResourceType.ImageResource, QUrl(name)).width() > 300
    for link in {style.anchorHref() for style in styles} - {""}:
        if not link.startswith("https://"):
            browser.show_topic(page)
            click_link(qtbot, browser, link.__eq__)
            assert_shows(browser, page + link if link.startswith("#") else link)
    assert not opened


def test_pictures_shrink_with_the_window(viewer, qtbot):
    viewer.open_at("training.md")
    viewer.resize(700, 500)
    qtbot.waitUntil(lambda: viewer.browser.width() < 500)
    qtbot.waitUntil(lambda: viewer.browser.document().size().width() <= viewer.browser.viewport().width())


def test_a_click_follows_a_link_and_back_returns(viewer, qtbot, click):
    assert not viewer.back.isEnabled()
    click_link(qtbot, viewer.browser, lambda link: link == "glossary.md")
    assert viewer.browser.toPlainText().startswith("Glossary")
    assert viewer.topics.currentItem().text() == "Glossary"
    click(viewer.back)
    assert viewer.browser.toPlainText().startswith("Contents")
    assert viewer.topics.currentItem().text() == "Contents"


def test_an_outside_link_goes_to_the_web_browser_when_clicked(viewer, qtbot, opened):
    viewer.open_at("responsible-use.md")
    assert not opened
    link = click_link(qtbot, viewer.browser, lambda link: link.startswith("https://"))
    assert opened == [QUrl(link)]
    assert viewer.browser.page == "responsible-use.md"


def test_search_finds_a_section_and_shows_the_words(viewer, qtbot):
    qtbot.keyClicks(viewer.search, "RECALL unweighted\r")
    browser = viewer.browser
    assert browser.page == "glossary.md"
    marks = browser.extraSelections()
    assert {mark.cursor.selectedText() for mark in marks} == {"recall", "unweighted"}
    assert browser.viewport().rect().contains(browser.cursorRect(marks[0].cursor))
    assert manual.search(["ecall"]) == []
    viewer.search.setText("<b>(zzz")
    assert [viewer.topics.item(row).text() for row in range(viewer.topics.count())] == ["Nothing was found."]
    assert browser.page == "glossary.md"


def test_the_page_follows_the_dark_look_and_keeps_its_place(viewer, monkeypatch):
    viewer.open_at("benchmarks.md")
    viewer.browser.verticalScrollBar().setValue(400)
    with monkeypatch.context() as patch:
        patch.setattr(theme.look, "colours", theme.DARK)
        theme.look.changed.emit()
    links = [style for _, style in fragments(viewer.browser) if style.anchorHref()]
    scrolled = viewer.browser.verticalScrollBar().value()
    theme.look.changed.emit()
    assert {style.foreground().color().name() for style in links} == {theme.DARK.accent}
    assert scrolled == 400
