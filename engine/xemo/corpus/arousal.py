"""The usual arousal of emotions, and the intensity that some public corpora asked their actors for."""

import re

from xemo.corpus.clips import Recording
from xemo.system.paths import shipped_table


def usual_arousals() -> dict[str, float]:
    """Return the usual arousal, from -1 to 1, of each emotion that has one."""
    return dict(shipped_table("arousal")["emotions"])


def intensity_of(recording: Recording) -> float:
    """Return how strongly a clip was acted: -1 for weak, 1 for strong, and 0 for medium or unknown."""
    patterns = shipped_table("arousal")["intensities"].get(recording.origin)
    if not patterns:
        return 0
    weak, strong = (bool(re.search(patterns[level], recording.path.stem)) for level in ("weak", "strong"))
    return strong - weak
