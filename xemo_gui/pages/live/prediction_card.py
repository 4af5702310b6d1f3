"""The card that says how the latest speech sounds, large enough to read from across a desk."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QWidget

from xemo.data.tasks import NEGATIVE, POSITIVE
from xemo.language import tr
from xemo.live.predictor import LivePrediction
from xemo.results.valence import is_sure, likeliest
from xemo_gui.theme import look, marked
from xemo_gui.widgets.bars import Bar, Bars
from xemo_gui.widgets.basics import STRETCH, card, column, label
from xemo_gui.wording import NEUTRAL_AS_POSITIVE, confidence_in_words, no_class_note


class PredictionCard(QWidget):
    """Shows the likeliest class as a headline, and a bar for each class's probability."""

    def __init__(self) -> None:
        super().__init__()
        self._prediction: LivePrediction | None = None
        self.headline, self._detail = label(kind="figure"), label(kind="muted")
        self._reason = ""
        self._bars = Bars(tr("Probability"))
        self.setLayout(
            column(card(label(tr("It sounds"), "heading"), self.headline, self._detail, STRETCH, self._bars))
        )
        self.setFixedWidth(290)
        look.changed.connect(self._draw)
        self._draw()

    def show_prediction(self, prediction: LivePrediction | None) -> None:
        self._prediction, self._reason = prediction, ""
        self._draw()

    def show_no_class(self, reason: str) -> None:
        self._prediction, self._reason = None, reason
        self._draw()

    def _draw(self) -> None:
        """Show the latest class with its bars, or else why there is none, or an invitation to speak."""
        shares = self._prediction.valences if self._prediction else {}
        name, sure = likeliest(shares), is_sure(shares)
        if self._prediction is None:
            self.headline.setText(self._reason or "…")
            invitation = tr("Press Listen, then say a sentence or two, in any language.")
            self._detail.setText(no_class_note(self._reason) if self._reason else invitation)
        else:
            self.headline.setText(marked(name) if sure else tr("not sure"))
            self._detail.setText(_details(self._prediction))
        palette = QPalette()
        colour = look.colours.of_class(name) if sure else look.colours.muted
        palette.setColor(QPalette.ColorRole.WindowText, QColor(colour))
        self.headline.setPalette(palette)
        self._bars.set_bars([Bar(each, share, f"{share:.0%}") for each, share in reversed(shares.items())])


def _details(prediction: LivePrediction) -> str:
    """Return the sentences below the headline: the confidence, and what else the model can tell."""
    shares = prediction.valences
    if is_sure(shares):
        sentences = [tr("Confidence: {}.").format(confidence_in_words(shares))]
    else:
        sentences = [tr("Perhaps {}.").format(likeliest(shares))]
    if prediction.emotion:
        sentences.append(tr("Likeliest emotion: {}.").format(prediction.emotion))
    if shares.keys() == {NEGATIVE, POSITIVE}:
        sentences.append(NEUTRAL_AS_POSITIVE)
    return " ".join(sentences)
