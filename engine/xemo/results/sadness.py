"""The sadness score, which says how sad speech sounds and nothing about the speaker's health."""

from collections.abc import Mapping

from xemo.data.arrays import Matrix, Vector
from xemo.steps.pipeline import SADNESS_SCORE


def sadness_scores(outputs: Mapping[str, Matrix]) -> Vector | None:
    """Return scores from 0 to 1, where higher is sadder, or None if the model knows no sadness."""
    return outputs[SADNESS_SCORE][:, 0].clip(0, 1) if SADNESS_SCORE in outputs else None
