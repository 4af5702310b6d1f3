"""The check by ear and teaching, with the corpora's own labels standing in for a listener's."""

from dataclasses import dataclass

import numpy as np

from common import Targets
from trials import ALL, Folder, Outcomes, adapted_to, folder, predicted, show
from xemo.labelling.check import check
from xemo.labelling.teaching import Teacher
from xemo.model.model import Model

LABELS = 40
CHECKS, LESSONS = 1000, 10


@dataclass(frozen=True)
class Case:
    """A model, and a corpus on which it is checked and taught."""

    model: Model
    clips: Folder

    def intervals(self) -> dict[str, float]:
        """Measure how often the interval from a random sample holds the corpus's figure, and its width."""
        whole, random, found = predicted(self.model, self.clips), np.random.default_rng(0), []
        for _ in range(CHECKS):
            rows = random.choice(len(whole.truths), LABELS, replace=False)
            found.append(
                check(self.model.classes(), whole.truths[rows].tolist(), whole.labels[rows].tolist())
            )
        figures = {"UAR": whole.uar}
        for name, truth, estimates in (
            ("UAR", whole.uar, [each.uar for each in found]),
            ("accuracy", whole.accuracy, [each.accuracy for each in found]),
        ):
            covered = [bool(each and each.low <= truth <= each.high) for each in estimates]
            figures[f"{name} covered"] = 100 * float(np.mean(covered))
            figures[f"{name} width"] = float(np.mean([each.high - each.low for each in estimates if each]))
        return figures

    def gains(self) -> dict[str, float]:
        """Measure the gain in UAR from teaching chosen clips, and random ones.

        As in the app, teaching draws on one half of the corpus. All of the other half is scored.
        """
        teacher, truths = Teacher(self.model, self.clips.features.unlabelled()), self.clips.valences.tolist()
        before, gains = predicted(self.model, self.clips), {"chosen": [], "random": []}
        for seed in range(LESSONS):
            scored, offered = np.array_split(np.random.default_rng(seed).permutation(len(truths)), 2)
            chosen: dict[int, str] = {}
            while len(chosen) < LABELS:
                row = teacher.choose([each for each in offered.tolist() if each not in chosen], chosen)
                chosen[row] = truths[row]
            at_random = {row: truths[row] for row in offered[:LABELS].tolist()}
            for name, labels in (("chosen", chosen), ("random", at_random)):
                after = predicted(teacher.teach(labels, {}), self.clips)
                old, new = (
                    Outcomes(each.truths[scored], each.labels[scored], each.confidences)
                    for each in (before, after)
                )
                gains[name].append(new.uar - old.uar)
        return {f"gain, {name}": float(np.mean(each)) for name, each in gains.items()}


def main() -> None:
    print("       Columns:", *ALL)
    results = []
    for name in ALL:
        case = Case(adapted_to(name, folder(name)), folder(name))
        results.append(case.intervals() | case.gains())
    means = {name: show(name, [each[name] for each in results]) for name in results[0]}
    targets = Targets()
    for name in ("UAR", "accuracy"):
        worst = min(each[f"{name} covered"] for each in results)
        targets.at_least(f"{name} within its interval, in the worst case", worst, 90, "%")
        targets.at_most(f"Mean width of the interval of {name}", means[f"{name} width"], 30, " points")
    targets.at_least("Mean gain in UAR from 40 taught labels", means["gain, chosen"], 3, " points")
    targets.at_least(
        "Chosen clips over random ones", means["gain, chosen"] - means["gain, random"], 0, " points"
    )
    targets.finish()


if __name__ == "__main__":
    main()
