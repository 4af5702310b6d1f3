"""Saying which public corpus a folder is, and which tier of its annotations has the labels."""

from PySide6.QtWidgets import QWidget

from xemo.corpus.clips import Corpus
from xemo.corpus.layouts import layouts
from xemo.language import tr
from xemo_gui.pages.corpora.settings_dialog import CorpusSettingsDialog
from xemo_gui.widgets.basics import STRETCH, choice, column, fill, label, row


class LayoutDialog(CorpusSettingsDialog):
    def __init__(self, parent: QWidget, corpus: Corpus) -> None:
        super().__init__(parent, tr("Which corpus is this?"), corpus)
        report, automatic = corpus.report, (tr("Let XEmo work it out"), None)
        names = sorted(
            (each.name for each in layouts()), key=lambda name: (name not in report.lookalikes, name.lower())
        )
        self.layouts, self.tiers = choice(tr("Corpus"), 30), choice(tr("Tier with the labels"), 24)
        home_made = tr("None of these: my own folders"), ""
        fill(self.layouts, [automatic, *((name, name) for name in names), home_made], self.settings.layout)
        tiers = ((name, name) for name in report.tiers)
        fill(self.tiers, [automatic, *tiers, (tr("None"), "")], self.settings.tier)
        boxes = [self.layouts, self.tiers] if report.tiers else [self.layouts]
        self.lay_out_with_preview(
            tr("Public corpora put the speaker and the emotion in their file names, each in its own way."),
            row(*(column(label(box.accessibleName(), "muted"), box, spacing=2) for box in boxes), STRETCH),
        )
        self.layouts.activated.connect(lambda: self.change(layout=self.layouts.currentData(), pattern=None))
        self.tiers.activated.connect(lambda: self.change(tier=self.tiers.currentData()))
