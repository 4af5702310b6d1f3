"""Keeping Python's garbage collector from slowing work that builds millions of small, lasting objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """Collect less often for a while. At the usual rate, listing a large folder takes a quarter longer.

    The collector is not switched off, since one long collection afterwards would stall the window.
    """
    usual = gc.get_threshold()
    if not 0 < usual[0] < _OBJECTS_BETWEEN_COLLECTIONS:
        # The program has its own setting, or another thread is in here and will bring back the usual one.
        yield
        return
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
