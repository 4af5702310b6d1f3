"""Ticking the values of each column, and the participants, that a study keeps."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from xemo.language import tr
from xemo.study.data import StudyData
from xemo_gui.widgets.basics import STRETCH, button, label, row
from xemo_gui.widgets.dialog import Dialog

_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class FilterDialog(Dialog):
    def __init__(self, parent: QWidget, data: StudyData, filters: Mapping[str, Sequence[str]]) -> None:
        super().__init__(parent, tr("Filter"))
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setAccessibleName(tr("Values to keep"))
        self.boxes: dict[str, dict[str, QTreeWidgetItem]] = {}
        for name in dict.fromkeys([*data.filterable_columns, *filters, "speaker"]):
            branch = QTreeWidgetItem(self.tree, [tr("Participants") if name == "speaker" else name])
            branch.setFlags(branch.flags() | Qt.ItemFlag.ItemIsAutoTristate)
            self.boxes[name] = {
                value: QTreeWidgetItem(branch, [value or tr("(empty)")]) for value in data.column(name).values
            }
            for level, box in self.boxes[name].items():
                box.setCheckState(0, _TICKED if level in filters.get(name, [level]) else _UNTICKED)
            branch.setExpanded(name in filters or branch.childCount() <= 6)
        self.apply_button = button(tr("Apply"), "check", self.accept, primary=True)
        self.apply_button.setDefault(True)
        self.all_button = button(tr("Keep all"), "restore", self._tick_all)
        buttons = row(self.all_button, STRETCH, button(tr("Cancel"), "close", self.reject), self.apply_button)
        self.lay_out(label(tr("Only speech with the ticked values is compared.")), (self.tree, 1), buttons)
        self.tree.itemChanged.connect(lambda: self.apply_button.setEnabled(all(self.filters.values())))
        self.resize(440, 520)

    @property
    def filters(self) -> dict[str, tuple[str, ...]]:
        """The ticked values of each column in which some value is unticked."""
        ticked = {
            name: tuple(level for level, box in boxes.items() if box.checkState(0) == _TICKED)
            for name, boxes in self.boxes.items()
        }
        return {name: kept for name, kept in ticked.items() if len(kept) < len(self.boxes[name])}

    def _tick_all(self) -> None:
        for boxes in self.boxes.values():
            for box in boxes.values():
                box.setCheckState(0, _TICKED)
