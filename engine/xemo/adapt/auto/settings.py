"""The settings of `auto`, which were chosen by experiment. A model's card records them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AutoSettings:
    """The numbers that shape `auto`. A recipe cannot change them."""

    # Learning from the sources
    ridge: float = 0.5
    """The penalty of the ridge regression, for features of variance 1."""
    speaker_centring: float = 0.5
    """The share of each speaker's mean that is subtracted from their rows before the regression.

    Contrasts within a speaker thus count most, but the differences between speakers are learned too.
    """
    calm_weight: float = 0.01
    """The weight of calm reading, where all the sources together weigh 1."""
    usual_separation: float = 2.0
    """How far the classes' centres usually lie from their mean, in standard deviations of the noise."""
    usual_offset_variances: tuple[float, float] = (0.25, 1.0)
    """The usual variances of a speaker's offset and of a corpus's, where the noise has variance 1.

    These and `usual_separation` are what leaving corpora out usually finds. They serve for sources that are
    too few to find their own.
    """

    # Estimating a speaker's offset and mix of classes (see steps/mixture.py)
    gains: tuple[float, ...] = (0.7, 1.0, 1.4, 2.0)
    """The gains that are tried, as multiples of the gain in corpora that were left out."""
    noises: tuple[float, ...] = (0.6, 1.0, 1.6)
    """The variances of the noise that are tried, as multiples of that in corpora that were left out."""
    negative_shares: tuple[float, ...] = (0.1, 0.3, 0.8, 0.95)
    """The shares of negative speech that are tried for a speaker who leans to one valence."""
    mix_priors: tuple[float, float, float] = (0.5, 0.3, 0.2)
    """The prior probabilities that a speaker shows the usual mix, leans, or keeps to one class."""
    even_share: float = 0.1
    """This share of every mix is spread evenly over the classes, so that any can still be predicted."""
    most_evidence: float = 10
    """This and the next three settings are explained at the fields of `SpeakerMixture` that they fill."""
    clips_for_half_offset: float = 2
    prior_rounds: int = 3
    prior_speakers: float = 5
    calm_odds: float = 1.8
    """The odds of the neutral class are multiplied by this, since most everyday speech is calm.

    The task that a model is trained and scored for is exempt, and stays balanced.
    """

    # Self-training
    variety_range: tuple[float, float] = (0.6, 0.9)
    """Self-training sets in over this range of the probability that a speaker shows several classes."""
    most_share: float = 0.75
    """The largest share of the final weights that self-training may supply."""
    sharpness: float = 3
    """Scores of variance 1 are multiplied by this before a softmax turns them into guessed labels."""
    clips_for_half_weight: float = 200
    """A target of this many rows counts half as much as the sources, and a very large one as much."""
    most_rounds: int = 3
    most_move: float = 1
    """Training stops at a round that moves the scores at least this many times as far as the last did."""
    errors_mended: float = 0.25
    """Self-training inflates confidence, so assume that it fixes only this share of the errors."""


SETTINGS = AutoSettings()
