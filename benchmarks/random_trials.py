"""Simulated trials in which a listener's answer is known for every utterance. They need NumPy alone.

The simulated model is about as good as the starter on unseen speech: it follows the truth with noise, hears
each speaker a little askew, and is biased against the last group at its last visit.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

VISITS = ("week 0", "week 4", "week 8", "week 12")
_NEUTRAL_UP_TO = 0.45


@dataclass(frozen=True)
class Trial:
    """A design, and what is asked of it."""

    sizes: tuple[int, ...] = (10, 10)
    visits: int = 1
    utterances: tuple[int, ...] = (30, 30, 30)
    """The usual number of utterances at a visit, in each group."""
    labels: int = 80
    is_rare: bool = False
    """Whether the measure is the share of a class that a tenth of the speech has, and not valence."""
    dropout: float = 0.0
    """The chance of leaving before each later visit. It is greater with a high questionnaire score."""
    has_slope: bool = False
    has_covariates: bool = False
    ignores_visits: bool = False
    """Whether groups alone are compared, though everybody improves and only the last group drops out."""

    @property
    def by(self) -> tuple[str, ...]:
        return ("group",) * (len(self.sizes) > 1) + ("visit",) * (self.visits > 1 and not self.ignores_visits)

    @property
    def measure(self) -> str:
        return "share_negative" if self.is_rare else "valence_score"


@dataclass(frozen=True)
class Layout:
    """Who came when, and how much they said. The arrays have a place for each recording."""

    trial: Trial
    participants: np.ndarray
    groups: np.ndarray
    visits: np.ndarray
    counts: np.ndarray
    questionnaires: np.ndarray
    ages: np.ndarray

    @classmethod
    def of(cls, trial: Trial, random: Generator) -> "Layout":
        """Draw a trial's participants, with their visits, numbers of utterances, scores and ages."""
        people = sum(trial.sizes)
        groups = np.repeat(np.arange(len(trial.sizes)), trial.sizes)
        usual = random.gamma(3, 3, people)
        leaves = random.random((people, trial.visits)) < trial.dropout * (usual / usual.mean())[:, None]
        leaves[:, 0] = False
        leaves[groups < groups.max()] &= not trial.ignores_visits
        participants, visits = np.nonzero(leaves.cumsum(axis=1) == 0)
        talk = np.array(trial.utterances)[groups] * random.lognormal(0, 0.4, people)
        scores = np.clip(usual[participants] - visits + random.normal(0, 3, len(visits)), 0, 27).round()
        ages = (random.normal(40, 10, people) + 8 * groups).round()
        counts = np.maximum(random.poisson(talk[participants]), 3)
        return cls(trial, participants, groups[participants], visits, counts, scores, ages[participants])

    @cached_property
    def recordings(self) -> np.ndarray:
        """The recording that each utterance is from."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def rows(self, scores: np.ndarray) -> list[tuple]:
        """Return the utterances as `made_up_study.data_of` takes them."""
        return [
            (f"P{self.participants[at]}", "abc"[self.groups[at]], VISITS[self.visits[at]], score)
            for at, score in zip(self.recordings.tolist(), scores.tolist(), strict=True)
        ]

    def speech(
        self, random: Generator, effect: float = 0.0, bias: float = 0.3
    ) -> tuple[np.ndarray, np.ndarray]:
        """Draw the model's valence score and the listener's label for each utterance.

        `effect` is the true rise in mood in the last cell, in standard deviations of single utterances.
        `bias` is how much lower the model hears that cell, and high questionnaire scores, than they are.
        """
        people, own = self.participants.max() + 1, self.recordings
        is_last = (self.groups == self.groups.max()) & (self.visits == self.visits.max())
        drift = random.normal(0, 0.15, people)[self.participants] * self.visits
        moods = random.normal(0, 0.5, people)[self.participants] + drift + random.normal(0, 0.25, len(drift))
        moods += effect * is_last + self.trial.has_covariates * 0.02 * (self.ages - 44)
        moods += self.trial.ignores_visits * 0.4 * self.visits
        sounds = moods[own] + random.normal(size=len(own))
        errors = random.normal(0, 0.35, people)[self.participants] - bias * is_last
        errors -= self.trial.has_slope * bias * (self.questionnaires - 9) / 10
        heard = sounds + errors[own] + random.normal(size=len(own))
        if self.trial.is_rare:
            return np.tanh(1.3 + 0.6 * heard), np.where(sounds < -1.47, "negative", "positive")
        labels = np.where(sounds > 0, "positive", "negative")
        return np.tanh(0.6 * heard), np.where(np.abs(sounds) < _NEUTRAL_UP_TO, "neutral", labels)


STUDIES_IN_A_LAYOUT = 25
POWER_TRIALS = {
    "10 + 10": (Trial(), 0.9),
    "20 + 20": (Trial((20, 20)), 0.7),
    "12 at two visits": (Trial((12,), 2), 0.7),
    "10 + 10 at two visits": (Trial((10, 10), 2), 1.1),
}
"""The designs in which the released test was valid, each with a true effect that gives it middling power."""


def layouts(trial: Trial, studies: int, seed: int) -> list[Layout]:
    """Draw as many layouts of a trial as this number of studies needs."""
    return [
        Layout.of(trial, np.random.default_rng([seed, at])) for at in range(studies // STUDIES_IN_A_LAYOUT)
    ]
