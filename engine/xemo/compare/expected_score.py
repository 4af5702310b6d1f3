"""The score to expect of a recipe. It stands alone so that a project need not import every method."""

from pydantic import BaseModel, ConfigDict


class ExpectedScore(BaseModel):
    """A recipe's score on labelled corpora that it did not learn from. Projects store these fields."""

    model_config = ConfigDict(frozen=True)

    question: str
    """A hash of the recipe and the corpora, which tells whether the score is still up to date."""
    uar: tuple[float, float, float]
    """The unweighted average recall, followed by the two ends of its interval."""
    chance: float
    optimistic: bool
    """Whether there was only one corpus, so that speakers and not whole corpora were left out."""
    corpora: list[tuple[str, float]]
    """The name and the UAR of each corpus that was left out."""
