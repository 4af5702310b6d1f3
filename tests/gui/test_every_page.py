import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QWidget,
)

from xemo.corpus.load import load_corpus
from xemo.model.file import load_model
from xemo_gui import theme
from xemo_gui.pages.registry import PAGES
from xemo_gui.workspace.settings import SettingsDialog


@pytest.fixture(params=["empty", "filled"])
def pages(request, window, corpora, small_model):
    if request.param == "filled":
        window.project.put_corpus(load_corpus(corpora / "turev"))
        window.project.set_model(load_model(small_model))
    return [window.show_page(name) for name in PAGES]


def test_every_page_fits_a_small_screen_with_names_for_its_controls(window, pages):
    size = window.minimumSizeHint()
    assert size.width() <= 1240
    assert size.height() <= 650
    nameless = [
        (type(page).__name__, type(widget).__name__)
        for page in pages
        for widget in page.findChildren(QWidget)
        if isinstance(widget, QAbstractButton | QComboBox | QLineEdit | QAbstractItemView)
        and not isinstance(widget, QHeaderView)
        and widget.window() is window
        and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
        and not widget.accessibleName()
    ]
    assert nameless == []
    guessing = [
        each.text() for each in window.findChildren(QLabel) if each.textFormat() == Qt.TextFormat.AutoText
    ]
    assert [text for text in guessing if "turev" in text] == []


def test_each_page_has_a_shortcut(window, qtbot):
    for number, name in enumerate(PAGES, 1):
        qtbot.keyClick(window, str(number), Qt.KeyboardModifier.ControlModifier)
        assert window.current_page == name


def test_the_look_follows_the_system(window, app):
    for scheme, dark in ((Qt.ColorScheme.Dark, True), (Qt.ColorScheme.Light, False)):
        app.styleHints().colorSchemeChanged.emit(scheme)
        assert (window.grab().toImage().pixelColor(600, 80).lightness() < 128) == dark


def test_dark_mode_outranks_the_system_until_it_is_given_back(window, app, click, request):
    def is_dark():
        return window.grab().toImage().pixelColor(600, 80).lightness() < 128

    request.addfinalizer(lambda: theme.choose_look(""))
    window.controller.show_settings()
    settings = window.findChild(SettingsDialog)
    assert not (is_dark() or settings.dark_mode.isChecked())
    settings.dark_mode.click()
    assert is_dark()
    app.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Light)
    assert is_dark()
    click(settings.system_button)
    assert not (is_dark() or settings.dark_mode.isChecked())
    settings.close()


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK])
def test_text_has_the_contrast_that_wcag_asks_for(colours):
    def luminance(colour):
        channels = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        linear = [
            value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels
        ]
        return 0.05 + 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    pairs = [
        (text, colours.surface) for text in (colours.text, colours.muted, colours.negative, colours.positive)
    ]
    for pair in [*pairs, (colours.neutral, colours.surface), (colours.on_accent, colours.accent)]:
        assert max(map(luminance, pair)) / min(map(luminance, pair)) >= 4.5
