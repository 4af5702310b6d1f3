"""Listing the methods in a drop-down list, under the papers that they come from."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QComboBox

from xemo.adapt.table import METHODS
from xemo.compare.papers import by_paper
from xemo_gui.widgets.basics import tooltip


def fill_with_methods(box: QComboBox, current: str | None, first: str = "") -> None:
    """Replace the entries with all the methods, and show the current one.

    `first` is the text of an entry above them, whose value is None.
    """
    box.clear()
    if first:
        box.addItem(first)
    entries, bold = box.model(), box.font()
    assert isinstance(entries, QStandardItemModel)
    bold.setBold(True)
    for paper, names in by_paper(METHODS).items():
        box.addItem(paper)
        heading = entries.item(box.count() - 1)
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        heading.setFont(bold)
        for name in names:
            box.addItem(METHODS[name].title, name)
            entries.item(box.count() - 1).setToolTip(tooltip(METHODS[name].summary))
    box.setCurrentIndex(box.findData(current) if current else 0)
