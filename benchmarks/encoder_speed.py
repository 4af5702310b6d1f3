"""The speech encoders' speed, as ratios within one run.

    python benchmarks/encoder_speed.py [features] [predict] [lengths] [cores] [stalls]

`features` needs torch and transformers. It and `predict` count CPU seconds, so other work on the machine
matters little; `cores` needs an idle machine.
"""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import numpy as np

from common import CORPORA, Targets, seconds
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.audio.windows import speech_windows
from xemo.cli import app
from xemo.data.arrays import Samples
from xemo.features import w2v_bert
from xemo.features.encoders import install_all
from xemo.features.extract import measure_windows
from xemo.features.registry import feature_set
from xemo.progress import SILENT
from xemo.system.parallel import core_count, map_on_cores

cpu_seconds = partial(seconds, clock=time.process_time)


def sample(corpus: str, count: int) -> list[Path]:
    """Return `count` files, spread evenly over a corpus."""
    paths = sorted(path for path in (CORPORA / corpus).rglob("*") if path.suffix in {".wav", ".flac"})
    return [paths[(2 * index + 1) * len(paths) // (2 * count)] for index in range(count)]


def mixed(each: int) -> list[Path]:
    """Return `each` files from each of three corpora."""
    return [path for corpus in ("emodb", "nemo", "ravdess") for path in sample(corpus, each)]


@contextmanager
def empty_home() -> Iterator[Path]:
    """Switch to a temporary XEmo home that has the encoders and no cached features."""
    prepared = [(store, store.path) for store in install_all()]
    with TemporaryDirectory() as home, mock.patch.dict(os.environ, XEMO_HOME=home):
        for store, path in prepared:
            store.path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, store.path)
        yield Path(home)


def features(targets: Targets) -> None:
    """Compare the encoder's CPU time with that of `transformers` on the same layers."""
    import torch
    from transformers import SeamlessM4TFeatureExtractor, Wav2Vec2BertModel

    torch.set_num_threads(1)
    weights = w2v_bert.STORE.weights
    settings = {"revision": weights.revision, "num_hidden_layers": len(weights.parts) - 1}
    encoder = Wav2Vec2BertModel.from_pretrained(weights.repository, **settings)
    spectrogram, ours = SeamlessM4TFeatureExtractor(), w2v_bert.load()

    @torch.inference_mode()
    def theirs(clip: Samples) -> None:
        encoder(spectrogram(clip, sampling_rate=RATE, return_tensors="pt").input_features)

    # Both get the same windows, so cutting silence away counts for neither.
    clips = [window for path in mixed(12) for window in speech_windows(read_audio(path))]
    theirs(clips[0])
    ours(clips[0])
    times = [[cpu_seconds(partial(extract, clip)) for extract in (ours, theirs)] for clip in clips]
    fast, slow = map(sum, zip(*times, strict=True))
    audio = sum(map(len, clips)) / RATE
    print(f"{len(clips)} windows, {audio:.0f} s of audio: {fast:.2f} CPU s; transformers {slow:.2f}")
    targets.at_least("Features, against transformers on the same layers", slow / fast, 3, "×")


def predict(targets: Targets) -> None:
    """Compare the CPU time of all of `xemo predict` with that of extracting eGeMAPS features."""
    egemaps = feature_set("egemaps").load(SILENT)
    for corpus in ("emodb", "nemo", "ravdess"):
        paths = sample(corpus, 100)
        clips = [read_audio(path) for path in paths]
        with empty_home() as home:
            command = ["predict", "--csv", str(home / "out.csv")]
            app([*command, str(sample("tess", 1)[0])], standalone_mode=False)  # the imports of start-up
            whole = cpu_seconds(partial(app, [*command, *map(str, paths)], standalone_mode=False))
        smile = sum(cpu_seconds(partial(egemaps, clip)) for clip in clips)
        print(
            f"{corpus}, {sum(map(len, clips)) / RATE:.0f} s of audio: {whole:.1f} CPU s; eGeMAPS {smile:.1f}"
        )
        targets.at_most(f"xemo predict on {corpus}, against eGeMAPS extraction", whole / smile, 3, "×")


def lengths(_: Targets) -> None:
    """Print the seconds of unbroken speech that each feature set measures in a CPU second."""
    speech = np.concatenate([read_audio(path) for path in sample("emodb", 30)])[: 60 * RATE]
    for chosen in map(feature_set, ("w2v-bert", "whisper", "egemaps")):
        extractor = chosen.load(SILENT)
        for length in (3, 30):
            clips = np.split(speech, 60 // length)
            cost = sum(cpu_seconds(partial(measure_windows, clip, chosen, extractor)) for clip in clips)
            print(f"{chosen.name}, clips of {length} s: {60 / cost:.0f} s of audio per CPU second")


def cores(targets: Targets) -> None:
    """Measure how fully encoding uses the cores."""
    extractor, clips = w2v_bert.load(), [read_audio(path) for path in mixed(50)]
    before = time.process_time()
    elapsed = seconds(lambda: list(map_on_cores(extractor, clips)))
    busy = (time.process_time() - before) / elapsed / core_count()
    targets.at_least(f"Use of {core_count()} cores", 100 * busy, 90, "%")


def stalls(targets: Targets) -> None:
    """Measure how long installing and loading the encoder hold up other threads.

    The worker's CPU time between two turns of this thread is how long it held the GIL.
    """
    with (
        TemporaryDirectory() as home,
        mock.patch.dict(os.environ, XEMO_HOME=home),
        ThreadPoolExecutor() as pool,
    ):
        for name, work in {"Installing": w2v_bert.STORE.install, "Loading": w2v_bert.load}.items():
            start = last = time.process_time()
            job, longest = pool.submit(work), 0.0
            while not job.done():
                time.sleep(0.002)
                now = time.process_time()
                longest, last = max(longest, now - last), now
            job.result()
            print(f"{name}: {last - start:.2f} CPU s")
            targets.at_most(f"{name}, longest stall of other threads", 1000 * longest, 100, " ms")


if __name__ == "__main__":
    parts, targets = {part.__name__: part for part in (stalls, cores, lengths, predict, features)}, Targets()
    for name in sys.argv[1:] or parts:
        parts[name](targets)
    targets.finish()
