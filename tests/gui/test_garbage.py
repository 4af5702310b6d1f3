import gc
import weakref

import pytest
from PySide6.QtCore import Qt

from xemo_gui.garbage import GarbageCollector


class Node:
    pass


@pytest.fixture
def collector(app):
    thresholds, callbacks = gc.get_threshold(), list(gc.callbacks)
    # Python puts off the next full collection in proportion to what the last one left, which is much here.
    lasting = [Node() for _ in range(1_000_000)]
    gc.collect()
    yield (made := GarbageCollector(app))
    del lasting
    app.applicationStateChanged.disconnect(made._sweep)
    gc.callbacks[:] = callbacks
    gc.set_threshold(*thresholds)
    gc.unfreeze()


def test_a_collection_visits_only_new_objects_and_old_cycles_go_when_the_user_turns_away(app, collector):
    nodes = [Node() for _ in range(100_000)]
    assert len(gc.get_objects()) < 40_000
    nodes[0].own = nodes[0]
    in_cycle, plain = weakref.ref(nodes[0]), weakref.ref(nodes[1])
    del nodes
    app.applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
    assert plain() is None and in_cycle() is not None
    app.applicationStateChanged.emit(Qt.ApplicationState.ApplicationInactive)
    assert in_cycle() is None
    nodes = [Node() for _ in range(100_000)]
    assert len(gc.get_objects()) < 40_000 < len(nodes)
