"""What the benchmarks share: where the corpora are, and how a figure is set beside its target."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
CORPORA = SHARED / "corpora"
# The benchmarks make their audio with the tests' helpers, and their starters with the real one's script.
sys.path += [str(Path(__file__).resolve().parents[1] / name) for name in ("tests", "scripts")]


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
    """Run the work, and return how long it took by this clock."""
    start = clock()
    work()
    return clock() - start


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost_of(*arguments: object) -> Cost:
    """Run `xemo` with these arguments in a process of its own."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "xemo", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
