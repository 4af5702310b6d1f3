"""What the benchmarks share: where the corpora are, and how a figure is set beside its target."""

import time
from collections.abc import Callable
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
CORPORA = SHARED / "corpora"


class Targets:
    """Prints each figure beside its target; `finish` exits with 1 if any was missed."""

    def __init__(self) -> None:
        self._missed = False

    def at_least(self, name: str, value: float, target: float, unit: str = "") -> None:
        self._report(name, value, f"at least {target:g}", unit, value >= target)

    def at_most(self, name: str, value: float, target: float, unit: str = "") -> None:
        self._report(name, value, f"at most {target:g}", unit, value <= target)

    def finish(self) -> None:
        raise SystemExit(int(self._missed))

    def _report(self, name: str, value: float, target: str, unit: str, met: bool) -> None:
        self._missed |= not met
        print(f"{'met   ' if met else 'MISSED'} {name}: {value:.4g}{unit} ({target}{unit})", flush=True)


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    work()
    return clock() - start
