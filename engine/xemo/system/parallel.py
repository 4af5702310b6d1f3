"""Running one job for each file on all cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

Input = TypeVar("Input")
Output = TypeVar("Output")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_on_cores(work: Callable[[Input], Output], items: Iterable[Input]) -> Iterator[Output]:
    """Results in order. Only a few items are taken ahead, so memory stays flat and a failure stops soon."""
    cores = core_count()
    pending: deque[Future[Output]] = deque()
    with threadpool_limits(1), ThreadPoolExecutor(cores, "xemo-core") as pool:
        try:
            for item in items:
                pending.append(pool.submit(work, item))
                if len(pending) >= 4 * cores:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
