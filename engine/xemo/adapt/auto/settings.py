"""The settings of `auto`, which were chosen by experiment. A model's card records them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AutoSettings:
    # Learning from the sources
    ridge: float = 0.5
    """Against features of variance 1."""
    speaker_centring: float = 0.5
    """Contrasts within a speaker count most, but the differences between speakers are learned too."""
    calm_weight: float = 0.01
    """Of calm reading, against all the sources."""
    usual_separation: float = 2.0
    usual_offset_variances: tuple[float, float] = (0.25, 1.0)
    """What leaving corpora out usually finds, for sources that are too few to find it themselves."""

    # Reading a speaker
    gains: tuple[float, ...] = (0.7, 1.0, 1.4, 2.0)
    noises: tuple[float, ...] = (0.6, 1.0, 1.6)
    """Against the gain and the variance of the noise in corpora that were left out."""
    negative_shares: tuple[float, ...] = (0.1, 0.3, 0.8, 0.95)
    """Of speakers who lean to one valence."""
    mix_priors: tuple[float, float, float] = (0.5, 0.3, 0.2)
    """That a speaker shows the usual mix, leans, or keeps to one class."""
    even_share: float = 0.1
    """Of every mix, so that any class can still be predicted."""
    most_evidence: float = 10
    clips_for_half_offset: float = 2
    prior_rounds: int = 3
    prior_speakers: float = 5
    calm_odds: float = 1.8
    """Most everyday speech is calm. The task that a model is trained and scored for stays balanced."""

    # Self-training
    variety_range: tuple[float, float] = (0.6, 0.9)
    """It sets in over this range of the probability that the target's speakers show several classes."""
    most_share: float = 0.75
    """Of the final weights."""
    sharpness: float = 3
    """Of the guesses, against scores of variance 1."""
    clips_for_half_weight: float = 200
    """A large target counts as much as the sources."""
    most_rounds: int = 3
    most_move: float = 1
    """Of a round's scores, against the move of the round before."""
    errors_mended: float = 0.25
    """It grows sure whether right or wrong, so it is credited with this share of the errors only."""


SETTINGS = AutoSettings()
