"""Saying what each label means, and where ratings turn from negative to positive."""

from collections import Counter
from functools import partial

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QGridLayout, QScrollArea, QWidget

from xemo.corpus.assemble import corpus_of
from xemo.corpus.clips import Corpus
from xemo.corpus.report import LabelUse, Ratings
from xemo.corpus.settings import Thresholds
from xemo.data.tasks import NEGATIVE, NEUTRAL, POSITIVE
from xemo.language import tr, trn
from xemo.text.emotions import usual_valences
from xemo_gui.theme import marked
from xemo_gui.widgets.basics import STRETCH, LayoutItem, button, choice, column, fill, label, panel, row
from xemo_gui.widgets.dialog import Dialog
from xemo_gui.widgets.job_bar import JobBar

MOST_LABELS = 60


class LabelsDialog(Dialog):
    applied = Signal(object)
    """Carries the settings that the user chose."""

    def __init__(self, parent: QWidget, corpus: Corpus) -> None:
        super().__init__(parent, tr("Labels and valence"))
        self.corpus, self.settings = corpus, corpus.settings
        self.job, self.outcome = JobBar(), label(kind="muted")
        self.apply_button = button(tr("Apply"), "check", self.accept, primary=True)
        self.apply_button.setDefault(True)
        self.accepted.connect(lambda: self.applied.emit(self.settings))
        self.emotions: dict[str, QComboBox] = {}
        self.valences: dict[str, QComboBox] = {}
        self.reset_button = button(
            tr("Back to the usual"), "restore", partial(self.change, labels={}, valences={})
        )
        report = corpus.report
        controls = [self._thresholds(report.ratings)] if report.ratings else []
        controls += [(self._mapping(report.labels), 1)] if report.labels else [STRETCH]
        advice = tr(
            "Say what each label means: its emotion, and its valence (how negative or positive it is). "
            "With only two classes, neutral counts as positive."
        )
        buttons = row(
            self.reset_button, STRETCH, button(tr("Cancel"), "close", self.reject), self.apply_button
        )
        self.lay_out(label(advice), *controls, self.job, self.outcome, buttons)
        self.resize(820, 520 if report.labels else 240)
        self._show(corpus)
        if report.ratings and not self.settings.thresholds:
            self._set_thresholds()

    def change(self, **changes: object) -> None:
        """Work out what the labels would mean. Nothing can be applied until that is on show."""
        self.settings = settings = self.settings.changed(**changes)
        self.apply_button.setEnabled(False)
        corpus = self.corpus
        self.job.runner.start(
            lambda progress: corpus_of(corpus.root, corpus.manifest, settings, corpus.report, None, progress),
            self._show,
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Make the mouse wheel scroll the list, and never change a label that it passes over."""
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False

    def _mapping(self, uses: tuple[LabelUse, ...]) -> QWidget:
        """Make the grid in which each label is given an emotion and a valence."""
        grid = QGridLayout()
        for place, title in enumerate((tr("Label"), tr("Clips"), tr("Emotion"), tr("Valence"))):
            grid.addWidget(label(title, "muted"), 0, place)
            grid.setColumnStretch(place, 1 if place == 1 else 3)
        for number, use in enumerate(
            sorted(uses, key=lambda use: (use.settled, -use.clips))[:MOST_LABELS], 1
        ):
            emotion = self.emotions[use.word] = choice(tr("Emotion of “{}”").format(use.word))
            valence = self.valences[use.word] = choice(tr("Valence of “{}”").format(use.word))
            for box in (emotion, valence):
                box.installEventFilter(self)
            emotion.activated.connect(partial(self._set_emotion, use.word))
            valence.activated.connect(partial(self._set_valence, use.word))
            for place, widget in enumerate((label(use.word[:80]), label(f"{use.clips:,}"), emotion, valence)):
                grid.addWidget(widget, number, place)
        grid.setContentsMargins(0, 0, 8, 0)
        hidden = len(uses) - MOST_LABELS
        more = trn(
            "{:,} more label is not shown. Is the right column or part chosen?",
            "{:,} more labels are not shown. Is the right column or part chosen?",
            hidden,
        )
        rest = [label(more.format(hidden))] if hidden > 0 else []
        area = QScrollArea(widgetResizable=True)
        area.setWidget(panel(column(*rest, grid, STRETCH)))
        return area

    def _thresholds(self, ratings: Ratings) -> LayoutItem:
        """Make the fields that say which ratings are negative and which are positive."""
        middle = (ratings.lowest + ratings.highest) / 2
        start = ratings.thresholds or Thresholds(negative_below=middle, positive_above=middle)
        self.below, self.above = QDoubleSpinBox(), QDoubleSpinBox()
        parts: list[LayoutItem] = [
            label(
                tr("The ratings run from {:g} to {:g}.").format(ratings.lowest, ratings.highest), wrap=False
            )
        ]
        for box, name, value in (
            (self.below, tr("Negative below"), start.negative_below),
            (self.above, tr("Positive above"), start.positive_above),
        ):
            box.setAccessibleName(name)
            box.setRange(-1e4, 1e4)
            box.setSingleStep(0.5 if ratings.highest - ratings.lowest > 2 else 0.1)
            box.setKeyboardTracking(False)
            box.setValue(value)
            parts += [label(name, wrap=False), box]
        self.below.valueChanged.connect(lambda value: self.above.setValue(max(value, self.above.value())))
        self.above.valueChanged.connect(lambda value: self.below.setValue(min(value, self.below.value())))
        self.below.valueChanged.connect(self._set_thresholds)
        self.above.valueChanged.connect(self._set_thresholds)
        return row(*parts, label(tr("The rest are neutral."), wrap=False), STRETCH, spacing=10)

    def _set_thresholds(self) -> None:
        self.change(
            thresholds=Thresholds(negative_below=self.below.value(), positive_above=self.above.value())
        )

    def _set_emotion(self, word: str, _: int) -> None:
        # With no emotion, a label keeps its valence. "Neutral" would name the emotion again.
        valence = self.valences[word].currentData()
        meant = self.emotions[word].currentData() or (valence if valence in (NEGATIVE, POSITIVE) else "")
        self.change(labels=self.settings.labels | {word: meant})

    def _set_valence(self, word: str, _: int) -> None:
        """Store the valence that was chosen for a label, under its emotion if it has one."""
        valence, emotion = self.valences[word].currentData(), self.emotions[word].currentData()
        if valence is None:
            return
        if emotion:
            self.change(valences=self.settings.valences | {emotion: valence})
        else:
            self.change(labels=self.settings.labels | {word: valence})

    def _show(self, corpus: Corpus) -> None:
        """Count the clips of each valence under the chosen meanings."""
        self.corpus = corpus
        clips = Counter(clip.valence for clip in corpus.clips)
        counts = tr("Clips: {:,} negative · {:,} neutral · {:,} positive · {:,} with no valence")
        self.outcome.setText(counts.format(*(clips[each] for each in (NEGATIVE, NEUTRAL, POSITIVE, ""))))
        self.apply_button.setEnabled(True)
        for use in self.corpus.report.labels:
            if use.word in self.emotions:
                names = dict.fromkeys([*usual_valences(), use.emotion or use.word.lower()])
                emotions = [(name, name) for name in names if name not in (NEGATIVE, POSITIVE)]
                fill(self.emotions[use.word], [(tr("No emotion"), ""), *emotions], use.emotion)
                valences = [(marked(name), name) for name in (NEGATIVE, NEUTRAL, POSITIVE)]
                asking = [] if use.settled else [(tr("? Please choose"), None)]
                entries: list[tuple[str, object]] = [*asking, *valences, (tr("None: leave it out"), "")]
                rated = bool(self.corpus.report.ratings and use.emotion)
                box = self.valences[use.word]
                fill(
                    box,
                    [(tr("By each clip's rating"), None)] if rated else entries,
                    use.valence if use.settled else None,
                )
                box.setEnabled(not rated)
