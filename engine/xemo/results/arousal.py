"""The arousal score, as every page and export shows it."""

from collections.abc import Mapping

from xemo.data.arrays import Matrix, Vector
from xemo.model.model import Model
from xemo.steps.pipeline import AROUSAL_SCORE


def gives_arousal(model: Model) -> bool:
    """Tell whether `arousal_scores` gives scores for this model."""
    return AROUSAL_SCORE in model.pipeline.continuous


def arousal_scores(outputs: Mapping[str, Matrix]) -> Vector | None:
    """Return scores from -1 to 1, where higher is more aroused, or None if the model knows no arousal."""
    return outputs[AROUSAL_SCORE][:, 0].clip(-1, 1) if AROUSAL_SCORE in outputs else None
