"""How long `auto` takes to train once features are cached, and how it grows."""

import resource
import time
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from common import Targets, seconds
from trials import LARGE, RECIPE, corpus, folder, source
from xemo.adapt.sources import MOST_COPIED_ROWS
from xemo.data.arrays import Matrix
from xemo.data.dataset import Labelled, SpeakerIds, Unlabelled
from xemo.train import Target, fit, train

MANY = 50_000
TARGET_SHARE = 0.2


def grown(count: int) -> tuple[Labelled, Unlabelled]:
    """Return a source and a target of `count` rows in all: real rows, repeated with noise as new speakers."""
    random = np.random.default_rng(0)

    def repeat(real: Unlabelled, size: int) -> Unlabelled:
        turn, row = np.divmod(np.arange(size), len(real))
        speakers = np.char.add(real.speaker_ids.speakers[row], turn.astype(str))
        return Unlabelled(
            jitter(real.rows[row]), SpeakerIds(speakers, random.integers(2**63, size=size, dtype=np.uint64))
        )

    def jitter(rows: Matrix) -> Matrix:
        rows += 0.1 * rows[:1000].std(axis=0) * random.standard_normal(rows.shape, np.float32)
        return rows

    real, size = source(("emodb", "ravdess")).by_window(), round(count * (1 - TARGET_SHARE))
    many = repeat(real.without_labels(), size)
    copies = many.take(np.arange(MOST_COPIED_ROWS))
    labels = real.take(np.arange(size) % len(real))
    sources = replace(
        labels, rows=many.rows, speaker_ids=many.speaker_ids, copies=replace(copies, rows=jitter(copies.rows))
    )
    return sources, repeat(folder("nemo").features.unlabelled().by_window(), count - size)


def fitting_seconds(count: int) -> float:
    sources, target = grown(count)
    return seconds(lambda: fit(sources, target, RECIPE), time.process_time)


if __name__ == "__main__":
    targets = Targets()
    corpora = [corpus(name) for name in LARGE]
    train(corpora, recipe=RECIPE)  # fills the cache
    with threadpool_limits(1):
        for title, work in {
            "three corpora as sources": lambda: train(corpora, recipe=RECIPE),
            "two as sources and one as target": lambda: train(corpora[:2], Target.of(corpora[2]), RECIPE),
        }.items():
            targets.at_most(f"{title}, CPU time", seconds(work, time.process_time), 10, " s")
        quarter, whole = fitting_seconds(MANY // 4), fitting_seconds(MANY)
    print(f"       {MANY // 4:,} clips: {quarter:.1f} s; {MANY:,} clips: {whole:.1f} s")
    targets.at_most("time for four times the clips", whole / quarter, 4.4, " times")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    targets.at_most(f"peak memory, {MANY:,} clips", peak, 4, " GB")
    targets.finish()
