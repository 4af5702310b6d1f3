"""How well the valence and arousal scores agree with a corpus's ratings."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from xemo.data.tasks import Dimension
from xemo.evaluate.concordance import Concordance
from xemo.language import tr
from xemo_gui.widgets.basics import card, column, label
from xemo_gui.wording import SCALES_MEANING

_NAMES: dict[str, str] = {Dimension.VALENCE: tr("Valence"), Dimension.AROUSAL: tr("Arousal")}


class ConcordanceCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.figures = label()
        heading = tr("Agreement with the ratings (concordance, CCC): guessing gives 0, and full agreement 1")
        self.setLayout(column(card(label(heading, "heading"), self.figures, label(SCALES_MEANING, "muted"))))

    def set_concordances(self, concordances: Sequence[Concordance]) -> None:
        """Show how well each score agrees with the ratings, or hide the card if there are none."""
        line = tr("{}: {:z.2f}, with a 95% interval of {:z.2f} to {:z.2f}, on {:,} clips.")
        self.figures.setText(
            "\n".join(
                line.format(_NAMES[each.dimension], each.value, each.low, each.high, each.count)
                for each in concordances
            )
        )
        self.setVisible(bool(concordances))
