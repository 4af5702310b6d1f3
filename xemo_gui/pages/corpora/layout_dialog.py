"""Saying which public corpus a folder is, or else what its folders and tiers are."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from xemo.corpus.clips import Corpus
from xemo.corpus.sources.layouts import layouts
from xemo.language import tr
from xemo_gui.pages.corpora.settings_dialog import CorpusSettingsDialog
from xemo_gui.widgets.basics import choice, column, fill, label

CHOICES = {
    "speaker_folders": tr("Folders that are speakers"),
    "speaker_names": tr("Names that are speakers"),
    "emotion_folders": tr("Folders that are emotions"),
    "formats": tr("Recordings in several formats"),
    "labels_from": tr("Labels in tables that you did not choose"),
}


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
        questions = {each.topic: each for each in report.choices if each.topic in CHOICES}
        self.choices = {setting: choice(CHOICES[setting], 24) for setting in questions}
        for setting, box in self.choices.items():
            answers = ((each.title, each.value) for each in questions[setting].answers)
            fill(box, [automatic, *answers], getattr(self.settings, setting))
            box.activated.connect(partial(self._choose, setting))
        grid = QGridLayout()
        for place, box in enumerate([*boxes, *self.choices.values()]):
            grid.addLayout(column(label(box.accessibleName(), "muted"), box, spacing=2), *divmod(place, 3))
        self.lay_out_with_preview(
            tr("A public corpus is known by its file names. Your own folders may be speakers or emotions."),
            grid,
        )
        self.layouts.activated.connect(lambda: self.change(layout=self.layouts.currentData(), pattern=None))
        self.tiers.activated.connect(lambda: self.change(tier=self.tiers.currentData()))

    def _choose(self, setting: str, _: int) -> None:
        self.change(**{setting: self.choices[setting].currentData()})
