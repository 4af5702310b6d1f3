"""How the latest speech sounds, large enough to read from across a desk."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QWidget

from xemo.language import tr
from xemo.live.predictor import LivePrediction
from xemo.results.valence import is_sure, likeliest
from xemo_gui.theme import look, marked
from xemo_gui.widgets.bars import Bar, Bars
from xemo_gui.widgets.basics import STRETCH, card, column, label
from xemo_gui.wording import no_class_note, sureness


class PredictionCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._prediction: LivePrediction | None = None
        self.headline, self._detail = label(kind="figure"), label(kind="muted")
        self._reason = ""
        self._bars = Bars(tr("How likely each is"))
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
        shares = self._prediction.valences if self._prediction else {}
        name, sure = likeliest(shares), is_sure(shares)
        if self._prediction is None:
            self.headline.setText(self._reason or "…")
            invitation = tr("Press Listen, then say a sentence or two, in any language.")
            self._detail.setText(no_class_note(self._reason) if self._reason else invitation)
        else:
            self.headline.setText(marked(name) if sure else tr("not sure"))
            how_sure = tr("{} sure.").format(sureness(shares)) if sure else tr("Perhaps {}.").format(name)
            emotion = self._prediction.emotion
            self._detail.setText(
                f"{how_sure} {tr('Likeliest emotion: {}.').format(emotion) if emotion else ''}"
            )
        palette = QPalette()
        colour = look.colours.of_class(name) if sure else look.colours.muted
        palette.setColor(QPalette.ColorRole.WindowText, QColor(colour))
        self.headline.setPalette(palette)
        self._bars.set_bars([Bar(each, share, f"{share:.0%}") for each, share in reversed(shares.items())])
