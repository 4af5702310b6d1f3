"""How closely the exported ONNX file follows `predict --no-adapt` on real speech, for each kind of model."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile

from common import CORPORA, SHARED, Targets

# isort: split
from sounds import joined
from xemo import load_corpus, load_model, predict, train_model
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.corpus.clips import Corpus, Recording
from xemo.data.arrays import Matrix
from xemo.export.onnx.file import save_onnx
from xemo.features.pretrained.store import Session, open_session
from xemo.labelling.teaching import Teacher
from xemo.model.model import Model
from xemo.model.starter import load_starter
from xemo.recipe import Recipe

LEAST_CORRELATION = 0.98
SHORT, LONG, CLIPS_IN_LONG = 24, 8, 5
"""The numbers of short and long utterances from each corpus, and of the clips that make a long one."""
FOR_EVERY_MODEL = ("indowave short", "banglaser after silence", "emodb long")
MEASURES = ("valence_score", "arousal_score", "sadness_score", "probabilities")
RELEASED = Path(__file__).parents[1] / "tests" / "golden" / "0.1.0" / "taught.xemo"


def sample_of(name: str, count: int) -> Corpus:
    """Return a corpus with only this many of its clips, drawn at random."""
    whole = load_corpus(CORPORA / name)
    chosen = np.random.default_rng(0).choice(len(whole.clips), count, replace=False)
    return replace(whole, clips=tuple(whole.clips[number] for number in sorted(chosen)))


def sets_of_speech(folder: Path) -> Iterator[tuple[str, list[Path]]]:
    """Yield the name and the files of each set. Those that are made from clips are written into `folder`."""
    random = np.random.default_rng(0)

    def written(name: str, sounds: list[np.ndarray]) -> tuple[str, list[Path]]:
        paths = [folder / f"{name} {number}.wav" for number in range(len(sounds))]
        for path, sound in zip(paths, sounds, strict=True):
            soundfile.write(path, sound[: 30 * RATE], RATE, "FLOAT")
        return name, paths

    for name in sorted(each.name for each in CORPORA.iterdir() if each.is_dir()):
        paths = [each.path for each in sample_of(name, SHORT).recordings]
        yield f"{name} short", paths
        # Half of the silences are digital, and half are faint hiss.
        leads = [number % 2 * 3e-4 * random.normal(size=random.integers(3 * RATE)) for number in range(SHORT)]
        late = [np.concatenate([lead, read_audio(path)]) for lead, path in zip(leads, paths, strict=True)]
        yield written(f"{name} after silence", late)
        turns = [paths[start : start + CLIPS_IN_LONG] for start in range(0, 2 * LONG, 2)]
        yield written(f"{name} long", [joined(each, random.uniform(0, 0.8))[0] for each in turns])
    for name, count in (("read-speech", SHORT), ("meetings", LONG)):
        paths = sorted(each for each in (SHARED / "sounds" / name).rglob("*.*") if each.suffix != ".rttm")
        yield written(name, [read_audio(path) for path in paths[:: len(paths) // count][:count]])


def other_models() -> Iterator[tuple[str, Model]]:
    """Yield a model of each kind besides the starter, trained on small samples."""
    source, target = sample_of("tess", 60), sample_of("turev", 60)
    yield "that is adapted", (adapted := train_model(target=target))
    yield "with an added source", train_model([source], target)
    # These ratings only give the model its heads. How true they are does not matter here.
    valences, arousals = {"positive": "80", "neutral": "50"}, {"anger": "80", "fear": "70", "happiness": "60"}
    clips = [
        replace(
            clip,
            columns={
                "valence (0-100)": valences.get(clip.valence, "20"),
                "arousal (0-100)": arousals.get(clip.emotion, "30"),
            },
        )
        for clip in source.clips
    ]
    rated = train_model([replace(source, clips=tuple(clips))], target, Recipe(sources_only=True))
    assert len(rated.card.rated) == 2
    yield "from its own rated source", rated
    heard = predict(adapted, target)
    truths = {clip.recording.path: clip.valence for clip in target.clips}
    labels = {
        row: adapted.card.task.label("", truths[segment.recording.path])
        for row, segment in enumerate(heard.features.segments.usable)
    }
    yield "that is taught", Teacher(adapted, heard.features.unlabelled()).teach(labels, {})
    yield "of release 0.1.0, taught", load_model(RELEASED)


def both_ways(model: Model, task: str, session: Session, paths: list[Path]) -> dict[str, tuple[Matrix, ...]]:
    """Return what XEmo and the file give for each measure, with a row for each utterance that XEmo scores."""
    rows = [row for row in predict(model, list(map(Recording, paths)), task, adapt=False) if row.label]
    names = [name for name in MEASURES if getattr(rows[0], name) is not None]
    own, exported = [], []
    for row in rows:
        samples = read_audio(row.recording.path)
        if row.start is not None:
            samples = samples[round(row.start * RATE) : round(row.end * RATE)]
        exported.append(session.run(names, {"samples": samples}))
        own.append([*(getattr(row, name) for name in names[:-1]), list(row.probabilities.values())])
    return {
        name: tuple(np.vstack([each[column] for each in side]) for side in (own, exported))
        for column, name in enumerate(names)
    }


def measure(targets: Targets, title: str, model: Model, sets: dict[str, list[Path]], folder: Path) -> None:
    """Report each measure's lowest correlation in any set, which for probabilities is that of one class."""
    save_onnx(model, path := folder / "model.onnx", task := model.task_for("emotion"))
    session = open_session(path.read_bytes())
    found = {name: both_ways(model, task, session, paths) for name, paths in sets.items()}
    for measured in next(iter(found.values())):
        pairs = {name: each[measured] for name, each in found.items()}
        correlations = {
            name: min(np.corrcoef(*columns)[0, 1] for columns in zip(own.T, exported.T, strict=True))
            for name, (own, exported) in pairs.items()
        }
        gaps = np.concatenate([np.abs(own - exported).max(axis=1) for own, exported in pairs.values()])
        worst = min(correlations, key=correlations.get)
        targets.at_least(f"{title}, {measured}, worst set ({worst})", correlations[worst], LEAST_CORRELATION)
        print(
            f"       {len(gaps)} utterances differ by {gaps.mean():.4f} on average, {gaps.max():.3f} at most"
        )


if __name__ == "__main__":
    targets = Targets()
    with tempfile.TemporaryDirectory() as name:
        sets = dict(sets_of_speech(folder := Path(name)))
        measure(targets, "The starter", load_starter(), sets, folder)
        for title, model in other_models():
            measure(
                targets, f"A model {title}", model, {each: sets[each] for each in FOR_EVERY_MODEL}, folder
            )
    targets.finish()
