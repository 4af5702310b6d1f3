"""A model's result, and its JSON."""

from dataclasses import asdict, astuple, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from xemo.evaluate.concordance import RatingScore
from xemo.evaluate.metrics import Estimate, Score
from xemo.project.paths import PathChange


@dataclass(frozen=True)
class TrainingResult:
    """How the model did on one corpus. There is no score where the corpus has no labels."""

    corpus: str
    """The corpus's title. It is only shown, and `root` says which corpus is meant."""
    score: Score | None
    notes: tuple[str, ...] = ()
    rated: RatingScore = field(default_factory=RatingScore)
    root: Path | None = None

    def with_paths(self, change: PathChange) -> "TrainingResult":
        """Return a copy with `change` applied to its corpus's path."""
        return replace(self, root=self.root and change(self.root))

    def to_json(self) -> dict[str, Any]:
        written: dict[str, Any] = asdict(self) | {"root": self.root and str(self.root)}
        if score := self.score:
            written["score"] |= {
                "speaker_confusions": score.speaker_confusions.tolist(),
                "uar": astuple(score.uar),
                "accuracy": astuple(score.accuracy),
            }
        return written

    @classmethod
    def from_json(cls, written: dict[str, Any]) -> "TrainingResult":
        score = None
        if kept := written["score"]:
            classes, speakers = tuple(kept["classes"]), tuple(kept["speakers"])
            shape = len(speakers), len(classes), len(classes)
            score = Score(
                classes,
                speakers,
                np.array(kept["speaker_confusions"], np.int64).reshape(shape),
                Estimate(*map(float, kept["uar"])),
                Estimate(*map(float, kept["accuracy"])),
                tuple(kept["notes"]),
                int(kept["rounds"]),
            )
        rated = TypeAdapter(RatingScore).validate_python(written.get("rated", {}))
        root = Path(written["root"]) if written["root"] else None
        return cls(written["corpus"], score, tuple(written["notes"]), rated, root)
