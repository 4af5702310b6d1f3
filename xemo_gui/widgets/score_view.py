"""A score: UAR and accuracy with their intervals beside chance, each class's recall, and the confusion."""

from PySide6.QtWidgets import QWidget

from xemo.data.tasks import NEGATIVE, POSITIVE
from xemo.evaluate.metrics import Score
from xemo.language import tr
from xemo_gui.widgets.bars import Bar, Bars
from xemo_gui.widgets.basics import STRETCH, card, column, label, row
from xemo_gui.widgets.confusion import ConfusionMatrix


class ScoreView(QWidget):
    """Lays a score out as three cards: the headline figures, the recalls and the confusion matrix."""

    def __init__(self) -> None:
        super().__init__()
        self.uar, self._interval, self._accuracy = label(kind="figure"), label(), label(kind="muted")
        self.recalls = Bars(tr("Right answers (%)"))
        self.confusion = ConfusionMatrix()
        self.headline = headline = card(
            label(tr("Share right, averaged over the classes (UAR)"), "heading"),
            self.uar,
            self._interval,
            self._accuracy,
        )
        recalls = card(label(tr("Share right in each class (recall)"), "heading"), self.recalls, STRETCH)
        confusion = card(
            label(tr("What was taken for what (confusion)"), "heading"),
            (self.confusion.with_axes(), 1),
        )
        self.setLayout(row((column(headline, (recalls, 1), spacing=12), 3), (confusion, 4), spacing=12))

    def set_score(self, score: Score) -> None:
        """Show a score's UAR, accuracy, recalls and confusion matrix."""
        self.uar.setText(f"{score.uar.value:.1f}%")
        self._interval.setText(
            tr("95% interval {:.1f} to {:.1f}. Guessing gives {:.1f}.").format(
                score.uar.low, score.uar.high, score.chance
            )
        )
        accuracy = (
            tr("Right in all (accuracy): {} on {:,} clips. The intervals allow for other speakers.")
            if score.resampled == "speakers"
            else tr("Right in all (accuracy): {} on {:,} clips. The intervals allow for other clips.")
        )
        sentences = [accuracy.format(score.accuracy, score.count)]
        if set(score.classes) == {NEGATIVE, POSITIVE}:
            sentences.append(tr("In this score, calm speech counts as positive."))
        self._accuracy.setText(" ".join(sentences))
        self.recalls.set_bars(
            [Bar(name, recall / 100, f"{recall:.1f}%") for name, recall in score.recalls.items()]
        )
        self.confusion.set_score(score)
