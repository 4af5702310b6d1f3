"""Work on other threads: a job for each file on all cores, or one call that cannot be interrupted."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Thread
from typing import TypeVar

from threadpoolctl import threadpool_limits

from xemo.progress import Progress

Input = TypeVar("Input")
Output = TypeVar("Output")


def core_count() -> int:
    """Return the number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_on_cores(work: Callable[[Input], Output], inputs: Iterable[Input]) -> Iterator[Output]:
    """Apply `work` to each input, on a thread for each core, and yield the results in order.

    Only a few inputs are taken ahead, so memory use stays flat and a failure stops the work soon.
    """
    cores = core_count()
    pending: deque[Future[Output]] = deque()
    with threadpool_limits(1), ThreadPoolExecutor(cores, "xemo-core") as pool:
        try:
            for each in inputs:
                pending.append(pool.submit(work, each))
                if len(pending) >= 4 * cores:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def cancellable(call: Callable[[], Output], progress: Progress) -> Output:
    """Run a call that cannot be interrupted on its own thread, and wait for its result or for Cancel.

    After Cancel the call runs on in the background, but does not keep the program from ending.
    """
    future: Future[Output] = Future()

    def run() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    while not wait([future], timeout=0.1).done:
        progress.check()
    return future.result()
