"""Bringing what an earlier format of the model file stored up to the present one."""

from typing import Any

import numpy as np


def migrate_step(kind: str, fields: dict[str, Any], format_: int) -> dict[str, Any]:
    """Return a step's fields, with any that its format lacked set so that the step acts as it did then."""
    if kind == "speaker-mixture" and format_ < 2:
        fields = _mixture_constants_of_format_1(fields["centres"]) | fields
    if kind == "speaker-mixture" and format_ < 3:
        fields = {"clips_for_half_offset": 0, "prior_rounds": 0, "prior_speakers": 0} | fields
    return fields


def _mixture_constants_of_format_1(centres: Any) -> dict[str, Any]:
    """Return the numbers that release 0.1.0 had in its code, and not in its files."""
    gains, noises = map(np.ravel, np.meshgrid((0.3, 0.5, 0.8, 1.2), (0.75, 1.25, 2.0)))
    separation = (centres**2).mean(axis=0)
    shape = 0.4 + 0.6 * separation / max(float(separation.mean()), 1e-12)
    return {
        "gains": gains,
        "noises": noises,
        "usual_gain": 0.75,
        "usual_noise": 1.5,
        "speaker_variance": 0.5 * shape,
        "corpus_variance": 0.8 * shape,
        "clip_variance": 1.5 + 0.4 * separation,
        "most_evidence": 20,
        "even_share": 0.1,
        "prior_powers": 0.9 * gains,
        "manners": 1.3 + 0.4 * separation.mean() * np.eye(len(centres)),
        "labels_for_half_trust": 3,
        "least_probability": 1e-4,
        "power": 1.0,
    }
