"""Judging files of any length: whole, on one channel, or at the intervals that someone has marked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from xemo.corpus.annotations import annotations_beside, marked_tiers
from xemo.corpus.clips import Clip
from xemo.errors import XemoError, explain
from xemo.features.extract import Features, extract_features
from xemo.language import tr
from xemo.model.model import Model
from xemo.progress import SILENT, Progress


@dataclass(frozen=True)
class Survey:
    """Measured once; `judge(model, features)` then gives the predictions for any task."""

    model: Model
    clips: tuple[Clip, ...]
    features: Features


def survey(
    model: Model,
    clips: Sequence[Clip],
    channel: int | None = None,
    tier: str | None = None,
    progress: Progress = SILENT,
) -> Survey:
    """`channel` counts from 0. `tier` applies to the files that have a TextGrid or ELAN file beside them."""
    clips = _once_each(clips)
    if channel is not None:
        clips = [replace(clip, recording=replace(clip.recording, channel=channel)) for clip in clips]
    refused: list[tuple[Clip, str]] = []
    if tier is not None:
        clips, refused = _on_tier(clips, tier, progress)
    recordings = [clip.recording for clip in clips]
    features = extract_features(recordings, model.feature_set, progress.part(0, 1, tr("Listening")))
    features = replace(
        features,
        recordings=(*recordings, *(clip.recording for clip, _ in refused)),
        skipped=features.skipped | {at: reason for at, (_, reason) in enumerate(refused, len(clips))},
    )
    return Survey(model, (*clips, *(clip for clip, _ in refused)), features)


def tiers_beside(paths: Iterable[Path], progress: Progress = SILENT) -> list[str]:
    """The names of the tiers that lie beside any of these audio files."""
    names: set[str] = set()
    for path in dict.fromkeys(paths):
        progress.check()
        try:
            names.update(marked_tiers(annotations_beside(path)) or ())
        except (XemoError, OSError):
            # Its reason is given when a tier is asked for.
            continue
    return sorted(names)


def _once_each(clips: Sequence[Clip]) -> list[Clip]:
    """A file that is named both alone and through its folder must not count twice."""
    unique: dict[object, Clip] = {}
    for clip in clips:
        unique.setdefault((clip.recording.path.absolute(), clip.recording.span), clip)
    return list(unique.values())


def _on_tier(
    clips: Sequence[Clip], tier: str, progress: Progress
) -> tuple[list[Clip], list[tuple[Clip, str]]]:
    by_file: dict[Path, list[Clip]] = {}
    for clip in clips:
        by_file.setdefault(clip.recording.path, []).append(clip)
    known = tiers_beside(by_file, progress)
    if tier not in known:
        problem = tr("No readable TextGrid or ELAN file beside these recordings has a tier “{}”.")
        others = [tr("The tiers are: {}.").format(", ".join(known))] if known else []
        raise XemoError(" ".join([problem.format(tier), *others]))
    chosen, refused = [], []
    for path, (first, *others_in_file) in by_file.items():
        progress.check()
        whole = replace(first, recording=replace(first.recording, span=None))
        try:
            if (tiers := marked_tiers(annotations_beside(path))) is None:
                chosen += [first, *others_in_file]
            elif intervals := tiers.get(tier):
                spans = [replace(first.recording, span=(each.start, each.end)) for each in intervals]
                chosen += [
                    Clip(recording) if others_in_file else replace(first, recording=recording)
                    for recording in spans
                ]
            else:
                # Judging all of it instead would let the interviewer back in.
                refused.append((whole, f"nothing is marked on the tier “{tier}”"))
        except (XemoError, OSError) as error:
            refused.append((whole, explain(error)))
    return chosen, refused
